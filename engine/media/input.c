#include "media/input.h"

#include <SDL.h>

_Static_assert((int)RP_KEY_COUNT == (int)SDL_NUM_SCANCODES, "keys are scancodes");

/* SDL names these keys with one character, which would make an awkward symbol. */
static const char *const spelled_out[SDL_NUM_SCANCODES] = {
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

bool rp_input_poll(rp_input *input) {
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        if (event.type == SDL_QUIT) {
            *input = (rp_input){.kind = RP_INPUT_QUIT};
            return true;
        }
        if ((event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) && !event.key.repeat) {
            *input = (rp_input){RP_INPUT_KEY, event.key.keysym.scancode,
                                event.type == SDL_KEYDOWN};
            return true;
        }
    }
    return false;
}
