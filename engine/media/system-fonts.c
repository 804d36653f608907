#include "media/system-fonts.h"

#include "world/memory.h"

#include <SDL.h>
#include <fontconfig/fontconfig.h>

enum { KEPT_CHOICES = 4096 };

static const char default_pattern[] = "sans\\-serif:scalable=true"; /* - starts a size */

typedef struct {
    char *file;
    int index;
    FcCharSet *characters; /* NULL for a packed font, which is opened to see */
    bool color;
    bool tried;
    rp_font *font;
} candidate;

typedef struct {
    uint32_t key;
    rp_font *font;
} choice;

static struct {
    candidate *candidates;
    size_t count, capacity;
    size_t packed; /* how many of them */
    FcFontSet *ranked;
    choice choices[KEPT_CHOICES]; /* a cache */
} fonts;

static FcPattern *parse_pattern(const char *pattern) {
    FcPattern *wanted = FcNameParse((const FcChar8 *)pattern);
    FcConfigSubstitute(NULL, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    return wanted;
}

static char *file_of(const FcPattern *font) {
    FcChar8 *file;
    return font && FcPatternGetString(font, FC_FILE, 0, &file) == FcResultMatch
               ? strdup((const char *)file)
               : NULL;
}

static char *find_file(const char *pattern) {
    FcPattern *wanted = parse_pattern(pattern);
    FcResult result;
    FcPattern *found = FcFontMatch(NULL, wanted, &result);
    char *file = file_of(found);
    if (!file)
        SDL_SetError("no font is installed");
    FcPatternDestroy(found);
    FcPatternDestroy(wanted);
    return file;
}

void *rp_system_font(const char *pattern, size_t *size) {
    char *file = find_file(pattern);
    void *bytes = file ? SDL_LoadFile(file, size) : NULL;
    free(file);
    return bytes;
}

char *rp_default_font_file(void) {
    return fonts.packed ? strdup(fonts.candidates[0].file) : find_file(default_pattern);
}

static void add_candidate(candidate added) {
    fonts.candidates =
        rp_reserve(fonts.candidates, &fonts.capacity, fonts.count + 1, sizeof added);
    fonts.candidates[fonts.count++] = added;
}

void rp_add_packed_font(const char *file, int index) {
    add_candidate((candidate){.file = strdup(file), .index = index});
    fonts.packed++;
}

static void rank_installed_fonts(void) {
    FcPattern *wanted = parse_pattern(default_pattern);
    FcResult result;
    FcFontSet *sorted = FcFontSort(NULL, wanted, FcFalse, NULL, &result);
    FcPatternDestroy(wanted);
    fonts.ranked = sorted ? sorted : FcFontSetCreate();
    for (int i = 0; i < fonts.ranked->nfont; i++) {
        const FcPattern *font = fonts.ranked->fonts[i];
        candidate found = {0};
        FcBool color = FcFalse;
        FcPatternGetInteger(font, FC_INDEX, 0, &found.index);
        FcPatternGetBool(font, FC_COLOR, 0, &color);
        FcPatternGetCharSet(font, FC_CHARSET, 0, &found.characters);
        found.color = color;
        found.file = found.characters ? file_of(font) : NULL;
        if (found.file)
            add_candidate(found);
    }
}

static bool offers(candidate *one, uint32_t character, bool color) {
    if (one->characters &&
        ((color && !one->color) || !FcCharSetHasChar(one->characters, character)))
        return false;
    if (!one->tried)
        one->font = rp_font_map(one->file, one->index);
    one->tried = true;
    return one->font && rp_font_has(one->font, character) &&
           (!color || rp_font_has_color(one->font));
}

static rp_font *first_offering(uint32_t character, bool color) {
    for (size_t i = 0;; i++) {
        if (i == fonts.count && !fonts.ranked)
            rank_installed_fonts();
        if (i == fonts.count)
            return color ? first_offering(character, false) : NULL;
        if (offers(&fonts.candidates[i], character, color))
            return fonts.candidates[i].font;
    }
}

rp_font *rp_fallback_font(uint32_t character, bool color) {
    const uint32_t key = 2 * character + color;
    choice *kept = &fonts.choices[(key + key / KEPT_CHOICES) % KEPT_CHOICES];
    if (kept->key != key)
        *kept = (choice){key, first_offering(character, color)};
    return kept->font;
}

void rp_visit_fallback_fonts(void (*visit)(const rp_font *font, const char *file, int index,
                                           void *data),
                             void *data) {
    for (size_t i = 0; i < fonts.count; i++) {
        const candidate *one = &fonts.candidates[i];
        if (one->font)
            visit(one->font, one->file, one->index, data);
    }
}
