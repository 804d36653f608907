/* Fonts, which FreeType reads, and their metrics at a size.
 *
 * A smooth font is measured from its outlines at one large size, so text is laid out the
 * same at any zoom and on any display. A pixel font is measured in its own pixels. Nothing
 * here needs a window, and all of it is for one thread. */
#ifndef RP_FONT_H
#define RP_FONT_H

#include <ft2build.h>
#include FT_FREETYPE_H
#include <hb.h>
#include <stdbool.h>
#include <stdint.h>

enum { RP_LARGEST_GLYPH = 400 };

typedef struct rp_font rp_font;

typedef struct {
    int pixel_size; /* unless zero, outlines are rendered at this size, without smoothing */
    bool ligatures; /* whether to shape even the scripts that can do without */
} rp_font_options;

/* Reads FILE, which may then change. Returns NULL, with SDL's error set, on failure. */
rp_font *rp_font_open(const char *file, rp_font_options options);

/* Opens font INDEX of a FILE that will not change, and reads it only as it is needed. */
rp_font *rp_font_map(const char *file, int index);

void rp_font_close(rp_font *font);

/* The size at which a pixel font or a bitmap font is not enlarged; or zero. */
int rp_font_own_size(const rp_font *font);

bool rp_font_has(const rp_font *font, uint32_t character);
bool rp_font_has_color(const rp_font *font);
bool rp_font_has_ligatures(const rp_font *font);

/* A font at one of the sizes at which it is measured. It lasts as long as the font. */
typedef struct {
    rp_font *font;
    uint64_t serial;
    int em, ascent, line_height;
    bool pixelated; /* whether its glyphs are only ever rendered at EM */
    bool bitmap;    /* whether they are stored as pictures */
} rp_strike;

/* A font at the size of some text. */
typedef struct {
    rp_strike *strike;
    double scale; /* from the strike's units to the text's */
    double grid;  /* the side of a pixel font's enlarged pixels, or zero */
} rp_face;

/* SIZE is that of an outline font's em, or of a bitmap font's line. Of a bitmap font's own
 * sizes this takes the largest that goes evenly into SIZE, or else the nearest. */
rp_face rp_font_face(rp_font *font, double size);

/* FONT as it stands in for what MAIN lacks: as large, and on its grid if it has one. */
rp_face rp_fallback_face(rp_font *font, rp_face main);

typedef struct {
    uint32_t glyph;
    int advance; /* to NEXT, by the font's `kern' table */
} rp_spacing;

/* The glyph of CHARACTER, without shaping. NEXT may be zero. */
rp_spacing rp_strike_spacing(rp_strike *strike, uint32_t character, uint32_t next);

/* STRIKE for HarfBuzz, in 64ths of its units, until another strike is used. */
hb_font_t *rp_strike_shaper(rp_strike *strike);

/* Renders GLYPH, with an em of SIZE if STRIKE is smooth outlines. Returns the slot that has
 * it until the next call, or NULL. */
FT_GlyphSlot rp_strike_render(rp_strike *strike, uint32_t glyph, int size);

#endif
