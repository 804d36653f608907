#include "guile/sheets.h"

#include "guile/datum.h"
#include "guile/geometry.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/window.h"
#include "media/image-file.h"
#include "world/memory.h"

rp_sheet *rp_to_sheet(SCM sheet) { return scm_to_pointer(sheet); }

SCM rp_from_image(SDL_Surface *image, int32_t key, SCM file) {
    rp_picture *picture = scm_gc_malloc_pointerless(sizeof *picture, "picture");
    if (!rp_picture_take(picture, image, key))
        rp_raise_from_sdl("read the image", file);
    return scm_list_3(scm_from_pointer(picture, NULL), scm_from_int(picture->size.width),
                      scm_from_int(picture->size.height));
}

static SCM read_picture(SCM file, SCM key) {
    const int32_t color = scm_is_true(key) ? scm_to_int32(key) : RP_NO_COLOR_KEY;
    scm_dynwind_begin(0);
    SCM picture = rp_from_image(rp_read_image(rp_dynwind_text(file)), color, file);
    scm_dynwind_end();
    return picture;
}

/* GEOMETRY is (size origin offset). */
static rp_frame to_geometry(SCM geometry) {
    return (rp_frame){.size = rp_to_pair(scm_car(geometry)),
                      .origin = rp_to_pair(scm_cadr(geometry)),
                      .offset = rp_to_pair(scm_caddr(geometry))};
}

/* FRAME is (index picture area . geometry), with #f for a picture that is missing. */
static void add_frame(rp_sheet *sheet, SCM frame) {
    const rp_rectangle area = rp_to_rectangle(scm_caddr(frame));
    rp_frame added = to_geometry(scm_cdddr(frame));
    added.picture =
        scm_is_false(scm_cadr(frame))
            ? rp_placeholder()
            : rp_picture_region(
                  *(const rp_picture *)scm_to_pointer(scm_cadr(frame)),
                  (rp_area){(int)area.x, (int)area.y, (int)area.width, (int)area.height});
    rp_sheet_set(sheet, scm_to_unsigned_integer(scm_car(frame), 0, sheet->frame_count - 1),
                 added);
}

/* SPEC is (name loop? (frame . seconds) ...). A number for a name is that of a frame. */
static void add_animation(rp_sheet *sheet, rp_animation *animation, SCM spec) {
    SCM name = scm_car(spec);
    animation->name = rp_atom_hash(rp_to_atom(name));
    animation->loop = scm_is_true(scm_cadr(spec));
    animation->keyframes =
        rp_allocate(scm_to_size_t(scm_length(spec)), sizeof(rp_keyframe));
    double end = 0;
    for (SCM keyframes = scm_cddr(spec); scm_is_pair(keyframes);
         keyframes = SCM_CDR(keyframes)) {
        end += rp_to_real(scm_cdar(keyframes));
        animation->keyframes[animation->keyframe_count++] =
            (rp_keyframe){scm_to_int32(scm_caar(keyframes)), end};
    }
    if (scm_is_exact_integer(name) && scm_to_size_t(name) < sheet->frame_count)
        sheet->frames[scm_to_size_t(name)].animation = animation;
}

static SCM make_sheet(SCM count, SCM pictures, SCM frames, SCM animations, SCM placeholder,
                      SCM smooth) {
    rp_sheet *sheet =
        rp_sheet_new(scm_to_size_t(count), scm_to_size_t(scm_length(animations)),
                     to_geometry(placeholder), scm_is_true(smooth));
    for (; scm_is_pair(pictures); pictures = SCM_CDR(pictures))
        rp_sheet_add_picture(sheet, *(const rp_picture *)scm_to_pointer(SCM_CAR(pictures)));
    for (; scm_is_pair(frames); frames = SCM_CDR(frames))
        add_frame(sheet, SCM_CAR(frames));
    for (size_t i = 0; scm_is_pair(animations); animations = SCM_CDR(animations))
        add_animation(sheet, &sheet->animations[i++], SCM_CAR(animations));
    return scm_from_pointer(sheet, NULL);
}

