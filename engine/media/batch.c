#include "media/batch.h"

#include "media/sheet.h"
#include "world/memory.h"

#include <GL/glew.h>
#include <cglm/cglm.h>

enum { MAX_QUADS = 1 << 18, CORNERS = 4, INDICES = 6 };

/* So many shapes in a row, or dots of a canvas, are worth a draw call that is quicker. */
enum { MANY_SHAPES = 128, MANY_DOTS = 1 << 14 };

typedef struct {
    float x, y, z;
    float u, v;
    rp_color color;
} vertex;

typedef vertex quad[CORNERS];

struct rp_batch {
    rp_atlas *atlas;
    rp_shader plain;
    rp_shader solid; /* for many shapes, or zero until it is needed */
    rp_shader
        alpha_tested; /* for 3D and masks, which skip what is clear; and for shading */
    GLuint nearest;   /* a sampler that does not filter */
    GLuint vertex_array;
    GLuint buffers[2];
    size_t indexed; /* how many quads the second has indices for */
    rp_draw_state state;
    GLuint texture;  /* zero while only shapes are waiting */
    rp_blend blend;  /* of those that are waiting */
    bool whole;      /* whether their texture lacks a white corner */
    bool shaded;     /* whether the corners of any differ in colour */
    bool unfiltered; /* whether their smooth texture need not be filtered */
    rp_canvas_status status;
    int calls;
    quad *quads;
    size_t count;
    size_t shapes; /* how many of the last have no texture */
    size_t capacity;
};

static void add_attribute(GLuint index, GLint count, GLenum type, size_t offset) {
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, count, type, type != GL_FLOAT, sizeof(vertex),
                          (void *)offset);
}

