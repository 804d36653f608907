#include "media/shaping.h"

#include "world/memory.h"

#include <stdlib.h>

enum { SPACES_IN_TAB = 4, SUBPIXELS = 64, INVISIBLE = INT32_MAX };

/* FriBidi and HarfBuzz take quadratic time over some text, so neither gets more than this
 * many characters at once. */
enum { LONGEST_PIECE = 4096 };

typedef struct {
    size_t start, end;
    hb_script_t script;
    bool simple;
} run;

/* Directions. */

static bool has_right_to_left(rp_string string) {
    for (size_t i = 0; i < string.count; i++)
        if (!rp_is_simple(string.characters[i])) {
            const FriBidiCharType type = fribidi_get_bidi_type(string.characters[i]);
            if (FRIBIDI_IS_RTL(type) || FRIBIDI_IS_ARABIC(type))
                return true;
        }
    return false;
}

static void find_directions(rp_paragraph *paragraph) {
    const uint32_t *characters = paragraph->string.characters;
    const FriBidiStrIndex count = (FriBidiStrIndex)paragraph->string.count;
    FriBidiCharType *types = rp_allocate(count, sizeof *types);
    FriBidiBracketType *brackets = rp_allocate(count, sizeof *brackets);
    FriBidiLevel *levels = rp_allocate(count, sizeof *levels);
    fribidi_get_bidi_types(characters, count, types);
    fribidi_get_bracket_types(characters, count, types, brackets);
    paragraph->bidi.direction = FRIBIDI_PAR_ON;
    paragraph->bidi.types = types;
    paragraph->bidi.order = rp_allocate(count, sizeof(FriBidiStrIndex));
    paragraph->bidi.levels = levels;
    for (FriBidiStrIndex at = 0; at < count; at += LONGEST_PIECE) {
        const FriBidiStrIndex length =
            count - at < LONGEST_PIECE ? count - at : LONGEST_PIECE;
        if (!fribidi_get_par_embedding_levels_ex(types + at, brackets + at, length,
                                                 &paragraph->bidi.direction, levels + at))
            break; /* for want of memory */
    }
    free(brackets);
}

static int level_at(const rp_paragraph *paragraph, size_t index) {
    return paragraph->bidi.levels ? paragraph->bidi.levels[index] : 0;
}

void rp_order_line(rp_paragraph *paragraph, size_t start, size_t end) {
    if (!paragraph->bidi.levels)
        return;
    FriBidiStrIndex *order = paragraph->bidi.order;
    for (size_t i = start; i < end; i++)
        order[i] = (FriBidiStrIndex)i;
    /* It returns the highest level, which is of no use here. */
    (void)!fribidi_reorder_line(
        0, paragraph->bidi.types + start, (FriBidiStrIndex)(end - start), 0,
        paragraph->bidi.direction, paragraph->bidi.levels + start, NULL, order + start);
}

/* Fonts. */

/* Finds the letters, and gives each character its letter's face. */
static void choose_faces(rp_paragraph *paragraph, rp_font_list fonts, double size) {
    const rp_string string = paragraph->string;
    const rp_face main = rp_font_face(fonts.fonts[0], size);
    rp_face fallback = main;
    char *starts = rp_allocate(string.count + 1, 1);
    rp_find_letters(string, starts);
    for (size_t start = 0, end = 0; start < string.count; start = end) {
        do
            end++;
        while (end < string.count && !starts[end]);
        const rp_string letter = {string.characters + start, end - start};
        rp_font *font = letter.count == 1 && rp_font_has(fonts.fonts[0], *letter.characters)
                            ? NULL
                            : rp_choose_font(fonts, letter);
        const bool lacking = font && font != fonts.fonts[0];
        if (lacking && font != fallback.strike->font)
            fallback = rp_fallback_face(font, main);
        for (size_t i = start; i < end; i++)
            paragraph->clusters[i] = (rp_cluster){.face = lacking ? fallback : main,
                                                  .letter = paragraph->letter_count};
        paragraph->letter_count++;
    }
    free(starts);
}

/* Runs. */

/* Digits, punctuation and accents go with the script around them. */
static hb_script_t script_of(uint32_t character, hb_script_t around) {
    const hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), character);
    return script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED ? around : script;
}

static bool is_control(uint32_t character) { return character < ' '; }

/* The run at START. Unless BY_SCRIPT, it is known to be simple, and its script is moot. */
static run run_from(const rp_paragraph *paragraph, size_t start, bool by_script) {
    const uint32_t *characters = paragraph->string.characters;
    const rp_cluster *clusters = paragraph->clusters;
    const int level = level_at(paragraph, start);
    run found = {start, start + 1, HB_SCRIPT_COMMON, true};
    if (is_control(characters[start]))
        return found;
    found.simple = !FRIBIDI_LEVEL_IS_RTL(level) &&
                   !rp_font_has_ligatures(clusters[start].face.strike->font);
    for (found.end = start; found.end < paragraph->string.count; found.end++) {
        const size_t i = found.end;
        if (clusters[i].face.strike != clusters[start].face.strike ||
            level_at(paragraph, i) != level || is_control(characters[i]))
            break;
        if (!by_script)
            continue;
        if (i - start == LONGEST_PIECE)
            break;
        if (i == start || clusters[i].letter != clusters[i - 1].letter) {
            const hb_script_t script = script_of(characters[i], found.script);
            if (script != found.script && found.script != HB_SCRIPT_COMMON)
                break;
            found.script = script;
        }
        found.simple &= rp_is_simple(characters[i]);
    }
    return found;
}

