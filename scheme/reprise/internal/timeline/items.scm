;;; The journal's items that have led to a world.  With an earlier world of the timeline
;;; they make a recording after the fact, whether or not anything was being recorded.
;;;
;;; A history of them is a value, which snapshots share.  The items are kept as bytes, in
;;; blocks, so that hours of them do not slow the collector.

(define-module (reprise internal timeline items)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (no-history
            history-bytes
            history-add
            history-until
            history-items))

;; An entry is a pair of a moment and an item's bytes, or #f for an item that is lost.  The
;; moment 2T is after the tick T, and 2T + 1 is inside the next.

(define-record-type <block>
  (make-block first last bytes)
  block?
  (first block-first)                   ;moments
  (last block-last)
  (bytes block-bytes set-block-bytes!)) ;of its entries; #f once it and all before are lost

(define-record-type <history>
  (make-history entries count size blocks bytes)
  history?
  (entries history-entries)             ;in no block yet; both lists are latest first
  (count history-count)                 ;of those
  (size history-size)
  (blocks history-blocks)
  (bytes history-bytes))                ;of the blocks

(define no-history (make-history '() 0 0 '() 0))

(define entries-in-a-block 256)
(define bytes-in-a-block 65536)

(define (size-of bytes) (if bytes (bytevector-length bytes) 0))

(define (trim-blocks! blocks most)
  "Let go of those BLOCKS that do not fit in MOST bytes, and return the bytes of the rest."
  (let loop ((blocks blocks) (sum 0))
    (match blocks
      (() sum)
      ((block . older)
       (let ((next (+ sum (size-of (block-bytes block)))))
         (cond ((<= next most) (loop older next))
               (else (set-block-bytes! block #f)
                     (set-cdr! blocks '())
                     sum)))))))

(define (history-add history moment item most)
  "Return HISTORY with ITEM at MOMENT, less its oldest items if it has more than MOST bytes.
An ITEM of #f stands for something that cannot be played again."
  (match history
    (($ <history> entries count size blocks bytes)
     (let* ((encoded (and item (%encode item)))
            (entries (acons moment encoded entries))
            (size (+ size (size-of encoded))))
       (if (and (< count entries-in-a-block) (< size bytes-in-a-block))
           (make-history entries (+ count 1) size blocks bytes)
           (let ((blocks (cons (make-block (car (last entries)) moment (%encode entries))
                               blocks)))
             (make-history '() 0 0 blocks (trim-blocks! blocks most))))))))

(define (block-entries block)
  (match (block-bytes block)
    (#f (acons (block-last block) #f '()))
    (bytes (%decode bytes))))

(define (history-until history tick)
  "Return what HISTORY was just before the tick after TICK."
  (define end (* 2 tick))
  (define (later? entry) (> (car entry) end))
  (receive (cut blocks) (span (lambda (block) (and (> (block-last block) end)
                                                   (block-bytes block)))
                              (history-blocks history))
    (let ((entries (drop-while later? (if (null? cut)
                                          (history-entries history)
                                          (block-entries (last cut))))))
      (make-history entries (length entries) (apply + (map (compose size-of cdr) entries))
                    (match blocks
                      (((? (lambda (lost) (> (block-last lost) end))) . _)
                       (list (make-block end end #f)))
                      (_ blocks))
                    (apply + (map (compose size-of block-bytes) blocks))))))

(define (entries-between history start end)
  "Return the entries of HISTORY from the moment START to END, the earliest first."
  (define (in? entry) (<= start (car entry) end))
  (define (entries-of block)
    (cond ((not (block-bytes block)) (acons start #f '()))
          ((> (block-first block) end) '())
          (else (filter in? (block-entries block)))))
  (reverse! (append (filter in? (history-entries history))
                    (append-map entries-of
                                (take-while (lambda (block) (>= (block-last block) start))
                                            (history-blocks history))))))

(define (history-items history from to)
  "Return the items of a recording from the timeline's world at the tick FROM to that at TO;
or #f if some are lost.  Such a world has all that came after its tick, but perhaps not the
answers that the next was given."
  (define (ticks-until tick reached items)
    (append (make-list (- tick reached) 'tick) items))
  (let loop ((entries (entries-between history (* 2 from) (* 2 to)))
             (tick from)
             (items '()))
    (match entries
      (() (reverse! (ticks-until to tick items)))
      (((_ . #f) . _) #f)
      (((moment . (= %decode item)) . rest)
       (let ((after (quotient moment 2)))
         (loop rest after
               (if (if (eq? (car item) 'answer) (< after to) (> after from))
                   (cons item (ticks-until after tick items))
                   (ticks-until after tick items))))))))
