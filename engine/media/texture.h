/* Textures: pictures in OpenGL's hands, sampled without smoothing. They last as long
 * as the window's context. */
#ifndef RP_TEXTURE_H
#define RP_TEXTURE_H

#include <SDL_surface.h>
#include <stdbool.h>

typedef struct {
    unsigned id;
    int width;
    int height;
} rp_texture;

/* A transparent texture. */
rp_texture rp_texture_new(int width, int height);

/* Reads a file of any format that SDL_image knows. */
bool rp_texture_load(rp_texture *texture, const char *file);

/* Copies SURFACE into TEXTURE, with its top left corner at X, Y. */
bool rp_texture_paste(rp_texture texture, SDL_Surface *surface, int x, int y);

#endif
