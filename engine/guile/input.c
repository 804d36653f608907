/* Primitives for the keyboard, the mouse and the gamepads. */
#include "media/input.h"

#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/window.h"
#include "guile/world.h"
#include "media/pads.h"
#include "media/window.h"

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

static SCM button_names(void) {
    SCM names = SCM_EOL;
    for (int button = RP_BUTTON_COUNT - 1; button >= 0; button--)
        names = scm_cons(scm_from_utf8_symbol(rp_button_names[button]), names);
    return names;
}

static SCM pad_control(const char *kind, const char *name, int player) {
    return scm_list_3(scm_from_utf8_symbol(kind), scm_from_utf8_symbol(name),
                      scm_from_int(player));
}

/* Returns #f for a key with no name. */
static SCM from_input(rp_input input, const rp_window *window) {
    switch (input.kind) {
    case RP_INPUT_KEY: {
        SCM key = key_symbol(input.control);
        return scm_is_true(key) ? scm_cons(key, scm_from_bool(input.down)) : SCM_BOOL_F;
    }
    case RP_INPUT_TEXT:
        return scm_cons(scm_from_utf8_symbol("text"), rp_from_text(input.text));
    case RP_INPUT_MOTION:
        rp_window_to_pixel(window, &input.x, &input.y);
        return scm_list_3(scm_from_utf8_symbol("mouse"), scm_from_int(input.x),
                          scm_from_int(input.y));
    case RP_INPUT_WHEEL:
        return scm_list_3(scm_from_utf8_symbol("wheel"), scm_from_double(input.amount[0]),
                          scm_from_double(input.amount[1]));
    case RP_INPUT_PAD:
        return scm_cons(scm_list_2(scm_from_utf8_symbol("pad"), scm_from_int(input.player)),
                        scm_from_bool(input.down));
    case RP_INPUT_BUTTON:
        return scm_cons(pad_control("button", rp_button_names[input.control], input.player),
                        scm_from_bool(input.down));
    case RP_INPUT_AXIS:
        return scm_cons(pad_control("axis", rp_axis_names[input.control], input.player),
                        scm_from_double(input.amount[0]));
    default:
        return scm_from_utf8_symbol("quit");
    }
}

/* Returns #f if nothing more has happened, 'quit, or the name and the value of an input
 * as a pair. (reprise internal input state) lists those. */
static SCM poll_input(void) {
    const rp_window *window = rp_the_window();
    rp_input input;
    SCM found = SCM_BOOL_F;
    while (scm_is_false(found) && rp_input_poll(&input))
        found = from_input(input, window);
    return found;
}

static SCM want_text(SCM wanted) {
    rp_the_window();
    rp_input_want_text(scm_is_true(wanted));
    return SCM_UNSPECIFIED;
}

static SCM rumble(SCM player, SCM low, SCM high, SCM milliseconds) {
    rp_check_game_thread();
    rp_pads_rumble((int)scm_to_signed_integer(player, 1, RP_MAX_PLAYERS),
                   scm_to_double(low), scm_to_double(high), scm_to_uint32(milliseconds));
    return SCM_UNSPECIFIED;
}

void rp_init_input(void) {
    rp_define_constant("%most-players", RP_MAX_PLAYERS);
    rp_define_primitives((const rp_primitive[]){{"%key-names", 0, key_names},
                                                {"%button-names", 0, button_names},
                                                {"%poll-input", 0, poll_input},
                                                {"%want-text!", 1, want_text},
                                                {"%rumble!", 4, rumble},
                                                {0}});
}
