/* A library to preload, for a display that takes no frame for as long as there is a file
 * named $REPRISE_TEST_STALL. A swap that meets the file writes "stalled" in it. */
#include <SDL_video.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void SDL_GL_SwapWindow(SDL_Window *window) {
    const char *name = getenv("REPRISE_TEST_STALL");
    FILE *file = fopen(name, "r+");
    if (file) {
        (void)fputs("stalled", file);
        (void)fclose(file);
        while (access(name, F_OK) == 0)
            usleep(10000);
    }
    void (*swap)(SDL_Window *) = dlsym(RTLD_NEXT, "SDL_GL_SwapWindow");
    swap(window);
}
