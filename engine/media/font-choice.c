#include "media/font-choice.h"

#include "media/system-fonts.h"

#include <unictype.h>
#include <uninorm.h>

enum {
    JOINER = 0x200d,
    AS_TEXT = 0xfe0e,
    AS_EMOJI = 0xfe0f,
    FIRST_PICTOGRAPH = 0x1f000,
    LAST_PICTOGRAPH = 0x1faff,
    LONGEST_LETTER = 32 /* the rest of a longer one has no say */
};

static bool is_invisible(uint32_t character) {
    return character <= ' ' || uc_is_property_default_ignorable_code_point(character);
}

/* HarfBuzz joins a character and its accents into one, if that is what a font has. */
static bool has_composed(const rp_font *font, rp_string letter) {
    uint32_t composed = letter.characters[0];
    for (size_t i = 1; composed && i < letter.count; i++)
        composed = uc_composition(composed, letter.characters[i]);
    return composed && rp_font_has(font, composed);
}

static bool has_all(const rp_font *font, rp_string letter) {
    for (size_t i = 0; i < letter.count; i++)
        if (!rp_font_has(font, letter.characters[i]) && !is_invisible(letter.characters[i]))
            return letter.count > 1 && has_composed(font, letter);
    return true;
}

static bool contains(rp_string letter, uint32_t character) {
    for (size_t i = 0; i < letter.count; i++)
        if (letter.characters[i] == character)
            return true;
    return false;
}

static rp_font *first_listed(rp_font_list list, rp_string letter, bool color) {
    for (size_t i = 0; i < list.count; i++)
        if (has_all(list.fonts[i], letter) && (!color || rp_font_has_color(list.fonts[i])))
            return list.fonts[i];
    return NULL;
}

static rp_font *first_installed(rp_string letter, bool color) {
    for (size_t i = 0; i < letter.count; i++) {
        const uint32_t character = letter.characters[i];
        rp_font *font = is_invisible(character) ? NULL : rp_fallback_font(character, color);
        if (font && has_all(font, letter))
            return font;
    }
    return NULL;
}

rp_font *rp_choose_font(rp_font_list list, rp_string letter) {
    if (letter.count > LONGEST_LETTER)
        letter.count = LONGEST_LETTER;
    const uint32_t first = letter.characters[0];
    const bool pictograph = first >= FIRST_PICTOGRAPH && first <= LAST_PICTOGRAPH;
    const bool asks =
        contains(letter, AS_EMOJI) || (pictograph && contains(letter, JOINER));
    if (!asks && list.count && has_all(list.fonts[0], letter))
        return list.fonts[0];
    const bool color = asks || (pictograph && !contains(letter, AS_TEXT));
    rp_font *font = color ? first_listed(list, letter, true) : NULL;
    if (!font)
        font = first_listed(list, letter, false);
    if (!font || (asks && !rp_font_has_color(font) && !rp_font_own_size(font))) {
        rp_font *installed = first_installed(letter, color);
        if (installed && (!font || rp_font_has_color(installed)))
            font = installed;
    }
    return font || letter.count == 1
               ? font
               : rp_choose_font(list, (rp_string){letter.characters, 1});
}
