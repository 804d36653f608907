#include "guile/window.h"

#include "guile/geometry.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/world.h"
#include "media/pads.h"

#include <SDL_image.h>

static struct {
    rp_window *window;
    rp_batch *batch;
    rp_sprite_queue *sprite_queue;
    rp_compositor *compositor;
    rp_canvas piece; /* a large screenshot is drawn on this, a piece at a time */
    bool in_frame;
} screen;

/* How many windows there have been. */
static int serial;

void rp_raise_from_sdl(const char *doing, SCM file) {
    SCM reason = rp_from_text(SDL_GetError());
    if (scm_is_true(file))
        rp_raise("cannot ~a ~a: ~a", scm_list_3(scm_from_utf8_string(doing), file, reason));
    rp_raise("cannot ~a: ~a", scm_list_2(scm_from_utf8_string(doing), reason));
}

rp_window *rp_the_window(void) {
    rp_check_game_thread();
    if (!screen.batch)
        rp_raise("there is no window", SCM_EOL);
    return screen.window;
}

rp_batch *rp_the_batch(void) {
    rp_check_game_thread();
    if (!screen.in_frame)
        rp_raise("only a system in a drawing set can draw; add #:set draw to it, or if its "
                 "#:set is a mode, #:draw? #t",
                 SCM_EOL);
    return screen.batch;
}

rp_sprite_queue *rp_the_sprite_queue(void) {
    rp_the_batch();
    return screen.sprite_queue;
}

rp_compositor *rp_the_compositor(void) {
    rp_the_batch();
    return screen.compositor;
}

/* SPEC is (title width height integer-scale? pixelated? full-screen? cursor?
 * zoom), where the zoom is #f unless the canvas fills the window. */
static rp_window_spec dynwind_spec(SCM spec) {
    SCM flags = scm_cdddr(spec), zoom = scm_car(scm_cddddr(flags));
    return (rp_window_spec){rp_dynwind_text(scm_car(spec)),
                            {scm_to_int(scm_cadr(spec)), scm_to_int(scm_caddr(spec))},
                            scm_is_true(scm_car(flags)),
                            scm_is_true(scm_cadr(flags)),
                            scm_is_true(scm_caddr(flags)),
                            scm_is_true(scm_cadddr(flags)),
                            scm_is_true(zoom),
                            scm_is_true(zoom) ? scm_to_double(zoom) : 1};
}

static SCM close_window(void) {
    rp_check_game_thread();
    if (screen.batch) {
        rp_canvas_free(&screen.piece);
        rp_compositor_free(screen.compositor);
        rp_sprite_queue_free(screen.sprite_queue);
        rp_batch_free(screen.batch);
    }
    rp_pads_close();
    if (screen.window)
        rp_window_close(screen.window);
    SDL_zero(screen);
    return SCM_UNSPECIFIED;
}

/* Returns whether the window is on a screen. */
static SCM open_window(SCM spec, SCM off_screen) {
    close_window();
    scm_dynwind_begin(0);
    screen.window = rp_window_open(dynwind_spec(spec), scm_is_true(off_screen));
    scm_dynwind_end();
    if (!screen.window || !(screen.batch = rp_batch_new()))
        rp_raise_from_sdl("open a window with OpenGL 3.3", SCM_BOOL_F);
    screen.sprite_queue = rp_sprite_queue_new();
    screen.compositor = rp_compositor_new();
    serial++;
    return scm_from_bool(!rp_window_is_off_screen());
}

/* Returns a number that tells this window from those before it, or #f if there is none. */
static SCM window_serial(void) { return screen.batch ? scm_from_int(serial) : SCM_BOOL_F; }

static SCM stop_preparing(void) {
    rp_window_stop_preparing();
    return SCM_UNSPECIFIED;
}

static SCM window_ready(void) { return scm_from_bool(rp_window_is_ready(rp_the_window())); }

static SCM display_size(void) {
    const rp_size size = rp_window_display_size(rp_the_window());
    return scm_list_2(scm_from_int(size.width), scm_from_int(size.height));
}

static SCM refresh_rate(void) {
    return scm_from_int(rp_window_refresh_rate(rp_the_window()));
}

static void leave_frame(void *unused) {
    (void)unused;
    screen.in_frame = false;
}

static void check_between_frames(void) {
    rp_the_window();
    if (screen.in_frame)
        rp_raise("a picture cannot be made while another is being drawn", SCM_EOL);
}

