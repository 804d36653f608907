/* Shapes, sprites and text. */
#include "guile/screen.h"
#include "world/sweep.h"

#include <math.h>

static float to_float(SCM number) {
    if (!scm_is_real(number))
        rp_raise("cannot draw with ~s: it is not a real number", scm_list_1(number));
    return (float)scm_to_double(number);
}

static rp_point to_point(SCM x, SCM y) { return (rp_point){to_float(x), to_float(y)}; }

static rp_box to_box(SCM x, SCM y, SCM width, SCM height) {
    return (rp_box){to_float(x), to_float(y), to_float(width), to_float(height)};
}

static rp_color to_color(SCM color, SCM alpha) {
    if (!scm_is_unsigned_integer(color, 0, 0xffffff))
        rp_raise("~s is not a colour; write one as #xRRGGBB", scm_list_1(color));
    const uint32_t rgb = scm_to_uint32(color);
    const float opacity = fminf(fmaxf(to_float(alpha), 0), 1);
    return (rp_color){rgb >> 16, rgb >> 8, rgb, (uint8_t)lroundf(opacity * UINT8_MAX)};
}

static SCM look_at(SCM x, SCM y) {
    rp_batch_look_at(rp_the_batch(), to_point(x, y));
    return SCM_UNSPECIFIED;
}

static SCM draw_box(SCM x, SCM y, SCM width, SCM height, SCM color, SCM alpha) {
    rp_draw_box(rp_the_batch(), to_box(x, y, width, height), to_color(color, alpha));
    return SCM_UNSPECIFIED;
}

static SCM draw_circle(SCM x, SCM y, SCM radius, SCM color, SCM alpha) {
    rp_draw_circle(rp_the_batch(), to_point(x, y), to_float(radius),
                   to_color(color, alpha));
    return SCM_UNSPECIFIED;
}

static SCM draw_line(SCM x1, SCM y1, SCM x2, SCM y2, SCM width, SCM color, SCM alpha) {
    rp_draw_line(rp_the_batch(), to_point(x1, y1), to_point(x2, y2), to_float(width),
                 to_color(color, alpha));
    return SCM_UNSPECIFIED;
}

static rp_access to_coordinate(SCM schema, const char *name) {
    const rp_field_id field = rp_to_field(schema, scm_from_utf8_symbol(name));
    if (rp_field_type(field) != RP_F64 && rp_field_type(field) != RP_F32)
        rp_raise("dots need the x and y of `~a' to be f64 or f32",
                 scm_list_1(rp_from_atom(field.schema->name)));
    return (rp_access){.field = field};
}

static float coordinate(const void *column, rp_access access, uint32_t row) {
    return rp_field_type(access.field) == RP_F64 ? (float)((const double *)column)[row]
                                                 : ((const float *)column)[row];
}

/* Draws a square on each entity that has all of SCHEMAS, at the first one's x and y. */
static SCM draw_dots(SCM schemas, SCM size, SCM color, SCM alpha) {
    rp_batch *batch = rp_the_batch();
    const rp_access fields[] = {to_coordinate(scm_car(schemas), "x"),
                                to_coordinate(scm_car(schemas), "y")};
    const float side = to_float(size);
    const rp_color paint = to_color(color, alpha);
    rp_query query;
    rp_to_query(schemas, SCM_EOL, &query);

    rp_sweep *sweep = rp_sweep_open(rp_world_to_read(), &query, fields, 2);
    for (uint32_t rows; (rows = rp_sweep_next(sweep));) {
        const void *columns[3];
        rp_sweep_view(sweep, columns);
        for (uint32_t row = 0; row < rows; row++)
            rp_draw_box(batch,
                        (rp_box){coordinate(columns[1], fields[0], row) - side / 2,
                                 coordinate(columns[2], fields[1], row) - side / 2, side,
                                 side},
                        paint);
    }
    rp_sweep_close(sweep);
    return SCM_UNSPECIFIED;
}

/* A texture is #(id width height). */
static SCM load_texture(SCM file) {
    rp_the_batch();
    rp_texture texture;
    scm_dynwind_begin(0);
    if (!rp_texture_load(&texture, rp_dynwind_text(file)))
        rp_raise_from_sdl("read the image", file);
    scm_dynwind_end();
    return scm_vector(scm_list_3(scm_from_uint(texture.id), scm_from_int(texture.width),
                                 scm_from_int(texture.height)));
}

static rp_box vector_to_box(SCM box) {
    return to_box(scm_c_vector_ref(box, 0), scm_c_vector_ref(box, 1),
                  scm_c_vector_ref(box, 2), scm_c_vector_ref(box, 3));
}

/* PART and BOX are #(x y width height). */
static SCM draw_texture(SCM texture, SCM part, SCM box, SCM color, SCM alpha) {
    const rp_texture picture = {scm_to_uint(scm_c_vector_ref(texture, 0)),
                                scm_to_int(scm_c_vector_ref(texture, 1)),
                                scm_to_int(scm_c_vector_ref(texture, 2))};
    rp_draw_texture(rp_the_batch(), picture, vector_to_box(part), vector_to_box(box),
                    to_color(color, alpha));
    return SCM_UNSPECIFIED;
}

static int to_text_size(SCM size) {
    if (!scm_is_signed_integer(size, 1, RP_LARGEST_TEXT))
        rp_raise("the size of text is an exact integer from 1 to ~a, not ~s",
                 scm_list_2(scm_from_int(RP_LARGEST_TEXT), size));
    return scm_to_int(size);
}

static SCM draw_text(SCM text, SCM x, SCM y, SCM size, SCM color, SCM alpha) {
    scm_dynwind_begin(0);
    size_t count;
    scm_t_wchar *characters = scm_to_utf32_stringn(text, &count);
    scm_dynwind_free(characters);
    rp_draw_text(rp_the_batch(), rp_the_font(), (const uint32_t *)characters, count,
                 to_point(x, y), to_text_size(size), to_color(color, alpha));
    scm_dynwind_end();
    return SCM_UNSPECIFIED;
}

/* Returns the (width . height) of a character. */
static SCM text_cell(SCM size) {
    const rp_point cell = rp_font_cell(rp_the_font(), to_text_size(size));
    return scm_cons(scm_from_int((int)cell.x), scm_from_int((int)cell.y));
}

void rp_init_drawing(void) {
    rp_define_primitives((const rp_primitive[]){{"%look-at", 2, look_at},
                                                {"%draw-box", 6, draw_box},
                                                {"%draw-circle", 5, draw_circle},
                                                {"%draw-line", 7, draw_line},
                                                {"%draw-dots", 4, draw_dots},
                                                {"%load-texture", 1, load_texture},
                                                {"%draw-texture", 5, draw_texture},
                                                {"%draw-text", 6, draw_text},
                                                {"%text-cell", 1, text_cell},
                                                {0}});
}
