#include "media/image-file.h"

#include "media/icon.h"
#include "media/picture.h"
#include "media/tiff.h"

#include <SDL_image.h>
#include <gdk-pixbuf/gdk-pixbuf.h>

/* A size of zero stops the loader before it takes memory for the pixels. */
static void check_size(GdkPixbufLoader *loader, int width, int height, bool *fits) {
    *fits = rp_picture_fits(width, height);
    if (!*fits)
        gdk_pixbuf_loader_set_size(loader, 0, 0);
}

/* Naming the FORMAT spares GdkPixbuf from looking in the system's MIME database. Its loader
 * would take a file that is cut short, so one without the format's ENDING is refused. */
static GdkPixbuf *read_pixbuf(const char *file, const char *format, const char *ending) {
    g_autoptr(GError) error = NULL;
    g_autofree char *bytes = NULL;
    g_autoptr(GdkPixbufLoader) loader = NULL;
    size_t size;
    bool fits = true;
    if (g_file_get_contents(file, &bytes, &size, &error) &&
        memmem(bytes, size, ending, strlen(ending)) &&
        (loader = gdk_pixbuf_loader_new_with_type(format, &error))) {
        g_signal_connect(loader, "size-prepared", G_CALLBACK(check_size), &fits);
        if (gdk_pixbuf_loader_write(loader, (const guchar *)bytes, size, &error) &&
            gdk_pixbuf_loader_close(loader, &error) && gdk_pixbuf_loader_get_pixbuf(loader))
            return g_object_ref(gdk_pixbuf_loader_get_pixbuf(loader));
    }
    if (fits)
        SDL_SetError("%s", error ? error->message : "it is cut short");
    return NULL;
}

/* Takes PIXBUF, which may be NULL. */
static SDL_Surface *upright_surface(GdkPixbuf *pixbuf) {
    if (!pixbuf)
        return NULL;
    g_autoptr(GdkPixbuf) upright = gdk_pixbuf_apply_embedded_orientation(pixbuf);
    g_object_unref(pixbuf);
    SDL_Surface *borrowed = SDL_CreateRGBSurfaceWithFormatFrom(
        gdk_pixbuf_get_pixels(upright), gdk_pixbuf_get_width(upright),
        gdk_pixbuf_get_height(upright), 0, gdk_pixbuf_get_rowstride(upright),
        gdk_pixbuf_get_has_alpha(upright) ? SDL_PIXELFORMAT_RGBA32 : SDL_PIXELFORMAT_RGB24);
    SDL_Surface *copy = SDL_ConvertSurfaceFormat(borrowed, SDL_PIXELFORMAT_RGBA32, 0);
    SDL_FreeSurface(borrowed);
    return copy;
}

SDL_Surface *rp_read_image(const char *file) {
    SDL_RWops *source = SDL_RWFromFile(file, "rb");
    if (!source)
        return NULL;
    SDL_Surface *surface =
        IMG_isPNG(source)   ? upright_surface(read_pixbuf(file, "png", "IEND"))
        : IMG_isJPG(source) ? upright_surface(read_pixbuf(file, "jpeg", "\xff\xd9"))
        : IMG_isTIF(source) ? upright_surface(rp_tiff_read(file))
                            : IMG_Load(file);
    if (surface && (IMG_isICO(source) || IMG_isCUR(source)))
        rp_icon_restore_alpha(surface, source);
    SDL_RWclose(source);
    return surface;
}
