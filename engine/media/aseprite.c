#include "media/aseprite.h"

#include <SDL.h>
#include <zlib.h>

/* A few compressed bytes can stand for any number of pixels. These limit those of all the
 * frames or of one cel, and those that are unpacked and blended on the way. */
#define MAX_PIXELS ((double)RP_LARGEST_PICTURE * RP_LARGEST_PICTURE)
#define MAX_WORK (8 * MAX_PIXELS)

typedef struct {
    const rp_ase_tileset *tileset;
    uint8_t *pixels; /* once they have been needed */
} tiles;

typedef struct {
    const rp_aseprite *sprite;
    GHashTable *tilesets; /* from ids to tiles */
    const rp_ase_frame *frame;
    rp_area area;  /* of the canvas, which the images show */
    SDL_Rect clip; /* the part of that which is within it */
} job;

/* How one layer is put on an image. */
typedef struct {
    SDL_Surface *image;
    const rp_ase_layer *layer;
    int opacity;
} brush;

static const rp_ase_layer *layer_at(const rp_aseprite *sprite, size_t index) {
    return &g_array_index(sprite->layers, rp_ase_layer, index);
}

static tiles *tiles_of(const job *work, const rp_ase_layer *layer) {
    return g_hash_table_lookup(work->tilesets, &layer->tileset);
}

static double pixels_in(rp_area area) { return (double)area.width * area.height; }

static double pixels_of(const rp_ase_tileset *tileset) {
    return (double)tileset->tile.width * tileset->tile.height * tileset->count;
}

/* A new copy of the COUNT items of SIZE bytes that DATA stands for, or NULL. */
static uint8_t *unpack(rp_bytes data, bool compressed, double count, size_t size) {
    if (count > MAX_PIXELS) {
        rp_image_unsupported(NULL, "a cel or a tileset of more than 67108864 pixels");
        return NULL;
    }
    const size_t wanted = (size_t)count * size;
    uLongf got = wanted;
    uint8_t *bytes = g_malloc(wanted + 1);
    if (!compressed && data.size >= wanted)
        return memcpy(bytes, data.data, wanted);
    if (compressed && uncompress(bytes, &got, data.data, data.size) == Z_OK &&
        got == wanted)
        return bytes;
    g_free(bytes);
    rp_image_damaged(NULL);
    return NULL;
}

static rp_color color_at(const job *work, const brush *with, const uint8_t *pixels,
                         size_t index) {
    const uint8_t *at = pixels + index * work->sprite->pixel_size;
    switch (work->sprite->pixel_size) {
    case RP_ASE_RGBA:
        return (rp_color){at[0], at[1], at[2], at[3]};
    case RP_ASE_GREY:
        return (rp_color){at[0], at[0], at[0], at[1]};
    default:
        if (*at == work->sprite->clear_index && !with->layer->background)
            return (rp_color){0};
        return work->frame->palette[*at];
    }
}

/* X and Y are on the canvas, and within the clip. */
static void paint(const job *work, const brush *with, int x, int y, rp_color color) {
    rp_color *pixel = rp_pixel_at(with->image, x - work->area.x, y - work->area.y);
    *pixel = rp_blend_layer(with->layer->mode, *pixel, color, with->opacity);
}

/* The part of the clip that a cel covers, if each of its items is of SIZE. */
static SDL_Rect covered(const job *work, rp_area cel, rp_size size) {
    const SDL_Rect whole = {cel.x, cel.y, SDL_min((int64_t)cel.width * size.width, 1 << 20),
                            SDL_min((int64_t)cel.height * size.height, 1 << 20)};
    SDL_Rect part;
    return SDL_IntersectRect(&whole, &work->clip, &part) ? part : (SDL_Rect){0};
}

static bool draw_pixels(const job *work, const brush *with, const rp_ase_cel *cel) {
    const rp_area area = cel->area;
    uint8_t *pixels =
        unpack(cel->data, cel->compressed, pixels_in(area), work->sprite->pixel_size);
    if (!pixels)
        return false;
    const SDL_Rect part = covered(work, area, (rp_size){1, 1});
    for (int y = part.y; y < part.y + part.h; y++)
        for (int x = part.x; x < part.x + part.w; x++)
            paint(work, with, x, y,
                  color_at(work, with, pixels,
                           (size_t)(y - area.y) * area.width + (x - area.x)));
    g_free(pixels);
    return true;
}

