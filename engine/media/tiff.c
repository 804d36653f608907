#include "media/tiff.h"

#include "media/orientation.h"

#include <SDL.h>
#include <stdlib.h>
#include <tiffio.h>

/* A block is a tile or a strip. It has a plane for each sample, or one for them all. */
typedef struct {
    TIFF *tiff;
    uint16_t photometric, bits, samples, planes;
    uint16_t colors; /* how many of the samples give the colour; zero if unknown */
    uint16_t alpha;  /* which of them is that; zero if none is */
    bool multiplied;
    uint16_t *palette[3];
    uint32_t palette_most;
    uint32_t block_width, block_height;
    size_t row_size, plane_size;
    uint8_t *block;
} reader;

bool rp_is_tiff(rp_bytes file) {
    const uint32_t version = rp_bytes_match(file, 0, "II")   ? rp_little_endian(file, 2, 2)
                             : rp_bytes_match(file, 0, "MM") ? rp_big_endian(file, 2, 2)
                                                             : 0;
    return version == TIFF_VERSION_CLASSIC || version == TIFF_VERSION_BIG;
}

static uint16_t short_field(TIFF *tiff, uint32_t tag) {
    uint16_t value = UINT16_MAX;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

/* Some programs write a palette of 8-bit levels where those of 16 belong. */
static bool find_palette(reader *self) {
    uint16_t **palette = self->palette;
    if (!TIFFGetField(self->tiff, TIFFTAG_COLORMAP, palette, palette + 1, palette + 2))
        return false;
    self->palette_most = UINT8_MAX;
    for (uint32_t i = 0; i < 1U << self->bits; i++)
        if ((palette[0][i] | palette[1][i] | palette[2][i]) > UINT8_MAX)
            self->palette_most = UINT16_MAX;
    return true;
}

static uint16_t count_colors(reader *self) {
    switch (self->photometric) {
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_MINISWHITE:
        return 1;
    case PHOTOMETRIC_PALETTE:
        return find_palette(self);
    case PHOTOMETRIC_RGB:
        return 3;
    case PHOTOMETRIC_SEPARATED:
        return short_field(self->tiff, TIFFTAG_INKSET) == INKSET_MULTIINK ? 0 : 4;
    default:
        return 0;
    }
}

/* If no extra sample is said to be alpha, the first is taken for it. */
static void find_alpha(reader *self) {
    uint16_t count = 0;
    const uint16_t *kinds = NULL;
    TIFFGetFieldDefaulted(self->tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    self->alpha = self->samples > self->colors ? self->colors : 0;
    for (int i = count - 1; i >= 0 && self->samples - count + i >= self->colors; i--)
        if (kinds[i] != EXTRASAMPLE_UNSPECIFIED) {
            self->alpha = self->samples - count + i;
            self->multiplied = kinds[i] == EXTRASAMPLE_ASSOCALPHA;
        }
}

static uint32_t sample_at(const reader *self, size_t x, size_t y, size_t sample) {
    const bool apart = self->planes > 1;
    const uint8_t *row =
        self->block + (apart ? sample * self->plane_size : 0) + y * self->row_size;
    const size_t index = apart ? x : x * self->samples + sample;
    return self->bits == 16 ? ((const uint16_t *)row)[index] /* in this machine's order */
                            : rp_packed_sample(row, index, self->bits);
}

static rp_color color_at(const reader *self, size_t x, size_t y) {
    const uint32_t most = (1U << self->bits) - 1;
    const uint32_t alpha = self->alpha ? sample_at(self, x, y, self->alpha) : most;
    const uint32_t full = self->multiplied ? alpha : most;
    uint8_t levels[3];
    for (size_t i = 0; i < 3; i++) {
        const uint32_t sample = sample_at(self, x, y, self->colors == 1 ? 0 : i);
        if (self->photometric == PHOTOMETRIC_PALETTE)
            levels[i] = rp_level(self->palette[i][sample], self->palette_most);
        else if (self->photometric == PHOTOMETRIC_MINISWHITE)
            levels[i] = UINT8_MAX - rp_level(sample, full);
        else if (self->photometric == PHOTOMETRIC_SEPARATED)
            levels[i] = (UINT8_MAX - rp_level(sample, full)) *
                        (UINT8_MAX - rp_level(sample_at(self, x, y, 3), full)) / UINT8_MAX;
        else
            levels[i] = rp_level(sample, full);
    }
    return (rp_color){levels[0], levels[1], levels[2], rp_level(alpha, most)};
}

static bool read_block(const reader *self, const SDL_Surface *image, uint32_t left,
                       uint32_t top) {
    TIFF *tiff = self->tiff;
    for (uint16_t plane = 0; plane < self->planes; plane++) {
        uint8_t *to = self->block + plane * self->plane_size;
        if ((TIFFIsTiled(tiff) ? TIFFReadTile(tiff, to, left, top, 0, plane)
                               : TIFFReadEncodedStrip(
                                     tiff, TIFFComputeStrip(tiff, top, plane), to, -1)) < 0)
            return false;
    }
    for (uint32_t y = 0; y < SDL_min(self->block_height, image->h - top); y++)
        for (uint32_t x = 0; x < SDL_min(self->block_width, image->w - left); x++)
            *rp_pixel_at(image, left + x, top + y) = color_at(self, x, y);
    return true;
}

static bool read_blocks(reader *self, const SDL_Surface *image) {
    TIFF *tiff = self->tiff;
    const bool tiled = TIFFIsTiled(tiff);
    self->block_width = image->w;
    TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &self->block_width);
    TIFFGetFieldDefaulted(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                          &self->block_height);
    if (tiled && !rp_picture_fits(self->block_width, self->block_height))
        return false;
    self->planes = short_field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE
                       ? self->samples
                       : 1;
    self->row_size = tiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
    self->plane_size = tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    self->block =
        calloc(self->planes, self->plane_size); /* a damaged file may ask for any size */
    ;
    bool whole = self->block && self->row_size;
    if (!whole)
        SDL_OutOfMemory();
    for (int64_t top = 0; whole && top < image->h; top += self->block_height)
        for (int64_t left = 0; whole && left < image->w; left += self->block_width)
            whole = read_block(self, image, left, top);
    free(self->block);
    return whole;
}

/* Asking for the stored ORIENTATION keeps libtiff from flipping the image. */
static bool read_converted(TIFF *tiff, const SDL_Surface *image, int orientation) {
    uint32_t *pixels = image->pixels;
    if (!TIFFReadRGBAImageOriented(tiff, image->w, image->h, pixels, orientation, true))
        return false;
    for (int i = 0; i < image->w * image->h; i++)
        pixels[i] = SDL_SwapLE32(pixels[i]);
    return true;
}

static SDL_Surface *read_image(TIFF *tiff, int orientation) {
    reader self = {tiff, short_field(tiff, TIFFTAG_PHOTOMETRIC),
                   short_field(tiff, TIFFTAG_BITSPERSAMPLE),
                   .samples = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL)};
    const uint16_t format = short_field(tiff, TIFFTAG_SAMPLEFORMAT);
    if (self.bits > 16 || (format != SAMPLEFORMAT_UINT && format != SAMPLEFORMAT_VOID))
        return rp_image_unsupported(NULL, "signed, floating-point or over 16-bit samples");
    if (self.photometric == PHOTOMETRIC_CIELAB)
        return rp_image_unsupported(NULL, "L*a*b* colours");
    self.colors = count_colors(&self);
    if (self.samples < self.colors)
        return rp_image_damaged(NULL);
    if (!self.colors && self.samples > 3)
        return rp_image_unsupported(NULL, "unknown channels");
    find_alpha(&self);

    uint32_t width = 0, height = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    SDL_Surface *image = rp_new_image(width, height);
    if (image && (self.colors ? read_blocks(&self, image)
                              : read_converted(tiff, image, orientation)))
        return image;
    SDL_FreeSurface(image);
    return NULL;
}

static void keep_error(const char *module, const char *format, va_list arguments) {
    (void)module;
    char message[1024];
    SDL_vsnprintf(message, sizeof message, format, arguments);
    SDL_SetError("%s", message);
}

/* libtiff only warns of a tag that is past the end of the file, even of the palette. */
static int check_warning(TIFF *tiff, void *truncated, const char *module,
                         const char *format, va_list arguments) {
    (void)tiff, (void)module, (void)arguments;
    *(bool *)truncated |= strstr(format, "IO error") != NULL;
    return true;
}

SDL_Surface *rp_tiff_read(const char *file) {
    bool truncated = false;
    TIFFSetErrorHandler(keep_error);
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetWarningHandlerExtR(options, check_warning, &truncated);
    TIFF *tiff =
        TIFFOpenExt(file, "rm", options); /* not mapped: it may be saved meanwhile */
    TIFFOpenOptionsFree(options);
    if (!tiff)
        return NULL;
    const int orientation = short_field(tiff, TIFFTAG_ORIENTATION);
    SDL_Surface *image = truncated ? rp_image_damaged(NULL) : read_image(tiff, orientation);
    TIFFClose(tiff);
    return rp_turn_upright(image, orientation);
}
