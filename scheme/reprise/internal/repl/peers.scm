;;; Finding which user is at the other end of a TCP connection within this machine.  Linux
;;; lists every socket under /proc/net, with its two addresses and its owner.

(define-module (reprise internal repl peers)
  #:use-module (ice-9 match)
  #:use-module (ice-9 rdelim)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (peer-user))

(define (hexadecimal number digits)
  (string-upcase (string-pad (number->string number 16) digits #\0)))

(define (in-network-order word)
  (bytevector-u32-native-ref (uint-list->bytevector (list word) 'big 4) 0))

(define (address->text prefix address)
  "Return ADDRESS, of IPv4, as the lists have it: after the 32-bit words PREFIX."
  (string-append (string-concatenate
                  (map (lambda (word) (hexadecimal (in-network-order word) 8))
                       (append prefix (list (sockaddr:addr address)))))
                 ":" (hexadecimal (sockaddr:port address) 4)))

(define (owner-in file local remote)
  (call-with-input-file file
    (lambda (port)
      (let next ()
        (match (read-line port)
          ((? eof-object?) #f)
          ((= string-tokenize (_ from to _ _ _ _ user _ inode . _))
           ;; A socket that has been closed has no inode, and may be listed as root's.
           (if (and (string=? from local) (string=? to remote) (not (string=? inode "0")))
               (string->number user)
               (next))))))))

;; An IPv6 socket can reach an IPv4 address, as ::ffff:127.0.0.1.
(define socket-lists '(("/proc/net/tcp") ("/proc/net/tcp6" 0 0 #xffff)))

(define (peer-user connection)
  "Return the id of the user who owns the other end of CONNECTION, or #f if none does."
  (any (match-lambda
         ((file . prefix)
          (false-if-exception (owner-in file
                                        (address->text prefix (getpeername connection))
                                        (address->text prefix (getsockname connection))))))
       socket-lists))
