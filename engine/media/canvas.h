/* Canvases: render targets, each a texture with a depth and stencil buffer. The top row
 * comes first, and colours are multiplied by their alpha. They need the window's context.
 */
#ifndef RP_CANVAS_H
#define RP_CANVAS_H

#include "media/geometry.h"
#include "media/viewport.h"

#include <SDL_surface.h>

/* Zero is a canvas of no size. */
typedef struct {
    unsigned framebuffer;
    unsigned texture;
    unsigned depth;
    rp_size size;
} rp_canvas;

/* Makes CANVAS that SIZE, and all black or all transparent. */
void rp_canvas_reset(rp_canvas *canvas, rp_size size, bool opaque);

/* Makes CANVAS that SIZE, and all COLOR. If its size changes, SMOOTH says how it is
 * filtered. */
void rp_canvas_fill(rp_canvas *canvas, rp_size size, bool smooth, rp_color color);

/* Says whether CANVAS is filtered where it is shown at less than its size, or loses
 * dots. */
void rp_canvas_smooth(const rp_canvas *canvas, bool smooth);
void rp_canvas_free(rp_canvas *canvas);

/* Copies CANVAS into SURFACE, which is RGB24 or RGBA32, with its corner at X, Y. */
void rp_canvas_read(const rp_canvas *canvas, SDL_Surface *surface, int x, int y);

/* A texture whose texels are yet to be written, bound. */
unsigned rp_texture_new(rp_size size, bool smooth);

#endif
