;;; The icons of the gifts, the frames of the menus, and the logo.

(use-modules (games studio files)
             (games studio lettering)
             (games studio paint)
             (games studio palette)
             (games studio props)
             (games vigil sources inks))

(define (comet x y)
  (over (polygon flame (- x 2) (- y 2) (+ x 2) (+ y 2) (- x 6) (+ y 6))
        (ball x y 2.8 2.8 (tones "yYWw"))))

(define (firefly x y)
  (over (ellipse (- x 2) (- y 2) 2 1.2 (tone "5"))
        (ellipse (+ x 2) (- y 2) 2 1.2 (tone "5"))
        (ball x y 2.4 2.6 (list (tone "g") venom white))))

(save-picture "icons.png"
  (sheet 18 18
         (map inked
              (list (over (comet 8 5) (comet 14 10))
                    (over (firefly 6 6) (firefly 12 13))
                    (over (rect 8 1 2 3 (tone "o")) (ellipse 9 15 2 2 (tone "O"))
                          (ball 9 8 4.5 5 (tones "OoyYW"))
                          (polygon (lambda (x y) (shade (tones "OoyY") (- 1.1 (/ x 16))))
                                   4.5 8 13.5 8 14 12 16 14 2 14 4 12))
                    (bevel (polygon frost 8 1 14 1 10 7 15 7 5 17 8 10 3 10)
                           white (tone "a"))
                    (over (ball 9 12 5.5 5 (tones "OoyY")) (rect 7 3 4 5 (tone "c"))
                          (rect 7 1 4 2 (tone "b")) (rect 6 10 1 2 white))
                    (over (polygon (tone "c") 4 3 14 3 10 9 14 15 4 15 8 9)
                          (polygon (tone "y") 6 5 12 5 9 9)
                          (polygon (tone "y") 9 11 13 15 5 15)
                          (rect 3 1 12 2 (tone "b")) (rect 3 15 12 2 (tone "B")))
                    (over (bevel (polygon (tone "b") 5 3 11 3 11 10 16 12 16 16 5 16)
                                 (tone "t") (tone "D"))
                          (rect 4 2 8 3 (tone "T")) (polygon white 1 6 8 9 7 12 3 10))
                    (crop 17 17 (at 0 1 (enlarge heart)))
                    (over (line 11 11 15 15 (tone "b")) (line 12 11 16 15 (tone "B"))
                          (ellipse 7.5 7.5 6.2 6.2 (tone "y"))
                          (ball 7.5 7.5 4.8 4.8 (tones "uacC")))
                    (over (ball 8 11 6 6 (tones "1234")) (line 11 5 13 3 (tone "t"))
                          (ellipse 14.5 3 2.2 2.2 flame) (rect 14 2 1 1 white))
                    (over (polygon (tone "g") 9 1 13.5 9 4.5 9)
                          (ball 9 11 5.2 5.5 (tones "GglL")) (rect 6 9 1 2 white))
                    (at 4 4 (drawing "
                      .5666665.
                      566666665
                      566666665
                      5kk666kk5
                      5kk666kk5
                      4566k6654
                      .4566654.
                      ..5k5k5.."))))))

(define (frame rim gleam fill)
  (let ((corner (over (rect 1 1 4 2 gleam) (rect 1 1 2 4 gleam))))
    (let ((upper (crop 18 18 corner (mirror (crop 18 18 corner)))))
      (over (rect 1 0 16 18 night) (rect 0 1 18 16 night)
            (rect 1 1 16 16 rim) (rect 2 2 14 14 (translucent fill 0.92))
            upper (flip upper)))))

(save-picture "frames.png"
  (sheet 18 18 (list (frame (tone "2") (tone "3") #x161228)
                     (frame (tone "o") (tone "Y") #x38213a))))

(save-picture "logo.png" (title "VIGIL" (list (tone "r") flame (tone "Y") (tone "W"))
                                (tone "Q")))
