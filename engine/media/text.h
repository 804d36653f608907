/* Laying text out in lines, to measure it or to draw it. Only drawing needs a window. */
#ifndef RP_TEXT_H
#define RP_TEXT_H

#include "media/batch.h"
#include "media/font-choice.h"

enum { RP_LONGEST_TEXT = 1 << 20 };

typedef struct {
    rp_string string;   /* of at most RP_LONGEST_TEXT characters */
    rp_font_list fonts; /* the first gives the lines their height */
    double size;
    double width; /* lines are broken to fit in this, within words if they must be */
} rp_text;

rp_point rp_text_size(rp_text text);

typedef struct {
    rp_point at;            /* the text is below this */
    double alignment;       /* the fraction of each line that is to the left of it */
    rp_color color;         /* unless there are COLORS */
    const rp_color *colors; /* one for each character, or NULL */
    double letters;         /* how many are shown; the rest keep their places */
} rp_text_style;

void rp_draw_text(rp_batch *batch, rp_text text, rp_text_style style);

/* As the style counts them. A newline is one. */
size_t rp_count_letters(rp_string string);

#endif
