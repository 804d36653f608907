;;; The life of the town: settlers come for beds and food, work, eat, and leave if hungry.

(define-module (games island economy)
  #:use-module (games island assets)
  #:use-module (games island world)
  #:use-module (reprise)
  #:use-module (reprise sound)
  #:export (news shift-length))

(define (shift-length)
  (seconds (/ day-length 2)))

(define-resource news "A line for the player, shown UNTIL that tick."
  (text value "")
  (until i32))

(define (announce! text)
  (resource-set! news 'text text)
  (resource-set! news 'until (+ (current-tick) (seconds 5))))

;;; Work.

(define-system muster ((t town)) #:set playing
  "Share out the settlers, to the farms first."
  (set! t.idle t.settlers)
  (for-each (lambda (goods)
              (for-each-entity ((w workplace))
                (when (eq? w.goods goods)
                  (set! w.staffed? (>= t.idle w.workers))
                  (when w.staffed?
                    (set! t.idle (- t.idle w.workers))))))
            '(food wood stone)))

(define-system work ((w workplace)) #:set playing
  (when w.staffed?
    (set! w.ticks (+ w.ticks 1))
    (when (zero? (remainder w.ticks (shift-length)))
      (resource-set! stock w.goods (+ (resource-ref stock w.goods) w.batch)))))

;;; The days.

(define-system count-beds ((t town)) #:set playing
  (set! t.beds (apply + (map (lambda (house) (field-ref house home 'beds))
                             (entities home)))))

(define-system keep-time ((c calendar)) #:set playing
  (when (founded?)
    (set! c.ticks (+ c.ticks 1))
    (set! c.day (+ 1 (quotient c.ticks (seconds day-length))))))

(define (every? days)
  "Return true for one tick in every DAYS."
  (and (founded?)
       (zero? (remainder (resource-ref calendar 'ticks) (seconds (* days day-length))))))

(define-system eat ((t town) (s stock)) #:set playing
  "Everyone eats once a day, and half of those who get nothing leave."
  (when (every? 1)
    (let* ((meals (min s.food t.settlers))
           (leavers (ceiling-quotient (- t.settlers meals) 2)))
      (set! s.food (- s.food meals))
      (set! t.settlers (- t.settlers leavers))
      (when (positive? leavers)
        (announce! (format #f "Hunger has driven ~a away. Build a farm!" leavers))
        (play-sound! refuse-sound #:pitch 0.6)))))

(define-system welcome ((t town) (s stock)) #:set playing
  "A settler comes four times a day, if there is a bed, and food for all."
  (when (and (every? 1/4) (< t.settlers t.beds) (> s.food t.settlers))
    (set! t.settlers (+ t.settlers 1))
    (play-sound! arrive-sound #:volume 0.5)))

(define-system count-down ((c calendar)) #:set playing
  (let ((days-left (- fleet-day c.day)))
    (when (and (every? 1) (memv days-left '(20 10 5 3 2)))
      (announce! (format #f "The fleet is ~a days away." days-left))
      (play-sound! bell-sound))))
