#include "media/font.h"

#include "media/atlas.h"
#include "world/memory.h"

#include FT_COLOR_H
#include FT_SIZES_H
#include <SDL.h>
#include <hb-ft.h>

enum { MEASURED_SIZE = 1024, ASCII = 128, KEPT_PAIRS = 4096, SUBPIXELS = 64 };

typedef struct {
    uint32_t character, next;
    rp_spacing spacing;
} pair;

typedef struct sized {
    rp_strike strike;
    FT_Size size;
    FT_Int32 load_flags;
    hb_font_t *shaper; /* once it is needed */
    pair *pairs;       /* a cache, likewise */
    int *advances;     /* another, by glyph, with zero for those not yet known */
    struct sized *next;
} sized;

struct rp_font {
    void *bytes; /* of the file, unless it is mapped */
    FT_Face face;
    FT_Size any_size; /* the one that changes, to render smooth glyphs */
    rp_font_options options;
    sized *sizes; /* all that a bitmap font has, the last first; or those used so far */
    bool has_ascii[ASCII];
};

static FT_Library freetype(void) {
    static FT_Library library;
    if (!library)
        FT_Init_FreeType(&library);
    return library;
}

static int whole(FT_Pos subpixels) { return (int)ceil((double)subpixels / SUBPIXELS); }

/* Sizes. */

static bool activate_new_size(FT_Face face) {
    FT_Size size;
    return !FT_New_Size(face, &size) && !FT_Activate_Size(size);
}

/* Adds a strike for the size that is active. */
static sized *add_size(rp_font *font, bool pixelated) {
    FT_Face face = font->face;
    const FT_Size_Metrics metrics = face->size->metrics;
    const bool bitmap = !FT_IS_SCALABLE(face);
    sized *added = rp_allocate(1, sizeof *added);
    added->strike =
        (rp_strike){.font = font,
                    .serial = rp_atlas_serial(),
                    .em = SDL_max(metrics.y_ppem, 1),
                    .ascent = whole(bitmap ? metrics.ascender
                                           : FT_MulFix(face->ascender, metrics.y_scale)),
                    .line_height = whole(bitmap ? SDL_max(metrics.height, 1)
                                                : FT_MulFix(face->height, metrics.y_scale)),
                    .pixelated = pixelated,
                    .bitmap = bitmap};
    added->size = face->size;
    added->load_flags =
        pixelated || bitmap ? FT_LOAD_TARGET_MONO | FT_LOAD_COLOR : FT_LOAD_NO_HINTING;
    added->next = font->sizes;
    return font->sizes = added;
}

static void add_bitmap_sizes(rp_font *font) {
    FT_Face face = font->face;
    for (int i = 0; i < face->num_fixed_sizes; i++)
        if (activate_new_size(face) && !FT_Select_Size(face, i))
            add_size(font, font->options.pixel_size || !FT_HAS_COLOR(face));
}

/* PIXEL_SIZE is zero for the smooth strike. If FreeType refuses a size, another does. */
static sized *outline_size(rp_font *font, int pixel_size) {
    for (sized *at = font->sizes; at; at = at->next)
        if ((at->strike.pixelated ? at->strike.em : 0) == pixel_size)
            return at;
    const int em = pixel_size ? pixel_size : MEASURED_SIZE;
    if (!activate_new_size(font->face))
        return font->sizes;
    if (!FT_Set_Pixel_Sizes(font->face, 0, em))
        return add_size(font, pixel_size);
    FT_Done_Size(font->face->size);
    return font->sizes;
}

/* The less this is, the better STRIKE is for lines of SIZE. */
static double misfit(const rp_strike *strike, double size) {
    const double times = size / strike->line_height;
    if (strike->pixelated && times == floor(times))
        return -1 / times;
    return fmax(times, 1 / times);
}

static rp_strike *best_bitmap(const rp_font *font, double size) {
    rp_strike *best = &font->sizes->strike;
    for (sized *at = font->sizes->next; at; at = at->next)
        if (misfit(&at->strike, size) < misfit(best, size))
            best = &at->strike;
    return best;
}