static SCM free_sheet(SCM sheet) {
    rp_sheet_free(rp_to_sheet(sheet));
    return SCM_UNSPECIFIED;
}

/* Returns the first frame that has been asked for and is not there, or #f. */
static SCM missed_frame(SCM handle) {
    const rp_sheet *sheet = rp_to_sheet(handle);
    return sheet->missed ? scm_from_int64(sheet->missed_frame) : SCM_BOOL_F;
}

static int32_t to_frame_number(SCM frame) {
    if (SCM_I_INUMP(frame) && labs(SCM_I_INUM(frame)) <= INT32_MAX)
        return (int32_t)SCM_I_INUM(frame);
    if (!scm_is_integer(frame) || fabs(scm_to_double(frame)) > INT32_MAX)
        rp_raise("a frame is a whole number, not ~s", scm_list_1(frame));
    return (int32_t)scm_to_double(frame);
}

static SCM frame_size(SCM sheet, SCM frame) {
    const rp_point size = rp_sheet_still(rp_to_sheet(sheet), to_frame_number(frame))->size;
    return scm_list_2(scm_from_long(lround(size.x)), scm_from_long(lround(size.y)));
}

/* Returns (x y width height), from the position of a sprite. */
static SCM frame_box(SCM sheet, SCM number) {
    const rp_frame *frame = rp_sheet_still(rp_to_sheet(sheet), to_frame_number(number));
    return scm_list_4(scm_from_double(-frame->origin.x), scm_from_double(-frame->origin.y),
                      scm_from_double(frame->size.x), scm_from_double(frame->size.y));
}

/* POSE is #(x y angle scale-x scale-y flip-x? flip-y?). SECONDS is the time for an
 * animation that the frame stands for, or #f to show the frame itself. Returns #f if
 * the sheet has ever lacked a frame. */
static SCM draw_frame(SCM handle, SCM number, SCM seconds, SCM pose, SCM tint, SCM alpha) {
    rp_batch *batch = rp_the_batch();
    rp_sheet *sheet = rp_to_sheet(handle);
    const rp_frame *frame =
        scm_is_true(seconds)
            ? rp_sheet_frame(sheet, to_frame_number(number), scm_to_double(seconds))
            : rp_sheet_still(sheet, to_frame_number(number));
    const rp_transform transform = rp_frame_transform(
        frame,
        rp_pose(rp_to_point(scm_c_vector_ref(pose, 0), scm_c_vector_ref(pose, 1)),
                rp_to_real(scm_c_vector_ref(pose, 2)),
                rp_to_point(scm_c_vector_ref(pose, 3), scm_c_vector_ref(pose, 4))),
        (scm_is_true(scm_c_vector_ref(pose, 5)) ? RP_TILE_FLIP_X : 0) |
            (scm_is_true(scm_c_vector_ref(pose, 6)) ? RP_TILE_FLIP_Y : 0));
    rp_draw_patch(batch, rp_frame_patch(sheet, frame, rp_batch_atlas(batch)), transform, 0,
                  rp_to_color(tint, alpha));
    return scm_from_bool(!sheet->missed);
}

/* Returns #f if there is no such animation. */
static SCM animation_frame(SCM sheet, SCM name, SCM seconds) {
    const rp_animation *animation =
        rp_sheet_animation(rp_to_sheet(sheet), rp_atom_hash(rp_to_atom(name)));
    return animation ? scm_from_int32(rp_animation_frame(animation, rp_to_real(seconds)))
                     : SCM_BOOL_F;
}

void rp_init_sheets(void) {
    rp_define_constant("%last-frame", RP_LAST_FRAME);
    rp_define_primitives((const rp_primitive[]){{"%read-picture", 2, read_picture},
                                                {"%make-sheet", 6, make_sheet},
                                                {"%free-sheet", 1, free_sheet},
                                                {"%missed-frame", 1, missed_frame},
                                                {"%frame-size", 2, frame_size},
                                                {"%frame-box", 2, frame_box},
                                                {"%draw-image", 6, draw_frame},
                                                {"%animation-frame", 3, animation_frame},
                                                {0}});
}
