;;; Messages as JSON: values make the trip, and nothing else gets in.

(use-modules (reprise) (reprise internal base primitives)
             (reprise internal monitor messages)
             (reprise internal monitor protocol) (rnrs bytevectors) (srfi srfi-1)
             (srfi srfi-64) (support harness) (support outside))

(test-begin "protocol")

(define (report-of value)
  (make-report 1 2 3 60 '((strict . off)) `((ping 4 ((#f mend 1)) (who . ,value)))))

(for-each (lambda (value)
            (test-equal (format #f "~s makes the trip" value)
              (report-events (report-of value))
              (report-events (bytes->report (report->bytes (report-of value))))))
          `(#t #f () 0 -7 ,(expt 2 70) 0.1 2.0 -0.0 1e300 5e-324 -1.5e-7 +inf.0 +nan.0
            1/3 1+2i
            "" "null" "(exit)" "#.(exit)" "é\x00\x1b\n\"\\ 🎮"
            hero null #{two words}# #:key #\x
            (1 "a" (b)) (1 . 2) ((a . 1) (b 2 . 3)) #(1 #(x)) #() #vu8(1 2) #f64(1.0 2.5)
            (("symbol" . "x"))))

(test-equal "a report is as the manual has it"
  "{\"version\":1,\"epoch\":1,\"sequence\":2,\"tick\":3,\"rate\":60,\
\"switches\":{\"strict\":false},\"events\":[{\"name\":\"ping\",\
\"fields\":{\"who\":{\"symbol\":\"hero\"}},\"duration\":4,\"cause\":[[null,\"mend\",1]]}]}"
  (utf8->string (report->bytes (report-of 'hero))))

(let ((report (make-report 1 2 3 60 '() '() #:time 2.1 #:scale 0.1)))
  (test-match "game time is sent when it is not the tick" "\"time\":2.1,\"scale\":0.1"
    (utf8->string (report->bytes report)))
  (test-equal "and makes the trip" report (bytes->report (report->bytes report))))

(for-each (lambda (request)
            (test-equal "a late repair makes the trip"
              (make-late-repair 1 2 3 'rule request '((a b 1)))
              (bytes->late-repair
               (late-repair->bytes (make-late-repair 1 2 3 'rule request '((a b 1)))))))
          '((mend) (mend x "y") (#:try 30 (mend 1) (spoil))))

(test-match "what is not plain data is missing, and says why"
  "\"who\":\\{\"missing\":\"#<procedure car.* is not plain data"
  (utf8->string (report->bytes (report-of (sendable (%value->spec car))))))

(define (nested depth) (fold (lambda (_ inner) (list inner)) 1 (iota depth)))

(test-equal "what is too large or too deep is not sent" '((#f #f) 2)
  (let ((sent (map (compose report->bytes report-of) (list (iota 20000) (nested 33)))))
    (list sent (counted 'oversized))))

(define (reason text)
  (let ((before (map counted '(malformed unknown))))
    (if (bytes->report (if (string? text) (string->utf8 text) text))
        'taken
        (if (> (counted 'malformed) (first before))
            'malformed
            (and (> (counted 'unknown) (second before)) 'unknown)))))

(define (with-members text)
  (string-append "{\"version\":1,\"epoch\":1,\"sequence\":1," text "}"))

(define (with-value text)
  (with-members (string-append "\"tick\":1,\"events\":[{\"name\":\"a\",\"fields\":{\"x\":"
                               text "}}]")))

(test-equal "members that are not known are passed over" 'taken
  (reason (with-members "\"tick\":1,\"colour\":[]")))
(test-equal "another version is unknown" 'unknown (reason "{\"version\":2}"))

(for-each (lambda (text)
            (test-equal (format #f "~s is malformed"
                                (if (string? text) (string-pad text 30) text))
              'malformed (reason text)))
          `("" "(exit)" "[]" "7" "{\"version\":1" #vu8(34 255 34) ,(make-string 60000 #\[)
            ,@(map with-members
                   '("\"x\":1" "\"tick\":0" "\"tick\":1.5" "\"tick\":1e99" "\"tick\":\"1\""
                     "\"tick\":1,\"rate\":\"fast\"" "\"tick\":1,\"events\":{}"
                     "\"tick\":1,\"time\":-1" "\"tick\":1,\"scale\":\"slow\""
                     "\"tick\":1,\"events\":[7]" "\"tick\":1,\"switches\":{\"a\":1}"))
            ,@(map with-value
                   `("{}" "{\"eval\":\"1\"}" "{\"symbol\":1}" "{\"number\":\"x\"}" "nan"
                     "{\"number\":\"#e1e999999999\"}" "{\"u8\":[256]}" "{\"dotted\":[]}"
                     ,(make-string 60000 #\9)
                     ,(string-append (make-string 33 #\[) (make-string 33 #\]))))))

(test-equal "keywords, which Guile never collects, have a limit" 1023
  (count (lambda (number)
           (eq? 'taken (reason (with-value (format #f "{\"keyword\":\"k~a\"}" number)))))
         (iota 1100)))

(test-end)
