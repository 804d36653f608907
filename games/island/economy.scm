;;; The life of the town: settlers come for beds and food, work, eat, and leave if hungry.

(define-module (games island economy)
  #:use-module (games island assets)
  #:use-module (games island world)
  #:use-module (reprise game)
  #:export (news shift-length
            pass-the-days welcome-settlers))

(define (shift-length)
  (days 1/2))

(define-resource news (text value #f))

(define (announce! text)
  (resource-set! news 'text text)
  (start-script! (begin (wait (seconds 5))
                        (resource-set! news 'text #f))))

;;; Work.

(define-system muster ((t town)) #:set town-life
  "Share out the settlers, to the farms first."
  (set! t.idle t.settlers)
  (for-each (lambda (goods)
              (for-each-entity ((w workplace))
                (when (eq? w.goods goods)
                  (set! w.staffed? (>= t.idle w.workers))
                  (when w.staffed?
                    (set! t.idle (- t.idle w.workers))))))
            '(food wood stone)))

(define-system work ((w workplace)) #:set town-life
  (when w.staffed?
    (set! w.ticks (+ w.ticks 1))
    (when (zero? (remainder w.ticks (shift-length)))
      (resource-set! stock w.goods (+ (resource-ref stock w.goods) w.batch)))))

;;; The days.

(define-system count-beds ((t town)) #:set town-life
  (set! t.beds (apply + (map (lambda (house) (field-ref house home 'beds))
                             (entities home)))))

(define-script welcome-settlers ()
  "A settler comes four times a day, if there is a bed, and food for all."
  (while #t
    (wait (days 1/4))
    (for-each-entity ((t town) (s stock))
      (when (and (< t.settlers t.beds) (> s.food t.settlers))
        (set! t.settlers (+ t.settlers 1))
        (play-sound! arrive-sound #:volume 0.5)))))

(define (eat!)
  "Everyone has a meal, and half of those who get nothing leave."
  (for-each-entity ((t town) (s stock))
    (let* ((meals (min s.food t.settlers))
           (leavers (ceiling-quotient (- t.settlers meals) 2)))
      (set! s.food (- s.food meals))
      (set! t.settlers (- t.settlers leavers))
      (when (positive? leavers)
        (announce! (format #f "Hunger has driven ~a away. Build a farm!" leavers))
        (play-sound! refuse-sound #:pitch 0.6)))))

(define-script pass-the-days ()
  "Go on until the fleet comes."
  (do ((day 2 (+ day 1))) ((> day fleet-day))
    (tween! #f (calendar #:voyage (/ (- day 1) (- fleet-day 1))) (days 1))
    (resource-set! calendar 'day day)
    (eat!)
    (when (memv (- fleet-day day) '(20 10 5 3 2))
      (announce! (format #f "The fleet is ~a days away." (- fleet-day day)))
      (play-sound! bell-sound))))
