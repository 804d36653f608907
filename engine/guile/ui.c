/* Primitives for the workbench's widgets. They check for whatever would make Dear ImGui
 * abort. */
#include "ui/ui.h"

#include "guile/draw-states.h"
#include "guile/geometry.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/symbols.h"
#include "guile/window.h"
#include "guile/world.h"
#include "media/input.h"
#include "media/system-fonts.h"
#include "ui/paint.h"

#include <SDL_keyboard.h>

enum { MAX_SURFACES = 64, MAX_COLUMNS = 64, MAX_SCOPES = 256, LARGEST_SIDE = 8192 };

static struct {
    void *font;
    double density;
    uint64_t font_key;
    bool in_frame;
    rp_canvas surfaces[MAX_SURFACES];
    int surface_count; /* in this frame */
    rp_ui_scope scopes[MAX_SCOPES];
    int depth; /* how many of those are open */
} ui;

static void check_frame(void) {
    rp_check_game_thread();
    if (!ui.in_frame)
        rp_raise("only a panel can have widgets; see `define-panel'", SCM_EOL);
}

/* STRING, or a symbol or a small integer, in UTF-8, as long as the stack points to it. */
static const char *to_text(SCM string) {
    check_frame();
    if (scm_is_symbol(string))
        return rp_name_of(string).text;
    if (SCM_I_INUMP(string))
        return SDL_lltoa(scm_to_int64(string), scm_gc_malloc_pointerless(24, "text"), 10);
    if (!scm_is_string(string))
        rp_raise("expected a string, but got ~s", scm_list_1(string));
    size_t size;
    char *bytes = scm_to_utf8_stringn(string, &size);
    const char *text = scm_gc_strndup(bytes, size, "text");
    free(bytes);
    return text;
}

static float to_length(SCM number) {
    const double length = rp_to_real(number);
    return isnan(length) ? 0 : (float)fmin(fmax(length, -LARGEST_SIDE), LARGEST_SIDE);
}

static int32_t to_color(SCM color) {
    if (scm_is_false(color))
        return -1;
    rp_to_color(color, scm_from_int(1));
    return scm_to_int32(color);
}

static SCM from_box(rp_ui_box box) {
    return scm_list_4(scm_from_double(box.x), scm_from_double(box.y),
                      scm_from_double(box.width), scm_from_double(box.height));
}

static void close_ui(void) {
    if (ui.font)
        rp_ui_close();
    for (int i = 0; i < MAX_SURFACES; i++)
        rp_canvas_free(&ui.surfaces[i]);
    SDL_free(ui.font);
    SDL_zero(ui);
}

static void open_ui(double density) {
    close_ui();
    size_t size;
    if (!(ui.font = rp_system_font("monospace:fontformat=TrueType", &size)))
        rp_raise_from_sdl("open a font", SCM_BOOL_F);
    ui.density = density;
    ui.font_key = rp_atlas_serial();
    rp_ui_open(ui.font, size, (float)density);
}

static SCM forget_input(void) {
    rp_check_game_thread();
    if (ui.font)
        rp_ui_forget_input();
    return SCM_UNSPECIFIED;
}

/* Returns how many scopes are open, and checks that there is room for another. */
static SCM depth(void) {
    check_frame();
    if (ui.depth == MAX_SCOPES)
        rp_raise("widgets are nested more than ~a deep",
                 scm_list_1(scm_from_int(ui.depth)));
    return scm_from_int(ui.depth);
}

static SCM enter(rp_ui_scope scope, bool opened) {
    if (opened)
        ui.scopes[ui.depth++] = scope;
    return scm_from_bool(opened);
}

/* Closes all but the first COUNT scopes. */
static SCM leave(SCM count) {
    while (ui.depth > scm_to_int(count))
        rp_ui_end(ui.scopes[--ui.depth]);
    return SCM_UNSPECIFIED;
}