rp_batch *rp_batch_new(void) {
    const rp_shader plain = rp_shader_plain();
    if (!plain)
        return NULL;
    rp_batch *batch = rp_allocate(1, sizeof *batch);
    batch->atlas = rp_atlas_new();
    batch->plain = plain;
    glGenVertexArrays(1, &batch->vertex_array);
    glBindVertexArray(batch->vertex_array);
    glGenBuffers(2, batch->buffers);
    glBindBuffer(GL_ARRAY_BUFFER, batch->buffers[0]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, batch->buffers[1]);
    add_attribute(0, 3, GL_FLOAT, offsetof(vertex, x));
    add_attribute(1, 2, GL_FLOAT, offsetof(vertex, u));
    add_attribute(2, 4, GL_UNSIGNED_BYTE, offsetof(vertex, color));
    glGenSamplers(1, &batch->nearest);
    glSamplerParameteri(batch->nearest, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glSamplerParameteri(batch->nearest, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glSamplerParameteri(batch->nearest, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(batch->nearest, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glDepthFunc(GL_LEQUAL);
    return batch;
}

void rp_batch_free(rp_batch *batch) {
    glDeleteSamplers(1, &batch->nearest);
    glDeleteBuffers(2, batch->buffers);
    glDeleteVertexArrays(1, &batch->vertex_array);
    rp_shader_free(batch->plain);
    rp_shader_free(batch->solid);
    rp_shader_free(batch->alpha_tested);
    rp_atlas_free(batch->atlas);
    free(batch->quads);
    free(batch);
}

void rp_batch_begin(rp_batch *batch, rp_draw_state state) {
    rp_atlas_trim(batch->atlas);
    batch->state = state;
    batch->count = batch->shapes = 0;
    batch->calls = 0;
    batch->texture = 0;
    batch->whole = batch->shaded = false;
    batch->status.depth_is_stale = true;
}

const rp_draw_state *rp_batch_state(const rp_batch *batch) { return &batch->state; }

rp_atlas *rp_batch_atlas(const rp_batch *batch) { return batch->atlas; }

int rp_batch_calls(const rp_batch *batch) { return batch->calls; }

/* The view matters to OpenGL only through a shader or a 3D camera. A change of blend waits
 * for the next quad, since it is often changed back by then. */
static bool can_share_call(const rp_gl_state *a, const rp_gl_state *b) {
    return a->canvas == b->canvas && !memcmp(&a->clip, &b->clip, sizeof a->clip) &&
           !memcmp(&a->stencil, &b->stencil, sizeof a->stencil) && !a->shader &&
           !b->shader && !a->is_3d && !b->is_3d;
}

void rp_batch_set_state(rp_batch *batch, rp_draw_state state) {
    if (!can_share_call(&batch->state.gl, &state.gl))
        rp_batch_flush(batch);
    batch->state = state;
}

void rp_batch_clear_depth(rp_batch *batch) { batch->status.depth_is_stale = true; }

static rp_canvas_status *canvas_status(rp_batch *batch) {
    return batch->state.gl.status ? batch->state.gl.status : &batch->status;
}

void rp_batch_open_mask(rp_batch *batch, bool inverted, rp_draw_state states[2]) {
    const rp_gl_state *gl = &batch->state.gl;
    const rp_stencil outer = gl->stencil;
    const uint8_t bit = outer.open + 1, open = outer.open | bit;
    rp_batch_flush(batch);
    glBindFramebuffer(GL_FRAMEBUFFER, gl->canvas->framebuffer);
    glEnable(GL_SCISSOR_TEST);
    glScissor(gl->clip.x, gl->clip.y, gl->clip.width, gl->clip.height);
    glStencilMask(bit);
    glClearStencil(inverted ? bit : 0);
    glClear(GL_STENCIL_BUFFER_BIT);
    states[0] = states[1] = batch->state;
    states[0].gl.stencil = (rp_stencil){open, outer.tested, bit, inverted ? 0 : bit};
    states[1].gl.stencil =
        (rp_stencil){open, outer.tested | bit, outer.written, outer.value};
}

/* From the vertices to OpenGL's clip space. */
static rp_matrix projection_for(const rp_gl_state *gl) {
    rp_matrix matrix;
    const rp_size size = gl->canvas->size;
    glm_ortho(0, (float)size.width, 0, (float)size.height, 1, -1, matrix.columns);
    if (gl->is_3d) {
        const rp_rectangle view = gl->view;
        const float density = (float)gl->density;
        rp_matrix camera_matrix = rp_camera_matrix(
            gl->camera, (rp_point){view.width / density, view.height / density});
        glm_translate(matrix.columns, (vec3){(float)view.x, (float)view.y, 0});
        glm_scale(matrix.columns, (vec3){density, density, 1});
        glm_mat4_mul(matrix.columns, camera_matrix.columns, matrix.columns);
    }
    return matrix;
}

static rp_shader shader_for(rp_batch *batch, const rp_gl_state *gl) {
    if (gl->shader)
        return gl->shader;
    if (!(gl->is_3d || gl->stencil.written || batch->shaded)) {
        if (batch->texture || batch->count < MANY_SHAPES)
            return batch->plain;
        return batch->solid ? batch->solid : (batch->solid = rp_shader_solid());
    }
    if (!batch->alpha_tested)
        batch->alpha_tested =
            rp_shader_new("vec4 effect(vec4 c, vec2 uv, vec2 p) { return c; }");
    return batch->alpha_tested;
}

static void apply_stencil(rp_stencil stencil) {
    (stencil.tested || stencil.written ? glEnable : glDisable)(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, stencil.tested | stencil.value, stencil.tested);
    glStencilOp(GL_KEEP, GL_KEEP, stencil.written ? GL_REPLACE : GL_KEEP);
    glStencilMask(stencil.written);
}

/* A mask's shape is where it is more opaque than this. */
static const float mask_cutoff = 0.499F;

/* Whether the waiting quads come out the same without blending, as in a shader's pass. */
static bool replaces(rp_batch *batch) {
    return batch->count == 1 && canvas_status(batch)->is_clear &&
           !batch->state.gl.stencil.written && batch->blend != RP_BLEND_MULTIPLY &&
           batch->blend != RP_BLEND_ERASE;
}

static bool is_clipped(const rp_gl_state *gl) {
    return gl->clip.width < gl->canvas->size.width || gl->clip.x > 0 ||
           gl->clip.height < gl->canvas->size.height || gl->clip.y > 0;
}

static void apply_gl_state(rp_batch *batch, const rp_gl_state *gl) {
    static const GLenum factors[RP_BLEND_COUNT][2] = {
        [RP_BLEND_ALPHA] = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [RP_BLEND_ADD] = {GL_ONE, GL_ONE},
        [RP_BLEND_MULTIPLY] = {GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA},
        [RP_BLEND_SCREEN] = {GL_ONE, GL_ONE_MINUS_SRC_COLOR},
        [RP_BLEND_ERASE] = {GL_ZERO, GL_ONE_MINUS_SRC_ALPHA}};
    const bool masking = gl->stencil.written;
    if (masking)
        glBlendFunc(GL_ZERO, GL_ONE);
    else
        glBlendFunc(factors[batch->blend][0], factors[batch->blend][1]);
    (replaces(batch) ? glDisable : glEnable)(GL_BLEND);
    canvas_status(batch)->is_clear = false;
    apply_stencil(gl->stencil);
    glBindFramebuffer(GL_FRAMEBUFFER, gl->canvas->framebuffer);
    glViewport(0, 0, gl->canvas->size.width, gl->canvas->size.height);
    (gl->is_3d && !masking ? glEnable : glDisable)(GL_DEPTH_TEST);
    if (gl->is_3d && canvas_status(batch)->depth_is_stale) {
        glDisable(GL_SCISSOR_TEST);
        glClear(GL_DEPTH_BUFFER_BIT);
        canvas_status(batch)->depth_is_stale = false;
    }
    (is_clipped(gl) ? glEnable : glDisable)(GL_SCISSOR_TEST);
    glScissor(gl->clip.x, gl->clip.y, gl->clip.width, gl->clip.height);

    const rp_shader shader = shader_for(batch, gl);
    const rp_matrix projection = projection_for(gl);
    glUseProgram(shader);
    glUniformMatrix4fv(glGetUniformLocation(shader, "rp_projection"), 1, GL_FALSE,
                       projection.columns[0]);
    glUniform3f(glGetUniformLocation(shader, "rp_view"), (float)gl->view.x,
                (float)gl->view.y, (float)gl->density);
    glUniform2f(glGetUniformLocation(shader, "rp_view_size"),
                (float)(gl->view.width / gl->density),
                (float)(gl->view.height / gl->density));
    glUniform1f(glGetUniformLocation(shader, "rp_cutoff"), masking ? mask_cutoff : 0);
    glUniform1f(glGetUniformLocation(shader, "rp_fading"), gl->fading);
}

/* Returns false if one of them is the canvas that is being drawn on. */
static bool bind_textures(rp_batch *batch, const rp_gl_state *gl) {
    bool distinct = batch->texture != gl->canvas->texture;
    for (int i = 0; gl->samplers && i < gl->samplers->count; i++) {
        rp_sheet *sheet = gl->samplers->sheets[i];
        glActiveTexture(GL_TEXTURE1 + i);
        const GLuint texture =
            rp_frame_texture(sheet, rp_sheet_still(sheet, 0), batch->atlas, false).texture;
        glBindTexture(GL_TEXTURE_2D, texture);
        distinct &= texture != gl->canvas->texture;
    }
    glActiveTexture(GL_TEXTURE0);
    glBindSampler(0, batch->unfiltered ? batch->nearest : 0);
    glBindTexture(GL_TEXTURE_2D,
                  batch->texture ? batch->texture : rp_atlas_any_texture(batch->atlas));
    return distinct;
}

static void index_quads(rp_batch *batch) {
    static const GLuint two_triangles[INDICES] = {0, 1, 2, 0, 2, 3};
    const size_t count = (batch->indexed = batch->capacity) * INDICES;
    GLuint *indices = rp_allocate(count, sizeof *indices);
    for (size_t i = 0; i < count; i++)
        indices[i] = i / INDICES * CORNERS + two_triangles[i % INDICES];
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *indices), indices,
                 GL_STATIC_DRAW);
    free(indices);
}

void rp_batch_flush(rp_batch *batch) {
    if (batch->count && !bind_textures(batch, &batch->state.gl)) {
        canvas_status(batch)->fed_back = true;
    } else if (batch->count) {
        if (batch->indexed < batch->count)
            index_quads(batch);
        apply_gl_state(batch, &batch->state.gl);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batch->count * sizeof(quad)),
                     batch->quads, GL_STREAM_DRAW);
        glDrawElements(GL_TRIANGLES, (GLsizei)batch->count * INDICES, GL_UNSIGNED_INT,
                       NULL);
        batch->calls++;
    }
    batch->count = batch->shapes = 0;
    batch->texture = 0;
    batch->whole = batch->shaded = false;
}

