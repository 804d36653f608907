#include "media/sheet.h"

#include "world/hash.h"
#include "world/memory.h"

static rp_frame finished(rp_sheet *sheet, rp_frame frame, size_t index) {
    frame.key = rp_hash_add(sheet->serial, index);
    frame.average = rp_picture_average(frame.picture);
    sheet->reach = fmax(sheet->reach, fmax(frame.size.x, frame.size.y) +
                                          fmax(fabs(frame.offset.x), fabs(frame.offset.y)));
    return frame;
}

rp_sheet *rp_sheet_new(size_t frames, size_t animations, rp_frame like, bool smooth) {
    rp_sheet *sheet = rp_allocate(1, sizeof *sheet);
    sheet->frames = rp_allocate(sheet->frame_count = frames, sizeof(rp_frame));
    sheet->animations =
        rp_allocate(sheet->animation_count = animations, sizeof(rp_animation));
    sheet->smooth = smooth;
    sheet->serial = rp_atlas_serial();
    like.picture = rp_placeholder();
    sheet->placeholder = finished(sheet, like, frames);
    return sheet;
}

void rp_sheet_free(rp_sheet *sheet) {
    for (size_t i = 0; i < sheet->picture_count; i++)
        rp_picture_free(sheet->pictures[i]);
    for (size_t i = 0; i < sheet->animation_count; i++)
        free(sheet->animations[i].keyframes);
    free(sheet->pictures);
    free(sheet->animations);
    free(sheet->frames);
    free(sheet);
}

void rp_sheet_add_picture(rp_sheet *sheet, rp_picture picture) {
    sheet->pictures = rp_resize(sheet->pictures, sheet->picture_count + 1, sizeof picture);
    sheet->pictures[sheet->picture_count++] = picture;
}

void rp_sheet_set(rp_sheet *sheet, size_t index, rp_frame frame) {
    sheet->frames[index] = finished(sheet, frame, index);
}

const rp_frame *rp_sheet_still(rp_sheet *sheet, int64_t index) {
    if ((uint64_t)index < sheet->frame_count && sheet->frames[index].picture.pixels)
        return &sheet->frames[index];
    if (!sheet->missed)
        sheet->missed_frame = index;
    sheet->missed = true;
    return &sheet->placeholder;
}

const rp_frame *rp_sheet_frame(rp_sheet *sheet, int64_t index, double seconds) {
    const rp_frame *frame = rp_sheet_still(sheet, index);
    return frame->animation
               ? rp_sheet_still(sheet, rp_animation_frame(frame->animation, seconds))
               : frame;
}

const rp_animation *rp_sheet_animation(const rp_sheet *sheet, uint64_t name) {
    for (size_t i = 0; i < sheet->animation_count; i++)
        if (sheet->animations[i].name == name)
            return &sheet->animations[i];
    return NULL;
}

int32_t rp_animation_frame(const rp_animation *animation, double seconds) {
    const rp_keyframe *keyframe = animation->keyframes;
    const rp_keyframe *last = keyframe + animation->keyframe_count - 1;
    seconds += 1e-6; /* a keyframe that ends on a tick has ended by that tick */
    if (animation->loop)
        seconds -= floor(seconds / last->end) * last->end;
    while (keyframe < last && keyframe->end <= seconds)
        keyframe++;
    return keyframe->frame;
}

rp_patch rp_frame_texture(const rp_sheet *sheet, const rp_frame *frame, rp_atlas *atlas,
                          bool repeats) {
    if (sheet->canvas && !sheet->blank && frame != &sheet->placeholder) {
        rp_patch patch = rp_whole_patch(sheet->canvas->texture, sheet->smooth);
        patch.texels = sheet->canvas->size;
        return patch;
    }
    const uint64_t key = rp_hash_add(frame->key, repeats);
    const rp_atlas_entry *entry = rp_atlas_find(atlas, key);
    if (!entry)
        entry = rp_atlas_add_whole(atlas, key, frame->picture, sheet->smooth, repeats);
    return entry->patch;
}

rp_patch rp_frame_patch(const rp_sheet *sheet, const rp_frame *frame, rp_atlas *atlas) {
    if (sheet->canvas)
        return rp_frame_texture(sheet, frame, atlas, false);
    const rp_atlas_entry *entry = rp_atlas_find(atlas, frame->key);
    if (!entry)
        entry = rp_atlas_add(atlas, frame->key, frame->picture, sheet->smooth,
                             (rp_rectangle){0});
    return entry->patch;
}

rp_transform rp_flipping(rp_tile tile) {
    const bool x = tile & RP_TILE_FLIP_X;
    const bool y = tile & RP_TILE_FLIP_Y;
    const rp_transform mirror =
        rp_box_transform((rp_rectangle){x, y, x ? -1 : 1, y ? -1 : 1});
    return tile & RP_TILE_TRANSPOSE
               ? (rp_transform){mirror.down, mirror.across, mirror.origin}
               : mirror;
}

rp_transform rp_frame_transform(const rp_frame *frame, rp_transform pose, rp_tile flips) {
    const rp_transform transform =
        rp_compose(pose, rp_box_transform((rp_rectangle){-frame->origin.x, -frame->origin.y,
                                                         frame->size.x, frame->size.y}));
    return flips ? rp_compose(transform, rp_flipping(flips)) : transform;
}
