;;; The game's words in other languages.  The Russian is model-written.

(define-module (games vigil words)
  #:use-module (reprise settings)
  #:export (languages language tr))

(define languages '((english . "English") (russian . "Русский")))

(define (language)
  (player-setting 'language 'english))

(define (tr text)
  "Return the English TEXT in the player's language."
  (or (and (eq? (language) 'russian) (assoc-ref russian text))
      text))

(define russian
  '(;; Menus.
    ("Keep the light until dawn" . "Сохрани огонь до рассвета")
    ("New night" . "Новая ночь") ("Continue" . "Продолжить") ("Options" . "Настройки")
    ("Quit" . "Выход") ("Back" . "Назад") ("Paused" . "Пауза") ("Resume" . "Продолжить")
    ("Save and quit" . "Сохранить и выйти") ("Main menu" . "Главное меню")
    ("Dawn has come" . "Настал рассвет") ("The light is out" . "Огонь погас")
    ("Level" . "Уровень") ("Foes slain" . "Врагов повержено")
    ("WASD or arrows: run    Space: dash    Escape: pause"
     . "WASD или стрелки: бег    Пробел: рывок    Escape: пауза")
    ;; Options.
    ("Language" . "Язык") ("Damage numbers" . "Цифры урона") ("On" . "Вкл.")
    ("Off" . "Выкл.") ("Volume" . "Громкость") ("Music" . "Музыка") ("Effects" . "Звуки")
    ("Full screen" . "Полный экран") ("Move up" . "Вверх") ("Move down" . "Вниз")
    ("Move left" . "Влево") ("Move right" . "Вправо") ("Dash" . "Рывок")
    ("Reset the controls" . "Сбросить управление") ("Space" . "Пробел")
    ("Up" . "Вверх") ("Down" . "Вниз") ("Left" . "Влево") ("Right" . "Вправо")
    ("Pad up" . "Крестовина вверх") ("Pad down" . "Крестовина вниз") ("Pad A" . "Кнопка A")
    ("Pad left" . "Крестовина влево") ("Pad right" . "Крестовина вправо")
    ("Left shift" . "Левый Shift")
    ;; The hours.
    ("Braziers burn foes, and heal you" . "Жаровни жгут врагов и лечат тебя")
    ("The graves are opening" . "Могилы открываются")
    ("The witching hour" . "Час ведьм") ("The stones are walking" . "Камни оживают")
    ("Wings in the dark" . "Крылья во тьме") ("The moon turns red" . "Луна багровеет")
    ("The darkest hour" . "Самый тёмный час")
    ("The Moth Queen" . "Королева мотыльков")
    ;; Gifts.
    ("Choose a gift" . "Выбери дар")
    ("Sparks" . "Искры") ("Throw one more spark" . "На одну искру больше")
    ("Fireflies" . "Светлячки")
    ("Fireflies circle you and sting" . "Кружат вокруг тебя и жалят")
    ("Bell" . "Колокол") ("A peal throws back the crowd" . "Звон отбрасывает толпу")
    ("Lightning" . "Молния") ("It leaps from foe to foe" . "Скачет от врага к врагу")
    ("Lamp oil" . "Масло") ("Deal 20% more damage" . "Урон выше на 20%")
    ("Hourglass" . "Песочные часы") ("Attack 15% more often" . "Атаки на 15% чаще")
    ("Boots" . "Сапоги") ("Run faster" . "Ты бегаешь быстрее")
    ("Brave heart" . "Храброе сердце") ("Gain 25 health" . "+25 к здоровью")
    ("Lens" . "Линза")
    ("See and gather from further off" . "Светит дальше и притягивает угольки")
    ("Gunpowder" . "Порох") ("Every 12th foe explodes" . "Каждый 12-й враг взрывается")
    ("Dew" . "Роса") ("Every 40th foe heals you" . "Каждый 40-й враг лечит тебя")))
