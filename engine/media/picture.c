#include "media/picture.h"

#include "world/memory.h"

#include <SDL.h>

static uint8_t times(uint8_t a, uint8_t b) { return (a * b + UINT8_MAX / 2) / UINT8_MAX; }

void rp_divide_by_alpha(uint8_t pixel[4]) {
    for (int i = 0; pixel[3] && i < 3; i++)
        pixel[i] = SDL_min(UINT8_MAX, (pixel[i] * UINT8_MAX + pixel[3] / 2) / pixel[3]);
}

rp_color rp_premultiplied(rp_color pixel) {
    return (rp_color){times(pixel.red, pixel.alpha), times(pixel.green, pixel.alpha),
                      times(pixel.blue, pixel.alpha), pixel.alpha};
}

static rp_color prepared(rp_color pixel, int32_t key) {
    if ((pixel.red << 16 | pixel.green << 8 | pixel.blue) == key)
        return (rp_color){0};
    return rp_premultiplied(pixel);
}

bool rp_picture_fits(int64_t width, int64_t height) {
    if (SDL_max(width, height) <= RP_LARGEST_PICTURE)
        return true;
    SDL_SetError("it is more than %d pixels across", RP_LARGEST_PICTURE);
    return false;
}

bool rp_picture_take(rp_picture *picture, SDL_Surface *surface, int32_t key) {
    SDL_Surface *rgba = NULL;
    if (surface && rp_picture_fits(surface->w, surface->h))
        rgba = SDL_ConvertSurfaceFormat(surface, SDL_PIXELFORMAT_RGBA32, 0);
    SDL_FreeSurface(surface);
    if (!rgba)
        return false;
    const size_t count = (size_t)rgba->w * rgba->h;
    rp_color *pixels = rp_allocate(count, sizeof *pixels);
    for (size_t i = 0; i < count; i++)
        pixels[i] = prepared(((const rp_color *)rgba->pixels)[i], key);
    *picture = (rp_picture){pixels, {rgba->w, rgba->h}, rgba->w};
    SDL_FreeSurface(rgba);
    return true;
}

void rp_picture_free(rp_picture picture) { free((void *)picture.pixels); }

rp_picture rp_picture_region(rp_picture picture, rp_area part) {
    return (rp_picture){picture.pixels + (ptrdiff_t)part.y * picture.stride + part.x,
                        {part.width, part.height},
                        picture.stride};
}

rp_color rp_picture_average(rp_picture picture) {
    uint64_t red = 0, green = 0, blue = 0, alpha = 0;
    for (ptrdiff_t y = 0; y < picture.size.height; y++)
        for (int x = 0; x < picture.size.width; x++) {
            const rp_color pixel = picture.pixels[y * picture.stride + x];
            red += pixel.red;
            green += pixel.green;
            blue += pixel.blue;
            alpha += pixel.alpha;
        }
    if (!alpha)
        return (rp_color){0};
    return (rp_color){red * UINT8_MAX / alpha, green * UINT8_MAX / alpha,
                      blue * UINT8_MAX / alpha, UINT8_MAX};
}

rp_picture rp_placeholder(void) {
    static const rp_color checks[] = {
        {255, 0, 255, 255}, {32, 0, 32, 255}, {32, 0, 32, 255}, {255, 0, 255, 255}};
    return (rp_picture){checks, {2, 2}, 2};
}
