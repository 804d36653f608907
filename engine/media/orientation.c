#include "media/orientation.h"

enum { DIRECTORY_AT = 4, ENTRY_SIZE = 12, VALUE_AT = 8, ORIENTATION_TAG = 274 };

static int exif_orientation(rp_bytes exif) {
    if (rp_bytes_match(exif, 0, "Exif")) /* as in a JPEG, which some programs copy */
        exif = rp_bytes_part(exif, 6, SIZE_MAX);
    uint32_t (*const number)(rp_bytes, uint64_t, size_t) =
        rp_bytes_match(exif, 0, "II") ? rp_little_endian : rp_big_endian;
    const uint64_t directory = number(exif, DIRECTORY_AT, 4);
    for (uint64_t i = 0; i < number(exif, directory, 2); i++) {
        const uint64_t entry = directory + 2 + i * ENTRY_SIZE;
        if (number(exif, entry, 2) == ORIENTATION_TAG)
            return (int)number(exif, entry + VALUE_AT, 2);
    }
    return 0;
}

/* A chunk is a size, a name, the data and a checksum. */
int rp_png_orientation(rp_bytes file) {
    for (uint64_t at = 8, size; at < file.size; at += 12 + size) {
        size = rp_big_endian(file, at, 4);
        if (rp_bytes_match(file, at + 4, "eXIf"))
            return exif_orientation(rp_bytes_part(file, at + 8, size));
    }
    return 0;
}

/* A chunk is a name, a size, and the data, padded to an even size. */
int rp_webp_orientation(rp_bytes file) {
    for (uint64_t at = 12, size; at < file.size; at += 8 + size + size % 2) {
        size = rp_little_endian(file, at + 4, 4);
        if (rp_bytes_match(file, at, "EXIF"))
            return exif_orientation(rp_bytes_part(file, at + 8, size));
    }
    return 0;
}

SDL_Surface *rp_turn_upright(SDL_Surface *image, int orientation) {
    static const struct {
        bool mirror_x, mirror_y, transpose;
    } turns[] = {
        [2] = {true, false, false}, [3] = {true, true, false}, [4] = {false, true, false},
        [5] = {false, false, true}, [6] = {false, true, true}, [7] = {true, true, true},
        [8] = {true, false, true}};
    if (!image || orientation < 2 || orientation > 8)
        return image;
    const int width = image->w, height = image->h;
    const bool transpose = turns[orientation].transpose;
    SDL_Surface *to = transpose ? rp_new_image(height, width) : rp_new_image(width, height);
    SDL_Surface *from =
        to ? SDL_ConvertSurfaceFormat(image, SDL_PIXELFORMAT_RGBA32, 0) : NULL;
    SDL_FreeSurface(image);
    if (!from) {
        SDL_FreeSurface(to);
        return NULL;
    }
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            *(transpose ? rp_pixel_at(to, y, x) : rp_pixel_at(to, x, y)) =
                *rp_pixel_at(from, turns[orientation].mirror_x ? width - 1 - x : x,
                             turns[orientation].mirror_y ? height - 1 - y : y);
    SDL_FreeSurface(from);
    return to;
}
