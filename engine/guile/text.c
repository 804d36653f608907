/* Primitives that open fonts, and measure and draw text. */
#include "guile/geometry.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/window.h"
#include "guile/world.h"
#include "media/font.h"

/* FILE is #f for the system's font. */
static rp_font *read_font(SCM file, int pixelated_size) {
    scm_dynwind_begin(0);
    rp_font *font =
        rp_font_open(scm_is_true(file) ? rp_dynwind_text(file) : NULL, pixelated_size);
    if (!font)
        rp_raise_from_sdl(scm_is_true(file) ? "read the font" : "open a font", file);
    scm_dynwind_end();
    return font;
}

/* Returns (font . size), with #f for a size unless the font is pixelated. */
static SCM open_font(SCM file, SCM pixelated_size) {
    rp_check_game_thread();
    rp_font *font =
        read_font(file, scm_is_true(pixelated_size) ? scm_to_int(pixelated_size) : 0);
    const int size = rp_font_pixelated_size(font);
    return scm_cons(scm_from_pointer(font, NULL), size ? scm_from_int(size) : SCM_BOOL_F);
}

/* Returns the name of its file, or #f. */
static SCM default_font(void) {
    char *file = rp_find_font(RP_DEFAULT_FONT);
    return file ? scm_take_locale_string(file) : SCM_BOOL_F;
}

static SCM close_font(SCM font) {
    rp_font_close(scm_to_pointer(font));
    return SCM_UNSPECIFIED;
}

/* WIDTH is #f for no limit. */
static rp_text dynwind_text(SCM font, SCM string, SCM size, SCM width) {
    rp_check_game_thread();
    if (!scm_is_string(string))
        rp_raise("expected a string of text, but got ~s", scm_list_1(string));
    rp_text text = {.font = scm_to_pointer(font),
                    .size = rp_to_real(size),
                    .width = scm_is_true(width) ? rp_to_real(width) : INFINITY};
    if (!(text.size > 0 && isfinite(text.size)))
        rp_raise("the size of text is a positive number, not ~s", scm_list_1(size));
    scm_t_wchar *characters = scm_to_utf32_stringn(string, &text.count);
    scm_dynwind_free(characters);
    text.characters = (const uint32_t *)characters;
    return text;
}

static SCM text_size(SCM font, SCM string, SCM size, SCM width) {
    scm_dynwind_begin(0);
    const rp_point measured = rp_text_size(dynwind_text(font, string, size, width));
    scm_dynwind_end();
    return scm_list_2(scm_from_double(measured.x), scm_from_double(measured.y));
}

static SCM draw_text(SCM font, SCM string, SCM size, SCM width, SCM x, SCM y, SCM alignment,
                     SCM color, SCM alpha) {
    scm_dynwind_begin(0);
    rp_draw_text(rp_the_batch(), dynwind_text(font, string, size, width), rp_to_point(x, y),
                 rp_to_real(alignment), rp_to_color(color, alpha));
    scm_dynwind_end();
    return SCM_UNSPECIFIED;
}

void rp_init_text(void) {
    rp_define_primitives((const rp_primitive[]){{"%open-font", 2, open_font},
                                                {"%default-font", 0, default_font},
                                                {"%close-font", 1, close_font},
                                                {"%text-size", 4, text_size},
                                                {"%draw-text", 9, draw_text},
                                                {0}});
}