static void draw_with(rp_draw_state state, SCM thunk) {
    scm_dynwind_begin(0);
    scm_dynwind_unwind_handler(leave_frame, NULL, SCM_F_WIND_EXPLICITLY);
    screen.in_frame = true;
    rp_batch_begin(screen.batch, state);
    scm_call_0(thunk);
    rp_batch_flush(screen.batch);
    scm_dynwind_end();
}

/* Shows what THUNK draws, and returns the number of draw calls that it took. */
static SCM draw_frame(SCM spec, SCM thunk) {
    check_between_frames();
    scm_dynwind_begin(0);
    const rp_window_spec wanted = dynwind_spec(spec);
    const rp_canvas *canvas = rp_window_begin_frame(screen.window, wanted);
    scm_dynwind_end();
    draw_with(rp_draw_state_on(canvas, rp_window_density(screen.window), (rp_point){0, 0}),
              thunk);
    rp_window_end_frame(screen.window);
    return scm_from_int(rp_batch_calls(screen.batch));
}

static void free_surface(void *surface) { SDL_FreeSurface(surface); }

static SDL_Surface *dynwind_surface(SDL_Surface *surface) {
    if (!surface)
        rp_raise_from_sdl("make a picture", SCM_BOOL_F);
    scm_dynwind_unwind_handler(free_surface, surface, SCM_F_WIND_EXPLICITLY);
    return surface;
}

/* The bytes of a PNG file. SDL_image could write one, but would not see that fail. */
static SCM dynwind_png(SDL_Surface *picture) {
    char *bytes = NULL;
    size_t size = 0;
    const int failure =
        IMG_SavePNG_RW(picture, SDL_RWFromFP(open_memstream(&bytes, &size), SDL_TRUE), 1);
    scm_dynwind_free(bytes);
    if (failure)
        rp_raise_from_sdl("make a picture", SCM_BOOL_F);
    return rp_from_bytes(bytes, size);
}

static SCM frame_png(void) {
    scm_dynwind_begin(0);
    SCM png = dynwind_png(dynwind_surface(rp_window_read(rp_the_window())));
    scm_dynwind_end();
    return png;
}

enum { PIECE_SIDE = 2048, MAX_PIXELS = 1 << 28 };

/* Returns what THUNK draws in BOX as a PNG with transparency, for FILE. THUNK is called
 * once for each piece of a large picture. */
static SCM picture_png(SCM file, SCM box, SCM thunk) {
    check_between_frames();
    const rp_rectangle whole = rp_to_rectangle(box);
    if (!(whole.width >= 1 && whole.height >= 1 &&
          whole.width * whole.height <= MAX_PIXELS))
        rp_raise(
            "cannot write ~a: a picture has from 1 to ~a pixels, not ~a by ~a",
            scm_list_4(file, scm_from_int(MAX_PIXELS), scm_caddr(box), scm_cadddr(box)));
    scm_dynwind_begin(0);
    SDL_Surface *picture = dynwind_surface(SDL_CreateRGBSurfaceWithFormat(
        0, (int)whole.width, (int)whole.height, 0, SDL_PIXELFORMAT_RGBA32));
    const rp_size piece = {SDL_min(picture->w, PIECE_SIDE),
                           SDL_min(picture->h, PIECE_SIDE)};
    for (int y = 0; y < picture->h; y += PIECE_SIDE)
        for (int x = 0; x < picture->w; x += PIECE_SIDE) {
            rp_canvas_reset(&screen.piece, piece, false);
            draw_with(
                rp_draw_state_on(&screen.piece, 1, (rp_point){whole.x + x, whole.y + y}),
                thunk);
            rp_canvas_read(&screen.piece, picture, x, y);
        }
    SCM png = dynwind_png(picture);
    scm_dynwind_end();
    return png;
}

void rp_init_window(void) {
    rp_define_primitives(
        (const rp_primitive[]){{"%open-window", 2, open_window},
                               {"%close-window", 0, close_window},
                               {"%stop-preparing-window!", 0, stop_preparing},
                               {"%window-serial", 0, window_serial},
                               {"%window-ready?", 0, window_ready},
                               {"%display-size", 0, display_size},
                               {"%refresh-rate", 0, refresh_rate},
                               {"%draw-frame", 2, draw_frame},
                               {"%frame-png", 0, frame_png},
                               {"%picture-png", 3, picture_png},
                               {0}});
}
