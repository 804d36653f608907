;;; The messages between a game and rules that run outside its tick.  The game sends
;;; reports.  Late repairs come back, and from a thread of its own, late violations too.
;;; A monitor also has a heartbeat.

(define-module (reprise internal monitor messages)
  #:use-module (reprise internal base excerpts)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal objects written)
  #:export (sendable
            most-waiting-reports
            make-report
            report-epoch
            report-sequence
            report-tick
            report-rate
            report-time
            report-scale
            report-switches
            report-events
            make-late-repair
            late-repair?
            late-repair-epoch
            late-repair-tick
            late-repair-index
            late-repair-rule
            late-repair-request
            late-repair-cause
            late-repair-before?
            make-late-violation
            late-violation-epoch
            late-violation-value
            make-heartbeat
            heartbeat-direct?
            heartbeat-rules
            heartbeat-rate))

;; A message has copies of plain data.  Reading what stands for any other object is an
;; error.
(define (sendable datum)
  (as-sent datum
           (lambda (object)
             (%written `(,'unquote
                         (missing
                          ,(format-text "~s is not plain data, and so cannot be sent \
to rules outside the tick" (list object))))))))

;; Beyond this many, a game drops the oldest.
(define most-waiting-reports 600)

;; A tick's events.  The ticks since the report before it had none.
(define-record-type <report>
  (%make-report epoch sequence tick rate switches events time scale)
  report?
  (epoch report-epoch)
  (sequence report-sequence)            ;one more than that of the report before
  (tick report-tick)
  (rate report-rate)                    ;ticks a second
  (switches report-switches)            ;both as the world's ledgers have them
  (events report-events)
  (time report-time)                    ;the game time at the end of the tick
  (scale report-scale))                 ;how much of it the tick took

(define* (make-report epoch sequence tick rate switches events #:key (time tick) (scale 1))
  (%make-report epoch sequence tick rate switches events time scale))

;; A request for a repair, which comes after the tick that it is about.  It is identified by
;; its epoch, tick and index, not by its sender, so two monitors that both run a tick send
;; the same ones.
(define-record-type <late-repair>
  (make-late-repair epoch tick index rule request cause)
  late-repair?
  (epoch late-repair-epoch)
  (tick late-repair-tick)
  (index late-repair-index)             ;among those of its tick
  (rule late-repair-rule)
  (request late-repair-request)
  (cause late-repair-cause))

(define (late-repair-before? a b)
  (or (< (late-repair-tick a) (late-repair-tick b))
      (and (= (late-repair-tick a) (late-repair-tick b))
           (< (late-repair-index a) (late-repair-index b)))))

;; A violation for the game to keep, from a thread of its own.
(define-record-type <late-violation>
  (make-late-violation epoch violation)
  late-violation?
  (epoch late-violation-epoch)
  (violation late-violation-value))

;; What a monitor says of itself.  Each is #f if it does not say.
(define-record-type <heartbeat>
  (make-heartbeat direct? rules rate)
  heartbeat?
  (direct? heartbeat-direct?)           ;whether reports can be sent to it alone
  (rules heartbeat-rules)               ;the names of those that it runs
  (rate heartbeat-rate))                ;their ticks a second
