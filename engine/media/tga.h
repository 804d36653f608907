/* TGA files. SDL_image drops the alpha of their palettes and of 16-bit pixels. */
#ifndef RP_TGA_H
#define RP_TGA_H

#include "media/image-format.h"

/* A new image, or NULL. */
SDL_Surface *rp_tga_read(rp_bytes file);

#endif
