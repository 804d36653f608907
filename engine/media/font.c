#include "media/font.h"

#include "world/hash.h"
#include "world/memory.h"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>

enum { MEASURED_SIZE = 1024, LARGEST_GLYPH = 400, SPACES_IN_TAB = 4 };

struct rp_font {
    void *bytes;       /* of the file, which may change while it is open */
    TTF_Font *measure; /* always at SIZE */
    TTF_Font *render;
    int size;
    bool pixelated;
    uint64_t serial;
};

char *rp_find_font(const char *pattern) {
    FcPattern *wanted = FcNameParse((const FcChar8 *)pattern);
    FcConfigSubstitute(NULL, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcPattern *found = FcFontMatch(NULL, wanted, &result);
    FcChar8 *file;
    char *name = NULL;
    if (found && FcPatternGetString(found, FC_FILE, 0, &file) == FcResultMatch)
        name = strdup((const char *)file);
    else
        SDL_SetError("no font is installed");
    FcPatternDestroy(found);
    FcPatternDestroy(wanted);
    return name;
}

void *rp_system_font(const char *pattern, size_t *size) {
    char *file = rp_find_font(pattern);
    void *bytes = file ? SDL_LoadFile(file, size) : NULL;
    free(file);
    return bytes;
}

static TTF_Font *open_face(const void *bytes, size_t size, int points) {
    return bytes ? TTF_OpenFontRW(SDL_RWFromConstMem(bytes, (int)size), 1, points) : NULL;
}

rp_font *rp_font_open(const char *file, int pixelated_size) {
    if (TTF_Init() != 0)
        return NULL;
    rp_font *font = rp_allocate(1, sizeof *font);
    size_t size = 0;
    font->bytes = file ? SDL_LoadFile(file, &size) : rp_system_font(RP_DEFAULT_FONT, &size);
    font->size = pixelated_size ? pixelated_size : MEASURED_SIZE;
    font->measure = open_face(font->bytes, size, font->size);
    font->render = open_face(font->bytes, size, 2 * font->size);
    if (!font->measure || !font->render) {
        rp_font_close(font);
        return NULL;
    }
    const bool bitmap = TTF_FontHeight(font->measure) == TTF_FontHeight(font->render);
    if (bitmap)
        font->size = TTF_FontHeight(font->measure);
    font->pixelated = bitmap || pixelated_size;
    font->serial = rp_atlas_serial();
    TTF_SetFontHinting(font->measure,
                       font->pixelated ? TTF_HINTING_MONO : TTF_HINTING_NONE);
    TTF_SetFontHinting(font->render, TTF_HINTING_LIGHT);
    return font;
}

void rp_font_close(rp_font *font) {
    TTF_CloseFont(font->measure);
    TTF_CloseFont(font->render);
    TTF_Quit();
    SDL_free(font->bytes);
    free(font);
}

int rp_font_pixelated_size(const rp_font *font) { return font->pixelated ? font->size : 0; }

static double scale_of(rp_text text) { return text.size / text.font->size; }

static double line_height(rp_text text) {
    return TTF_FontLineSkip(text.font->measure) * scale_of(text);
}

/* From the start of character INDEX to that of the next. */
static double advance_at(rp_text text, size_t index) {
    TTF_Font *face = text.font->measure;
    const uint32_t character = text.characters[index];
    int advance = 0;
    if (character >= ' ' || character == '\t')
        TTF_GlyphMetrics32(face, SDL_max(character, ' '), NULL, NULL, NULL, NULL, &advance);
    if (character == '\t')
        advance *= SPACES_IN_TAB;
    else if (index + 1 < text.count)
        advance +=
            TTF_GetFontKerningSizeGlyphs32(face, character, text.characters[index + 1]);
    return advance * scale_of(text);
}

typedef struct {
    size_t end;
    size_t next; /* the start of the next line, or beyond the text's count */
    double width;
} line;

static line line_from(rp_text text, size_t start) {
    line whole = {start, start + 1, 0};
    line at_space = {0};
    for (; whole.end < text.count && text.characters[whole.end] != '\n';
         whole.next = ++whole.end + 1) {
        const double width = whole.width + advance_at(text, whole.end);
        if (text.characters[whole.end] == ' ')
            at_space = whole;
        else if (width > text.width && whole.end > start)
            return at_space.next ? at_space : (line){whole.end, whole.end, whole.width};
        whole.width = width;
    }
    return whole;
}

rp_point rp_text_size(rp_text text) {
    rp_point size = {0, 0};
    for (line at = {0}; at.next <= text.count; size.y += line_height(text)) {
        at = line_from(text, at.next);
        size.x = fmax(size.x, at.width);
    }
    return size;
}

/* The glyph at SIZE, with its box relative to its origin on the baseline; or NULL if it has
 * no width. */
static const rp_atlas_entry *glyph(rp_atlas *atlas, const rp_font *font, uint32_t character,
                                   int size) {
    const uint64_t key = rp_hash_add(font->serial, (uint64_t)size << 32 | character);
    const rp_atlas_entry *found = rp_atlas_find(atlas, key);
    if (found)
        return found;
    TTF_Font *face = font->pixelated ? font->measure : font->render;
    if (!font->pixelated)
        TTF_SetFontSize(face, size);
    const SDL_Color white = {255, 255, 255, 255};
    rp_picture picture;
    if (!rp_picture_take(&picture,
                         font->pixelated
                             ? TTF_RenderGlyph32_Solid(face, character, white)
                             : TTF_RenderGlyph32_Blended(face, character, white),
                         RP_NO_COLOR_KEY))
        return NULL;
    int left = 0, top = 0;
    TTF_GlyphMetrics32(face, character, &left, NULL, NULL, &top, NULL);
    found =
        rp_atlas_add(atlas, key, picture, false,
                     (rp_rectangle){SDL_min(left, 0), -SDL_max(top, TTF_FontAscent(face)),
                                    picture.size.width, picture.size.height});
    rp_picture_free(picture);
    return found;
}

void rp_draw_text(rp_batch *batch, rp_text text, rp_point at, double alignment,
                  rp_color color) {
    const rp_font *font = text.font;
    const rp_draw_state *state = rp_batch_state(batch);
    const double dots = state->gl.is_3d ? 4 : sqrt(fabs(rp_determinant(state->transform)));
    const int size = font->pixelated
                         ? font->size
                         : (int)fmin(fmax(round(text.size * dots), 1), LARGEST_GLYPH);
    /* A glyph that was rendered for these dots gets one each, whatever the rounding. */
    const bool fitted = !font->pixelated && fabs(text.size * dots - size) <= 0.5;
    const double texel = fitted ? 1 / dots : text.size / size;
    const rp_rectangle visible = rp_visible_area(state);

    double baseline = at.y + TTF_FontAscent(font->measure) * scale_of(text);
    for (size_t start = 0; start <= text.count; baseline += line_height(text)) {
        const line row = line_from(text, start);
        double x = at.x - row.width * alignment;
        for (size_t i = start; i < row.end; x += advance_at(text, i++)) {
            const rp_rectangle around = {x - text.size, baseline - 2 * text.size,
                                         4 * text.size, 3 * text.size};
            const rp_atlas_entry *entry =
                text.characters[i] > ' ' && rp_rectangles_meet(around, visible)
                    ? glyph(rp_batch_atlas(batch), font, text.characters[i], size)
                    : NULL;
            if (entry)
                rp_draw_patch(
                    batch, entry->patch,
                    rp_compose(rp_box_transform((rp_rectangle){x, baseline, texel, texel}),
                               rp_box_transform(entry->box)),
                    0, color);
        }
        start = row.next;
    }
}
