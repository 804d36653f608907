#include "media/image-file.h"

#include "media/aseprite.h"
#include "media/icon.h"
#include "media/netpbm.h"
#include "media/orientation.h"
#include "media/pcx.h"
#include "media/tga.h"
#include "media/tiff.h"
#include "media/truncation.h"
#include "media/xcf.h"

#include <SDL_image.h>
#include <gdk-pixbuf/gdk-pixbuf.h>

/* A size of zero stops the loader before it takes memory for the pixels. */
static void check_size(GdkPixbufLoader *loader, int width, int height, bool *fits) {
    *fits = rp_picture_fits(width, height);
    if (!*fits)
        gdk_pixbuf_loader_set_size(loader, 0, 0);
}

static SDL_Surface *upright_copy(GdkPixbuf *pixbuf) {
    SDL_Surface *borrowed = SDL_CreateRGBSurfaceWithFormatFrom(
        gdk_pixbuf_get_pixels(pixbuf), gdk_pixbuf_get_width(pixbuf),
        gdk_pixbuf_get_height(pixbuf), 0, gdk_pixbuf_get_rowstride(pixbuf),
        gdk_pixbuf_get_has_alpha(pixbuf) ? SDL_PIXELFORMAT_RGBA32 : SDL_PIXELFORMAT_RGB24);
    SDL_Surface *copy = SDL_ConvertSurfaceFormat(borrowed, SDL_PIXELFORMAT_RGBA32, 0);
    SDL_FreeSurface(borrowed);
    const char *orientation = gdk_pixbuf_get_option(pixbuf, "orientation"); /* a JPEG's */
    return rp_turn_upright(copy, orientation ? SDL_atoi(orientation) : 0);
}

/* Naming the FORMAT spares GdkPixbuf from looking in the system's MIME database. */
static SDL_Surface *read_with_gdk(rp_bytes file, const char *format) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GdkPixbufLoader) loader = gdk_pixbuf_loader_new_with_type(format, &error);
    bool fits = true;
    if (loader) {
        g_signal_connect(loader, "size-prepared", G_CALLBACK(check_size), &fits);
        if (gdk_pixbuf_loader_write(loader, file.data, file.size, &error) &&
            gdk_pixbuf_loader_close(loader, &error) && gdk_pixbuf_loader_get_pixbuf(loader))
            return upright_copy(gdk_pixbuf_loader_get_pixbuf(loader));
    }
    if (fits)
        SDL_SetError("%s", error ? error->message : "it has no pixels");
    return NULL;
}

static SDL_Surface *read_png(rp_bytes file) {
    return rp_turn_upright(read_with_gdk(file, "png"), rp_png_orientation(file));
}

static SDL_Surface *read_icon(rp_bytes file, SDL_RWops *source) {
    const rp_bytes choice = rp_icon_choice(file);
    if (rp_bytes_match(choice, 0, "\x89PNG"))
        return rp_is_truncated(choice) ? rp_image_damaged(NULL) : read_png(choice);
    SDL_Surface *image = IMG_Load_RW(source, false);
    if (image)
        rp_icon_restore_alpha(image, choice);
    return image;
}

/* SDL takes any compression that it does not know for none. */
static SDL_Surface *read_bmp(rp_bytes file, SDL_RWops *source) {
    enum {
        HEADER_SIZE_AT = 14,
        COMPRESSION_AT = 30,
        WITH_COMPRESSION = 20,
        LAST_KNOWN = 3
    };
    if (rp_little_endian(file, HEADER_SIZE_AT, 4) >= WITH_COMPRESSION &&
        rp_little_endian(file, COMPRESSION_AT, 4) > LAST_KNOWN)
        return rp_image_unsupported(NULL, "an unknown kind of BMP compression");
    return IMG_LoadBMP_RW(source);
}

/* SDL_image passes over the parts of an SVG that it cannot draw. It cannot clip either, but
 * a path that is the picture's own rectangle clips nothing. */
