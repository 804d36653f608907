#include "media/tga.h"

/* The layout of the header, of the footer, and of the extension that it points to. */
enum { NAME_SIZE_AT, HAS_PALETTE_AT, TYPE_AT, FIRST_INDEX_AT, COLORS_AT = 5 };
enum { COLOR_BITS_AT = 7, WIDTH_AT = 12, HEIGHT_AT = 14, BITS_AT = 16, FLAGS_AT };
enum { HEADER_SIZE = 18, FOOTER_SIZE = 26, SIGNATURE_AT = 8, ALPHA_KIND_AT = 494 };

enum { INDEXED = 1, TRUE_COLOR, GREY, RUN_LENGTH = 8 };
enum { ALPHA_BITS = 0x0f, FROM_RIGHT = 0x10, FROM_TOP = 0x20, INTERLEAVED = 0xc0 };
enum { UNSTATED, IGNORED, NOT_ALPHA, STRAIGHT, MULTIPLIED };
enum { REPEATED = 0x80 };

typedef struct {
    uint32_t type, flags;
    bool compressed;
    size_t pixel_size, color_size; /* a colour is in the palette, or else is the pixel */
    uint32_t first_index;
    rp_bytes palette, pixels;
} tga;

static tga read_header(rp_bytes file) {
    const uint32_t type = rp_little_endian(file, TYPE_AT, 1);
    const size_t pixel_size = (rp_little_endian(file, BITS_AT, 1) + 7) / 8;
    const size_t entry_size = (rp_little_endian(file, COLOR_BITS_AT, 1) + 7) / 8;
    const size_t palette_at = HEADER_SIZE + rp_little_endian(file, NAME_SIZE_AT, 1);
    const size_t palette_size = rp_little_endian(file, HAS_PALETTE_AT, 1)
                                    ? rp_little_endian(file, COLORS_AT, 2) * entry_size
                                    : 0;
    return (tga){.type = type & ~RUN_LENGTH,
                 .flags = rp_little_endian(file, FLAGS_AT, 1),
                 .compressed = type & RUN_LENGTH,
                 .pixel_size = pixel_size,
                 .color_size = (type & ~RUN_LENGTH) == INDEXED ? entry_size : pixel_size,
                 .first_index = rp_little_endian(file, FIRST_INDEX_AT, 2),
                 .palette = rp_bytes_part(file, palette_at, palette_size),
                 .pixels = rp_bytes_part(file, palette_at + palette_size, SIZE_MAX)};
}

static bool is_known(const tga *self, uint32_t bits) {
    if (self->flags & INTERLEAVED)
        return false;
    if (self->type == TRUE_COLOR || self->type == INDEXED)
        return self->color_size >= 2 && self->color_size <= 4 &&
               (self->type == TRUE_COLOR || bits == 8 || bits == 16);
    return self->type == GREY && (bits == 8 || bits == 16);
}

/* Sets *COLOR to that of the pixel at OFFSET, and returns whether it is there. */
static bool read_color(const tga *self, size_t offset, rp_color *color) {
    rp_bytes from = rp_bytes_part(self->pixels, offset, self->pixel_size);
    if (from.size < self->pixel_size)
        return false;
    if (self->type == INDEXED) {
        const uint32_t index = rp_little_endian(from, 0, from.size) - self->first_index;
        from = rp_bytes_part(self->palette, index * self->color_size, self->color_size);
    }
    const uint32_t bits = rp_little_endian(from, 0, from.size);
    if (self->type == GREY)
        *color = (rp_color){bits, bits, bits, from.size == 2 ? bits >> 8 : UINT8_MAX};
    else if (from.size == 2)
        *color = (rp_color){rp_level(bits >> 10 & 31, 31), rp_level(bits >> 5 & 31, 31),
                            rp_level(bits & 31, 31), rp_level(bits >> 15, 1)};
    else
        *color = (rp_color){bits >> 16, bits >> 8, bits,
                            from.size == 4 ? bits >> 24 : UINT8_MAX};
    return from.size == self->color_size;
}

/* Pixels come in packets, which may run on from one row to the next. */
static bool read_pixels(const tga *self, const SDL_Surface *image) {
    size_t at = 0, left = self->compressed ? 0 : SIZE_MAX;
    bool repeated = false;
    for (int y = 0; y < image->h; y++)
        for (int x = 0; x < image->w; x++) {
            if (!left) {
                const uint32_t packet = rp_little_endian(self->pixels, at++, 1);
                repeated = packet & REPEATED;
                left = (packet & ~REPEATED) + 1;
            }
            if (!read_color(self, at,
                            rp_pixel_at(image,
                                        self->flags & FROM_RIGHT ? image->w - 1 - x : x,
                                        self->flags & FROM_TOP ? y : image->h - 1 - y)))
                return false;
            if (--left == 0 || !repeated)
                at += self->pixel_size;
        }
    return true;
}

static uint32_t alpha_kind(const tga *self, rp_bytes file, const SDL_Surface *image) {
    const rp_bytes footer = rp_bytes_part(file, file.size - FOOTER_SIZE, FOOTER_SIZE);
    const uint64_t extension = rp_bytes_match(footer, SIGNATURE_AT, "TRUEVISION-XFILE")
                                   ? rp_little_endian(footer, 0, 4)
                                   : 0;
    const uint32_t stated =
        extension ? rp_little_endian(file, extension + ALPHA_KIND_AT, 1) : UNSTATED;
    if (stated != UNSTATED)
        return stated;
    if (self->flags & ALPHA_BITS)
        return STRAIGHT;
    /* Many programs write a byte of alpha without saying so. */
    const bool has_byte = self->type == GREY || self->color_size == 4;
    for (int i = 0; has_byte && i < image->w * image->h; i++)
        if (((const rp_color *)image->pixels)[i].alpha)
            return STRAIGHT;
    return IGNORED;
}

SDL_Surface *rp_tga_read(rp_bytes file) {
    const tga self = read_header(file);
    if (file.size < HEADER_SIZE)
        return rp_image_damaged(NULL);
    if (!is_known(&self, rp_little_endian(file, BITS_AT, 1)))
        return rp_image_unsupported(NULL, "an unknown kind of TGA pixels");
    SDL_Surface *image = rp_new_image(rp_little_endian(file, WIDTH_AT, 2),
                                      rp_little_endian(file, HEIGHT_AT, 2));
    if (!image)
        return NULL;
    if (!read_pixels(&self, image))
        return rp_image_damaged(image);
    const uint32_t kind = alpha_kind(&self, file, image);
    rp_color *pixels = image->pixels;
    for (int i = 0; i < image->w * image->h; i++)
        if (kind == MULTIPLIED)
            rp_divide_by_alpha((uint8_t *)&pixels[i]);
        else if (kind != STRAIGHT)
            pixels[i].alpha = UINT8_MAX;
    return image;
}