/* Adds a glyph to the right of those that CLUSTER has, which are the latest. */
static void add_glyph(rp_paragraph *paragraph, rp_cluster *cluster, uint32_t index,
                      rp_point offset) {
    paragraph->glyphs = rp_reserve(paragraph->glyphs, &paragraph->glyph_capacity,
                                   paragraph->glyph_count + 1, sizeof(rp_glyph));
    if (!cluster->glyph_count++)
        cluster->first_glyph = paragraph->glyph_count;
    paragraph->glyphs[paragraph->glyph_count++] =
        (rp_glyph){index, {cluster->advance + offset.x, offset.y}};
}

static void kern_run(rp_paragraph *paragraph, run simple) {
    const uint32_t *characters = paragraph->string.characters;
    for (size_t i = simple.start; i < simple.end; i++) {
        rp_cluster *cluster = &paragraph->clusters[i];
        rp_strike *strike = cluster->face.strike;
        cluster->starts = true;
        if (characters[i] == '\t')
            cluster->advance = SPACES_IN_TAB * rp_strike_spacing(strike, ' ', 0).advance *
                               cluster->face.scale;
        if (is_control(characters[i]))
            continue;
        const bool kerned =
            i + 1 < paragraph->string.count && cluster[1].face.strike == strike;
        const rp_spacing spacing =
            rp_strike_spacing(strike, characters[i], kerned ? characters[i + 1] : 0);
        if (characters[i] != ' ')
            add_glyph(paragraph, cluster, spacing.glyph, (rp_point){0, 0});
        cluster->advance = spacing.advance * cluster->face.scale;
    }
}

/* One of HarfBuzz's lengths in the text's units, and on FACE's grid. */
static double length_of(rp_face face, hb_position_t subpixels) {
    const double length = (double)subpixels / SUBPIXELS * face.scale;
    return face.grid ? round(length / face.grid) * face.grid : length;
}

static void shape_run(rp_paragraph *paragraph, run whole) {
    static hb_buffer_t *buffer;
    if (!buffer)
        buffer = hb_buffer_create();
    const rp_face face = paragraph->clusters[whole.start].face;
    hb_buffer_clear_contents(buffer);
    hb_buffer_set_invisible_glyph(buffer, INVISIBLE);
    hb_buffer_add_utf32(buffer, paragraph->string.characters, (int)paragraph->string.count,
                        whole.start, (int)(whole.end - whole.start));
    hb_buffer_set_script(buffer, whole.script);
    hb_buffer_set_direction(buffer, FRIBIDI_LEVEL_IS_RTL(level_at(paragraph, whole.start))
                                        ? HB_DIRECTION_RTL
                                        : HB_DIRECTION_LTR);
    hb_shape(rp_strike_shaper(face.strike), buffer, NULL, 0);

    unsigned count;
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, NULL);
    for (unsigned i = 0; positions && i < count; i++) {
        rp_cluster *cluster = &paragraph->clusters[glyphs[i].cluster];
        cluster->starts = glyphs[i].cluster == 0 || cluster->letter != cluster[-1].letter;
        const bool lacks_space =
            !glyphs[i].codepoint && paragraph->string.characters[glyphs[i].cluster] == ' ';
        if (glyphs[i].codepoint != INVISIBLE && !lacks_space)
            add_glyph(paragraph, cluster, glyphs[i].codepoint,
                      (rp_point){length_of(face, positions[i].x_offset),
                                 -length_of(face, positions[i].y_offset)});
        cluster->advance += length_of(face, positions[i].x_advance);
    }
}

rp_paragraph rp_shape(rp_string string, rp_font_list fonts, double size) {
    rp_paragraph paragraph = {.string = string,
                              .clusters =
                                  rp_resize(NULL, string.count + 1, sizeof(rp_cluster))};
    bool by_script = !rp_is_all_simple(string);
    if (by_script && has_right_to_left(string))
        find_directions(&paragraph);
    for (size_t i = 0; i < fonts.count; i++)
        by_script |= rp_font_has_ligatures(fonts.fonts[i]);
    choose_faces(&paragraph, fonts, size);
    for (run at = {0}; at.end < string.count;) {
        at = run_from(&paragraph, at.end, by_script);
        (at.simple ? kern_run : shape_run)(&paragraph, at);
    }
    return paragraph;
}

void rp_paragraph_free(rp_paragraph paragraph) {
    free(paragraph.clusters);
    free(paragraph.glyphs);
    free(paragraph.bidi.types);
    free(paragraph.bidi.levels);
    free(paragraph.bidi.order);
}
