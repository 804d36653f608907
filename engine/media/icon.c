#include "media/icon.h"

/* The layout of the file's directory, of an entry in that, and of a bitmap's header. */
enum { COUNT_AT = 4, ENTRIES_AT = 6 };
enum { COLORS_AT = 2, BITMAP_AT = 12, ENTRY_SIZE = 16 };
enum { WIDTH_AT = 4, BITS_AT = 14, HEADER_SIZE = 40 };

rp_bytes rp_icon_choice(rp_bytes file) {
    uint32_t chosen = 0;
    int most = -1;
    for (size_t i = 0; i < rp_little_endian(file, COUNT_AT, 2); i++) {
        const size_t entry = ENTRIES_AT + i * ENTRY_SIZE;
        const uint8_t colors =
            rp_little_endian(file, entry + COLORS_AT, 1) - 1; /* 0: 256 */
        if (colors > most) {
            most = colors;
            chosen = rp_little_endian(file, entry + BITMAP_AT, 4);
        }
    }
    return rp_bytes_part(file, chosen, SIZE_MAX);
}

void rp_icon_restore_alpha(const SDL_Surface *surface, rp_bytes bitmap) {
    if (surface->format->format != SDL_PIXELFORMAT_ARGB8888 ||
        rp_little_endian(bitmap, WIDTH_AT, 4) != (uint32_t)surface->w ||
        rp_little_endian(bitmap, BITS_AT, 2) != 32)
        return;
    const size_t width = surface->w, height = surface->h;
    bool has_alpha = false; /* or it is left to the icon's mask */
    for (size_t i = 0; i < width * height; i++)
        has_alpha |= rp_little_endian(bitmap, HEADER_SIZE + 4 * i, 4) >> 24;
    const size_t mask = HEADER_SIZE + 4 * width * height, pitch = (width + 31) / 32 * 4;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) {
            const uint32_t pixel =
                rp_little_endian(bitmap, HEADER_SIZE + 4 * (y * width + x), 4);
            const bool masked =
                rp_little_endian(bitmap, mask + y * pitch + x / 8, 1) & (0x80 >> x % 8);
            ((uint32_t *)surface->pixels)[(height - 1 - y) * width + x] =
                has_alpha || masked ? pixel : pixel | 0xff000000;
        }
}
