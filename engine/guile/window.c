/* The window, its frames and its input. */
#include "media/window.h"
#include "guile/screen.h"
#include "media/input.h"

static struct {
    rp_window *window;
    rp_batch *batch;
    rp_font *font; /* opened when first needed */
    bool in_frame;
} screen;

void rp_raise_from_sdl(const char *doing, SCM file) {
    SCM reason = scm_from_locale_string(SDL_GetError());
    if (scm_is_true(file))
        rp_raise("cannot ~a ~a: ~a", scm_list_3(scm_from_utf8_string(doing), file, reason));
    rp_raise("cannot ~a: ~a", scm_list_2(scm_from_utf8_string(doing), reason));
}

static rp_window *the_window(void) {
    rp_the_store();
    if (!screen.batch)
        rp_raise("there is no window", SCM_EOL);
    return screen.window;
}

rp_batch *rp_the_batch(void) {
    rp_the_store();
    if (!screen.in_frame)
        rp_raise("only a system in a drawing set can draw; add #:set draw to it", SCM_EOL);
    return screen.batch;
}

rp_font *rp_the_font(void) {
    rp_the_batch();
    if (!screen.font && !(screen.font = rp_font_open()))
        rp_raise_from_sdl("open a font", SCM_BOOL_F);
    return screen.font;
}

static rp_window_spec dynwind_spec(SCM title, SCM width, SCM height) {
    return (rp_window_spec){rp_dynwind_text(title), scm_to_int(width), scm_to_int(height)};
}

/* Returns whether the window is on a screen. */
static SCM open_window(SCM title, SCM width, SCM height, SCM off_screen) {
    scm_dynwind_begin(0);
    screen.window =
        rp_window_open(dynwind_spec(title, width, height), scm_is_true(off_screen));
    scm_dynwind_end();
    if (!screen.window || !(screen.batch = rp_batch_new()))
        rp_raise_from_sdl("open a window with OpenGL 3.3", SCM_BOOL_F);
    return scm_from_bool(!rp_window_is_off_screen(screen.window));
}

static SCM close_window(void) {
    rp_window *window = the_window();
    if (screen.font)
        rp_font_close(screen.font);
    rp_batch_free(screen.batch);
    rp_window_close(window);
    SDL_zero(screen);
    return SCM_UNSPECIFIED;
}

static SCM begin_frame(SCM title, SCM width, SCM height) {
    scm_dynwind_begin(0);
    const rp_window_spec spec = dynwind_spec(title, width, height);
    rp_window_begin_frame(the_window(), spec);
    rp_batch_begin(screen.batch, spec.width, spec.height);
    screen.in_frame = true;
    scm_dynwind_end();
    return SCM_UNSPECIFIED;
}

/* Returns the number of draw calls that the frame took. */
static SCM end_frame(void) {
    rp_batch_flush(rp_the_batch());
    screen.in_frame = false;
    rp_window_end_frame(screen.window);
    return scm_from_int(rp_batch_calls(screen.batch));
}

static SCM save_frame(SCM file) {
    scm_dynwind_begin(0);
    if (!rp_window_save(the_window(), rp_dynwind_text(file)))
        rp_raise_from_sdl("write", file);
    scm_dynwind_end();
    return SCM_UNSPECIFIED;
}

static SCM key_symbol(int key) {
    const rp_key_name name = rp_key_name_of(key);
    return name.text[0] ? scm_from_utf8_symbol(name.text) : SCM_BOOL_F;
}

static SCM key_names(void) {
    SCM names = SCM_EOL;
    for (int key = RP_KEY_COUNT - 1; key >= 0; key--)
        names = scm_cons(key_symbol(key), names);
    return scm_delq_x(SCM_BOOL_F, names);
}

/* Returns #f if nothing more has happened, 'quit, (key . down?) or (mouse x y). */
static SCM poll_input(void) {
    the_window();
    rp_input input;
    while (rp_input_poll(&input)) {
        if (input.kind == RP_INPUT_QUIT)
            return scm_from_latin1_symbol("quit");
        if (input.kind == RP_INPUT_MOTION) {
            rp_window_to_canvas(screen.window, &input.x, &input.y);
            return scm_list_3(scm_from_latin1_symbol("mouse"), scm_from_int(input.x),
                              scm_from_int(input.y));
        }
        SCM key = key_symbol(input.key);
        if (scm_is_true(key))
            return scm_cons(key, scm_from_bool(input.down));
    }
    return SCM_BOOL_F;
}

void rp_init_window(void) {
    rp_define_primitives((const rp_primitive[]){{"%open-window", 4, open_window},
                                                {"%close-window", 0, close_window},
                                                {"%begin-frame", 3, begin_frame},
                                                {"%end-frame", 0, end_frame},
                                                {"%save-frame", 1, save_frame},
                                                {"%key-names", 0, key_names},
                                                {"%poll-input", 0, poll_input},
                                                {0}});
}
