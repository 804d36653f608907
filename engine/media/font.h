/* Fonts, and measuring and drawing text. Text is laid out from a font's outlines, the same
 * at any zoom and on any display, and each glyph is rendered for the dots that it will
 * cover. Only drawing needs a window. */
#ifndef RP_FONT_H
#define RP_FONT_H

#include "media/batch.h"

typedef struct rp_font rp_font;

#define RP_DEFAULT_FONT "sans\\-serif:scalable=true" /* a bare hyphen starts a size */

/* The name of the file of the font that best fits Fontconfig's PATTERN, to be freed; or
 * NULL. */
char *rp_find_font(const char *pattern);

/* The contents of that file. Release them with SDL_free(). */
void *rp_system_font(const char *pattern, size_t *size);

/* Opens FILE, or if that is NULL the system's default font. Unless PIXELATED_SIZE is zero,
 * glyphs are rendered at that size without smoothing, and enlarged as pixels; so are those
 * of a bitmap font, at its own size. */
rp_font *rp_font_open(const char *file, int pixelated_size);
void rp_font_close(rp_font *font);

/* The size that a pixelated FONT is rendered at; or zero. */
int rp_font_pixelated_size(const rp_font *font);

typedef struct {
    rp_font *font;
    const uint32_t *characters;
    size_t count;
    double size;
    double width; /* lines are broken, at spaces if they can be, to fit in this */
} rp_text;

rp_point rp_text_size(rp_text text);

/* Draws TEXT below AT, with the fraction ALIGNMENT of each line to the left of it. */
void rp_draw_text(rp_batch *batch, rp_text text, rp_point at, double alignment,
                  rp_color color);

#endif