/* The index in TILESET of the pixel that TILE has at X and Y, or -1. */
static int64_t pixel_of_tile(const rp_ase_tileset *tileset, const rp_ase_tile_masks *masks,
                             uint32_t tile, int x, int y) {
    const rp_size size = tileset->tile;
    const int64_t index = tile & masks->index;
    const int across = tile & masks->flip_x ? size.width - 1 - x : x;
    const int down = tile & masks->flip_y ? size.height - 1 - y : y;
    const int column = tile & masks->transpose ? down : across;
    const int row = tile & masks->transpose ? across : down;
    const bool exists = index < tileset->count && (index || tileset->draws_first);
    return exists && column < size.width && row < size.height
               ? (index * size.height + row) * size.width + column
               : -1;
}

static bool draw_tiles(const job *work, const brush *with, const rp_ase_cel *cel) {
    tiles *source = tiles_of(work, with->layer);
    if (!source)
        return rp_image_damaged(NULL) != NULL;
    const rp_ase_tileset *tileset = source->tileset;
    if (tileset->external)
        return rp_image_unsupported(NULL, "a tileset that is in another file") != NULL;
    if (!source->pixels)
        source->pixels =
            unpack(tileset->data, true, pixels_of(tileset), work->sprite->pixel_size);
    const rp_size size = tileset->tile;
    uint8_t *cells =
        source->pixels ? unpack(cel->data, true, pixels_in(cel->area), 4) : NULL;
    if (!cells)
        return false;
    const SDL_Rect part = covered(work, cel->area, size);
    for (int y = part.y; y < part.y + part.h; y++)
        for (int x = part.x; x < part.x + part.w; x++) {
            const div_t across = div(x - cel->area.x, size.width);
            const div_t down = div(y - cel->area.y, size.height);
            const size_t cell = (size_t)down.quot * cel->area.width + across.quot;
            const uint32_t tile = rp_little_endian((rp_bytes){cells + 4 * cell, 4}, 0, 4);
            const int64_t index =
                pixel_of_tile(tileset, &cel->masks, tile, across.rem, down.rem);
            if (index >= 0)
                paint(work, with, x, y, color_at(work, with, source->pixels, index));
        }
    g_free(cells);
    return true;
}

/* The order of drawing. A cel's z moves it that many layers forward. */

typedef struct {
    size_t layer;
    int place, z;
} step;

static int compare_steps(const void *left, const void *right) {
    const step *a = left, *b = right;
    return a->place != b->place ? a->place - b->place : a->z - b->z;
}

/* The steps for the layers from FIRST on that are at DEPTH, and for those in their groups
 * unless groups are drawn apart. */
static GArray *plan(const job *work, size_t first, uint32_t depth) {
    const rp_aseprite *sprite = work->sprite;
    GArray *steps = g_array_new(false, false, sizeof(step));
    int place = 0;
    for (size_t i = first; i < sprite->layers->len && layer_at(sprite, i)->depth >= depth;
         i++) {
        const rp_ase_layer *layer = layer_at(sprite, i);
        if (sprite->isolates_groups && layer->depth > depth)
            continue;
        const int z = work->frame->cels[i].z;
        const step next = {i, layer->background ? INT_MIN / 2 : place + z, z};
        place++;
        if (layer->shown && (layer->group ? sprite->isolates_groups
                                          : pixels_in(work->frame->cels[i].area) > 0))
            g_array_append_val(steps, next);
    }
    g_array_sort(steps, compare_steps);
    return steps;
}

static bool draw_layer(const job *work, SDL_Surface *image, size_t index);

/* A new image of the layers that plan() finds, or NULL. */
static SDL_Surface *draw_layers(const job *work, size_t first, uint32_t depth) {
    g_autoptr(GArray) steps = plan(work, first, depth);
    SDL_Surface *image = rp_new_image(work->area.width, work->area.height);
    for (guint i = 0; image && i < steps->len; i++)
        if (!draw_layer(work, image, g_array_index(steps, step, i).layer)) {
            SDL_FreeSurface(image);
            return NULL;
        }
    return image;
}

