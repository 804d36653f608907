/* Draw states: where and how things are drawn. A draw state is a value, so to undo a change
 * of camera, clipping or shader is to use the old one again. See viewport.h for dots and
 * pixels. */
#ifndef RP_DRAW_STATE_H
#define RP_DRAW_STATE_H

#include "media/camera.h"
#include "media/canvas.h"
#include "media/shader.h"

typedef enum {
    RP_BLEND_ALPHA,
    RP_BLEND_ADD,
    RP_BLEND_MULTIPLY,
    RP_BLEND_SCREEN,
    RP_BLEND_ERASE,
    RP_BLEND_COUNT
} rp_blend;

enum { RP_MAX_SAMPLERS = 8, RP_MAX_MASKS = 8 };

/* Each mask that is open has a bit of the stencil buffer. These are sets of those. */
typedef struct {
    uint8_t open;
    uint8_t tested;  /* a dot is drawn on only if it has all of these */
    uint8_t written; /* if there is one, drawing changes that and no colour */
    uint8_t value;   /* what that is changed to */
} rp_stencil;

/* The sheets whose first frames a shader has in the texture units from 1 on. */
typedef struct {
    struct rp_sheet *sheets[RP_MAX_SAMPLERS];
    int count;
} rp_samplers;

/* What the batch keeps track of for a canvas. */
typedef struct {
    bool depth_is_stale; /* whether its depth is to be cleared before 3D drawing */
    bool fed_back; /* whether drawing was left out, since it would have read the canvas */
    bool is_clear; /* whether it is known to be all transparent */
} rp_canvas_status;

/* What OpenGL has to be told. Areas are in the canvas's dots. */
typedef struct {
    const rp_canvas *canvas;
    rp_canvas_status *status; /* of CANVAS; or NULL, for the batch's own */
    rp_rectangle view;
    double density; /* the dots in one of the game's pixels */
    rp_area clip;
    rp_blend blend;
    rp_stencil stencil;
    rp_shader shader;            /* or zero */
    const rp_samplers *samplers; /* or NULL */
    float fading; /* from 0 to 1: how much of what the shader gives is taken away */
    bool is_3d;   /* whether CAMERA, which is not 2D, comes after the transform */
    rp_camera camera;
} rp_gl_state;

typedef struct {
    rp_gl_state gl;
    rp_transform transform; /* to dots; or in 3D, to the world */
    double z;
    rp_point focus;    /* the camera's target */
    rp_size view_dots; /* on a canvas that stands in for a view, the view's own; or zero */
} rp_draw_state;

/* For all of CANVAS, with ORIGIN at its corner. */
rp_draw_state rp_draw_state_on(const rp_canvas *canvas, double density, rp_point origin);

/* For a view that takes up AREA, in its own pixels. */
rp_draw_state rp_draw_state_in_view(rp_draw_state state, rp_rectangle area);

/* For the world as CAMERA shows it in the view; or if that is NULL, the view's pixels. */
rp_draw_state rp_draw_state_with_camera(rp_draw_state state, const rp_camera *camera);

/* For drawing only within the axis-aligned bounds of BOX. STATE must not be 3D. */
rp_draw_state rp_draw_state_clipped(rp_draw_state state, rp_rectangle box);

/* The area in which what STATE draws can be seen; or in 3D, the area near its focus. */
rp_rectangle rp_visible_area(const rp_draw_state *state);

/* The whole dots that an off-screen canvas stands for while the view of STATE is drawn on
 * it: all of the view, or of a vast one the part around what can be seen. */
rp_rectangle rp_offscreen_area(const rp_draw_state *state);

/* For drawing the view of STATE on OFFSCREEN, which is the size of that area. */
rp_draw_state rp_draw_state_offscreen(const rp_draw_state *state,
                                      const rp_canvas *offscreen);

/* For drawing as STATE does, but for its clip and its masks, on a CANVAS of any size that
 * stands for that area. */
rp_draw_state rp_draw_state_redirected(rp_draw_state state, const rp_canvas *canvas);

/* The size of that area, as it was before any redirection. */
rp_size rp_view_dots(const rp_draw_state *state);

/* There is room for a quad to double its corners at each of four cuts. */
typedef struct {
    rp_point corners[64];
    int count;
} rp_polygon;

/* The part of QUAD, which is in dots, that is within the clip of STATE. */
rp_polygon rp_clip_polygon(const rp_draw_state *state, rp_polygon quad);

#endif
