#include "ui/paint.h"

#include "ui/ui.h"
#include "world/memory.h"

#include <math.h>

typedef struct {
    rp_batch *batch;
    rp_draw_state state;
    rp_patch font;
} job;

static rp_patch font_patch(rp_atlas *atlas, uint64_t key) {
    const rp_atlas_entry *known = rp_atlas_find(atlas, key);
    if (known)
        return known->patch;
    rp_size size;
    const uint8_t *alphas = rp_ui_font(&size.width, &size.height);
    const size_t count = (size_t)size.width * size.height;
    rp_color *pixels = rp_allocate(count, sizeof *pixels);
    for (size_t i = 0; i < count; i++)
        pixels[i] = (rp_color){alphas[i], alphas[i], alphas[i], alphas[i]};
    const rp_picture picture = {pixels, size, size.width};
    const rp_patch patch =
        rp_atlas_add(atlas, key, picture, false, (rp_rectangle){0})->patch;
    rp_picture_free(picture);
    return patch;
}

/* At a scale such as 1.25, a letter that lay between dots would lose a row of them. The
 * 0.4 keeps both of its sides clear of a tie. */
static double on_a_dot(double place, double density) {
    return density == floor(density) ? place : floor(place * density + 0.4) / density;
}

static void paint_mesh(const rp_ui_mesh *mesh, void *context) {
    const job *work = context;
    const double density = work->state.gl.density;
    const rp_ui_box clip = mesh->clip;
    const rp_patch patch = mesh->texture == RP_UI_FONT_TEXTURE
                               ? work->font
                               : rp_whole_patch(mesh->texture, false);
    rp_batch_set_state(
        work->batch,
        rp_draw_state_clipped(work->state,
                              (rp_rectangle){clip.x, clip.y, clip.width, clip.height}));
    for (const uint16_t *next = mesh->indices, *end = next + mesh->count; next < end;) {
        /* Most triangles come in pairs, which make one quad of the batch. */
        const bool pair = end - next >= 6 && next[3] == next[0] && next[4] == next[2];
        const uint16_t indices[4] = {next[0], next[1], next[2], next[pair ? 5 : 2]};
        rp_point corners[4], texels[4];
        for (int i = 0; i < 4; i++) {
            const rp_ui_vertex *vertex = &mesh->vertices[indices[i]];
            corners[i] =
                (rp_point){on_a_dot(vertex->x, density), on_a_dot(vertex->y, density)};
            texels[i] = (rp_point){vertex->u, vertex->v};
        }
        const uint8_t *color = mesh->vertices[*next].color;
        rp_draw_fan(work->batch, patch, corners, texels,
                    (rp_color){color[0], color[1], color[2], color[3]});
        next += pair ? 6 : 3;
    }
}

void rp_ui_paint(rp_batch *batch, uint64_t font_key) {
    job work = {batch, *rp_batch_state(batch), font_patch(rp_batch_atlas(batch), font_key)};
    rp_ui_finish(paint_mesh, &work);
    rp_batch_flush(batch);
    rp_batch_set_state(batch, work.state);
}