/* A shape has no TEXTURE, and cannot share a call with a WHOLE one. */
static vertex *next_quad(rp_batch *batch, GLuint texture, bool whole) {
    if (batch->shapes >= MANY_SHAPES && (texture || batch->texture))
        rp_batch_flush(batch);
    if (batch->count == MAX_QUADS || batch->blend != batch->state.gl.blend ||
        batch->whole != whole || (texture && batch->texture && texture != batch->texture))
        rp_batch_flush(batch);
    batch->blend = batch->state.gl.blend;
    batch->whole = whole;
    batch->shapes = texture ? 0 : batch->shapes + 1;
    if (texture)
        batch->texture = texture;
    if (batch->count == batch->capacity)
        batch->quads =
            rp_reserve(batch->quads, &batch->capacity, batch->count + 1, sizeof(quad));
    return batch->quads[batch->count++];
}

/* Whether the centre of a dot from FIRST to END may lie from LOW to HIGH. */
static bool may_cover(float low, float high, int first, int end) {
    const float slack = 1.0F / 16; /* as OpenGL rounds vertices */
    if (high < (float)first || low > (float)end)
        return false;
    return !(low > (float)first && high < (float)end) ||
           (int)(low + 0.5F - slack) != (int)(high + 0.5F + slack);
}

