;;; MQTT brokers, through which games and monitors talk: parsing a broker's address, and
;;; opening and reading a link (a connection) to it.

(define-module (reprise internal monitor brokers)
  #:use-module (ice-9 match)
  #:use-module (ice-9 rdelim)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal monitor counts)
  #:use-module (reprise internal monitor protocol)
  #:use-module (rnrs bytevectors)
  #:use-module (web uri)
  #:export (private-port
            find-broker
            broker-channel
            open-link
            receive-message))

;; Where `reprise monitor' starts a broker of its own, and where a game looks for one.
(define private-port 37147)

(define-record-type <broker>
  (make-broker host port tls? user password ca-file channel)
  broker?
  (host broker-host)
  (port broker-port)
  (tls? broker-tls?)
  (user broker-user)                    ;these three may be #f
  (password broker-password)
  (ca-file broker-ca-file)
  (channel broker-channel))             ;the first part of all topics

(define (broker->string broker)
  (simple-format #f "~a:~a" (broker-host broker) (broker-port broker)))

(define (first-line file)
  (explaining (string-append "read " file)
              (lambda ()
                (match (call-with-input-file file
                         (lambda (port) (read-delimited "\r\n" port))
                         #:encoding "UTF-8")
                  ((or "" (? eof-object?)) (fail "the first line of ~a is empty" file))
                  (line line)))))

(define* (find-broker address #:key password-file ca-file)
  "Return the broker at ADDRESS, or if that is #f, the private one on this machine."
  (define uri
    (match address
      (#f (build-uri 'mqtt #:host "127.0.0.1" #:port private-port))
      ((? string?)
       (string->uri (if (string-contains address "://")
                        address
                        (string-append "mqtt://" address))))
      (_ #f)))
  ;; The address is not shown: it may have a password in it.
  (unless (and uri (uri-host uri) (memq (uri-scheme uri) '(mqtt mqtts))
               (<= 1 (or (uri-port uri) 1) 65535) (not (uri-query uri)))
    (fail "the address of a broker is [mqtt[s]://][USER@]HOST[:PORT][/CHANNEL]"))
  (let ((tls? (eq? (uri-scheme uri) 'mqtts))
        (user (uri-userinfo uri))
        (channel (match (string-trim-both (uri-path uri) #\/) ("" "reprise") (name name))))
    (when (and user (string-index user #\:))
      (fail "anyone can read a command line; give the broker's password in a file, with \
--password-file"))
    (when (and password-file (not user))
      (fail "a password needs a user: name the broker as USER@HOST"))
    (when (and ca-file (not tls?))
      (fail "certificates are for TLS: name the broker as mqtts://HOST"))
    (unless (name? channel)
      (fail "a channel is up to 64 letters, digits, `-', `_' and `.', not ~s" channel))
    (when ca-file
      (explaining (string-append "read " ca-file) (lambda () (stat ca-file))))
    (make-broker (uri-host uri) (or (uri-port uri) (if tls? 8883 1883)) tls?
                 (and user (uri-decode user #:decode-plus-to-space? #f))
                 (and=> password-file first-line) (and=> ca-file absolute-name) channel)))

(define (open-link broker filters own-topic most-out most-in)
  "Return a link to BROKER that listens to the topic FILTERS.  An empty message goes to
OWN-TOPIC whenever it loses its connection."
  (%open-link (broker-host broker) (broker-port broker) (broker-user broker)
              (broker-password broker) (broker-tls? broker) (broker-ca-file broker)
              (string-join filters) own-topic most-out most-in))

(define (receive-message link broker milliseconds)
  "Return #f if nothing comes through LINK, to BROKER, in MILLISECONDS.  For a message,
return a list of `passing' or `retained', its topic and its bytes.  Otherwise return
`connected', `trouble' or `oversized', after printing or counting that."
  (count! 'overflowed (%link-losses link))
  (match (%link-receive link milliseconds)
    (('connected . _)
     (warn-user "connected to the broker at ~a" (broker->string broker))
     'connected)
    (('trouble _ why)
     (warn-user "no connection to the broker at ~a, which is tried again: ~a"
                (broker->string broker) (utf8->string why))
     'trouble)
    (('oversized . _) (count! 'oversized) 'oversized)
    (message message)))
