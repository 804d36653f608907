#include "media/aseprite-file.h"

#include <SDL.h>

enum { FILE_MAGIC = 0xa5e0, FRAME_MAGIC = 0xf1fa, HEADER_SIZE = 128 };
enum { MAX_CELS = 1 << 20 /* frames times layers */, MAX_DEPTH = 32 };

typedef struct {
    rp_aseprite *sprite;
    rp_bytes rest; /* of the file, the frame or the chunk that is being read */
    bool damaged;
    const char *unsupported;
    bool has_opacity, has_new_palette;
    uint32_t shown_depth; /* a layer that is deeper than this is in a hidden group */
    rp_ase_frame frame;
} reader;

static rp_bytes take(reader *in, uint64_t size) {
    const rp_bytes part = rp_bytes_part(in->rest, 0, size);
    in->rest = rp_bytes_part(in->rest, size, SIZE_MAX);
    in->damaged |= part.size < size;
    return part;
}

static uint8_t byte(reader *in) { return rp_little_endian(take(in, 1), 0, 1); }
static uint16_t word(reader *in) { return rp_little_endian(take(in, 2), 0, 2); }
static uint32_t dword(reader *in) { return rp_little_endian(take(in, 4), 0, 4); }
static rp_bytes string(reader *in) { return take(in, word(in)); }

static bool going(const reader *in) { return !in->damaged && !in->unsupported; }

static void require(reader *in, bool supported, const char *otherwise) {
    if (!supported && going(in))
        in->unsupported = otherwise;
}

/* Calls READ on the frame or the chunk that comes next, which begins with its size. */
static void read_block(reader *in, void (*read)(reader *)) {
    const rp_bytes block = take(in, (uint64_t)dword(in) - 4), after = in->rest;
    in->rest = block;
    if (going(in))
        read(in);
    in->rest = after;
}

/* Colours. */

static void set_color(reader *in, uint32_t index, uint32_t most, bool has_alpha) {
    rp_color color;
    color.red = rp_level(byte(in), most);
    color.green = rp_level(byte(in), most);
    color.blue = rp_level(byte(in), most);
    color.alpha = has_alpha ? byte(in) : UINT8_MAX;
    if (index <= UINT8_MAX)
        in->frame.palette[index] = color;
}

static void read_old_palette(reader *in, uint32_t most) {
    uint32_t index = 0;
    for (uint32_t packets = word(in); packets && !in->has_new_palette; packets--) {
        index += byte(in);
        const uint8_t count = byte(in);
        for (int i = 0; i < (count ? count : 256) && going(in); i++)
            set_color(in, index++, most, false);
    }
}

static void read_palette(reader *in) {
    enum { NAMED = 1 };
    take(in, 4);
    const uint32_t first = dword(in), last = dword(in);
    take(in, 8);
    for (uint32_t index = first; index <= last && going(in); index++) {
        const uint16_t flags = word(in);
        set_color(in, index, UINT8_MAX, true);
        if (flags & NAMED)
            string(in);
    }
    in->has_new_palette = true;
}

/* Layers and their cels. */

static bool may_have_depth(const GArray *layers, uint32_t depth) {
    if (!layers->len)
        return !depth;
    const rp_ase_layer *last = &g_array_index(layers, rp_ase_layer, layers->len - 1);
    return depth <= last->depth + last->group;
}

static void read_layer(reader *in) {
    enum { VISIBLE = 1, BACKGROUND = 8, REFERENCE = 64 };
    enum { IMAGE, GROUP, TILEMAP };
    const uint16_t flags = word(in), kind = word(in), depth = word(in);
    take(in, 4);
    const uint16_t mode = word(in);
    const uint8_t opacity = byte(in);
    take(in, 3);
    string(in);
    const bool blended = !(flags & BACKGROUND);
    const rp_ase_layer layer = {
        .group = kind == GROUP,
        .tiled = kind == TILEMAP,
        .background = flags & BACKGROUND,
        .shown = depth <= in->shown_depth && (flags & (VISIBLE | REFERENCE)) == VISIBLE,
        .depth = depth,
        .tileset = kind == TILEMAP ? dword(in) : 0,
        .mode = blended ? mode : RP_LAYER_NORMAL,
        .opacity = blended && in->has_opacity ? opacity : UINT8_MAX};
    in->damaged |= in->frame.cels || !may_have_depth(in->sprite->layers, depth);
    require(in, kind <= TILEMAP, "an unknown kind of layer");
    require(in, mode < RP_LAYER_MODE_COUNT || !layer.shown, "an unknown blend mode");
    require(in, depth <= MAX_DEPTH, "groups that are nested more than 32 deep");
    if (depth <= in->shown_depth)
        in->shown_depth = depth + layer.shown;
    g_array_append_val(in->sprite->layers, layer);
}

