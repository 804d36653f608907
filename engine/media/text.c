#include "media/text.h"

#include "media/glyphs.h"
#include "media/shaping.h"
#include "world/memory.h"

enum { LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029 };

typedef struct {
    size_t start, end; /* in its paragraph */
    size_t next;       /* the start of the next line, or beyond the paragraph's end */
    double width;
} line;

/* Goes through the lines of a text, and shapes each paragraph as it comes to it. */
typedef struct {
    rp_text text;
    size_t characters_before, letters_before; /* the paragraph */
    rp_paragraph paragraph;
    char *breaks; /* where lines may start, or NULL if there is no limit to their width */
    line line;
} layout;

static bool ends_paragraph(uint32_t character) {
    return character == '\n' || character == LINE_SEPARATOR ||
           character == PARAGRAPH_SEPARATOR;
}

static rp_string paragraph_at(rp_string string, size_t start) {
    size_t end = start;
    while (end < string.count && !ends_paragraph(string.characters[end]))
        end++;
    return (rp_string){string.characters + start, end - start};
}

static line line_from(const layout *lines, size_t start) {
    const rp_string string = lines->paragraph.string;
    line whole = {start, start, start + 1, 0};
    line broken = {0};
    for (; whole.end < string.count; whole.next = ++whole.end + 1) {
        const size_t i = whole.end;
        const rp_cluster *cluster = &lines->paragraph.clusters[i];
        const double width = whole.width + cluster->advance;
        if (string.characters[i] == ' ')
            broken = whole;
        else if (lines->breaks && i > start && cluster->starts) {
            const line before = {start, i, i, whole.width};
            if (lines->breaks[i] && string.characters[i - 1] != ' ')
                broken = before;
            if (width > lines->text.width)
                return broken.next ? broken : before;
        }
        whole.width = width;
    }
    return whole;
}

static void start_paragraph(layout *lines) {
    const rp_text text = lines->text;
    const rp_string string = paragraph_at(text.string, lines->characters_before);
    lines->paragraph = rp_shape(string, text.fonts, text.size);
    if (text.width < INFINITY) {
        lines->breaks = rp_allocate(string.count + 1, 1);
        rp_find_line_breaks(string, lines->breaks);
    }
    lines->line = line_from(lines, 0);
}

static layout first_line(rp_text text) {
    layout lines = {.text = text};
    start_paragraph(&lines);
    return lines;
}

/* Returns false after the last, when LINES has been released. */
static bool next_line(layout *lines) {
    if (lines->line.next <= lines->paragraph.string.count) {
        lines->line = line_from(lines, lines->line.next);
        return true;
    }
    lines->characters_before += lines->paragraph.string.count + 1;
    lines->letters_before += lines->paragraph.letter_count + 1;
    rp_paragraph_free(lines->paragraph);
    free(lines->breaks);
    lines->breaks = NULL;
    if (lines->characters_before > lines->text.string.count)
        return false;
    start_paragraph(lines);
    return true;
}

static rp_face main_face(rp_text text) {
    return rp_font_face(text.fonts.fonts[0], text.size);
}

rp_point rp_text_size(rp_text text) {
    const rp_face face = main_face(text);
    rp_point size = {0, 0};
    layout lines = first_line(text);
    do {
        size.x = fmax(size.x, lines.line.width);
        size.y += face.strike->line_height * face.scale;
    } while (next_line(&lines));
    return size;
}

static void draw_line(rp_batch *batch, layout *lines, const rp_text_style *style,
                      double baseline, rp_rectangle visible) {
    rp_paragraph *paragraph = &lines->paragraph;
    const line row = lines->line;
    const rp_draw_state *state = rp_batch_state(batch);
    const double size = lines->text.size;
    rp_pen pen = {0};
    rp_order_line(paragraph, row.start, row.end);
    double x = style->at.x - row.width * style->alignment;
    for (size_t place = row.start; place < row.end; place++) {
        const size_t index = rp_shown_at(paragraph, place);
        const rp_cluster *cluster = &paragraph->clusters[index];
        const rp_rectangle around = {x - size, baseline - 2 * size,
                                     cluster->advance + 4 * size, 3 * size};
        if ((double)(lines->letters_before + cluster->letter + 1) <= style->letters &&
            rp_rectangles_meet(around, visible)) {
            if (pen.strike != cluster->face.strike)
                pen = rp_pen_for(cluster->face, state);
            const rp_color color = style->colors
                                       ? style->colors[lines->characters_before + index]
                                       : style->color;
            for (size_t i = 0; i < cluster->glyph_count; i++) {
                const rp_glyph glyph = paragraph->glyphs[cluster->first_glyph + i];
                rp_draw_glyph(batch, &pen, glyph.index,
                              (rp_point){x + glyph.offset.x, baseline + glyph.offset.y},
                              color);
            }
        }
        x += cluster->advance;
    }
}

/* Whether TEXT, whose first line is on BASELINE, is above or below all that can be seen. */
static bool is_out_of_sight(rp_text text, double baseline, rp_rectangle visible) {
    return baseline - 2 * text.size > visible.y + visible.height ||
           (baseline + text.size < visible.y && text.width == INFINITY &&
            paragraph_at(text.string, 0).count == text.string.count);
}

void rp_draw_text(rp_batch *batch, rp_text text, rp_text_style style) {
    const rp_face face = main_face(text);
    const rp_rectangle visible = rp_visible_area(rp_batch_state(batch));
    double baseline = style.at.y + face.strike->ascent * face.scale;
    if (is_out_of_sight(text, baseline, visible))
        return;
    layout lines = first_line(text);
    do {
        draw_line(batch, &lines, &style, baseline, visible);
        baseline += face.strike->line_height * face.scale;
    } while (next_line(&lines));
}

size_t rp_count_letters(rp_string string) {
    char *starts = rp_allocate(string.count + 1, 1);
    size_t count = 0;
    for (size_t start = 0; start <= string.count;) {
        const rp_string paragraph = paragraph_at(string, start);
        rp_find_letters(paragraph, starts);
        for (size_t i = 0; i < paragraph.count; i++)
            count += starts[i] != 0;
        start += paragraph.count + 1;
        count += start <= string.count;
    }
    free(starts);
    return count;
}
