#include "media/glyphs.h"

#include "world/hash.h"
#include "world/memory.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

enum { DOTS_IN_3D = 4, SIZE_SHIFT = 33, COLOR_SHIFT = 32 };

rp_pen rp_pen_for(rp_face face, const rp_draw_state *state) {
    rp_strike *strike = face.strike;
    const bool color = rp_font_has_color(strike->font);
    if (strike->pixelated)
        return (rp_pen){strike, strike->em, face.scale, color};
    const double dots = face.grid         ? 1 / face.grid
                        : state->gl.is_3d ? DOTS_IN_3D
                                          : sqrt(fabs(rp_determinant(state->transform)));
    const double em = strike->em * face.scale;
    const int size = (int)fmin(fmax(round(em * dots), 1),
                               strike->bitmap ? strike->em : RP_LARGEST_GLYPH);
    /* A glyph that was rendered for these dots gets one each, whatever the rounding. */
    const bool fitted = fabs(em * dots - size) <= 0.5;
    return (rp_pen){strike, size, fitted ? 1 / dots : em / size, color};
}

/* The pixel at X of ROW, from a bitmap with BITS of coverage for each. */
static rp_color white_at(const uint8_t *row, int x, int bits) {
    const int most = (1 << bits) - 1;
    const int coverage =
        row[x * bits / CHAR_BIT] >> (CHAR_BIT - bits - x * bits % CHAR_BIT);
    const uint8_t alpha = (coverage & most) * UINT8_MAX / most;
    return (rp_color){alpha, alpha, alpha, alpha};
}

static rp_color pixel_at(const FT_Bitmap *bitmap, int x, int y) {
    const uint8_t *row = bitmap->buffer + (ptrdiff_t)y * bitmap->pitch;
    switch (bitmap->pixel_mode) {
    case FT_PIXEL_MODE_BGRA:
        row += x * sizeof(rp_color);
        return (rp_color){row[2], row[1], row[0], row[3]};
    case FT_PIXEL_MODE_MONO:
        return white_at(row, x, 1);
    case FT_PIXEL_MODE_GRAY2:
        return white_at(row, x, 2);
    case FT_PIXEL_MODE_GRAY4:
        return white_at(row, x, 4);
    default:
        return white_at(row, x, CHAR_BIT);
    }
}

static rp_picture picture_of(const FT_Bitmap *bitmap) {
    const rp_size size = {(int)bitmap->width, (int)bitmap->rows};
    rp_color *pixels = rp_allocate((size_t)size.width * size.height, sizeof *pixels);
    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++)
            pixels[y * size.width + x] = pixel_at(bitmap, x, y);
    return (rp_picture){pixels, size, size.width};
}

static GdkPixbuf *pixbuf_over(const rp_color *pixels, rp_size size) {
    return gdk_pixbuf_new_from_data((const guchar *)pixels, GDK_COLORSPACE_RGB, true,
                                    CHAR_BIT, size.width, size.height,
                                    size.width * (int)sizeof *pixels, NULL, NULL);
}

/* Replaces PICTURE by one that is smaller by FACTOR. GdkPixbuf takes straight alpha. */
static rp_picture reduced(rp_picture picture, double factor) {
    const rp_size from = picture.size;
    const rp_size size = {(int)fmax(round(from.width * factor), 1),
                          (int)fmax(round(from.height * factor), 1)};
    for (int i = 0; i < from.width * from.height; i++)
        rp_divide_by_alpha((uint8_t *)&picture.pixels[i]);
    rp_color *pixels = rp_allocate((size_t)size.width * size.height, sizeof *pixels);
    GdkPixbuf *large = pixbuf_over(picture.pixels, from),
              *small = pixbuf_over(pixels, size);
    gdk_pixbuf_scale(large, small, 0, 0, size.width, size.height, 0, 0,
                     (double)size.width / from.width, (double)size.height / from.height,
                     GDK_INTERP_TILES);
    g_object_unref(large);
    g_object_unref(small);
    for (int i = 0; i < size.width * size.height; i++)
        pixels[i] = rp_premultiplied(pixels[i]);
    rp_picture_free(picture);
    return (rp_picture){pixels, size, size.width};
}

static uint64_t key_of(const rp_pen *pen, uint32_t glyph, bool colored) {
    return rp_hash_add(pen->strike->serial, (uint64_t)pen->size << SIZE_SHIFT |
                                                (uint64_t)colored << COLOR_SHIFT | glyph);
}

/* Puts GLYPH in the atlas, with its box about its origin, which is empty if it is blank. */
static const rp_atlas_entry *add_glyph(rp_atlas *atlas, const rp_pen *pen, uint32_t glyph,
                                       bool *colored) {
    FT_GlyphSlot slot = rp_strike_render(pen->strike, glyph, pen->size);
    if (!slot || !slot->bitmap.width || !slot->bitmap.rows)
        return rp_atlas_add(atlas, key_of(pen, glyph, false), rp_placeholder(), false,
                            (rp_rectangle){0});
    *colored = pen->color && slot->bitmap.pixel_mode == FT_PIXEL_MODE_BGRA;
    const double factor = pen->strike->bitmap ? (double)pen->size / pen->strike->em : 1;
    rp_picture picture = picture_of(&slot->bitmap);
    if (factor < 1)
        picture = reduced(picture, factor);
    const rp_atlas_entry *added = rp_atlas_add(
        atlas, key_of(pen, glyph, *colored), picture, false,
        (rp_rectangle){round(slot->bitmap_left * factor), round(-slot->bitmap_top * factor),
                       picture.size.width, picture.size.height});
    rp_picture_free(picture);
    return added;
}

void rp_draw_glyph(rp_batch *batch, const rp_pen *pen, uint32_t glyph, rp_point at,
                   rp_color color) {
    rp_atlas *atlas = rp_batch_atlas(batch);
    const rp_atlas_entry *entry =
        pen->color ? rp_atlas_find(atlas, key_of(pen, glyph, true)) : NULL;
    bool colored = entry;
    if (!entry)
        entry = rp_atlas_find(atlas, key_of(pen, glyph, false));
    if (!entry)
        entry = add_glyph(atlas, pen, glyph, &colored);
    const rp_rectangle box = entry->box;
    const double texel = pen->texel;
    if (box.width)
        rp_draw_patch(
            batch, entry->patch,
            rp_box_transform((rp_rectangle){at.x + box.x * texel, at.y + box.y * texel,
                                            box.width * texel, box.height * texel}),
            0, colored ? (rp_color){255, 255, 255, color.alpha} : color);
}
