#include "media/icon.h"

#include <stddef.h>

/* The layout of the file's directory, of an entry in that, and of a bitmap's header. */
enum { COUNT_AT = 4, ENTRIES_AT = 6 };
enum { COLORS_AT = 2, BITMAP_AT = 12, ENTRY_SIZE = 16 };
enum { WIDTH_AT = 4, BITS_AT = 14, HEADER_SIZE = 40 };

/* The little-endian number of SIZE bytes at OFFSET, or zero past the end. */
static uint32_t number_at(SDL_RWops *source, int64_t offset, size_t size) {
    uint32_t number = 0;
    SDL_RWseek(source, offset, RW_SEEK_SET);
    SDL_RWread(source, &number, size, 1);
    return SDL_SwapLE32(number);
}

/* Where the bitmap is that SDL_image takes: the first of those with most colours. */
static int64_t chosen_bitmap(SDL_RWops *source) {
    int64_t chosen = 0;
    int most = -1;
    for (int64_t i = 0, count = number_at(source, COUNT_AT, 2); i < count; i++) {
        const int64_t entry = ENTRIES_AT + i * ENTRY_SIZE;
        const uint8_t colors = number_at(source, entry + COLORS_AT, 1) - 1; /* 0 is 256 */
        if (colors > most) {
            most = colors;
            chosen = number_at(source, entry + BITMAP_AT, 4);
        }
    }
    return chosen;
}

void rp_icon_restore_alpha(SDL_Surface *surface, SDL_RWops *source) {
    const int64_t bitmap = chosen_bitmap(source);
    if (surface->format->format != SDL_PIXELFORMAT_ARGB8888 ||
        number_at(source, bitmap + WIDTH_AT, 4) != (uint32_t)surface->w ||
        number_at(source, bitmap + BITS_AT, 2) != 32)
        return;
    SDL_RWseek(source, bitmap + HEADER_SIZE, RW_SEEK_SET);
    for (ptrdiff_t y = surface->h - 1; y >= 0; y--)
        for (int x = 0; x < surface->w; x++) {
            const uint32_t pixel = SDL_ReadLE32(source);
            if (pixel >> 24) /* or it is left to the icon's mask */
                ((uint32_t *)surface->pixels)[y * surface->w + x] = pixel;
        }
}