/* There can be no more layers once this has been called. */
static rp_ase_cel *cels_of_frame(reader *in) {
    const size_t layers = in->sprite->layers->len;
    require(in, layers * (in->sprite->frames->len + 1) <= MAX_CELS,
            "more than 1048576 cels");
    if (!in->frame.cels)
        in->frame.cels = g_new0(rp_ase_cel, layers + 1);
    return in->frame.cels;
}

static void read_tile_masks(reader *in, rp_ase_tile_masks *masks) {
    require(in, word(in) == 32, "tiles that are not 32-bit numbers");
    masks->index = dword(in);
    masks->flip_x = dword(in);
    masks->flip_y = dword(in);
    masks->transpose = dword(in);
    take(in, 10);
}

static void read_cel(reader *in) {
    enum { RAW, LINKED, COMPRESSED, TILES };
    const rp_aseprite *sprite = in->sprite;
    const uint16_t layer = word(in);
    const int16_t x = (int16_t)word(in), y = (int16_t)word(in);
    const uint8_t opacity = byte(in);
    const uint16_t kind = word(in);
    const int16_t z = (int16_t)word(in);
    take(in, 5);
    require(in, kind <= TILES, "an unknown kind of cel");
    in->damaged |= layer >= sprite->layers->len;
    if (!going(in))
        return;
    rp_ase_cel cel = {.compressed = kind != RAW};
    if (kind == LINKED) {
        const uint16_t frame = word(in);
        in->damaged |= frame >= sprite->frames->len;
        if (going(in))
            cel = g_array_index(sprite->frames, rp_ase_frame, frame).cels[layer];
    } else {
        cel.area.width = word(in);
        cel.area.height = word(in);
        if (kind == TILES)
            read_tile_masks(in, &cel.masks);
        cel.data = in->rest;
        in->damaged |=
            (kind == TILES) != g_array_index(sprite->layers, rp_ase_layer, layer).tiled;
    }
    cel.area.x = x;
    cel.area.y = y;
    cel.opacity = opacity;
    cel.z = z;
    cels_of_frame(in)[layer] = cel;
}

static void read_tileset(reader *in) {
    enum { LINKED = 1, INCLUDED = 2, FIRST_IS_EMPTY = 4 };
    rp_ase_tileset tileset = {.id = dword(in)};
    const uint32_t flags = dword(in);
    tileset.count = dword(in);
    tileset.tile.width = word(in);
    tileset.tile.height = word(in);
    take(in, 16);
    string(in);
    take(in, flags & LINKED ? 8 : 0);
    tileset.external = !(flags & INCLUDED);
    tileset.draws_first = !(flags & FIRST_IS_EMPTY);
    tileset.data = take(in, tileset.external ? 0 : dword(in));
    in->damaged |= !tileset.tile.width || !tileset.tile.height;
    g_array_append_val(in->sprite->tilesets, tileset);
}

/* Tags and slices. */

static void read_tags(reader *in) {
    enum { REVERSE = 1, PING_PONG = 2 };
    const uint16_t count = word(in);
    take(in, 8);
    for (int i = 0; i < count && going(in); i++) {
        rp_ase_tag tag = {.first = word(in)};
        tag.last = word(in);
        const uint8_t direction = byte(in);
        tag.reverse = direction & REVERSE;
        tag.ping_pong = direction & PING_PONG;
        tag.passes = word(in);
        take(in, 10);
        tag.name = string(in);
        require(in, direction <= (REVERSE | PING_PONG), "a tag with an unknown direction");
        g_array_append_val(in->sprite->tags, tag);
    }
}

static rp_area area(reader *in) {
    const int x = (int32_t)dword(in), y = (int32_t)dword(in);
    const int width = (int32_t)dword(in), height = (int32_t)dword(in);
    return (rp_area){x, y, width, height};
}

static void read_slice(reader *in) {
    enum { CENTER = 1, PIVOT = 2 };
    const uint32_t count = dword(in), flags = dword(in);
    take(in, 4);
    rp_ase_slice_key key = {
        .name = string(in), .has_center = flags & CENTER, .has_pivot = flags & PIVOT};
    for (uint32_t i = 0; i < count && going(in); i++) {
        key.frame = dword(in);
        key.area = area(in);
        if (key.has_center)
            key.center = area(in);
        if (key.has_pivot) {
            key.pivot_x = (int32_t)dword(in);
            key.pivot_y = (int32_t)dword(in);
        }
        g_array_append_val(in->sprite->slice_keys, key);
    }
}

/* The whole. */

