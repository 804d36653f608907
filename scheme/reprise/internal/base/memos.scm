;;; Memos: small caches for results that follow from a key alone.

(define-module (reprise internal base memos)
  #:use-module (ice-9 match)
  #:export (make-memo))

(define* (make-memo most #:optional (size (const 1)))
  "Return a procedure of a key and a thunk, which returns what the thunk gives, or gave for
an `equal?' key.  It keeps the results last used, for as long as their SIZEs add up to no
more than MOST."
  (define entries '())                  ;the last used first
  (define (within room entries)
    (match entries
      (() '())
      ((entry . older)
       (let ((left (- room (size (cdr entry)))))
         (if (negative? left) '() (cons entry (within left older)))))))
  (lambda (key compute)
    (let ((entry (or (assoc key entries) (cons key (compute)))))
      (unless (and (pair? entries) (eq? entry (car entries)))
        (set! entries (within most (cons entry (delq entry entries)))))
      (cdr entry))))
