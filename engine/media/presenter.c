#include "media/presenter.h"

#include "world/memory.h"

#include <GL/glew.h>
#include <SDL.h>

/* The two threads take turns. The fields after the semaphores belong to the presenter's
 * from a post to WORK until it posts to READY. */
struct rp_presenter {
    SDL_Window *window;
    SDL_GLContext context;
    SDL_Thread *thread;
    SDL_sem *work, *ready;
    bool running;
    rp_canvas canvas;
    rp_area area;
    GLsync fence; /* after the commands of the thread whose turn was last */
};

/* Makes the GPU finish the other thread's commands before it starts on this one's next. */
static void follow_fence(rp_presenter *presenter) {
    if (presenter->fence)
        glWaitSync(presenter->fence, 0, GL_TIMEOUT_IGNORED);
    glDeleteSync(presenter->fence);
    presenter->fence = NULL;
}

static void leave_fence(rp_presenter *presenter) {
    presenter->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
}

static void copy_to_window(const rp_canvas *canvas, rp_area area) {
    GLuint framebuffer; /* contexts do not share these */
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           canvas->texture, 0);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glBlitFramebuffer(0, 0, canvas->size.width, canvas->size.height, area.x,
                      area.y + area.height, area.x + area.width, area.y,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glDeleteFramebuffers(1, &framebuffer);
}

/* Ends the presenter's turn, and returns whether the next one has a canvas to show. */
static bool await_canvas(rp_presenter *presenter) {
    SDL_SemPost(presenter->ready);
    SDL_SemWait(presenter->work);
    return presenter->running;
}

static int present_until_stopped(void *data) {
    rp_presenter *presenter = data;
    presenter->running = SDL_GL_MakeCurrent(presenter->window, presenter->context) == 0;
    SDL_GL_SetSwapInterval(1);
    while (await_canvas(presenter)) {
        follow_fence(presenter);
        copy_to_window(&presenter->canvas, presenter->area);
        leave_fence(presenter);
        SDL_GL_SwapWindow(presenter->window);
    }
    return SDL_GL_MakeCurrent(presenter->window, NULL);
}

static void await_ready(const rp_presenter *presenter) {
    SDL_SemWait(presenter->ready);
    SDL_SemPost(presenter->ready);
}

rp_presenter *rp_presenter_new(SDL_Window *window, SDL_GLContext context) {
    rp_presenter *presenter = rp_allocate(1, sizeof *presenter);
    *presenter = (rp_presenter){window, context, .work = SDL_CreateSemaphore(0),
                                .ready = SDL_CreateSemaphore(0)};
    presenter->thread = SDL_CreateThread(present_until_stopped, "presenter", presenter);
    if (presenter->thread)
        await_ready(presenter);
    if (presenter->running)
        return presenter;
    rp_presenter_free(presenter);
    SDL_SetError("no second thread can draw in it");
    return NULL;
}

void rp_presenter_free(rp_presenter *presenter) {
    if (presenter->thread) {
        await_ready(presenter);
        presenter->running = false;
        SDL_SemPost(presenter->work);
        SDL_WaitThread(presenter->thread, NULL);
    }
    SDL_DestroySemaphore(presenter->work);
    SDL_DestroySemaphore(presenter->ready);
    free(presenter);
}

bool rp_presenter_is_ready(const rp_presenter *presenter) {
    return SDL_SemValue(presenter->ready) > 0;
}

void rp_presenter_show(rp_presenter *presenter, const rp_canvas *canvas, rp_area area) {
    SDL_SemWait(presenter->ready);
    follow_fence(presenter);
    leave_fence(presenter);
    presenter->canvas = *canvas;
    presenter->area = area;
    SDL_SemPost(presenter->work);
}
