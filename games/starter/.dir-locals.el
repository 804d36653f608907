;; Indentation, and Geiser's Scheme.  M-x reprise runs the game and connects to it.
((nil . ((indent-tabs-mode . nil)))
 (scheme-mode . ((geiser-scheme-implementation . guile))))
