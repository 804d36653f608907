;;; Changes that libraries make in a tick are the world's too.

(use-modules (reprise) (srfi srfi-64) (support harness) (support process))

(test-begin "libraries")

(define source
  (write-file "lib/stacks.scm"
              '(define-module (stacks) #:export (make-stack-of push pushes))
              '(define count 0)
              '(define (pushes) count)
              '(define (make-stack-of item) (list (list item)))
              '(define (push stack item)
                 (set! count (+ count 1))
                 (set-car! stack (cons item (car stack))))))

(run "guile" "-c" (object->string
                   `((@ (system base compile) compile-file) ,source
                     #:output-file ,(in-scratch "lib/stacks.go"))))
(set! %load-path (cons (dirname source) %load-path))
(set! %load-compiled-path (cons (dirname source) %load-compiled-path))

(load-game
 (write-file "game.scm"
             '(use-modules (json) (reprise) (stacks))
             '(define-json-type <hero> (name) (gold))
             '(define stack (make-stack-of 0))
             '(define data (json-string->scm "{\"gold\": [1]}"))
             '(define heroes '())
             '(define-system work ()
                (push stack 1)
                (vector-set! (assoc-ref data "gold") 0 (current-tick))
                (set! heroes
                      (cons (json->hero "{\"name\": \"Ada\", \"gold\": 3}") heroes)))))
(define (look)
  (evaluate (list (car stack) (pushes) (scm->json-string data) (map hero-gold heroes))))

(test-assert "the library is compiled" (file-exists? (in-scratch "lib/stacks.go")))
(step! 2)
(seek! 1)
(test-equal "are rewound, whatever its procedures are called"
            '((1 0) 1 "{\"gold\":[1]}" (3))
            (look))
(start-recording!)
(save-recording (stop-recording!) (in-scratch "libraries.recording"))
(restart!)
(replay! (load-recording (in-scratch "libraries.recording")))
(test-equal "and recorded" '((1 0) 1 "{\"gold\":[1]}" (3)) (look))

(test-equal "so are those of code that is given to `load' or `eval-string'" '((1 1) (0 0))
  (let
      ((file (write-file "loaded.scm" '(define loaded 0)
                         '(define (load!) (set! loaded 1)))))
    (eval `(load ,file) (current-module))
    (eval-string "(define read-in 0) (define (read-in!) (set! read-in 1))")
    (evaluate (define-system work () (load!) (read-in!))
              (restart!)
              (step!)
              (let ((after (list loaded read-in)))
                (restart!)
                (list after (list loaded read-in))))))

(test-end)
