;;; Damage at random: to bytes, to text word by word, and to data piece by piece.

(define-module (support mutations)
  #:use-module (ice-9 iconv)
  #:use-module (ice-9 match)
  #:use-module (reprise internal explore random)
  #:use-module (srfi srfi-1)
  #:use-module (support arguments)
  #:export (mutate-bytes
            mutate-text
            mutate-datum))

(define (mutate-list items novelty)
  "Return ITEMS with a few of them dropped, repeated, or replaced by the thunk NOVELTY."
  (let* ((start (roll (+ (length items) 1)))
         (before (list-head items start))
         (after (list-tail items start))
         (span (min (length after) (+ 1 (roll (any-of '(1 1 8)))))))
    (append before
            (match (roll 12)
              (0 '())
              ((or 1 2) (list-tail after span))
              (3 (append (list-head after span) after))
              (4 (cons (novelty) after))
              (_ (cons (novelty) (list-tail after (min span 1))))))))

(define (once-or-more mutate object)
  (let ((mutant (mutate object)))
    (if (chance? 1/3) (once-or-more mutate mutant) mutant)))

(define (as-latin-1 mutate)
  (lambda (bytes)
    (string->bytevector (once-or-more mutate (bytevector->string bytes "ISO-8859-1"))
                        "ISO-8859-1")))

(define mutate-bytes
  (as-latin-1
   (lambda (text)
     (list->string (mutate-list (string->list text)
                                (lambda ()
                                  (integer->char
                                   (any-of (list (roll 16) (roll 256) 255)))))))))

;;; Text.

(define odd-words
  `("(" ")" "[" "]" "{" "}" "<" ">" "/>" "\"" "\\" "'" "," ",@" "." ":" "=" "&" ";" "\r"
    "\n" "\x00" "\xff" "\xef\xbb\xbf" "#" "#|" "|#" "#;" "#!" "#." "#:" "#t" "#f" "#nil"
    "#{" "#\\" "#\\xd800" "#0=" "#(1)" "#u8(300)" "#2((1 2) (3))" "#0(1)" "#*10" "#1@-5(1)"
    "#f64:3(1)" "#!fold-case" "#!curly-infix" "null" "true" "[]" "{}" "\\ud800" "\\u0000"
    "&#0;" "&#x110000;" "&none;" "<![CDATA[" "<!--" "<!DOCTYPE a [<!ENTITY b \"&b;\">]>"
    "1e400" "1e-400" "#e1e400" "1/0" "0x10" "NaN" "1000000"
    ,@(map number->string odd-numbers)))

(define word-letters (char-set-adjoin char-set:letter+digit #\- #\.))

(define (words-of text)
  (let loop ((start 0))
    (if (= start (string-length text))
        '()
        (let ((end (max (+ start 1)
                        (or (string-skip text word-letters start) (string-length text)))))
          (cons (substring text start end) (loop end))))))

(define (numeral? word)
  (char-numeric? (string-ref word (- (string-length word) 1))))

(define mutate-text
  (as-latin-1
   (lambda (text)
     (let ((words (words-of text)))
       (string-concatenate
        ;; Most other changes get no further than the syntax.
        (if (chance? 1/2)
            (map (lambda (word)
                   (if (and (numeral? word) (chance? (/ 1.5 (count numeral? words))))
                       (number->string (any-of odd-numbers))
                       word))
                 words)
            (mutate-list words
                         (lambda () (any-of (if (and (pair? words) (chance? 1/2))
                                                words
                                                odd-words))))))))))

;;; Data.

(define (pieces-of datum)
  (cons datum (match datum
                ((? vector?) (append-map pieces-of (vector->list datum)))
                ((? list?) (append-map pieces-of datum))
                ((head . tail) (append (pieces-of head) (pieces-of tail)))
                (_ '()))))

(define (mutate-datum datum)
  (define (novelty)
    (any-of (any-of (list (pieces-of datum) odd-numbers odd-texts '(#f #t () #() (()) x)))))
  (define (changed piece)
    (match piece
      ((? number?) (if (chance? 3/4)
                       (any-of (cons* (+ piece 1) (roll 9) odd-numbers))
                       (novelty)))
      ((and (_ . _) (? list?)) (mutate-list piece novelty))
      (_ (novelty))))
  (once-or-more
   (lambda (datum)
     (let ((left (roll (length (pieces-of datum)))))
       (let walk ((piece datum))
         (set! left (- left 1))
         (match piece
           ((? (lambda (_) (= left -1))) (changed piece))
           ((? vector?) (list->vector (map-in-order walk (vector->list piece))))
           ((? list?) (map-in-order walk piece))
           ((head . tail) (let ((head (walk head))) (cons head (walk tail))))
           (_ piece)))))
   datum))
