#include "media/font.h"

#include "world/memory.h"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>
#include <math.h>

enum { ATLAS_SIZE = 1024, GLYPH_SLOTS = 4096, MOST_GLYPHS = GLYPH_SLOTS / 2 };

typedef struct {
    uint32_t character;
    int size; /* zero in a free slot */
    int advance;
    rp_box part;
} glyph;

/* Glyphs are packed along shelves. When the atlas is full it starts again. */
typedef struct {
    glyph glyphs[GLYPH_SLOTS];
    int count;
    int x, y, shelf_height;
} packing;

struct rp_font {
    TTF_Font *face;
    int size;
    rp_texture atlas;
    packing packed;
};

static TTF_Font *open_monospace(void) {
    FcPattern *wanted = FcNameParse((const FcChar8 *)"monospace:scalable=true");
    FcConfigSubstitute(NULL, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcPattern *found = FcFontMatch(NULL, wanted, &result);
    FcChar8 *file;
    TTF_Font *face = NULL;
    if (found && FcPatternGetString(found, FC_FILE, 0, &file) == FcResultMatch)
        face = TTF_OpenFont((const char *)file, 1);
    else
        SDL_SetError("no font is installed");
    FcPatternDestroy(found);
    FcPatternDestroy(wanted);
    return face;
}

rp_font *rp_font_open(void) {
    TTF_Font *face = TTF_Init() == 0 ? open_monospace() : NULL;
    if (!face)
        return NULL;
    rp_font *font = rp_allocate(1, sizeof *font);
    font->face = face;
    font->atlas = rp_texture_new(ATLAS_SIZE, ATLAS_SIZE);
    return font;
}

void rp_font_close(rp_font *font) {
    TTF_CloseFont(font->face);
    TTF_Quit();
    free(font);
}

static TTF_Font *face_at(rp_font *font, int size) {
    if (font->size != size)
        TTF_SetFontSize(font->face, font->size = size);
    return font->face;
}

static int advance_of(TTF_Font *face, uint32_t character) {
    int advance = 0;
    TTF_GlyphMetrics32(face, character, NULL, NULL, NULL, NULL, &advance);
    return advance;
}

rp_point rp_font_cell(rp_font *font, int size) {
    TTF_Font *face = face_at(font, size);
    return (rp_point){(float)advance_of(face, 'm'), (float)TTF_FontLineSkip(face)};
}

static glyph *slot_for(packing *packed, uint32_t character, int size) {
    for (uint32_t i = character * 31 + size * 997;; i++) {
        glyph *slot = &packed->glyphs[i % GLYPH_SLOTS];
        if (!slot->size || (slot->character == character && slot->size == size))
            return slot;
    }
}

static rp_box make_room(packing *packed, rp_batch *batch, int width, int height) {
    if (packed->x + width > ATLAS_SIZE) {
        packed->y += packed->shelf_height;
        packed->x = packed->shelf_height = 0;
    }
    if (packed->y + height > ATLAS_SIZE || packed->count == MOST_GLYPHS) {
        rp_batch_flush(batch);
        SDL_zerop(packed);
    }
    const rp_box part = {(float)packed->x, (float)packed->y, (float)width, (float)height};
    packed->x += width;
    packed->shelf_height = SDL_max(packed->shelf_height, height);
    packed->count++;
    return part;
}

static const glyph *glyph_for(rp_font *font, rp_batch *batch, uint32_t character,
                              int size) {
    glyph *slot = slot_for(&font->packed, character, size);
    if (slot->size)
        return slot;

    TTF_Font *face = face_at(font, size);
    /* There is no picture for a character of no width. */
    SDL_Surface *picture =
        TTF_RenderGlyph32_Blended(face, character, (SDL_Color){255, 255, 255, 255});
    const rp_box part =
        make_room(&font->packed, batch, picture ? picture->w : 0, picture ? picture->h : 0);
    if (picture)
        rp_texture_paste(font->atlas, picture, (int)part.x, (int)part.y);
    SDL_FreeSurface(picture);
    slot = slot_for(&font->packed, character, size);
    *slot = (glyph){character, size, advance_of(face, character), part};
    return slot;
}

void rp_draw_text(rp_batch *batch, rp_font *font, const uint32_t *characters, size_t count,
                  rp_point at, int size, rp_color color) {
    rp_point pen = {roundf(at.x), roundf(at.y)};
    for (size_t i = 0; i < count; i++) {
        if (characters[i] == '\n') {
            pen = (rp_point){roundf(at.x), pen.y + rp_font_cell(font, size).y};
            continue;
        }
        const glyph *next = glyph_for(font, batch, characters[i], size);
        rp_draw_texture(batch, font->atlas, next->part,
                        (rp_box){pen.x, pen.y, next->part.width, next->part.height}, color);
        pen.x += (float)next->advance;
    }
}