static SDL_Surface *read_svg(rp_bytes file, SDL_RWops *source) {
    const char *text = (const char *)file.data;
    if (!strstr(text, "</svg"))
        return rp_image_damaged(NULL);
    SDL_Surface *image = IMG_LoadSVG_RW(source);
    if (!image)
        return NULL;
    g_autofree char *pattern = g_strdup_printf(
        "(<!--.*?-->|<defs>\\s*<clipPath[^>]*>\\s*"
        "<rect width=\"%d\" height=\"%d\"( fill=\"\\w+\")?/>\\s*</clipPath>)(*SKIP)(*FAIL)"
        "|<(text|flowRoot|image|use|symbol|pattern|clipPath)\\b"
        "|\\b(filter|mask|marker(-\\w+)?)\\s*[:=][\\s\"']*url",
        image->w, image->h);
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_DOTALL, 0)
               ? rp_image_unsupported(image, "text, images, clones, patterns, markers, "
                                             "filters, masks or clipping")
               : image;
}

/* SDL_image pads the rows of an IFF picture, and takes a plane of alpha for one of colour.
 */
static SDL_Surface *read_lbm(rp_bytes file, SDL_RWops *source) {
    enum { HEADER_AT = 12, WIDTH_AT = 20, PLANES_AT = 28, MASKING_AT, COMPRESSION_AT };
    if (!rp_bytes_match(file, HEADER_AT, "BMHD"))
        return rp_image_damaged(NULL);
    const uint32_t planes = rp_big_endian(file, PLANES_AT, 1);
    if (planes == 32 || rp_big_endian(file, MASKING_AT, 1) & 1)
        return rp_image_unsupported(NULL, "a plane of alpha");
    bool has_palette = false;
    for (uint64_t at = HEADER_AT; at < file.size && !rp_bytes_match(file, at, "BODY");
         at += 8 + (rp_big_endian(file, at + 4, 4) + UINT64_C(1)) / 2 * 2)
        has_palette |= rp_bytes_match(file, at, "CMAP") && rp_big_endian(file, at + 4, 4);
    if ((has_palette ? planes > 8 : planes != 24) ||
        rp_big_endian(file, COMPRESSION_AT, 1) > 1)
        return rp_image_unsupported(NULL, "an unknown kind of IFF pixels");
    SDL_Surface *padded = IMG_LoadLBM_RW(source);
    SDL_Surface *image =
        padded ? rp_new_image(rp_big_endian(file, WIDTH_AT, 2), padded->h) : NULL;
    if (image)
        SDL_BlitSurface(padded, NULL, image, NULL);
    SDL_FreeSurface(padded);
    return image;
}

/* A TGA is known only by its NAME. */
static SDL_Surface *read_by_format(const char *name, rp_bytes file, SDL_RWops *source) {
    const char *extension = strrchr(name, '.');
    if (rp_is_truncated(file))
        return rp_image_damaged(NULL);
    if (IMG_isPNG(source))
        return read_png(file);
    if (IMG_isJPG(source))
        return read_with_gdk(file, "jpeg");
    if (rp_is_tiff(file))
        return rp_tiff_read(name);
    if (rp_is_aseprite(file))
        return rp_aseprite_read(file);
    if (extension && !SDL_strcasecmp(extension, ".tga"))
        return rp_tga_read(file);
    if (rp_is_pcx(file))
        return rp_pcx_read(file);
    if (rp_is_netpbm(file))
        return rp_netpbm_read(file);
    if (IMG_isXCF(source))
        return rp_xcf_read(file);
    if (IMG_isICO(source) || IMG_isCUR(source))
        return read_icon(file, source);
    if (IMG_isBMP(source))
        return read_bmp(file, source);
    if (IMG_isLBM(source))
        return read_lbm(file, source);
    if (IMG_isWEBP(source))
        return rp_turn_upright(IMG_LoadWEBP_RW(source), rp_webp_orientation(file));
    if (IMG_isSVG(source))
        return read_svg(file, source);
    return IMG_Load_RW(source, false);
}

SDL_Surface *rp_read_image(const char *file) {
    size_t size = 0;
    uint8_t *data = SDL_LoadFile(file, &size); /* which ends it with a zero */
    if (!data)
        return NULL;
    SDL_RWops *source = size <= INT_MAX ? SDL_RWFromConstMem(data, (int)size) : NULL;
    SDL_Surface *image = source ? read_by_format(file, (rp_bytes){data, size}, source)
                                : rp_image_damaged(NULL);
    if (source)
        SDL_RWclose(source);
    SDL_free(data);
    return image;
}
