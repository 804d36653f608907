/* A library to preload, for a display that refreshes $REPRISE_TEST_REFRESH times a second.
 * It says so, and a swap lasts until the next refresh. */
#include <SDL_video.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <time.h>

static int rate(void) {
    const char *text = getenv("REPRISE_TEST_REFRESH");
    return text ? (int)strtol(text, NULL, 10) : 60;
}

int SDL_GetCurrentDisplayMode(int display, SDL_DisplayMode *mode) {
    int (*get)(int, SDL_DisplayMode *) = dlsym(RTLD_NEXT, "SDL_GetCurrentDisplayMode");
    const int failure = get(display, mode);
    mode->refresh_rate = rate();
    return failure;
}

void SDL_GL_SwapWindow(SDL_Window *window) {
    void (*swap)(SDL_Window *) = dlsym(RTLD_NEXT, "SDL_GL_SwapWindow");
    swap(window);
    const long period = 1000000000 / rate();
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    nanosleep(&(struct timespec){.tv_nsec = period - now.tv_nsec % period}, NULL);
}
