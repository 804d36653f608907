/* Image files. Each format goes to a reader that gets its alpha, colours and orientation
 * right: GdkPixbuf for PNG and JPEG, a file of this folder for those that SDL_image
 * misreads, and SDL_image for the rest. None needs a plug-in, which a packed game would
 * lack. */
#ifndef RP_IMAGE_FILE_H
#define RP_IMAGE_FILE_H

#include <SDL_surface.h>

/* A new surface with the image upright and its colours not multiplied by their alpha; or
 * NULL, also for a file that uses what its reader would leave out. */
SDL_Surface *rp_read_image(const char *file);

#endif