static int size_of(const rp_strike *strike) {
    return strike->bitmap ? strike->line_height : strike->em;
}

rp_face rp_font_face(rp_font *font, double size) {
    rp_strike *strike = FT_IS_SCALABLE(font->face)
                            ? &outline_size(font, font->options.pixel_size)->strike
                            : best_bitmap(font, size);
    const double scale = size / size_of(strike);
    return (rp_face){strike, scale, strike->pixelated ? scale : 0};
}

rp_face rp_fallback_face(rp_font *font, rp_face main) {
    const int units = size_of(main.strike);
    const double size = units * main.scale;
    if (!FT_IS_SCALABLE(font->face) && !font->sizes->strike.pixelated) {
        rp_strike *pictures = best_bitmap(font, size);
        return (rp_face){pictures, size / pictures->em, main.grid};
    }
    if (!main.grid)
        return rp_font_face(font, size);
    rp_strike *strike = rp_font_own_size(font)
                            ? rp_font_face(font, units).strike
                            : &outline_size(font, SDL_min(units, RP_LARGEST_GLYPH))->strike;
    const int times = SDL_max(units / size_of(strike), 1);
    return (rp_face){strike, main.grid * times, main.grid * times};
}

/* Opening. */

/* Finishes opening FONT, or closes it if it is no good. */
static rp_font *prepared(rp_font *font) {
    FT_Face face = font->face;
    if (face) {
        font->any_size = face->size;
        if (FT_IS_SCALABLE(face))
            outline_size(font, font->options.pixel_size);
        else
            add_bitmap_sizes(font);
    }
    if (!face || !font->sizes) {
        rp_font_close(font);
        SDL_SetError("it is damaged, or is no font");
        return NULL;
    }
    if (!face->charmap && face->num_charmaps)
        FT_Set_Charmap(face, face->charmaps[0]);
    FT_Palette_Set_Foreground_Color(face, (FT_Color){255, 255, 255, 255});
    for (int i = 0; i < ASCII; i++)
        font->has_ascii[i] = FT_Get_Char_Index(face, i);
    return font;
}

rp_font *rp_font_open(const char *file, rp_font_options options) {
    size_t size;
    void *bytes = SDL_LoadFile(file, &size);
    if (!bytes)
        return NULL;
    rp_font *font = rp_allocate(1, sizeof *font);
    font->bytes = bytes;
    font->options = options;
    FT_New_Memory_Face(freetype(), bytes, (FT_Long)size, 0, &font->face);
    return prepared(font);
}

rp_font *rp_font_map(const char *file, int index) {
    rp_font *font = rp_allocate(1, sizeof *font);
    FT_New_Face(freetype(), file, index, &font->face);
    return prepared(font);
}

void rp_font_close(rp_font *font) {
    while (font->sizes) {
        sized *first = font->sizes;
        font->sizes = first->next;
        hb_font_destroy(first->shaper);
        free(first->pairs);
        free(first->advances);
        free(first);
    }
    FT_Done_Face(font->face);
    SDL_free(font->bytes);
    free(font);
}

int rp_font_own_size(const rp_font *font) {
    return FT_IS_SCALABLE(font->face) ? font->options.pixel_size
                                      : font->sizes->strike.line_height;
}

bool rp_font_has(const rp_font *font, uint32_t character) {
    return character < ASCII ? font->has_ascii[character]
                             : FT_Get_Char_Index(font->face, character) != 0;
}

bool rp_font_has_color(const rp_font *font) { return FT_HAS_COLOR(font->face); }

bool rp_font_has_ligatures(const rp_font *font) { return font->options.ligatures; }

/* Glyphs. */

