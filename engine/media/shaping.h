/* Shaping: turning a paragraph into glyphs, each in a font that has it.
 *
 * The paragraph is cut into runs of one font, one direction (by FriBidi) and one script,
 * and HarfBuzz shapes each. A run of simple characters is only kerned, which is far
 * quicker, unless its font asks for ligatures. */
#ifndef RP_SHAPING_H
#define RP_SHAPING_H

#include "media/font-choice.h"
#include "media/geometry.h"

#include <fribidi.h>

typedef struct {
    uint32_t index;  /* in its font */
    rp_point offset; /* from the start of its cluster, on the baseline */
} rp_glyph;

/* A cluster is one or more letters and their glyphs, which cannot be parted. Each character
 * has one of these, which is empty unless a cluster starts with it. */
typedef struct {
    rp_face face;
    double advance;
    size_t first_glyph, glyph_count;
    size_t letter; /* how many come before this character's */
    bool starts;
} rp_cluster;

typedef struct {
    rp_string string;
    rp_cluster *clusters;
    rp_glyph *glyphs;
    size_t glyph_count, glyph_capacity, letter_count;
    struct {
        FriBidiParType direction;
        FriBidiCharType *types;
        FriBidiLevel *levels; /* NULL if it all runs from left to right */
        FriBidiStrIndex *order;
    } bidi;
} rp_paragraph;

/* STRING, which has no newline, must outlast the result. FONTS has one at least. */
rp_paragraph rp_shape(rp_string string, rp_font_list fonts, double size);
void rp_paragraph_free(rp_paragraph paragraph);

/* Makes a line of the characters from START up to END. */
void rp_order_line(rp_paragraph *paragraph, size_t start, size_t end);

/* The cluster that is shown where the one at INDEX would be, if its line ran from left to
 * right. */
static inline size_t rp_shown_at(const rp_paragraph *paragraph, size_t index) {
    return paragraph->bidi.levels ? (size_t)paragraph->bidi.order[index] : index;
}

#endif
