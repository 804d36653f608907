/* Primitives that read an Aseprite file, given its name and its bytes. */
#include "media/aseprite.h"

#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/sheets.h"
#include "guile/window.h"

#include <SDL.h>

static void close_sprite(void *sprite) { rp_aseprite_close(sprite); }

/* SPRITE is open until the current dynwind ends, and BYTES must live as long. */
static void dynwind_open(rp_aseprite *sprite, SCM file, SCM bytes) {
    const size_t size = scm_c_bytevector_length(bytes);
    const bool opened = rp_aseprite_open(
        sprite, (rp_bytes){(const uint8_t *)SCM_BYTEVECTOR_CONTENTS(bytes), size});
    scm_dynwind_unwind_handler(close_sprite, sprite, SCM_F_WIND_EXPLICITLY);
    if (!opened)
        rp_raise_from_sdl("read the image", file);
}

static SCM from_name(rp_bytes name) {
    return scm_string_to_symbol(scm_from_stringn(
        (const char *)name.data, name.size, "UTF-8", SCM_FAILED_CONVERSION_QUESTION_MARK));
}

static SCM from_pair(int a, int b) { return scm_list_2(scm_from_int(a), scm_from_int(b)); }

static SCM from_area(rp_area area) {
    return scm_cons2(scm_from_int(area.x), scm_from_int(area.y),
                     from_pair(area.width, area.height));
}

static SCM durations_of(const rp_aseprite *sprite) {
    SCM durations = scm_c_make_vector(sprite->frames->len, SCM_BOOL_F);
    for (guint i = 0; i < sprite->frames->len; i++)
        scm_c_vector_set_x(
            durations, i,
            scm_from_uint32(g_array_index(sprite->frames, rp_ase_frame, i).milliseconds));
    return durations;
}

static SCM tags_of(const rp_aseprite *sprite) {
    SCM tags = SCM_EOL;
    for (guint i = sprite->tags->len; i--;) {
        const rp_ase_tag *tag = &g_array_index(sprite->tags, rp_ase_tag, i);
        tags = scm_cons(scm_list_n(from_name(tag->name), scm_from_uint32(tag->first),
                                   scm_from_uint32(tag->last), scm_from_bool(tag->reverse),
                                   scm_from_bool(tag->ping_pong),
                                   scm_from_uint32(tag->passes), SCM_UNDEFINED),
                        tags);
    }
    return tags;
}

static SCM slices_of(const rp_aseprite *sprite) {
    SCM slices = SCM_EOL;
    const uint8_t *last_name = NULL;
    for (guint i = 0; i < sprite->slice_keys->len; i++) {
        const rp_ase_slice_key *key =
            &g_array_index(sprite->slice_keys, rp_ase_slice_key, i);
        if (key->name.data != last_name)
            slices = scm_acons(from_name(key->name), SCM_EOL, slices);
        last_name = key->name.data;
        SCM entry =
            scm_list_4(scm_from_uint32(key->frame), from_area(key->area),
                       key->has_pivot ? from_pair(key->pivot_x, key->pivot_y) : SCM_BOOL_F,
                       key->has_center ? from_area(key->center) : SCM_BOOL_F);
        scm_set_cdr_x(scm_car(slices), scm_cons(entry, scm_cdar(slices)));
    }
    return scm_reverse(slices);
}

/* Returns (size durations tags slices). DURATIONS is a vector of milliseconds. A tag is
 * (name first last reverse? ping-pong? passes). A slice is its name and then its keys, the
 * last first, each as (frame area pivot center). */
static SCM describe(SCM file, SCM bytes) {
    rp_aseprite sprite;
    scm_dynwind_begin(0);
    dynwind_open(&sprite, file, bytes);
    SCM description =
        scm_list_4(from_pair(sprite.size.width, sprite.size.height), durations_of(&sprite),
                   tags_of(&sprite), slices_of(&sprite));
    scm_dynwind_end();
    scm_remember_upto_here_1(bytes);
    return description;
}

static int int_at(SCM list, int index) {
    return scm_to_int(scm_list_ref(list, scm_from_int(index)));
}

/* AREAS has an (x y width height) for each frame. Returns a list of what %read-picture
 * would for those. */
static SCM draw(SCM file, SCM bytes, SCM areas) {
    rp_aseprite sprite;
    scm_dynwind_begin(0);
    dynwind_open(&sprite, file, bytes);
    const size_t count = sprite.frames->len;
    rp_area *parts = scm_gc_malloc_pointerless(count * sizeof *parts, "areas");
    SDL_Surface **images = scm_gc_malloc_pointerless(count * sizeof(void *), "images");
    for (size_t i = 0; i < count; i++, areas = scm_cdr(areas)) {
        SCM area = scm_car(areas);
        parts[i] =
            (rp_area){int_at(area, 0), int_at(area, 1), int_at(area, 2), int_at(area, 3)};
    }
    if (!rp_aseprite_draw(&sprite, parts, count, images))
        rp_raise_from_sdl("read the image", file);
    SCM pictures = SCM_EOL;
    for (size_t i = count; i--;)
        pictures = scm_cons(rp_from_image(images[i], RP_NO_COLOR_KEY, file), pictures);
    scm_dynwind_end();
    scm_remember_upto_here_1(bytes);
    return pictures;
}

void rp_init_aseprite(void) {
    rp_define_primitives((const rp_primitive[]){
        {"%describe-aseprite", 2, describe}, {"%draw-aseprite", 3, draw}, {0}});
}