static void read_chunk(reader *in) {
    enum {
        OLD_PALETTE = 0x4,
        SIX_BIT_PALETTE = 0x11,
        LAYER = 0x2004,
        CEL = 0x2005,
        TAGS = 0x2018,
        PALETTE = 0x2019,
        SLICE = 0x2022,
        TILESET = 0x2023
    };
    const uint16_t kind = word(in);
    if (kind == OLD_PALETTE || kind == SIX_BIT_PALETTE)
        read_old_palette(in, kind == OLD_PALETTE ? UINT8_MAX : 63);
    else if (kind == PALETTE)
        read_palette(in);
    else if (kind == LAYER)
        read_layer(in);
    else if (kind == CEL)
        read_cel(in);
    else if (kind == TILESET)
        read_tileset(in);
    else if (kind == TAGS)
        read_tags(in);
    else if (kind == SLICE)
        read_slice(in);
}

/* A frame begins with the palette of the one before. Only the first has layers. */
static void read_frame(reader *in) {
    in->damaged |= word(in) != FRAME_MAGIC;
    const uint16_t short_count = word(in);
    in->frame.milliseconds = word(in);
    take(in, 2);
    const uint32_t long_count = dword(in);
    in->frame.cels = NULL;
    if (in->sprite->frames->len)
        cels_of_frame(in);
    for (uint32_t i = 0; i < (long_count ? long_count : short_count) && going(in); i++)
        read_block(in, read_chunk);
    cels_of_frame(in);
    g_array_append_val(in->sprite->frames, in->frame);
}

/* Old files have one SPEED for all frames, and a tag may outlast frames that were cut. */
static void settle_timing(const rp_aseprite *sprite, uint32_t speed) {
    for (guint i = 0; i < sprite->frames->len; i++) {
        rp_ase_frame *frame = &g_array_index(sprite->frames, rp_ase_frame, i);
        if (!frame->milliseconds)
            frame->milliseconds = SDL_max(speed, 1);
    }
    for (guint i = 0; i < sprite->tags->len; i++) {
        rp_ase_tag *tag = &g_array_index(sprite->tags, rp_ase_tag, i);
        tag->last = SDL_min(tag->last, sprite->frames->len - 1);
        tag->first = SDL_min(tag->first, tag->last);
    }
}

static void read_file(reader *in) {
    enum { LAYER_OPACITY = 1, ISOLATED_GROUPS = 2, READ_OF_HEADER = 36 };
    rp_aseprite *sprite = in->sprite;
    take(in, 6);
    const uint16_t frames = word(in);
    sprite->size.width = word(in);
    sprite->size.height = word(in);
    const uint16_t bits = word(in);
    const uint32_t flags = dword(in);
    const uint16_t speed = word(in);
    take(in, 8);
    sprite->clear_index = byte(in);
    take(in, 5);
    const uint8_t across = byte(in), down = byte(in);
    take(in, HEADER_SIZE - READ_OF_HEADER);
    sprite->pixel_size = bits / 8;
    sprite->isolates_groups = flags & ISOLATED_GROUPS;
    in->has_opacity = flags & LAYER_OPACITY;
    in->damaged |= !frames || !sprite->size.width || !sprite->size.height;
    require(in, bits == 8 || bits == 16 || bits == 32, "an unknown colour depth");
    require(in, across == down || !across || !down, "pixels that are not square");
    for (int i = 0; i < frames && going(in); i++)
        read_block(in, read_frame);
    settle_timing(sprite, speed);
}

bool rp_is_aseprite(rp_bytes file) {
    return rp_little_endian(file, 4, 2) == FILE_MAGIC &&
           (file.size < HEADER_SIZE + 6 ||
            rp_little_endian(file, HEADER_SIZE + 4, 2) == FRAME_MAGIC);
}

bool rp_aseprite_open(rp_aseprite *sprite, rp_bytes file) {
    *sprite =
        (rp_aseprite){.frames = g_array_new(false, false, sizeof(rp_ase_frame)),
                      .layers = g_array_new(false, false, sizeof(rp_ase_layer)),
                      .tilesets = g_array_new(false, false, sizeof(rp_ase_tileset)),
                      .tags = g_array_new(false, false, sizeof(rp_ase_tag)),
                      .slice_keys = g_array_new(false, false, sizeof(rp_ase_slice_key))};
    reader in = {.sprite = sprite, .rest = file, .damaged = !rp_is_aseprite(file)};
    read_file(&in);
    if (in.unsupported)
        rp_image_unsupported(NULL, in.unsupported);
    else if (in.damaged)
        rp_image_damaged(NULL);
    return going(&in) && rp_picture_fits(sprite->size.width, sprite->size.height);
}

void rp_aseprite_close(rp_aseprite *sprite) {
    for (guint i = 0; i < sprite->frames->len; i++)
        g_free(g_array_index(sprite->frames, rp_ase_frame, i).cels);
    g_array_unref(sprite->frames);
    g_array_unref(sprite->layers);
    g_array_unref(sprite->tilesets);
    g_array_unref(sprite->tags);
    g_array_unref(sprite->slice_keys);
}
