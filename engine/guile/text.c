/* Primitives that open fonts, and measure and draw text. */
#include "media/text.h"

#include "guile/geometry.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/window.h"
#include "guile/world.h"
#include "media/system-fonts.h"
#include "world/memory.h"

static void *dynwind_items(size_t count, size_t size) {
    void *items = rp_allocate(count + 1, size);
    scm_dynwind_free(items);
    return items;
}

/* Fonts. */

static rp_font *open_default_font(void) {
    char *file = rp_default_font_file();
    rp_font *font = file ? rp_font_map(file, 0) : NULL;
    free(file);
    return font;
}

/* FILE is #f for the system's font. */
static rp_font *read_font(SCM file, rp_font_options options) {
    scm_dynwind_begin(0);
    rp_font *font = scm_is_true(file) ? rp_font_open(rp_dynwind_text(file), options)
                                      : open_default_font();
    if (!font)
        rp_raise_from_sdl(scm_is_true(file) ? "read the font" : "open a font", file);
    scm_dynwind_end();
    return font;
}

/* PIXEL_SIZE is #f for a smooth font. Returns (font . size), with #f for a size unless the
 * font has its own. */
static SCM open_font(SCM file, SCM pixel_size, SCM ligatures) {
    rp_check_game_thread();
    const rp_font_options options = {scm_is_true(pixel_size) ? scm_to_int(pixel_size) : 0,
                                     scm_is_true(ligatures)};
    rp_font *font = read_font(file, options);
    const int size = rp_font_own_size(font);
    return scm_cons(scm_from_pointer(font, NULL), size ? scm_from_int(size) : SCM_BOOL_F);
}

static SCM close_font(SCM font) {
    rp_font_close(scm_to_pointer(font));
    return SCM_UNSPECIFIED;
}

/* Returns the name of its file, or #f. */
static SCM default_font(void) {
    char *file = rp_default_font_file();
    return file ? scm_take_locale_string(file) : SCM_BOOL_F;
}

static SCM add_packed_font(SCM file, SCM index) {
    scm_dynwind_begin(0);
    rp_add_packed_font(rp_dynwind_text(file), scm_to_int(index));
    scm_dynwind_end();
    return SCM_UNSPECIFIED;
}

static rp_font_list dynwind_fonts(SCM list) {
    const size_t count = scm_to_size_t(scm_length(list));
    rp_font **fonts = dynwind_items(count, sizeof(rp_font *));
    for (size_t i = 0; i < count; i++, list = scm_cdr(list))
        fonts[i] = scm_to_pointer(scm_car(list));
    return (rp_font_list){fonts, count};
}

/* Text. */

static rp_string dynwind_string(SCM string) {
    rp_check_game_thread();
    if (scm_c_string_length(string) > RP_LONGEST_TEXT)
        rp_raise("text has at most 1,048,576 characters, but this has ~a",
                 scm_list_1(scm_string_length(string)));
    size_t count;
    scm_t_wchar *characters = scm_to_utf32_stringn(string, &count);
    scm_dynwind_free(characters);
    return (rp_string){(const uint32_t *)characters, count};
}

/* FONTS is a list of one or more. WIDTH is #f for no limit. */
static rp_text dynwind_text(SCM fonts, SCM string, SCM size, SCM width) {
    const rp_text text = {dynwind_string(string), dynwind_fonts(fonts), rp_to_real(size),
                          scm_is_true(width) ? rp_to_real(width) : INFINITY};
    if (!(text.size > 0 && isfinite(text.size)))
        rp_raise("the size of text is a positive number, not ~s", scm_list_1(size));
    return text;
}

static SCM text_size(SCM fonts, SCM string, SCM size, SCM width) {
    scm_dynwind_begin(0);
    const rp_point measured = rp_text_size(dynwind_text(fonts, string, size, width));
    scm_dynwind_end();
    return scm_list_2(scm_from_double(measured.x), scm_from_double(measured.y));
}

static SCM count_letters(SCM string) {
    scm_dynwind_begin(0);
    const size_t count = rp_count_letters(dynwind_string(string));
    scm_dynwind_end();
    return scm_from_size_t(count);
}

/* SPANS is a list of (color string), which have COUNT characters in all. */
static const rp_color *dynwind_colors(SCM spans, size_t count, SCM alpha) {
    rp_color *colors = dynwind_items(count, sizeof *colors);
    for (size_t i = 0; scm_is_pair(spans); spans = scm_cdr(spans)) {
        const rp_color color = rp_to_color(scm_caar(spans), alpha);
        for (size_t left = scm_c_string_length(scm_cadar(spans)); left && i < count; left--)
            colors[i++] = color;
    }
    return colors;
}

/* COLOR is one for all of STRING, or a vector of its spans. LETTERS is #f for all. */
static SCM draw_text(SCM fonts, SCM string, SCM size, SCM width, SCM x, SCM y,
                     SCM alignment, SCM color, SCM alpha, SCM letters) {
    scm_dynwind_begin(0);
    rp_batch *batch = rp_the_batch();
    const rp_text text = dynwind_text(fonts, string, size, width);
    rp_text_style style = {.at = rp_to_point(x, y),
                           .alignment = rp_to_real(alignment),
                           .letters =
                               scm_is_true(letters) ? rp_to_real(letters) : INFINITY};
    if (scm_is_vector(color))
        style.colors = dynwind_colors(scm_vector_to_list(color), text.string.count, alpha);
    else
        style.color = rp_to_color(color, alpha);
    rp_draw_text(batch, text, style);
    scm_dynwind_end();
    return SCM_UNSPECIFIED;
}

/* What a pack needs. */

/* Returns a list of the font that each letter of STRING would get from FONTS or from the
 * system, as (letter . font), with #f for one that none has. */
static SCM choose_fonts(SCM fonts, SCM string) {
    scm_dynwind_begin(0);
    const rp_font_list list = dynwind_fonts(fonts);
    const rp_string text = dynwind_string(string);
    char *starts = dynwind_items(text.count, 1);
    rp_find_letters(text, starts);
    SCM choices = SCM_EOL;
    for (size_t end = text.count, start = end; start--;)
        if (starts[start]) {
            rp_font *font =
                rp_choose_font(list, (rp_string){text.characters + start, end - start});
            choices = scm_acons(scm_c_substring_copy(string, start, end),
                                font ? scm_from_pointer(font, NULL) : SCM_BOOL_F, choices);
            end = start;
        }
    scm_dynwind_end();
    return choices;
}

static void list_font(const rp_font *font, const char *file, int index, void *list) {
    *(SCM *)list = scm_cons(scm_list_3(scm_from_pointer((void *)font, NULL),
                                       rp_from_text(file), scm_from_int(index)),
                            *(SCM *)list);
}

/* Returns (font file index) for the system's fonts that are open, the preferred first. */
static SCM fallback_fonts(void) {
    SCM list = SCM_EOL;
    rp_visit_fallback_fonts(list_font, &list);
    return scm_reverse(list);
}

void rp_init_text(void) {
    rp_define_primitives((const rp_primitive[]){{"%open-font", 3, open_font},
                                                {"%close-font", 1, close_font},
                                                {"%default-font", 0, default_font},
                                                {"%add-packed-font!", 2, add_packed_font},
                                                {"%text-size", 4, text_size},
                                                {"%count-letters", 1, count_letters},
                                                {"%draw-text", 10, draw_text},
                                                {"%choose-fonts", 2, choose_fonts},
                                                {"%fallback-fonts", 0, fallback_fonts},
                                                {0}});
}
