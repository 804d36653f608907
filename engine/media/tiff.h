/* TIFF files, through libtiff. */
#ifndef RP_TIFF_H
#define RP_TIFF_H

#include <gdk-pixbuf/gdk-pixbuf.h>

/* The first image of FILE as it is stored, with its option "orientation"; or NULL. */
GdkPixbuf *rp_tiff_read(const char *file);

#endif
