#include "media/window.h"

#include "world/memory.h"

#include <GL/glew.h>
#include <SDL.h>
#include <SDL_image.h>

struct rp_window {
    SDL_Window *sdl;
    SDL_GLContext context;
    GLuint canvas; /* a framebuffer, with the top row of the picture first */
    GLuint pixels; /* its renderbuffer */
    int width;
    int height;
};

static bool start_video(bool off_screen) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    /* Looking for a display that is not named makes Wayland's library complain. */
    const bool named = SDL_getenv("DISPLAY") || SDL_getenv("WAYLAND_DISPLAY") ||
                       SDL_getenv("SDL_VIDEODRIVER");
    if (!off_screen && named && SDL_Init(SDL_INIT_VIDEO) == 0)
        return true;
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    return SDL_Init(SDL_INIT_VIDEO) == 0;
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
    SDL_GL_SetSwapInterval(1);
    glGenFramebuffers(1, &window->canvas);
    glGenRenderbuffers(1, &window->pixels);
    return true;
}

rp_window *rp_window_open(rp_window_spec spec, bool off_screen) {
    if (!start_video(off_screen))
        return NULL;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);

    rp_window *window = rp_allocate(1, sizeof *window);
    window->sdl =
        SDL_CreateWindow(spec.title, SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
                         spec.width, spec.height, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    if (!window->sdl || !start_opengl(window)) {
        char reason[256];
        SDL_GetErrorMsg(reason, sizeof reason);
        rp_window_close(window);
        SDL_SetError("%s", reason);
        return NULL;
    }
    SDL_StopTextInput(); /* or an input method may take the keys */
    rp_window_begin_frame(window, spec);
    return window;
}

void rp_window_close(rp_window *window) {
    if (window->context)
        SDL_GL_DeleteContext(window->context);
    if (window->sdl)
        SDL_DestroyWindow(window->sdl);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    free(window);
}

bool rp_window_is_off_screen(const rp_window *window) {
    (void)window;
    return strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0;
}

static void clear_to_black(void) {
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

void rp_window_begin_frame(rp_window *window, rp_window_spec spec) {
    if (strcmp(SDL_GetWindowTitle(window->sdl), spec.title) != 0)
        SDL_SetWindowTitle(window->sdl, spec.title);
    glBindFramebuffer(GL_FRAMEBUFFER, window->canvas);
    if (spec.width != window->width || spec.height != window->height) {
        if (window->width)
            SDL_SetWindowSize(window->sdl, spec.width, spec.height);
        window->width = spec.width;
        window->height = spec.height;
        glBindRenderbuffer(GL_RENDERBUFFER, window->pixels);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, spec.width, spec.height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  window->pixels);
    }
    glViewport(0, 0, spec.width, spec.height);
    clear_to_black();
}

/* The part of the window that shows the canvas. */
static SDL_Rect fit(const rp_window *window) {
    int full_width;
    int full_height;
    SDL_GetWindowSize(window->sdl, &full_width, &full_height);
    const int width =
        SDL_clamp(full_height * window->width / window->height, 1, full_width);
    const int height =
        SDL_clamp(full_width * window->height / window->width, 1, full_height);
    return (SDL_Rect){(full_width - width) / 2, (full_height - height) / 2, width, height};
}

void rp_window_to_canvas(const rp_window *window, int *x, int *y) {
    const SDL_Rect shown = fit(window);
    *x = (*x - shown.x) * window->width / shown.w;
    *y = (*y - shown.y) * window->height / shown.h;
}

void rp_window_end_frame(rp_window *window) {
    if (rp_window_is_off_screen(window)) {
        glFinish(); /* nothing else would keep frames from piling up */
        return;
    }
    const SDL_Rect shown = fit(window);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    clear_to_black();
    glBlitFramebuffer(0, 0, window->width, window->height, shown.x, shown.y + shown.h,
                      shown.x + shown.w, shown.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    SDL_GL_SwapWindow(window->sdl);
}

bool rp_window_save(const rp_window *window, const char *file) {
    SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormat(0, window->width, window->height,
                                                          0, SDL_PIXELFORMAT_RGB24);
    if (!picture)
        return false;
    /* SDL and OpenGL both pad rows to four bytes. */
    glReadPixels(0, 0, picture->w, picture->h, GL_RGB, GL_UNSIGNED_BYTE, picture->pixels);
    const bool saved = IMG_SavePNG(picture, file) == 0;
    SDL_FreeSurface(picture);
    return saved;
}
