/* Primitives that draw a frame of a sheet out of shape: on triangles, or in nine slices. */
#include "guile/geometry.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/sheets.h"
#include "guile/window.h"
#include "media/nine-slice.h"

typedef enum { TRIANGLES, FAN, STRIP } mesh_mode;

static _Noreturn void refuse_vertex(SCM vertex) {
    rp_raise(
        "a vertex is (x y [u v] [color [alpha]]), where a vector may stand for x y and "
        "another for u v, not ~s",
        scm_list_1(vertex));
}

/* Takes two numbers from LIST, or one that is a vector. */
static rp_point take_point(SCM *list, bool is_vector, SCM vertex) {
    if (scm_ilength(*list) < (is_vector ? 1 : 2) || !scm_is_number(SCM_CAR(*list)))
        refuse_vertex(vertex);
    SCM first = SCM_CAR(*list), rest = SCM_CDR(*list);
    *list = is_vector ? rest : SCM_CDR(rest);
    return is_vector ? (rp_point){scm_c_real_part(first), scm_c_imag_part(first)}
                     : rp_to_point(first, SCM_CAR(rest));
}

static uint8_t times(uint8_t a, uint8_t b) { return (a * b + UINT8_MAX / 2) / UINT8_MAX; }

/* A vector along x is a real number, so it takes the whole mesh to tell. */
static bool has_vectors(SCM vertices) {
    for (size_t i = 0; i < scm_c_vector_length(vertices); i++) {
        SCM vertex = scm_c_vector_ref(vertices, i);
        if (scm_is_pair(vertex) && SCM_COMPLEXP(SCM_CAR(vertex)))
            return true;
    }
    return false;
}

/* It has a u and a v only if it is TEXTURED. */
static rp_vertex to_vertex(SCM list, bool textured, bool vectors, rp_color tint) {
    SCM rest = list;
    rp_vertex vertex = {.at = take_point(&rest, vectors, list), .color = tint};
    if (textured)
        vertex.texel = take_point(&rest, vectors, list);
    const long more = scm_ilength(rest);
    if (more > 2)
        refuse_vertex(list);
    if (more) {
        const rp_color own =
            rp_to_color(SCM_CAR(rest), more == 2 ? SCM_CADR(rest) : SCM_INUM1);
        vertex.color = (rp_color){times(own.red, tint.red), times(own.green, tint.green),
                                  times(own.blue, tint.blue), times(own.alpha, tint.alpha)};
    }
    return vertex;
}

static bool leaves_frame(const rp_vertex *vertices, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const rp_point texel = vertices[i].texel;
        if (texel.x < 0 || texel.x > 1 || texel.y < 0 || texel.y > 1)
            return true;
    }
    return false;
}

/* VERTICES is a vector, and HANDLE a sheet or #f. */
static SCM draw_mesh(SCM vertices, SCM mode, SCM handle, SCM number, SCM tint, SCM alpha) {
    rp_batch *batch = rp_the_batch();
    const mesh_mode joining = scm_to_unsigned_integer(mode, TRIANGLES, STRIP);
    const rp_color color = rp_to_color(tint, alpha);
    const size_t count = scm_c_vector_length(vertices);
    const bool vectors = has_vectors(vertices);
    scm_dynwind_begin(0);
    rp_vertex *all = scm_malloc(count * sizeof *all);
    scm_dynwind_free(all);
    for (size_t i = 0; i < count; i++)
        all[i] =
            to_vertex(scm_c_vector_ref(vertices, i), scm_is_true(handle), vectors, color);
    rp_patch patch = {0};
    if (scm_is_true(handle)) {
        rp_sheet *sheet = rp_to_sheet(handle);
        const rp_frame *frame = rp_sheet_still(sheet, scm_to_int32(number));
        patch = leaves_frame(all, count)
                    ? rp_frame_texture(sheet, frame, rp_batch_atlas(batch), true)
                    : rp_frame_patch(sheet, frame, rp_batch_atlas(batch));
    }
    for (size_t i = 2; i < count; i += joining == TRIANGLES ? 3 : 1)
        rp_draw_triangle(
            batch, patch,
            (rp_vertex[]){all[joining == FAN ? 0 : i - 2], all[i - 1], all[i]});
    scm_dynwind_end();
    return SCM_UNSPECIFIED;
}

/* BORDERS is (left top right bottom). Returns false if those leave the frame no middle. */
static SCM draw_nine_slice(SCM handle, SCM number, SCM box, SCM borders, SCM scale,
                           SCM tiled, SCM tint, SCM alpha) {
    rp_batch *batch = rp_the_batch();
    rp_sheet *sheet = rp_to_sheet(handle);
    const rp_frame *frame = rp_sheet_still(sheet, scm_to_int32(number));
    rp_rectangle sides = {0}; /* for a placeholder, which they were not meant for */
    if (sheet->picture_count && frame != &sheet->placeholder)
        sides = rp_to_rectangle(borders);
    const rp_nine_slice panel = {rp_frame_patch(sheet, frame, rp_batch_atlas(batch)),
                                 frame->size,
                                 {sides.x, sides.y},
                                 {sides.width, sides.height},
                                 rp_to_real(scale),
                                 scm_is_true(tiled)};
    if (panel.first.x + panel.last.x >= panel.size.x ||
        panel.first.y + panel.last.y >= panel.size.y)
        return SCM_BOOL_F;
    rp_draw_nine_slice(batch, &panel, rp_to_rectangle(box), rp_to_color(tint, alpha));
    return SCM_BOOL_T;
}

void rp_init_meshes(void) {
    rp_define_constant("%mesh-triangles", TRIANGLES);
    rp_define_constant("%mesh-fan", FAN);
    rp_define_constant("%mesh-strip", STRIP);
    rp_define_primitives((const rp_primitive[]){
        {"%draw-mesh", 6, draw_mesh}, {"%draw-nine-slice", 8, draw_nine_slice}, {0}});
}