/* Takes the last quad back if none of it would be seen. */
static void cull_last(rp_batch *batch) {
    const rp_area clip = batch->state.gl.clip;
    const vertex *at = batch->quads[batch->count - 1];
    float left = at->x, right = left, top = at->y, bottom = top;
    for (int i = 1; i < CORNERS; i++) {
        left = SDL_min(left, at[i].x);
        right = SDL_max(right, at[i].x);
        top = SDL_min(top, at[i].y);
        bottom = SDL_max(bottom, at[i].y);
    }
    if (!batch->state.gl.is_3d && !(may_cover(left, right, clip.x, clip.x + clip.width) &&
                                    may_cover(top, bottom, clip.y, clip.y + clip.height)))
        batch->count--;
}

static float depth_of(const rp_draw_state *state, double z) {
    return state->gl.is_3d ? (float)(state->z + z) : 0;
}

static void add_shape(rp_batch *batch, const rp_point3 corners[CORNERS], rp_color color) {
    vertex *vertices = next_quad(batch, 0, false);
    for (int i = 0; i < CORNERS; i++)
        vertices[i] = (vertex){(float)corners[i].x,
                               (float)corners[i].y,
                               depth_of(&batch->state, corners[i].z),
                               0,
                               0,
                               color};
    cull_last(batch);
}

