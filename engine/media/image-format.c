#include "media/image-format.h"

#include <SDL.h>

rp_bytes rp_bytes_part(rp_bytes bytes, uint64_t offset, uint64_t size) {
    const size_t start = SDL_min(offset, bytes.size);
    return (rp_bytes){bytes.data + start, SDL_min(size, bytes.size - start)};
}

bool rp_bytes_match(rp_bytes bytes, uint64_t offset, const char *text) {
    const rp_bytes part = rp_bytes_part(bytes, offset, strlen(text));
    return part.size == strlen(text) && !memcmp(part.data, text, part.size);
}

uint32_t rp_little_endian(rp_bytes bytes, uint64_t offset, size_t size) {
    const rp_bytes part = rp_bytes_part(bytes, offset, size);
    uint32_t number = 0;
    for (size_t i = 0; i < part.size; i++)
        number |= (uint32_t)part.data[i] << 8 * i;
    return number;
}

uint32_t rp_big_endian(rp_bytes bytes, uint64_t offset, size_t size) {
    return SDL_Swap32(rp_little_endian(bytes, offset, size)) >> 8 * (4 - size);
}

uint32_t rp_packed_sample(const uint8_t *row, size_t index, size_t bits) {
    const size_t start = index * bits, end = start + bits;
    uint32_t window = 0;
    for (size_t i = start / 8; 8 * i < end; i++)
        window = window << 8 | row[i];
    return window >> -end % 8 & ((1U << bits) - 1);
}

uint8_t rp_level(uint32_t sample, uint32_t most) {
    return sample >= most ? UINT8_MAX : (sample * UINT8_MAX + most / 2) / most;
}

SDL_Surface *rp_new_image(int64_t width, int64_t height) {
    if (width <= 0 || height <= 0)
        return rp_image_damaged(NULL);
    if (!rp_picture_fits(width, height))
        return NULL;
    return SDL_CreateRGBSurfaceWithFormat(0, (int)width, (int)height, 0,
                                          SDL_PIXELFORMAT_RGBA32);
}

SDL_Surface *rp_image_damaged(SDL_Surface *image) {
    SDL_FreeSurface(image);
    SDL_SetError("it is damaged or cut short");
    return NULL;
}

SDL_Surface *rp_image_unsupported(SDL_Surface *image, const char *feature) {
    SDL_FreeSurface(image);
    SDL_SetError("it has %s; export it as a PNG", feature);
    return NULL;
}