static void finish_frame(void *unused) {
    (void)unused;
    leave(SCM_INUM0);
    ui.in_frame = false;
    rp_ui_paint(rp_the_batch(), ui.font_key);
}

/* In a frame of the window, which has ZOOM, calls PROCEDURE on the width and the height
 * that the UI has. */
static SCM run_frame(SCM seconds, SCM zoom, SCM procedure) {
    const rp_gl_state gl = rp_batch_state(rp_the_batch())->gl;
    if (fabs(gl.density - ui.density) > 0.1)
        open_ui(gl.density);
    const double width = round(gl.view.width / gl.density);
    const double height = round(gl.view.height / gl.density);
    rp_ui_begin((float)width, (float)height, to_length(zoom), to_length(seconds));
    ui.in_frame = true;
    ui.surface_count = 0;
    scm_dynwind_begin(0);
    scm_dynwind_unwind_handler(finish_frame, NULL, SCM_F_WIND_EXPLICITLY);
    scm_call_2(procedure, scm_from_double(width), scm_from_double(height));
    scm_dynwind_end();
    return SCM_UNSPECIFIED;
}

/* Returns the window's box. */
static SCM window(SCM id, SCM box, SCM placed, SCM fixed) {
    const rp_rectangle given = rp_to_rectangle(box);
    rp_ui_box place = {(float)given.x, (float)given.y, (float)given.width,
                       (float)given.height};
    enter(RP_UI_WINDOW,
          rp_ui_window(to_text(id), &place, scm_is_true(placed), scm_is_true(fixed)));
    return from_box(place);
}

static SCM keep_behind(void) {
    check_frame();
    rp_ui_keep_behind();
    return SCM_UNSPECIFIED;
}

static SCM region(SCM id, SCM width, SCM height) {
    return enter(RP_UI_REGION,
                 rp_ui_region(to_text(id), to_length(width), to_length(height)));
}

static SCM popup(SCM id, SCM opening) {
    return enter(RP_UI_POPUP, rp_ui_popup(to_text(id), scm_is_true(opening)));
}

static SCM fold(SCM label, SCM open) {
    return enter(RP_UI_FOLD, rp_ui_fold(to_text(label), scm_is_true(open)));
}

static SCM table(SCM id, SCM columns, SCM height) {
    if (!scm_is_signed_integer(columns, 1, MAX_COLUMNS))
        rp_raise("a table has from 1 to ~a columns, not ~a",
                 scm_list_2(scm_from_int(MAX_COLUMNS), columns));
    return enter(RP_UI_TABLE,
                 rp_ui_table(to_text(id), scm_to_int(columns), to_length(height)));
}

static SCM push_id(SCM id) { return enter(RP_UI_ID, rp_ui_id(to_text(id))); }

static SCM column(SCM heading, SCM width) {
    rp_ui_column(to_text(heading), fmaxf(1, to_length(width)));
    return SCM_UNSPECIFIED;
}

/* Returns (first . end). */
static SCM rows(SCM count) {
    int first, last;
    check_frame();
    if (!scm_is_signed_integer(count, 0, INT32_MAX))
        rp_raise("a table cannot have ~s rows", scm_list_1(count));
    rp_ui_rows(scm_to_int(count), &first, &last);
    return scm_cons(scm_from_int(first), scm_from_int(last));
}

static SCM cell(SCM index) {
    check_frame();
    return scm_from_bool(rp_ui_cell(scm_to_int(index)));
}

static SCM skip_rows(SCM count) {
    check_frame();
    rp_ui_skip_rows(scm_to_int(count));
    return SCM_UNSPECIFIED;
}

static SCM label(SCM text, SCM color, SCM wrapped) {
    rp_ui_label(to_text(text), to_color(color), scm_is_true(wrapped));
    return SCM_UNSPECIFIED;
}

static SCM button(SCM text, SCM lit) {
    return scm_from_bool(rp_ui_button(to_text(text), scm_is_true(lit)));
}

