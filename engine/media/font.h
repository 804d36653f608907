/* Text, in the system's monospaced font. Glyphs of every size share one texture. */
#ifndef RP_FONT_H
#define RP_FONT_H

#include "media/batch.h"

enum { RP_LARGEST_TEXT = 256 };

typedef struct rp_font rp_font;

/* Needs the window's context. */
rp_font *rp_font_open(void);
void rp_font_close(rp_font *font);

/* The width of a character and the height of a line, at SIZE: from 1 to
 * RP_LARGEST_TEXT pixels. */
rp_point rp_font_cell(rp_font *font, int size);

/* Draws COUNT characters with their top left corner AT. A newline starts a line. */
void rp_draw_text(rp_batch *batch, rp_font *font, const uint32_t *characters, size_t count,
                  rp_point at, int size, rp_color color);

#endif
