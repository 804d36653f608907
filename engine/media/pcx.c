#include "media/pcx.h"

#include "world/memory.h"

#include <stdlib.h>

/* The layout of the header. */
enum { VERSION_AT = 1, COMPRESSED_AT, BITS_AT, LEFT_AT, TOP_AT = 6, PALETTE_AT = 16 };
enum { PLANES_AT = 65, PLANE_SIZE_AT, PALETTE_KIND_AT = 68, HEADER_SIZE = 128 };

enum { SIGNATURE = 10, LAST_VERSION = 5, WITHOUT_PALETTE = 3, GREY = 2, RUN = 0xc0 };

/* One of 256 colours follows the pixels. */
enum { PALETTE_MARK = 12, PALETTE_SIZE = 3 * 256 };

typedef struct {
    rp_bytes file;
    size_t bits, planes, plane_size; /* the last is of one row */
    size_t at, run;                  /* how far it has been read */
} pcx;

bool rp_is_pcx(rp_bytes file) {
    return file.size >= HEADER_SIZE && file.data[0] == SIGNATURE &&
           file.data[VERSION_AT] <= LAST_VERSION && file.data[COMPRESSED_AT] <= 1;
}

/* A run may go on into the next row. */
static bool read_row(pcx *self, uint8_t *row) {
    for (size_t i = 0; i < self->planes * self->plane_size; i++) {
        while (!self->run) {
            const uint32_t byte = rp_little_endian(self->file, self->at, 1);
            const bool counts = self->file.data[COMPRESSED_AT] && byte >= RUN;
            self->run = counts ? byte - RUN : 1;
            self->at += counts + !self->run;
        }
        if (self->at >= self->file.size)
            return false;
        row[i] = self->file.data[self->at];
        self->at += --self->run == 0;
    }
    return true;
}

/* With a palette, the index is in its red. */
static rp_color color_at(const pcx *self, const uint8_t *row, size_t x) {
    uint8_t samples[] = {0, 0, 0, UINT8_MAX};
    for (size_t plane = 0; plane < self->planes; plane++) {
        const uint32_t sample =
            rp_packed_sample(row + plane * self->plane_size, x, self->bits);
        if (self->bits == 8)
            samples[plane] = sample;
        else
            samples[0] |= sample << plane * self->bits;
    }
    return (rp_color){samples[0], samples[1], samples[2], samples[3]};
}

/* Returns whether there is a palette, or the image can do without. */
static bool apply_palette(const pcx *self, const SDL_Surface *image) {
    const rp_bytes file = self->file;
    const size_t depth = self->bits * self->planes;
    const uint8_t *palette = file.data + PALETTE_AT;
    if (depth == 8 && file.size > self->at + PALETTE_SIZE)
        palette =
            file.data +
            (file.data[self->at] == PALETTE_MARK ? self->at + 1 : file.size - PALETTE_SIZE);
    else if (depth == 8 && (file.size > self->at || file.data[PALETTE_KIND_AT] != GREY))
        return false;
    else if (depth == 8 || (depth == 1 && !memcmp(palette, palette + 3, 3)))
        palette = NULL;
    rp_color *pixels = image->pixels;
    for (int i = 0; i < image->w * image->h; i++) {
        const uint8_t grey = rp_level(pixels[i].red, (1U << depth) - 1);
        const uint8_t *color =
            palette ? palette + (size_t)3 * pixels[i].red : (uint8_t[]){grey, grey, grey};
        pixels[i] = (rp_color){color[0], color[1], color[2], UINT8_MAX};
    }
    return true;
}

/* The header has the first and the last pixel on each axis. */
static int64_t extent(rp_bytes file, size_t first_at) {
    return (int64_t)rp_little_endian(file, first_at + 4, 2) + 1 -
           rp_little_endian(file, first_at, 2);
}

SDL_Surface *rp_pcx_read(rp_bytes file) {
    pcx self = {file, file.data[BITS_AT], file.data[PLANES_AT],
                rp_little_endian(file, PLANE_SIZE_AT, 2), .at = HEADER_SIZE};
    const size_t depth = self.bits * self.planes;
    if (self.bits == 8 ? depth != 8 && depth != 24 && depth != 32 : !depth || depth > 4)
        return rp_image_unsupported(NULL, "an unknown kind of PCX pixels");
    if (depth > 1 && depth < 8 && file.data[VERSION_AT] == WITHOUT_PALETTE)
        return rp_image_unsupported(NULL, "no palette");
    SDL_Surface *image = rp_new_image(extent(file, LEFT_AT), extent(file, TOP_AT));
    if (!image)
        return NULL;
    uint8_t *row = rp_allocate(self.planes, self.plane_size);
    bool whole = image->w * self.bits <= 8 * self.plane_size;
    for (int y = 0; whole && y < image->h; y++) {
        whole = read_row(&self, row);
        for (int x = 0; x < image->w; x++)
            *rp_pixel_at(image, x, y) = color_at(&self, row, x);
    }
    free(row);
    return whole && (depth > 8 || apply_palette(&self, image)) ? image
                                                               : rp_image_damaged(image);
}
