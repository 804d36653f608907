#include "media/canvas.h"

#include "media/picture.h"

#include <GL/glew.h>

unsigned rp_texture_new(rp_size size, bool smooth) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.width, size.height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, smooth ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, smooth ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

/* Without a depth buffer, Mesa's software renderer may take a short cut that rounds. */
static void allocate(rp_canvas *canvas, rp_size size, bool smooth) {
    canvas->size = size;
    canvas->texture = rp_texture_new(size, smooth);
    glGenRenderbuffers(1, &canvas->depth);
    glBindRenderbuffer(GL_RENDERBUFFER, canvas->depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, size.width, size.height);
    glGenFramebuffers(1, &canvas->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           canvas->texture, 0);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                              canvas->depth);
}

void rp_canvas_reset(rp_canvas *canvas, rp_size size, bool opaque) {
    rp_canvas_fill(canvas, size, false, rp_color_of(0, opaque));
}

void rp_canvas_fill(rp_canvas *canvas, rp_size size, bool smooth, rp_color color) {
    const float alpha = (float)color.alpha / UINT8_MAX, level = alpha / UINT8_MAX;
    if (size.width != canvas->size.width || size.height != canvas->size.height) {
        rp_canvas_free(canvas);
        allocate(canvas, size, smooth);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    glDisable(GL_SCISSOR_TEST);
    glClearColor(level * (float)color.red, level * (float)color.green,
                 level * (float)color.blue, alpha);
    glClear(GL_COLOR_BUFFER_BIT);
}

void rp_canvas_smooth(const rp_canvas *canvas, bool smooth) {
    glBindTexture(GL_TEXTURE_2D, canvas->texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, smooth ? GL_LINEAR : GL_NEAREST);
}

void rp_canvas_free(rp_canvas *canvas) {
    glDeleteFramebuffers(1, &canvas->framebuffer);
    glDeleteRenderbuffers(1, &canvas->depth);
    glDeleteTextures(1, &canvas->texture);
    *canvas = (rp_canvas){0};
}

void rp_canvas_read(const rp_canvas *canvas, SDL_Surface *surface, int x, int y) {
    const ptrdiff_t bytes = surface->format->BytesPerPixel;
    const int width = SDL_min(canvas->size.width, surface->w - x);
    const int height = SDL_min(canvas->size.height, surface->h - y);
    Uint8 *corner = (Uint8 *)surface->pixels + (ptrdiff_t)y * surface->pitch + x * bytes;
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    glPixelStorei(GL_PACK_ROW_LENGTH, surface->w); /* both pad rows to four bytes */
    glReadPixels(0, 0, width, height, bytes == 4 ? GL_RGBA : GL_RGB, GL_UNSIGNED_BYTE,
                 corner);
    for (ptrdiff_t row = 0; bytes == 4 && row < height; row++)
        for (int column = 0; column < width; column++)
            rp_divide_by_alpha(corner + row * surface->pitch + column * bytes);
}
