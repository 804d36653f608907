/* The window, its OpenGL 3.3 context, and the canvas that a game draws on.
 *
 * Throughout media/, a function that fails leaves the reason in SDL_GetError(). */
#ifndef RP_WINDOW_H
#define RP_WINDOW_H

#include "media/canvas.h"

typedef struct rp_window rp_window;

typedef struct {
    const char *title;
    rp_size size;       /* in the game's pixels */
    bool integer_scale; /* whether each is shown as a whole number of dots */
    bool pixelated;     /* whether the canvas has only those pixels, or every dot shown */
    bool full_screen;
    bool cursor;
    bool fills_window; /* whether the canvas is all of it */
    double zoom;       /* and then, how many of its points make a pixel */
} rp_window_spec;

/* Starts to make a window for the screen, and to load its OpenGL driver, on another thread.
 * That takes nearly as long as loading the engine. Nothing may use SDL's video or events
 * until the window is opened. */
void rp_window_prepare(void);

/* Call before exit(), which would take the driver down under that thread. */
void rp_window_stop_preparing(void);

/* Opens off screen if asked to, or if there is no display. */
rp_window *rp_window_open(rp_window_spec spec, bool off_screen);
void rp_window_close(rp_window *window);

/* While one is open. */
bool rp_window_is_off_screen(void);

/* The size in points of the display that it is on, or off screen 0 by 0. */
rp_size rp_window_display_size(const rp_window *window);

/* How many frames a second that display shows, or zero if it does not say. */
int rp_window_refresh_rate(const rp_window *window);

/* Brings the window up to SPEC, and returns its canvas, which is black. */
const rp_canvas *rp_window_begin_frame(rp_window *window, rp_window_spec spec);

/* The dots of the canvas in one of its pixels. */
double rp_window_density(const rp_window *window);

/* Changes a point of the window to the game's pixel that is shown there. */
void rp_window_to_pixel(const rp_window *window, int *x, int *y);

/* Whether the display has taken the last frame, and so can be given another. */
bool rp_window_is_ready(const rp_window *window);

/* Shows the canvas if the window is ready. This never waits for the display. */
void rp_window_end_frame(rp_window *window);

/* A new surface with what is on the canvas, or NULL. */
SDL_Surface *rp_window_read(const rp_window *window);

#endif
