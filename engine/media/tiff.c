#include "media/tiff.h"

#include "media/picture.h"
#include "world/memory.h"

#include <SDL.h>
#include <tiffio.h>

/* libtiff packs each pixel as ABGR. It multiplies red, green and blue by their alpha, but
 * takes grey and CMYK as they come and mostly drops their alpha. So for those, its routine
 * for packing is wrapped. */
typedef struct {
    TIFFRGBAImage image; /* first, for the wrapper to find the rest */
    tileContigRoutine put_colors;
    int alpha_sample;
} reader;

static void put_with_alpha(TIFFRGBAImage *image, uint32_t *pixels, uint32_t x, uint32_t y,
                           uint32_t width, uint32_t height, int32_t from_skew,
                           int32_t to_skew, unsigned char *samples) {
    const reader *self = (const reader *)image;
    const ptrdiff_t from_stride = (ptrdiff_t)width + from_skew;
    const ptrdiff_t to_stride = (ptrdiff_t)width + to_skew;
    const ptrdiff_t pixel_size = image->samplesperpixel * image->bitspersample / 8;
    for (uint32_t row = 0; row < height; row++) {
        unsigned char *from = samples + row * from_stride * pixel_size;
        uint32_t *to = pixels + row * to_stride;
        self->put_colors(image, to, x, y + row, width, 1, 0, 0, from);
        for (uint32_t i = 0; i < width; i++, from += pixel_size) {
            const uint32_t alpha = image->bitspersample == 8
                                       ? from[self->alpha_sample]
                                       : ((const uint16_t *)from)[self->alpha_sample] >> 8;
            to[i] = (to[i] & 0xffffff) | alpha << 24;
        }
    }
}

/* Sees to it that alpha is read, and returns whether colours come multiplied by it. */
static bool keep_alpha(reader *self) {
    TIFFRGBAImage *image = &self->image;
    self->alpha_sample = image->photometric == PHOTOMETRIC_SEPARATED ? 4 : 1;
    if (!image->alpha || !image->isContig || image->photometric == PHOTOMETRIC_RGB ||
        image->bitspersample < 8 || image->samplesperpixel != self->alpha_sample + 1)
        return true;
    self->put_colors = image->put.contig;
    image->put.contig = put_with_alpha;
    return image->alpha == EXTRASAMPLE_ASSOCALPHA;
}

static void free_pixels(guchar *pixels, void *unused) {
    (void)unused;
    free(pixels);
}

static GdkPixbuf *read_pixels(reader *self) {
    TIFFRGBAImage *image = &self->image;
    const size_t count = (size_t)image->width * image->height;
    const bool multiplied = keep_alpha(self);
    uint32_t *pixels = rp_allocate(count, sizeof *pixels);
    image->req_orientation = image->orientation; /* libtiff can flip, but not turn */
    if (!TIFFRGBAImageGet(image, pixels, image->width, image->height)) {
        free(pixels);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        pixels[i] = SDL_SwapLE32(pixels[i]);
        if (multiplied)
            rp_divide_by_alpha((uint8_t *)&pixels[i]);
    }
    GdkPixbuf *pixbuf = gdk_pixbuf_new_from_data(
        (guchar *)pixels, GDK_COLORSPACE_RGB, true, 8, (int)image->width,
        (int)image->height, (int)(image->width * sizeof *pixels), free_pixels, NULL);
    char digits[8];
    gdk_pixbuf_set_option(pixbuf, "orientation", SDL_itoa(image->orientation, digits, 10));
    return pixbuf;
}

static void keep_error(const char *module, const char *format, va_list arguments) {
    (void)module;
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    SDL_SetError("%s", message);
}

GdkPixbuf *rp_tiff_read(const char *file) {
    TIFFSetErrorHandler(keep_error);
    TIFFSetWarningHandler(NULL);
    TIFF *tiff = TIFFOpen(file, "rm"); /* not mapped, as it may be saved meanwhile */
    if (!tiff)
        return NULL;
    reader self = {0};
    char reason[1024];
    GdkPixbuf *pixbuf = NULL;
    if (TIFFRGBAImageBegin(&self.image, tiff, false, reason)) {
        if (rp_picture_fits(self.image.width, self.image.height))
            pixbuf = read_pixels(&self);
        TIFFRGBAImageEnd(&self.image);
    } else {
        SDL_SetError("%s", reason);
    }
    TIFFClose(tiff);
    return pixbuf;
}
