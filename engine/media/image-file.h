/* Image files. SDL_image reads most formats. It loses a PNG's transparent grey, a JPEG's
 * CMYK and orientation, and a TIFF's alpha, so those three go to other libraries. None of
 * them needs a plug-in, which a packed game would lack. */
#ifndef RP_IMAGE_FILE_H
#define RP_IMAGE_FILE_H

#include <SDL_surface.h>

/* A new surface with the image upright and its colours not multiplied by their alpha, or
 * NULL. */
SDL_Surface *rp_read_image(const char *file);

#endif