/* Adds what can be seen of a 2D quad, as a fan of triangles. */
static void add_clipped_shape(rp_batch *batch, const rp_point3 corners[CORNERS],
                              rp_color color) {
    rp_polygon seen = {.count = CORNERS};
    for (int i = 0; i < CORNERS; i++) {
        if (!isfinite(corners[i].x + corners[i].y))
            return;
        seen.corners[i] = (rp_point){corners[i].x, corners[i].y};
    }
    seen = rp_clip_polygon(&batch->state, seen);
    for (int i = 2; i < seen.count; i++) {
        const rp_point a = seen.corners[0], b = seen.corners[i - 1], c = seen.corners[i];
        add_shape(batch,
                  (rp_point3[]){{a.x, a.y, 0}, {b.x, b.y, 0}, {c.x, c.y, 0}, {c.x, c.y, 0}},
                  color);
    }
}

/* Beyond this many dots, OpenGL's floats would misplace the edges that can be seen. */
static const double far_off = 1 << 15;

void rp_draw_quad(rp_batch *batch, const rp_point3 corners[4], rp_color color) {
    rp_point3 placed[CORNERS];
    bool near = true;
    for (int i = 0; i < CORNERS; i++) {
        const rp_point at =
            rp_apply(batch->state.transform, (rp_point){corners[i].x, corners[i].y});
        placed[i] = (rp_point3){at.x, at.y, corners[i].z};
        near &= fabs(at.x) + fabs(at.y) < far_off;
    }
    if (near || batch->state.gl.is_3d)
        add_shape(batch, placed, color);
    else
        add_clipped_shape(batch, placed, color);
}

static const rp_point unit_square[CORNERS] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};

/* SHAPE and PART take the unit square to the vertices, and to a part of PATCH. */
static void add_patch(rp_batch *batch, rp_patch patch, rp_transform shape,
                      rp_transform part, float z, rp_color tint) {
    vertex *vertices = next_quad(batch, patch.texture, patch.whole);
    for (int i = 0; i < CORNERS; i++) {
        const rp_point at = rp_apply(shape, unit_square[i]);
        const rp_point texel = rp_apply(part, unit_square[i]);
        vertices[i] = (vertex){(float)at.x,
                               (float)at.y,
                               z,
                               patch.u + patch.width * (float)texel.x,
                               patch.v + patch.height * (float)texel.y,
                               tint};
    }
    cull_last(batch);
}

/* A dot shows the texel that is this far past its centre, so that a picture at half a
 * dot is not left to rounding errors. */
static const double tie_breaker = 1.0 / 97;

/* The first dot that shows what is past AT, from FIRST to LAST. */
static int first_dot(double at, int first, int last) {
    const double dot = at - 0.5 - tie_breaker;
    if (!(dot > first && dot < last))
        return dot >= last ? last : first;
    return (int)dot + ((int)dot < dot);
}

/* OpenGL rounds vertices, and so would sample each of two neighbouring tiles a little
 * differently. With vertices on whole dots, all that is axis-aligned agrees on every
 * dot. */
static void add_axis_aligned(rp_batch *batch, const rp_patch *patch,
                             const rp_transform *shape, rp_color tint) {
    const rp_area clip = batch->state.gl.clip;
    const bool turned = shape->across.y != 0; /* so that texels go down as dots go across */
    const rp_point from = shape->origin, size = {shape->across.x + shape->down.x,
                                                 shape->across.y + shape->down.y};
    const int xs[] = {first_dot(from.x + SDL_min(size.x, 0), clip.x, clip.x + clip.width),
                      first_dot(from.x + SDL_max(size.x, 0), clip.x, clip.x + clip.width)};
    const int ys[] = {first_dot(from.y + SDL_min(size.y, 0), clip.y, clip.y + clip.height),
                      first_dot(from.y + SDL_max(size.y, 0), clip.y, clip.y + clip.height)};
    if (xs[0] >= xs[1] || ys[0] >= ys[1])
        return;
    vertex *vertices = next_quad(batch, patch->texture, patch->whole);
    const rp_point step = {1 / size.x, 1 / size.y};
    for (int i = 0; i < CORNERS; i++) {
        const int x = xs[i == 1 || i == 2], y = ys[i >= 2];
        const float across = (float)((x + tie_breaker - from.x) * step.x);
        const float down = (float)((y + tie_breaker - from.y) * step.y);
        vertices[i] = (vertex){(float)x,
                               (float)y,
                               0,
                               patch->u + patch->width * (turned ? down : across),
                               patch->v + patch->height * (turned ? across : down),
                               tint};
    }
}

