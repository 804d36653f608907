#include "media/pads.h"

#include <math.h>
#include <string.h>

const char *const rp_button_names[RP_BUTTON_COUNT] = {
    [SDL_CONTROLLER_BUTTON_A] = "pad-a",
    [SDL_CONTROLLER_BUTTON_B] = "pad-b",
    [SDL_CONTROLLER_BUTTON_X] = "pad-x",
    [SDL_CONTROLLER_BUTTON_Y] = "pad-y",
    [SDL_CONTROLLER_BUTTON_BACK] = "pad-back",
    [SDL_CONTROLLER_BUTTON_GUIDE] = "pad-guide",
    [SDL_CONTROLLER_BUTTON_START] = "pad-start",
    [SDL_CONTROLLER_BUTTON_LEFTSTICK] = "pad-left-stick",
    [SDL_CONTROLLER_BUTTON_RIGHTSTICK] = "pad-right-stick",
    [SDL_CONTROLLER_BUTTON_LEFTSHOULDER] = "pad-left-shoulder",
    [SDL_CONTROLLER_BUTTON_RIGHTSHOULDER] = "pad-right-shoulder",
    [SDL_CONTROLLER_BUTTON_DPAD_UP] = "pad-up",
    [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = "pad-down",
    [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = "pad-left",
    [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = "pad-right",
    [SDL_CONTROLLER_BUTTON_MISC1] = "pad-misc",
    [SDL_CONTROLLER_BUTTON_PADDLE1] = "pad-paddle-1",
    [SDL_CONTROLLER_BUTTON_PADDLE2] = "pad-paddle-2",
    [SDL_CONTROLLER_BUTTON_PADDLE3] = "pad-paddle-3",
    [SDL_CONTROLLER_BUTTON_PADDLE4] = "pad-paddle-4",
    [SDL_CONTROLLER_BUTTON_TOUCHPAD] = "pad-touchpad",
};

const char *const rp_axis_names[RP_AXIS_COUNT] = {
    [SDL_CONTROLLER_AXIS_LEFTX] = "pad-left-x",
    [SDL_CONTROLLER_AXIS_LEFTY] = "pad-left-y",
    [SDL_CONTROLLER_AXIS_RIGHTX] = "pad-right-x",
    [SDL_CONTROLLER_AXIS_RIGHTY] = "pad-right-y",
    [SDL_CONTROLLER_AXIS_TRIGGERLEFT] = "pad-left-trigger",
    [SDL_CONTROLLER_AXIS_TRIGGERRIGHT] = "pad-right-trigger",
};

#define STICK_DEAD_ZONE 0.2
#define TRIGGER_DEAD_ZONE 0.1
#define LEVELS 128 /* coarse enough to hide the tremor of a stick that is held still */

/* The strings are empty where they are not known. */
typedef struct {
    SDL_JoystickGUID model;
    char serial[64];
    char path[128];
} identity;

typedef struct {
    bool used;
    identity owner;
    SDL_GameController *pad; /* NULL while it is unplugged */
    double axes[RP_AXIS_COUNT];
} slot;

static struct {
    bool open;
    slot slots[RP_MAX_PLAYERS];
} pads;

void rp_pads_open(void) {
    if (pads.open)
        return;
    pads.open = true;
    /* The focus is often in an editor. */
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
}

void rp_pads_close(void) {
    if (!pads.open)
        return;
    for (int i = 0; i < RP_MAX_PLAYERS; i++)
        if (pads.slots[i].pad)
            SDL_GameControllerClose(pads.slots[i].pad);
    SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
    SDL_zero(pads);
}

static identity identify(SDL_GameController *pad) {
    identity who = {.model = SDL_JoystickGetGUID(SDL_GameControllerGetJoystick(pad))};
    const char *serial = SDL_GameControllerGetSerial(pad);
    const char *path = SDL_GameControllerPath(pad);
    SDL_strlcpy(who.serial, serial ? serial : "", sizeof who.serial);
    SDL_strlcpy(who.path, path ? path : "", sizeof who.path);
    return who;
}

/* How well a slot suits a pad that has been plugged in, from worst to best. */
typedef enum { TAKEN, ANOTHERS, UNUSED, SAME_MODEL, SAME_PATH } slot_match;

static slot_match match_slot(const slot *candidate, const identity *who) {
    if (candidate->pad)
        return TAKEN;
    if (!candidate->used)
        return UNUSED;
    if (memcmp(&candidate->owner.model, &who->model, sizeof who->model) != 0 ||
        strcmp(candidate->owner.serial, who->serial) != 0)
        return ANOTHERS;
    return strcmp(candidate->owner.path, who->path) == 0 ? SAME_PATH : SAME_MODEL;
}

/* These three return a player, or 0. */
static int player_of(SDL_JoystickID id) {
    const SDL_GameController *pad = SDL_GameControllerFromInstanceID(id);
    for (int i = 0; pad && i < RP_MAX_PLAYERS; i++)
        if (pads.slots[i].pad == pad)
            return i + 1;
    return 0;
}

static int plug_in(int device) {
    if (player_of(SDL_JoystickGetDeviceInstanceID(device)))
        return 0;
    SDL_GameController *pad = SDL_GameControllerOpen(device);
    if (!pad)
        return 0;
    const identity who = identify(pad);
    int best = 0;
    for (int i = 1; i < RP_MAX_PLAYERS; i++)
        if (match_slot(&pads.slots[i], &who) > match_slot(&pads.slots[best], &who))
            best = i;
    if (pads.slots[best].pad) {
        SDL_GameControllerClose(pad);
        return 0;
    }
    pads.slots[best] = (slot){.used = true, .owner = who, .pad = pad};
    SDL_GameControllerSetPlayerIndex(pad, best); /* for its lamps */
    return best + 1;
}

static int unplug(SDL_JoystickID id) {
    const int player = player_of(id);
    if (player) {
        SDL_GameControllerClose(pads.slots[player - 1].pad);
        pads.slots[player - 1].pad = NULL;
    }
    return player;
}

bool rp_pads_translate(const SDL_Event *event, rp_input *input) {
    switch (event->type) {
    case SDL_CONTROLLERDEVICEADDED:
        *input =
            (rp_input){RP_INPUT_PAD, .player = plug_in(event->cdevice.which), .down = true};
        return input->player;
    case SDL_CONTROLLERDEVICEREMOVED:
        *input = (rp_input){RP_INPUT_PAD, .player = unplug(event->cdevice.which)};
        return input->player;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        *input = (rp_input){RP_INPUT_BUTTON, event->cbutton.button,
                            player_of(event->cbutton.which), .down = event->cbutton.state};
        return input->player && input->control < RP_BUTTON_COUNT;
    default:
        return false;
    }
}

static double raw_axis(SDL_GameController *pad, int axis) {
    return SDL_GameControllerGetAxis(pad, axis) / (double)SDL_JOYSTICK_AXIS_MAX;
}

/* A stick's dead zone is round, so that it bends no direction. */
static double read_axis(SDL_GameController *pad, int axis) {
    const bool stick = axis < SDL_CONTROLLER_AXIS_TRIGGERLEFT;
    const double dead = stick ? STICK_DEAD_ZONE : TRIGGER_DEAD_ZONE;
    const double along = raw_axis(pad, axis);
    const double length = hypot(along, stick ? raw_axis(pad, axis ^ 1) : 0);
    if (length <= dead)
        return 0;
    const double reach = fmin(1, (length - dead) / (1 - dead));
    return (double)lround(along / length * reach * LEVELS) / LEVELS;
}

bool rp_pads_next_motion(rp_input *input) {
    for (int i = 0; i < RP_MAX_PLAYERS; i++) {
        slot *candidate = &pads.slots[i];
        for (int axis = 0; candidate->pad && axis < RP_AXIS_COUNT; axis++) {
            const double value = read_axis(candidate->pad, axis);
            if (value != candidate->axes[axis]) {
                candidate->axes[axis] = value;
                *input = (rp_input){RP_INPUT_AXIS, axis, i + 1, .amount = {value}};
                return true;
            }
        }
    }
    return false;
}

void rp_pads_rumble(int player, double low, double high, Uint32 milliseconds) {
    SDL_GameController *pad = pads.slots[player - 1].pad;
    if (pad)
        SDL_GameControllerRumble(pad, (Uint16)(low * SDL_MAX_UINT16),
                                 (Uint16)(high * SDL_MAX_UINT16), milliseconds);
}
