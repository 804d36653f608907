/* What the readers of image formats share: looking into a file's bytes without going past
 * their end, and making the image. */
#ifndef RP_IMAGE_FORMAT_H
#define RP_IMAGE_FORMAT_H

#include "media/picture.h"

typedef struct {
    const uint8_t *data;
    size_t size;
} rp_bytes;

/* As many as there are of the SIZE bytes from OFFSET. */
rp_bytes rp_bytes_part(rp_bytes bytes, uint64_t offset, uint64_t size);

/* Whether TEXT is at OFFSET. */
bool rp_bytes_match(rp_bytes bytes, uint64_t offset, const char *text);

/* The number of SIZE bytes at OFFSET, in either order. What is past the end is zero. */
uint32_t rp_little_endian(rp_bytes bytes, uint64_t offset, size_t size);
uint32_t rp_big_endian(rp_bytes bytes, uint64_t offset, size_t size);

/* The sample at INDEX in ROW, where each has up to 16 BITS, the highest first. */
uint32_t rp_packed_sample(const uint8_t *row, size_t index, size_t bits);

/* SAMPLE, out of MOST, as a level out of 255. */
uint8_t rp_level(uint32_t sample, uint32_t most);

/* A new, transparent surface of rp_colors; or NULL, for a size that no picture can have. */
SDL_Surface *rp_new_image(int64_t width, int64_t height);

static inline rp_color *rp_pixel_at(const SDL_Surface *image, size_t x, size_t y) {
    return (rp_color *)image->pixels + y * image->w + x;
}

/* These free IMAGE, which may be NULL, set SDL's error, and return NULL. FEATURE is what
 * the file has that cannot be read. */
SDL_Surface *rp_image_damaged(SDL_Surface *image);
SDL_Surface *rp_image_unsupported(SDL_Surface *image, const char *feature);

#endif