/* Whether SHAPE puts each texel of PATCH on one dot, where no shader looks between them. */
static bool is_texel_for_dot(const rp_gl_state *gl, rp_patch patch, rp_transform shape) {
    const double off = fabs(shape.across.x - patch.texels.width) + fabs(shape.across.y) +
                       fabs(shape.down.y - patch.texels.height) + fabs(shape.down.x) +
                       fabs(shape.origin.x - round(shape.origin.x)) +
                       fabs(shape.origin.y - round(shape.origin.y));
    return off < 1e-6 && !gl->shader && !gl->is_3d;
}

/* Filtering would change nothing there, and doubles the time of a software renderer. */
static void draw_unfiltered(rp_batch *batch, rp_patch patch, rp_transform shape,
                            rp_color tint) {
    rp_batch_flush(batch);
    add_axis_aligned(batch, &patch, &shape, tint);
    batch->unfiltered = true;
    rp_batch_flush(batch);
    batch->unfiltered = false;
}

void rp_draw_patch(rp_batch *batch, rp_patch patch, rp_transform transform, double z,
                   rp_color tint) {
    const rp_transform shape = rp_compose(batch->state.transform, transform);
    const bool axis_aligned = (shape.across.y == 0 && shape.down.x == 0) ||
                              (shape.across.x == 0 && shape.down.y == 0);
    if (axis_aligned && !patch.smooth && !batch->state.gl.is_3d)
        add_axis_aligned(batch, &patch, &shape, tint);
    else if (patch.texels.width * patch.texels.height > MANY_DOTS &&
             is_texel_for_dot(&batch->state.gl, patch, shape))
        draw_unfiltered(batch, patch, shape, tint);
    else
        add_patch(batch, patch, shape, rp_box_transform((rp_rectangle){0, 0, 1, 1}),
                  depth_of(&batch->state, z), tint);
}

void rp_draw_fan(rp_batch *batch, rp_patch patch, const rp_point corners[4],
                 const rp_point texels[4], rp_color tint) {
    vertex *vertices = next_quad(batch, patch.texture, patch.whole);
    for (int i = 0; i < CORNERS; i++) {
        const rp_point at = rp_apply(batch->state.transform, corners[i]);
        vertices[i] = (vertex){(float)at.x,
                               (float)at.y,
                               0,
                               patch.u + patch.width * (float)texels[i].x,
                               patch.v + patch.height * (float)texels[i].y,
                               tint};
    }
}

void rp_draw_triangle(rp_batch *batch, rp_patch patch, const rp_vertex corners[3]) {
    vertex *vertices = next_quad(batch, patch.texture, patch.whole);
    for (int i = 0; i < 3; i++) {
        const rp_point at = rp_apply(batch->state.transform, corners[i].at);
        vertices[i] = (vertex){(float)at.x,
                               (float)at.y,
                               depth_of(&batch->state, 0),
                               patch.u + patch.width * (float)corners[i].texel.x,
                               patch.v + patch.height * (float)corners[i].texel.y,
                               corners[i].color};
        batch->shaded |=
            memcmp(&corners[i].color, &corners[0].color, sizeof(rp_color)) != 0;
    }
    vertices[3] = vertices[2];
}

void rp_draw_over_view(rp_batch *batch, rp_patch patch, rp_color tint) {
    const rp_transform shape = rp_box_transform(rp_offscreen_area(&batch->state));
    if (!patch.smooth)
        add_axis_aligned(batch, &patch, &shape, tint);
    else if (is_texel_for_dot(&batch->state.gl, patch, shape))
        draw_unfiltered(batch, patch, shape, tint);
    else
        add_patch(batch, patch, shape, rp_box_transform((rp_rectangle){0, 0, 1, 1}), 0,
                  tint);
}
