;;; The engine's primitives.  Their names start with %, and engine/guile/
;;; defines and exports them.

(define-module (reprise internal base primitives))

(eval-when (expand load eval)
  (load-extension "libreprise" "rp_init_extension"))