static SCM checkbox(SCM text, SCM on) {
    return scm_from_bool(rp_ui_checkbox(to_text(text), scm_is_true(on)));
}

static SCM selectable(SCM text, SCM selected, SCM color) {
    return scm_from_bool(
        rp_ui_selectable(to_text(text), scm_is_true(selected), to_color(color)));
}

static SCM slider(SCM id, SCM given, SCM least, SCM most, SCM width) {
    double value = rp_to_real(given);
    if (!(fabs(rp_to_real(least)) < 1e30 && fabs(rp_to_real(most)) < 1e30))
        rp_raise("a slider cannot go from ~s to ~s", scm_list_2(least, most));
    return rp_ui_slider(to_text(id), &value, rp_to_real(least), rp_to_real(most),
                        to_length(width))
               ? scm_from_double(value)
               : SCM_BOOL_F;
}

static SCM text_box(SCM id, SCM text, SCM hint, SCM width, SCM height, SCM live,
                    SCM color) {
    const char *edited =
        rp_ui_text_box(to_text(id), to_text(text), to_text(hint), to_length(width),
                       to_length(height), scm_is_true(live), to_color(color));
    return edited ? rp_from_text(edited) : SCM_BOOL_F;
}

/* Shows a canvas of WIDTH by HEIGHT points. Unless it is out of sight, THUNK draws on that,
 * in pixels of which it is ACROSS wide; if PIXELATED, with a dot for each. */
static SCM surface(SCM id, SCM width, SCM height, SCM across, SCM pixelated, SCM thunk) {
    const char *name = to_text(id);
    const rp_point size = {fmaxf(1, to_length(width)), fmaxf(1, to_length(height))};
    const double pixels = fmaxf(1, to_length(across));
    const double scale = scm_is_true(pixelated) ? pixels / size.x : ui.density;
    if (ui.surface_count == MAX_SURFACES)
        rp_raise("the panels can show at most ~a surfaces",
                 scm_list_1(scm_from_int(MAX_SURFACES)));
    rp_canvas *canvas = &ui.surfaces[ui.surface_count++];
    rp_batch_flush(rp_the_batch());
    rp_canvas_reset(
        canvas,
        (rp_size){(int)fmax(1, round(size.x * scale)), (int)fmax(1, round(size.y * scale))},
        false);
    rp_canvas_smooth(canvas, scale > ui.density);
    rp_ui_picture(name, canvas->texture, (float)size.x, (float)size.y);
    rp_batch_clear_depth(rp_the_batch());
    if (rp_ui_get_state().visible)
        rp_call_with_draw_state(
            rp_draw_state_on(canvas, canvas->size.width / pixels, (rp_point){0, 0}), thunk);
    else
        ui.surface_count--;
    return SCM_UNSPECIFIED;
}

static SCM same_line(void) {
    check_frame();
    rp_ui_same_line();
    return SCM_UNSPECIFIED;
}

static SCM shift(SCM across, SCM down) {
    check_frame();
    rp_ui_shift(to_length(across), to_length(down));
    return SCM_UNSPECIFIED;
}

static SCM separator(void) {
    check_frame();
    rp_ui_separator();
    return SCM_UNSPECIFIED;
}

static SCM close_popup(void) {
    check_frame();
    rp_ui_close_popup();
    return SCM_UNSPECIFIED;
}

static SCM tooltip(SCM text, SCM x, SCM y) {
    rp_ui_tooltip(to_text(text), to_length(x), to_length(y));
    return SCM_UNSPECIFIED;
}

/* A list of those of three NAMES whose FLAGS are set. */
static SCM from_flags(const bool flags[3], const char *const names[3]) {
    SCM list = SCM_EOL;
    for (int i = 3; i-- > 0;)
        if (flags[i])
            list = scm_cons(scm_from_latin1_symbol(names[i]), list);
    return list;
}

