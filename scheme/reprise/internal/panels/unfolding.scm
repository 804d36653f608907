;;; Values that unfold, as rows of a table: for Entities, Components and Variables.
;;;
;;; The rows are a tree of nodes.  A node is a slot; or, in an object with very many slots,
;;; a range of them.  So none has more than `most-children', whatever the object's size.

(define-module (reprise internal panels unfolding)
  #:use-module (ice-9 match)
  #:use-module (reprise inspect)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal panels colors)
  #:use-module (reprise internal panels history)
  #:use-module (reprise ui)
  #:use-module (srfi srfi-1)
  #:export (make-roots
            root-node
            node?
            node-id
            inner-nodes
            show-node-name
            show-node-value))

(define-record-type <node>
  (make-node key depth open? children wait)
  node?
  (key node-key)                        ;among its siblings
  (depth node-depth)
  (slot node-slot set-node-slot!)
  (read node-reader set-node-reader!)   ;#f, or a thunk for its value in any tick
  (range node-range set-node-range!)    ;#f, or (START . COUNT) among the slots of its value
  (open? node-open? set-node-open!)
  (children node-children set-node-children!)
  (listed node-listed set-node-listed!) ;the value that those were listed for
  (wait node-wait set-node-wait!))      ;frames until they are listed again

(define (new-node key depth)
  (make-node key depth #f '() 0))

(define (node-id node)
  (object-address node))

(define (make-roots)
  "Return a place to remember what is unfolded."
  (make-hash-table))

(define* (root-node roots key slot #:key read)
  "Return the node of ROOTS for KEY, which now shows SLOT.  READ is for a slot that may not
be there in the past."
  (let ((node (or (hash-ref roots key) (hash-set! roots key (new-node key 0)))))
    (set-node-slot! node slot)
    (set-node-reader! node read)
    node))

;;; Children.

(define most-children 100)

(define (ranges start count)
  (let ((step (let widen ((step most-children))
                (if (> count (* step most-children)) (widen (* step most-children)) step))))
    (map (lambda (offset) (cons (+ start offset) (min step (- count offset))))
         (iota (ceiling-quotient count step) 0 step))))

(define (list-children! node)
  (define slot (node-slot node))
  (define size (count-slots slot))
  (define (child key slot range)
    (define (same? old)
      (and (eqv? (node-key old) key) (eq? (not range) (not (node-range old)))))
    (let ((child (or (find same? (node-children node))
                     (new-node key (+ (node-depth node) 1)))))
      (set-node-slot! child slot)
      (set-node-range! child range)
      child))
  (set-node-children!
   node (match (or (node-range node) (cons 0 size))
          ((start . count)
           (if (> count most-children)
               (map (lambda (range) (child (car range) slot range)) (ranges start count))
               (map (lambda (slot) (child (slot-key slot) slot #f))
                    (list-slots slot start count))))))
  (set-node-listed! node (slot-value slot))
  ;; Listing a list or a table takes a walk of it all.  The slots' values are always live.
  (set-node-wait! node (if (> size most-children) (min (quotient size 20) 600) 0)))

(define (inner-nodes node)
  "Return the rows that are unfolded under NODE.  Call this once in a frame."
  (cond ((node-open? node)
         (if (and (> (node-wait node) 0)
                  (eq? (node-listed node) (slot-value (node-slot node))))
             (set-node-wait! node (- (node-wait node) 1))
             (list-children! node))
         (append-map (lambda (child) (cons child (inner-nodes child)))
                     (node-children node)))
        (else '())))

;;; Cells.

(define most-indented 8)

(define (node-name node)
  (match (cons (node-range node) (slot-key (node-slot node)))
    (((start . count) . _) (simple-format #f "~a…~a" start (+ start count -1)))
    ((_ . (? symbol? key)) (symbol->string key))
    ((_ . key) (value-summary key))))

(define (offer-history node)
  (when (and (right-clicked?) (not (node-range node)))
    (ask-history! (node-name node)
                  (or (node-reader node) (lambda () (slot-value (node-slot node))))
                  (values-of #f))))

(define* (show-node-name node #:key (color dim))
  (define name (node-name node))
  (define indent (make-string (* 2 (min (node-depth node) most-indented)) #\space))
  (label (string-append indent name) #:color color)
  (offer-history node)
  (when (widget-hovered?)
    (tooltip (if (node-range node) name (string-append name "\n" history-hint)))))

(define* (show-node-value node #:key color)
  "Show the value of NODE to be edited, after a button that unfolds it if it has slots."
  (define slot (node-slot node))
  (when (has-slots? slot)
    (when (button (if (node-open? node) "▾" "▸"))
      (set-node-open! node (not (node-open? node)))
      (set-node-wait! node 0))
    (same-line))
  (cond ((node-range node) (label ""))
        ((slot-editable? slot)
         (match (value-box (slot-key slot) (slot-value slot) #:checkbox? #f #:color color)
           ((value) (set-slot-value! slot value))
           (#f #t)))
        (else (label (value-summary (slot-value slot)) #:color dim)))
  (offer-history node))
