;;; find-geiser.el --- Put Geiser in reach of the tests  -*- lexical-binding: t -*-

;;; Commentary:

;; GEISER_LOAD_PATH names folders to look in before the system's: those of
;; geiser-guile where it is not installed, or of another Geiser.

;;; Code:

(package-initialize)
(setq load-path (append (parse-colon-path (getenv "GEISER_LOAD_PATH")) load-path))

;;; find-geiser.el ends here
