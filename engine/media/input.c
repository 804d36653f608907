#include "media/input.h"

#include "media/pads.h"

#include <SDL.h>

/* Keys are scancodes, and then buttons. */
enum { BUTTONS = SDL_NUM_SCANCODES };
_Static_assert(RP_KEY_COUNT == BUTTONS + SDL_BUTTON_X2 + 1, "every key has a number");

/* SDL has no names for these, or ones that would make awkward symbols. */
static const char *const spelled_out[RP_KEY_COUNT] = {
    [BUTTONS] = "",
    [BUTTONS + SDL_BUTTON_LEFT] = "mouse-left",
    [BUTTONS + SDL_BUTTON_MIDDLE] = "mouse-middle",
    [BUTTONS + SDL_BUTTON_RIGHT] = "mouse-right",
    [BUTTONS + SDL_BUTTON_X1] = "mouse-back",
    [BUTTONS + SDL_BUTTON_X2] = "mouse-forward",
    [SDL_SCANCODE_MINUS] = "minus",
    [SDL_SCANCODE_EQUALS] = "equals",
    [SDL_SCANCODE_LEFTBRACKET] = "left-bracket",
    [SDL_SCANCODE_RIGHTBRACKET] = "right-bracket",
    [SDL_SCANCODE_BACKSLASH] = "backslash",
    [SDL_SCANCODE_NONUSHASH] = "hash",
    [SDL_SCANCODE_SEMICOLON] = "semicolon",
    [SDL_SCANCODE_APOSTROPHE] = "apostrophe",
    [SDL_SCANCODE_GRAVE] = "grave",
    [SDL_SCANCODE_COMMA] = "comma",
    [SDL_SCANCODE_PERIOD] = "period",
    [SDL_SCANCODE_SLASH] = "slash",
    [SDL_SCANCODE_CAPSLOCK] = "caps-lock",
    [SDL_SCANCODE_PAGEUP] = "page-up",
    [SDL_SCANCODE_PAGEDOWN] = "page-down",
};

rp_key_name rp_key_name_of(int key) {
    const char *plain = spelled_out[key] ? spelled_out[key] : SDL_GetScancodeName(key);
    rp_key_name name;
    SDL_snprintf(name.text, sizeof name.text, "%s%s", SDL_isdigit(*plain) ? "digit-" : "",
                 plain);
    for (char *letter = name.text; *letter; letter++)
        *letter = (char)(*letter == ' ' ? '-' : SDL_tolower(*letter));
    return name;
}

void rp_input_want_text(bool wanted) {
    if (wanted && !SDL_IsTextInputActive())
        SDL_StartTextInput();
    else if (!wanted && SDL_IsTextInputActive())
        SDL_StopTextInput();
}

static bool translate(const SDL_Event *event, rp_input *input) {
    switch (event->type) {
    case SDL_QUIT:
        *input = (rp_input){.kind = RP_INPUT_QUIT};
        return true;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        *input =
            (rp_input){RP_INPUT_KEY, event->key.keysym.scancode, .down = event->key.state};
        return !event->key.repeat || SDL_IsTextInputActive();
    case SDL_TEXTINPUT:
        *input = (rp_input){.kind = RP_INPUT_TEXT};
        SDL_utf8strlcpy(input->text, event->text.text, sizeof input->text);
        return true;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        *input = (rp_input){RP_INPUT_KEY, BUTTONS + event->button.button,
                            .down = event->button.state};
        return input->control < RP_KEY_COUNT;
    case SDL_MOUSEMOTION:
        *input = (rp_input){RP_INPUT_MOTION, .x = event->motion.x, .y = event->motion.y};
        return true;
    case SDL_MOUSEWHEEL:
        *input = (rp_input){RP_INPUT_WHEEL,
                            .amount = {event->wheel.preciseX, event->wheel.preciseY}};
        return true;
    default:
        return rp_pads_translate(event, input);
    }
}

bool rp_input_poll(rp_input *input) {
    rp_pads_open();
    SDL_Event event;
    while (SDL_PollEvent(&event))
        if (translate(&event, input))
            return true;
    return rp_pads_next_motion(input);
}
