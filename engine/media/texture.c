#include "media/texture.h"

#include "world/memory.h"

#include <GL/glew.h>
#include <SDL_image.h>

rp_texture rp_texture_new(int width, int height) {
    rp_texture texture = {.width = width, .height = height};
    void *nothing = rp_allocate((size_t)width * height, sizeof(Uint32));
    glGenTextures(1, &texture.id);
    glBindTexture(GL_TEXTURE_2D, texture.id);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 nothing);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    free(nothing);
    return texture;
}

bool rp_texture_load(rp_texture *texture, const char *file) {
    SDL_Surface *surface = IMG_Load(file);
    if (!surface)
        return false;
    GLint most;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most);
    bool loaded = false;
    if (surface->w > most || surface->h > most) {
        SDL_SetError("it is more than %d pixels across", most);
    } else {
        *texture = rp_texture_new(surface->w, surface->h);
        loaded = rp_texture_paste(*texture, surface, 0, 0);
    }
    SDL_FreeSurface(surface);
    return loaded;
}

bool rp_texture_paste(rp_texture texture, SDL_Surface *surface, int x, int y) {
    SDL_Surface *rgba = SDL_ConvertSurfaceFormat(surface, SDL_PIXELFORMAT_RGBA32, 0);
    if (!rgba)
        return false;
    glBindTexture(GL_TEXTURE_2D, texture.id);
    glTexSubImage2D(GL_TEXTURE_2D, 0, x, y, rgba->w, rgba->h, GL_RGBA, GL_UNSIGNED_BYTE,
                    rgba->pixels);
    SDL_FreeSurface(rgba);
    return true;
}
