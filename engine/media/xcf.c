#include "media/xcf.h"

#include <math.h>
#include <stdlib.h>

enum { VERSION_AT = 10, HEADER_SIZE = 14, TILE_SIDE = 64 };

/* The first versions to state a precision, and to have wide pointers and layer effects. */
enum { WITH_PRECISION = 4, WITH_WIDE_POINTERS = 11, WITH_EFFECTS = 20 };

/* Properties, and then their values. */
enum { END, PALETTE, OPACITY = 6, MODE, VISIBLE, APPLY_MASK = 11, OFFSETS = 15 };
enum { COMPRESSION = 17, PATH_IN_GROUP = 30, COMPOSITE_MODE = 35, COMPOSITE_SPACE };
enum { UNCOMPRESSED, RUN_LENGTH, EIGHT_BITS = 150, INDEXED = 2 };
enum { LEGACY_NORMAL = 0, NORMAL = 28, UNION = 1, LINEAR = 1 };

typedef struct {
    rp_bytes file;
    uint64_t at;
    bool damaged;
    uint32_t version, compression;
    rp_bytes palette; /* empty unless the image is indexed */
} reader;

typedef struct {
    uint32_t width, height, opacity;
    int64_t x, y;
    bool shown, normal, linear, has_effects;
    uint64_t pixels, mask; /* where they are; zero for no mask */
} layer;

static uint32_t take(reader *self, size_t size) {
    self->at += size;
    self->damaged |= self->at > self->file.size;
    return rp_big_endian(self->file, self->at - size, size);
}

static uint64_t take_pointer(reader *self) {
    const uint64_t high = self->version >= WITH_WIDE_POINTERS ? take(self, 4) : 0;
    return high << 32 | take(self, 4);
}

/* Returns which property it is. */
static uint32_t take_property(reader *self, rp_bytes *value) {
    const uint32_t property = take(self, 4), size = take(self, 4);
    *value = rp_bytes_part(self->file, self->at, size);
    self->at += size;
    return self->damaged ? END : property;
}

static layer take_layer(reader *self) {
    layer taken = {.opacity = UINT8_MAX, .shown = true};
    taken.width = take(self, 4);
    taken.height = take(self, 4);
    take(self, 4); /* its type, which follows from the size of its pixels */
    const uint32_t name_size = take(self, 4);
    self->at += name_size;
    int64_t mode = LEGACY_NORMAL, composite = UNION, space = LINEAR;
    bool masked = true;
    rp_bytes value;
    for (uint32_t property; (property = take_property(self, &value)) != END;) {
        const int64_t number = (int32_t)rp_big_endian(value, 0, 4);
        if (property == OPACITY)
            taken.opacity = number;
        else if (property == MODE)
            mode = number;
        else if (property == COMPOSITE_MODE)
            composite = llabs(number); /* negative if GIMP chose it */
        else if (property == COMPOSITE_SPACE)
            space = llabs(number);
        else if (property == APPLY_MASK)
            masked = number;
        else if ((property == VISIBLE && !number) || property == PATH_IN_GROUP)
            taken.shown = false; /* a group is stored with the pixels of its layers */
        if (property == OFFSETS) {
            taken.x = number;
            taken.y = (int32_t)rp_big_endian(value, 4, 4);
        }
    }
    taken.normal = mode == LEGACY_NORMAL || (mode == NORMAL && composite == UNION);
    taken.linear = mode == NORMAL && space == LINEAR;
    taken.pixels = take_pointer(self);
    taken.mask = take_pointer(self) * masked;
    taken.has_effects = self->version >= WITH_EFFECTS && take_pointer(self);
    return taken;
}

/* Fills one CHANNEL of COUNT PIXELS from runs, each of one byte or of as many as it is
 * long. */
static void take_runs(reader *self, uint8_t (*pixels)[4], size_t count, size_t channel) {
    for (size_t i = 0; i < count && !self->damaged;) {
        const uint32_t code = take(self, 1);
        const bool repeats = code < 128;
        const size_t length = code == 127 || code == 128 ? take(self, 2)
                              : repeats                  ? code + 1
                                                         : 256 - code;
        const uint8_t repeated = repeats ? take(self, 1) : 0;
        self->damaged |= length > count - i;
        for (const size_t end = i + length; i < end && !self->damaged; i++)
            pixels[i][channel] = repeats ? repeated : take(self, 1);
    }
}

static rp_color color_of(const uint8_t pixel[4], size_t channels, rp_bytes palette) {
    const uint8_t alpha = channels % 2 ? UINT8_MAX : pixel[channels - 1];
    if (channels >= 3)
        return (rp_color){pixel[0], pixel[1], pixel[2], alpha};
    const uint32_t rgb = palette.size ? rp_big_endian(palette, (size_t)3 * pixel[0], 3)
                                      : pixel[0] * 0x010101U;
    return (rp_color){rgb >> 16, rgb >> 8, rgb, alpha};
}

static void take_tile(reader *self, const SDL_Surface *image, size_t left, size_t top,
                      size_t channels) {
    uint8_t pixels[TILE_SIDE * TILE_SIDE][4] = {0};
    const size_t width = SDL_min(TILE_SIDE, image->w - left);
    const size_t count = width * SDL_min(TILE_SIDE, image->h - top);
    for (size_t i = 0; self->compression == RUN_LENGTH && i < channels; i++)
        take_runs(self, pixels, count, i);
    for (size_t i = 0; self->compression == UNCOMPRESSED && i < count * channels; i++)
        pixels[i / channels][i % channels] = take(self, 1);
    for (size_t i = 0; i < count; i++)
        *rp_pixel_at(image, left + i % width, top + i / width) =
            color_of(pixels[i], channels, self->palette);
}