/* What is written on the key, as a string such as "Z" or "Delete". */
static SCM from_keycode(SDL_Keycode code) {
    return code ? rp_from_text(SDL_GetKeyName(code)) : SCM_BOOL_F;
}

/* NAME is as a game knows a key: by its place, whatever the keyboard's layout. */
static SCM key_legend(SCM name) {
    rp_check_game_thread();
    for (int key = 0; key < SDL_NUM_SCANCODES; key++)
        if (strcmp(rp_key_name_of(key).text, rp_name_of(name).text) == 0)
            return from_keycode(SDL_GetKeyFromScancode(key));
    return SCM_BOOL_F;
}

typedef enum {
    BOX,
    ROOM,
    VISIBLE,
    HOVERED,
    ACTIVE,
    MOUSE,
    MODIFIERS,
    KEY,
    TYPING
} property;

/* The mouse is (x y buttons-down buttons-pressed wheel). */
static SCM get_state(SCM which) {
    static const char *const buttons[] = {"left", "right", "middle"};
    check_frame();
    const rp_ui_state state = rp_ui_get_state();
    switch ((property)scm_to_unsigned_integer(which, BOX, TYPING)) {
    case BOX:
        return from_box(state.box);
    case ROOM:
        return from_box(state.room);
    case VISIBLE:
        return scm_from_bool(state.visible);
    case HOVERED:
        return scm_from_bool(state.hovered);
    case ACTIVE:
        return scm_from_bool(state.active);
    case MOUSE:
        return scm_list_5(scm_from_double(state.mouse_x), scm_from_double(state.mouse_y),
                          from_flags(state.down, buttons),
                          from_flags(state.pressed, buttons), scm_from_double(state.wheel));
    case MODIFIERS:
        return from_flags((bool[]){state.control, state.shift, state.alt},
                          (const char *[]){"control", "shift", "alt"});
    case KEY:
        return from_keycode(state.key);
    default:
        return scm_from_bool(state.typing);
    }
}

static void define_numbers(const char *const *names) {
    for (int i = 0; names[i]; i++)
        rp_define_constant(names[i], i);
}

void rp_init_ui(void) {
    define_numbers((const char *[]){"%box", "%room", "%visible", "%hovered", "%active",
                                    "%pointer", "%modifiers", "%pressed-key", "%typing",
                                    NULL});
    rp_define_primitives((const rp_primitive[]){{"%ui-frame", 3, run_frame},
                                                {"%ui-forget-input!", 0, forget_input},
                                                {"%ui-window", 4, window},
                                                {"%ui-keep-behind", 0, keep_behind},
                                                {"%ui-key-legend", 1, key_legend},
                                                {"%ui-region", 3, region},
                                                {"%ui-popup", 2, popup},
                                                {"%ui-fold", 2, fold},
                                                {"%ui-table", 3, table},
                                                {"%ui-id", 1, push_id},
                                                {"%ui-depth", 0, depth},
                                                {"%ui-leave!", 1, leave},
                                                {"%ui-column", 2, column},
                                                {"%ui-rows", 1, rows},
                                                {"%ui-cell", 1, cell},
                                                {"%ui-skip-rows", 1, skip_rows},
                                                {"%ui-label", 3, label},
                                                {"%ui-button", 2, button},
                                                {"%ui-checkbox", 2, checkbox},
                                                {"%ui-selectable", 3, selectable},
                                                {"%ui-slider", 5, slider},
                                                {"%ui-text-box", 7, text_box},
                                                {"%ui-surface", 6, surface},
                                                {"%ui-same-line", 0, same_line},
                                                {"%ui-shift", 2, shift},
                                                {"%ui-separator", 0, separator},
                                                {"%ui-close-popup", 0, close_popup},
                                                {"%ui-tooltip", 3, tooltip},
                                                {"%ui-state", 1, get_state},
                                                {0}});
}