static rp_spacing spacing_of(const sized *at, uint32_t character, uint32_t next) {
    FT_Face face = at->strike.font->face;
    FT_Activate_Size(at->size);
    const FT_UInt glyph = FT_Get_Char_Index(face, character);
    if (!at->advances[glyph] && !FT_Load_Glyph(face, glyph, at->load_flags))
        at->advances[glyph] = whole(face->glyph->metrics.horiAdvance);
    FT_Vector kerning = {0};
    if (next)
        FT_Get_Kerning(face, glyph, FT_Get_Char_Index(face, next), FT_KERNING_DEFAULT,
                       &kerning);
    return (rp_spacing){glyph, at->advances[glyph] + whole(kerning.x)};
}

rp_spacing rp_strike_spacing(rp_strike *strike, uint32_t character, uint32_t next) {
    sized *at = (sized *)strike;
    if (!at->pairs) {
        at->pairs = rp_allocate(KEPT_PAIRS, sizeof(pair));
        at->advances = rp_allocate(strike->font->face->num_glyphs + 1, sizeof(int));
    }
    if (!FT_HAS_KERNING(strike->font->face))
        next = 0;
    pair *kept = &at->pairs[(character * 67 + next) % KEPT_PAIRS];
    if (kept->character != character || kept->next != next)
        *kept = (pair){character, next, spacing_of(at, character, next)};
    return kept->spacing;
}

static hb_bool_t no_extents(hb_font_t *font, void *data, hb_codepoint_t glyph,
                            hb_glyph_extents_t *extents, void *more_data) {
    (void)font, (void)data, (void)glyph, (void)extents, (void)more_data;
    return false;
}

/* Takes over SHAPER, a bitmap font's. That has no scale for HarfBuzz to go by. Its pictures
 * often fill their lines, so accents that were stacked on them would float away. */
static hb_font_t *for_bitmaps(hb_font_t *shaper, int em) {
    hb_font_set_scale(shaper, em * SUBPIXELS, em * SUBPIXELS);
    hb_font_t *adapted = hb_font_create_sub_font(shaper);
    hb_font_funcs_t *functions = hb_font_funcs_create();
    hb_font_funcs_set_glyph_extents_func(functions, no_extents, NULL, NULL);
    hb_font_set_funcs(adapted, functions, NULL, NULL);
    hb_font_funcs_destroy(functions);
    hb_font_destroy(shaper);
    return adapted;
}

hb_font_t *rp_strike_shaper(rp_strike *strike) {
    sized *at = (sized *)strike;
    FT_Activate_Size(at->size);
    if (!at->shaper) {
        at->shaper = hb_ft_font_create_referenced(strike->font->face);
        hb_ft_font_set_load_flags(at->shaper, at->load_flags);
        if (strike->bitmap)
            at->shaper = for_bitmaps(at->shaper, strike->em);
    }
    return at->shaper;
}

static bool has_layers(FT_Face face, FT_UInt glyph) {
    FT_UInt layer, color;
    return FT_Get_Color_Glyph_Layer(face, glyph, &layer, &color, &(FT_LayerIterator){0});
}

FT_GlyphSlot rp_strike_render(rp_strike *strike, uint32_t glyph, int size) {
    const sized *at = (sized *)strike;
    FT_Face face = strike->font->face;
    const bool any_size = !strike->pixelated && !strike->bitmap;
    FT_Activate_Size(any_size ? strike->font->any_size : at->size);
    if (any_size && face->size->metrics.y_ppem != size && FT_Set_Pixel_Sizes(face, 0, size))
        return NULL;
    const bool smooth = any_size || has_layers(face, glyph); /* which blend no other way */
    const FT_Int32 smooth_flags = FT_LOAD_TARGET_LIGHT | FT_LOAD_COLOR;
    FT_GlyphSlot slot = face->glyph;
    if (FT_Load_Glyph(face, glyph, smooth ? smooth_flags : at->load_flags) ||
        !rp_picture_fits(slot->bitmap.width, slot->bitmap.rows) ||
        FT_Render_Glyph(slot, smooth ? FT_RENDER_MODE_NORMAL : FT_RENDER_MODE_MONO))
        return NULL;
    return slot;
}