/* The pixels of a layer or a mask are a hierarchy, whose first level lists their tiles.
 * Both start with a width and a height. */
static SDL_Surface *read_hierarchy(reader self, const layer *of) {
    self.at += 8;
    const uint32_t channels = take(&self, 4);
    self.at = take_pointer(&self) + 8;
    if (channels < 1 || channels > 4)
        return rp_image_damaged(NULL);
    SDL_Surface *image = rp_new_image(of->width, of->height);
    for (size_t top = 0; image && top < of->height; top += TILE_SIDE)
        for (size_t left = 0; left < of->width; left += TILE_SIDE) {
            const uint64_t start = take_pointer(&self);
            reader tile = self;
            tile.at = start;
            take_tile(&tile, image, left, top, channels);
            if (tile.damaged || !start)
                return rp_image_damaged(image);
        }
    return image;
}

static SDL_Surface *read_mask(reader self, const layer *of) {
    self.at = of->mask + 8;
    const uint32_t name_size = take(&self, 4);
    self.at += name_size;
    for (rp_bytes value; take_property(&self, &value) != END;)
        continue;
    self.at = take_pointer(&self);
    self.palette.size = 0;
    return read_hierarchy(self, of);
}

static double light_of(uint8_t level) {
    const double x = level / 255.0;
    return x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4);
}

static uint8_t mix(uint8_t below, uint8_t above, double share, bool linear) {
    if (!linear || share == 0 || share == 1)
        return lround(below + (above - below) * share);
    const double light = light_of(below) * (1 - share) + light_of(above) * share;
    return lround(
        255 * (light <= 0.0031308 ? light * 12.92 : 1.055 * pow(light, 1 / 2.4) - 0.055));
}

static rp_color over(rp_color below, rp_color above, double opacity, bool linear) {
    const double cover = above.alpha * opacity;
    const double alpha = cover + below.alpha * (1 - cover / 255);
    const double share = alpha > 0 ? cover / alpha : 0;
    return (rp_color){mix(below.red, above.red, share, linear),
                      mix(below.green, above.green, share, linear),
                      mix(below.blue, above.blue, share, linear), lround(alpha)};
}

static bool draw_layer(reader self, const layer *drawn, const SDL_Surface *image) {
    self.at = drawn->pixels;
    SDL_Surface *pixels = read_hierarchy(self, drawn);
    SDL_Surface *mask = drawn->mask ? read_mask(self, drawn) : NULL;
    const bool whole = pixels && (mask || !drawn->mask);
    const double opacity = SDL_min(drawn->opacity, UINT8_MAX) / 255.0;
    const int64_t right = SDL_min(drawn->width, image->w - drawn->x);
    const int64_t bottom = SDL_min(drawn->height, image->h - drawn->y);
    for (int64_t y = SDL_max(0, -drawn->y); whole && y < bottom; y++)
        for (int64_t x = SDL_max(0, -drawn->x); x < right; x++) {
            rp_color *to = rp_pixel_at(image, drawn->x + x, drawn->y + y);
            *to = over(*to, *rp_pixel_at(pixels, x, y),
                       mask ? opacity * rp_pixel_at(mask, x, y)->red / 255 : opacity,
                       drawn->linear);
        }
    SDL_FreeSurface(pixels);
    SDL_FreeSurface(mask);
    return whole;
}

/* Takes IMAGE. The layers are listed from the top down. */
static SDL_Surface *draw_layers(reader *self, SDL_Surface *image) {
    const uint64_t list = self->at, size = self->version >= WITH_WIDE_POINTERS ? 8 : 4;
    size_t count = 0;
    while (take_pointer(self))
        count++;
    while (count-- && !self->damaged) {
        self->at = list + count * size;
        self->at = take_pointer(self);
        const layer next = take_layer(self);
        if (self->damaged || !next.shown)
            continue;
        if (!next.normal || next.has_effects)
            return rp_image_unsupported(image, "a layer with a blend mode or an effect");
        if (!draw_layer(*self, &next, image)) {
            SDL_FreeSurface(image);
            return NULL;
        }
    }
    return self->damaged ? rp_image_damaged(image) : image;
}

SDL_Surface *rp_xcf_read(rp_bytes file) {
    reader self = {file, .at = HEADER_SIZE};
    for (size_t i = 0; i < 3 && rp_bytes_match(file, VERSION_AT - 1, "v"); i++)
        self.version = 10 * self.version + rp_big_endian(file, VERSION_AT + i, 1) - '0';
    const uint32_t width = take(&self, 4), height = take(&self, 4), type = take(&self, 4);
    const uint32_t precision = self.version >= WITH_PRECISION ? take(&self, 4) : EIGHT_BITS;
    rp_bytes value;
    for (uint32_t property; (property = take_property(&self, &value)) != END;)
        if (property == COMPRESSION)
            self.compression = rp_big_endian(value, 0, 1);
        else if (property == PALETTE && type == INDEXED)
            self.palette = rp_bytes_part(value, 4, SIZE_MAX);
    if (self.damaged)
        return rp_image_damaged(NULL);
    if (precision != EIGHT_BITS)
        return rp_image_unsupported(NULL, "a precision other than 8-bit sRGB");
    if (self.compression > RUN_LENGTH)
        return rp_image_unsupported(NULL, "zlib compression");
    SDL_Surface *image = rp_new_image(width, height);
    return image ? draw_layers(&self, image) : NULL;
}
