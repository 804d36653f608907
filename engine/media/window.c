#include "media/window.h"

#include "media/batch.h"
#include "media/presenter.h"
#include "world/memory.h"

#include <EGL/egl.h>
#include <GL/glew.h>
#include <SDL.h>
#include <dlfcn.h>
#include <fontconfig/fontconfig.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

struct rp_window {
    SDL_Window *sdl;
    SDL_GLContext context, presenter_context;
    rp_presenter *presenter; /* NULL off screen */
    rp_canvas canvas, other; /* the presenter may be reading one while the next is drawn */
    bool presented;          /* whether the presenter has CANVAS */
    rp_window_spec spec;     /* but for its title */
};

static bool start_video(bool off_screen) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1"); /* coming from the editor */
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    /* Looking for a display that is not named makes Wayland's library complain. */
    const bool named = SDL_getenv("DISPLAY") || SDL_getenv("WAYLAND_DISPLAY") ||
                       SDL_getenv("SDL_VIDEODRIVER");
    if (!off_screen && named && SDL_Init(SDL_INIT_VIDEO) == 0)
        return true;
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    const bool started = SDL_Init(SDL_INIT_VIDEO) == 0;
    SDL_ResetHint(SDL_HINT_VIDEODRIVER);
    return started;
}

bool rp_window_is_off_screen(void) {
    return strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0;
}

static bool start_opengl(rp_window *window) {
    window->context = SDL_GL_CreateContext(window->sdl);
    if (!window->context)
        return false;
    /* Off screen and on Wayland there is no GLX, but every function is loaded. */
    const GLenum status = glewInit();
    if (status != GLEW_OK && status != GLEW_ERROR_NO_GLX_DISPLAY) {
        SDL_SetError("%s", (const char *)glewGetErrorString(status));
        return false;
    }
    return true;
}

/* Unlike GLX, EGL lets only one thread have the window, so this one keeps its context
 * without it. On Wayland, SDL has no way to ask for that. */
