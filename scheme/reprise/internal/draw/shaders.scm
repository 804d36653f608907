;;; Custom shaders: `define-shader', compiling one from its file, and drawing with it.

(define-module (reprise internal draw shaders)
  #:use-module (ice-9 match)
  #:use-module (ice-9 regex)
  #:use-module (ice-9 textual-ports)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base excerpts)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal draw images)
  #:use-module (reprise internal draw interpolation)
  #:use-module (reprise internal draw sheets)
  #:use-module (reprise internal load assets)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9 gnu)
  #:export (define-shader
            shader-setting))

(define-syntax define-shader
  (lambda (form)
    "(define-shader name [doc] file)"
    #((patterns (name file)))
    (syntax-case form ()
      ((_ name file) (definition-form form 'shader #'name #f #'(asset-file file)))
      ((_ name documentation file)
       (string? (syntax->datum #'documentation))
       (definition-form form 'shader #'name #'documentation #'(asset-file file))))))

;; A shader with values for its uniforms, as (ripple #:depth 3) makes.
(define-record-type <material>
  (make-material shader uniforms)
  material?
  (shader material-shader)
  (uniforms material-uniforms))

(set-record-type-printer! <material>
  (lambda (material port)
    (simple-format port "#<~a with ~s>" (handle-name (material-shader material))
                   (abridge (material-uniforms material)))))

(define (shader->material shader arguments)
  (define (glsl-name name)
    (string-map (lambda (letter) (if (char=? letter #\-) #\_ letter))
                (symbol->string name)))
  (make-material shader
                 (map (match-lambda ((name . value) (cons (glsl-name name) value)))
                      (keywords->fields shader arguments (lambda (_ value) value)))))

(make-applicable! 'shader
                  (lambda (shader) (lambda arguments (shader->material shader arguments)))
                  (const '()))

;; A compiled shader.  OpenGL keeps the values of its uniforms, but for the images.
(define-record-type <program>
  (make-program handle images)
  program?
  (handle program-handle)
  (images program-images set-program-images!)) ;by sampler, in order of texture unit

(define (error-line? line)
  (string-contains-ci line "error"))

(define (compile-shader file)
  (require-file "shader" file)
  (match (%make-shader (explaining (string-append "read the shader " file)
                                   (lambda ()
                                     (call-with-input-file file get-string-all
                                       #:encoding "UTF-8"))))
    ((? string? log)
     ;; Drivers write the place of an error as 0:LINE or 0(LINE).
     (let* ((lines (string-split log #\newline))
            (message (or (find error-line? lines) (car lines))))
       (match (string-match "0[:(]([0-9]+)[^:]*: *" message)
         (#f (fail "~a: ~a" file message))
         (location (fail "~a:~a: ~a" file (match:substring location 1)
                         (match:suffix location))))))
    (handle (make-program handle '()))))

(define (program-in file)
  (let ((window (%window-serial)))
    (asset-value (asset (list 'shader file window)
                        (lambda () (compile-shader file))
                        (lambda (program)
                          (when (eqv? window (%window-serial))
                            (%free-shader (program-handle program))))))))

(define (texture-unit! program sampler image)
  "Give IMAGE to the SAMPLER of PROGRAM, and return the number that stands for it."
  (define images (program-images program))
  (unless (symbol? image)
    (fail "the uniform `~a' takes an image or a canvas, not ~s" sampler image))
  (match (list-index (lambda (entry) (string=? (car entry) sampler)) images)
    (#f (when (= (length images) %most-samplers)
          (fail "a shader can be given at most ~a images" %most-samplers))
        (set-program-images! program (append images (list (cons sampler image))))
        (+ (length images) 1))
    (index (set-cdr! (list-ref images index) image)
           (+ index 1))))

(define (program-setting program uniforms)
  (let ((numbers (map-in-order (match-lambda
                                 ((name . value)
                                  (cons name (if (%sampler? (program-handle program) name)
                                                 (texture-unit! program name value)
                                                 value))))
                               uniforms)))
    (cons* (program-handle program)
           (acons "time" (* (tick-length) (shown-time)) numbers)
           (map (compose sheet-handle sheet-named cdr) (program-images program)))))

(define (shader-setting shader)
  "Return what `%with-shader' takes to draw with SHADER; or plainly, if it is #f or broken."
  (match (if (handle-of? 'shader shader) (shader->material shader '()) shader)
    (#f #f)
    (($ <material> shader uniforms)
     (%visible-area)                    ;which needs a frame
     (and=> (program-in (handle-value 'shader shader))
            (lambda (program) (program-setting program uniforms))))
    (_ (fail "expected a shader, but got ~s" shader))))