static bool draw_group(const job *work, const brush *with, size_t index) {
    SDL_Surface *group = draw_layers(work, index + 1, with->layer->depth + 1);
    if (!group)
        return false;
    const SDL_Rect clip = work->clip;
    for (int y = clip.y; y < clip.y + clip.h; y++)
        for (int x = clip.x; x < clip.x + clip.w; x++)
            paint(work, with, x, y,
                  *rp_pixel_at(group, x - work->area.x, y - work->area.y));
    SDL_FreeSurface(group);
    return true;
}

static bool draw_layer(const job *work, SDL_Surface *image, size_t index) {
    const rp_ase_layer *layer = layer_at(work->sprite, index);
    const rp_ase_cel *cel = &work->frame->cels[index];
    if (layer->group)
        return draw_group(work, &(brush){image, layer, layer->opacity}, index);
    const brush with = {image, layer, rp_scale_level(cel->opacity, layer->opacity)};
    return layer->tiled ? draw_tiles(work, &with, cel) : draw_pixels(work, &with, cel);
}

static bool is_within_limits(const rp_aseprite *sprite, const rp_area *areas,
                             size_t count) {
    double pixels = 0, work = 0;
    for (guint i = 0; i < sprite->tilesets->len; i++)
        work += pixels_of(&g_array_index(sprite->tilesets, rp_ase_tileset, i));
    for (size_t frame = 0; frame < count; frame++) {
        const rp_ase_cel *cels = g_array_index(sprite->frames, rp_ase_frame, frame).cels;
        pixels += pixels_in(areas[frame]);
        for (guint i = 0; i < sprite->layers->len; i++) {
            const rp_ase_layer *layer = layer_at(sprite, i);
            const bool fills = layer->tiled || (layer->group && sprite->isolates_groups);
            work +=
                layer->shown * (pixels_in(cels[i].area) + fills * pixels_in(areas[frame]));
        }
    }
    if (pixels > MAX_PIXELS)
        SDL_SetError("its frames have more than %.0f pixels in all", MAX_PIXELS);
    else if (work > MAX_WORK)
        SDL_SetError("its layers have more than %.0f pixels in all", MAX_WORK);
    return pixels <= MAX_PIXELS && work <= MAX_WORK;
}

static SDL_Surface *draw_frame(job work, size_t index, rp_area area) {
    const rp_size size = work.sprite->size;
    const bool near = SDL_max(labs(area.x), labs(area.y)) <= UINT16_MAX;
    if (!rp_picture_fits(area.width, area.height))
        return NULL;
    work.frame = &g_array_index(work.sprite->frames, rp_ase_frame, index);
    work.area = area;
    const SDL_Rect wanted = {area.x, area.y, area.width, area.height};
    const SDL_Rect canvas = {0, 0, size.width, size.height};
    if (!near || !SDL_IntersectRect(&wanted, &canvas, &work.clip))
        work.clip = (SDL_Rect){0};
    return draw_layers(&work, 0, 0);
}

bool rp_aseprite_draw(const rp_aseprite *sprite, const rp_area *areas, size_t count,
                      SDL_Surface **images) {
    if (!is_within_limits(sprite, areas, count))
        return false;
    tiles *sources = g_new0(tiles, sprite->tilesets->len);
    g_autoptr(GHashTable) tilesets = g_hash_table_new(g_int_hash, g_int_equal);
    for (guint i = 0; i < sprite->tilesets->len; i++) {
        rp_ase_tileset *tileset = &g_array_index(sprite->tilesets, rp_ase_tileset, i);
        sources[i].tileset = tileset;
        g_hash_table_insert(tilesets, &tileset->id, &sources[i]);
    }
    const job work = {.sprite = sprite, .tilesets = tilesets};
    size_t done = 0;
    while (done < count && (images[done] = draw_frame(work, done, areas[done])))
        done++;
    for (guint i = 0; i < sprite->tilesets->len; i++)
        g_free(sources[i].pixels);
    g_free(sources);
    for (size_t i = 0; done < count && i < done; i++)
        SDL_FreeSurface(images[i]);
    return done == count;
}

SDL_Surface *rp_aseprite_read(rp_bytes file) {
    rp_aseprite sprite;
    SDL_Surface *image = NULL;
    const bool opened = rp_aseprite_open(&sprite, file);
    const rp_area canvas = {0, 0, sprite.size.width, sprite.size.height};
    if (opened)
        rp_aseprite_draw(&sprite, &canvas, 1, &image);
    rp_aseprite_close(&sprite);
    return image;
}