static void let_go_of_window(void) {
    void *egl = dlopen("libEGL.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (!egl)
        return;
    const PFNEGLGETCURRENTDISPLAYPROC display = dlsym(egl, "eglGetCurrentDisplay");
    const PFNEGLGETCURRENTCONTEXTPROC context = dlsym(egl, "eglGetCurrentContext");
    const PFNEGLMAKECURRENTPROC make_current = dlsym(egl, "eglMakeCurrent");
    if (context())
        make_current(display(), EGL_NO_SURFACE, EGL_NO_SURFACE, context());
    dlclose(egl);
}

static bool start_presenter(rp_window *window) {
    SDL_GL_SetAttribute(SDL_GL_SHARE_WITH_CURRENT_CONTEXT, 1);
    window->presenter_context = SDL_GL_CreateContext(window->sdl);
    if (!window->presenter_context)
        return false;
    SDL_GL_MakeCurrent(window->sdl, window->context);
    let_go_of_window();
    window->presenter = rp_presenter_new(window->sdl, window->presenter_context);
    return window->presenter;
}

static rp_size initial_size(rp_size size) {
    SDL_Rect desktop;
    if (rp_window_is_off_screen() || SDL_GetDisplayUsableBounds(0, &desktop) != 0)
        return size;
    return rp_initial_window_size(size, (rp_size){desktop.w, desktop.h});
}

/* Closes WINDOW, and keeps SDL's last error. */
static rp_window *give_up(rp_window *window) {
    char reason[256];
    SDL_GetErrorMsg(reason, sizeof reason);
    rp_window_close(window);
    SDL_SetError("%s", reason);
    return NULL;
}

/* Returns one that is hidden, and whose context is this thread's. */
static rp_window *make_window(bool off_screen) {
    if (!start_video(off_screen))
        return NULL;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    rp_window *window = rp_allocate(1, sizeof *window);
    window->sdl =
        SDL_CreateWindow("", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, 1, 1,
                         SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE |
                             SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN);
    return window->sdl && start_opengl(window) ? window : give_up(window);
}

static struct {
    pthread_t thread;
    bool under_way;
} preparation;

/* A driver sets its compiler up when it first draws. */
static void warm_up(rp_window *window) {
    rp_batch *batch = rp_batch_new();
    if (!batch)
        return;
    rp_canvas_reset(&window->canvas, (rp_size){1, 1}, true);
    rp_batch_begin(batch, rp_draw_state_on(&window->canvas, 1, (rp_point){0, 0}));
    rp_draw_quad(batch, (rp_point3[]){{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}},
                 rp_color_of(0, 1));
    rp_batch_flush(batch);
    rp_batch_free(batch);
}

static void *prepare(void *unused) {
    (void)unused;
    rp_window *window = make_window(false);
    if (window) {
        warm_up(window);
        SDL_GL_MakeCurrent(window->sdl, NULL);
    }
    if (!getenv("REPRISE_PACK")) /* which brings its font */
        FcInit();
    return window;
}

/* Returns the window that has been prepared, or NULL. */
static rp_window *finish_preparation(void) {
    void *window = NULL;
    if (preparation.under_way)
        pthread_join(preparation.thread, &window);
    preparation.under_way = false;
    return window;
}

void rp_window_stop_preparing(void) {
    rp_window *window = finish_preparation();
    if (window)
        rp_window_close(window);
}

void rp_window_prepare(void) {
    sigset_t all, before; /* signals are for the threads that have handlers to run */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    preparation.under_way = pthread_create(&preparation.thread, NULL, prepare, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

rp_window *rp_window_open(rp_window_spec spec, bool off_screen) {
    rp_window *window = finish_preparation();
    if (window && (off_screen || SDL_GL_MakeCurrent(window->sdl, window->context) != 0))
        window = give_up(window);
    if (!window && !(window = make_window(off_screen)))
        return NULL;
    const rp_size size = initial_size(spec.size);
    window->spec.size = spec.size;
    SDL_SetWindowTitle(window->sdl, spec.title);
    SDL_SetWindowSize(window->sdl, size.width, size.height);
    SDL_SetWindowPosition(window->sdl, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
    SDL_ShowWindow(window->sdl);
    if (!rp_window_is_off_screen() && !start_presenter(window))
        return give_up(window);
    SDL_StopTextInput(); /* or an input method may take the keys */
    rp_window_begin_frame(window, spec);
    return window;
}

void rp_window_close(rp_window *window) {
    if (window->presenter)
        rp_presenter_free(window->presenter);
    if (window->presenter_context)
        SDL_GL_DeleteContext(window->presenter_context);
    if (window->context)
        SDL_GL_DeleteContext(window->context);
    if (window->sdl)
        SDL_DestroyWindow(window->sdl);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    free(window);
}

static rp_size dots_of(const rp_window *window) {
    rp_size dots = window->spec.size;
    if (!rp_window_is_off_screen())
        SDL_GL_GetDrawableSize(window->sdl, &dots.width, &dots.height);
    return dots;
}

static rp_area shown_area(const rp_window *window) {
    const rp_size dots = dots_of(window);
    if (window->spec.fills_window)
        return (rp_area){0, 0, SDL_max(1, dots.width), SDL_max(1, dots.height)};
    return rp_fit_viewport(window->spec.size, dots, window->spec.integer_scale);
}

static void apply_spec(rp_window *window, rp_window_spec spec) {
    if (strcmp(SDL_GetWindowTitle(window->sdl), spec.title) != 0)
        SDL_SetWindowTitle(window->sdl, spec.title);
    if (memcmp(&spec.size, &window->spec.size, sizeof spec.size) != 0) {
        const rp_size size = spec.fills_window ? spec.size : initial_size(spec.size);
        SDL_SetWindowSize(window->sdl, size.width, size.height);
        SDL_SetWindowPosition(window->sdl, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
    }
    if (spec.full_screen != window->spec.full_screen)
        SDL_SetWindowFullscreen(window->sdl,
                                spec.full_screen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    SDL_ShowCursor(spec.cursor);
    window->spec = spec;
}

const rp_canvas *rp_window_begin_frame(rp_window *window, rp_window_spec spec) {
    apply_spec(window, spec);
    if (window->presented) {
        const rp_canvas next = window->other;
        window->other = window->canvas;
        window->canvas = next;
        window->presented = false;
    }
    const rp_area shown = shown_area(window);
    rp_canvas_reset(&window->canvas,
                    spec.pixelated ? spec.size : (rp_size){shown.width, shown.height},
                    true);
    return &window->canvas;
}

double rp_window_density(const rp_window *window) {
    int pixels = window->spec.size.width;
    if (window->spec.fills_window && !rp_window_is_off_screen())
        SDL_GetWindowSize(window->sdl, &pixels, NULL);
    return window->spec.zoom * window->canvas.size.width / SDL_max(1, pixels);
}

rp_size rp_window_display_size(const rp_window *window) {
    SDL_Rect bounds;
    if (rp_window_is_off_screen() ||
        SDL_GetDisplayBounds(SDL_GetWindowDisplayIndex(window->sdl), &bounds) != 0)
        return (rp_size){0, 0};
    return (rp_size){bounds.w, bounds.h};
}

int rp_window_refresh_rate(const rp_window *window) {
    SDL_DisplayMode mode;
    if (rp_window_is_off_screen() ||
        SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window->sdl), &mode) != 0)
        return 0;
    return mode.refresh_rate;
}

void rp_window_to_pixel(const rp_window *window, int *x, int *y) {
    rp_size points;
    SDL_GetWindowSize(window->sdl, &points.width, &points.height);
    rp_point_to_pixel(window->spec.size, dots_of(window), points,
                      window->spec.integer_scale, x, y);
}

bool rp_window_is_ready(const rp_window *window) {
    return !window->presenter || rp_presenter_is_ready(window->presenter);
}

void rp_window_end_frame(rp_window *window) {
    window->presented = window->presenter && rp_presenter_is_ready(window->presenter);
    if (window->presented) {
        rp_area shown = shown_area(window);
        shown.y = dots_of(window).height - shown.y - shown.height;
        rp_presenter_show(window->presenter, &window->canvas, shown);
    } else {
        glFinish(); /* nothing else would keep frames from piling up */
    }
}

SDL_Surface *rp_window_read(const rp_window *window) {
    const rp_size size = window->canvas.size;
    SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormat(0, size.width, size.height, 0,
                                                          SDL_PIXELFORMAT_RGB24);
    if (picture)
        rp_canvas_read(&window->canvas, picture, 0, 0);
    return picture;
}
