/* PCX files. SDL_image reads none that has alpha, or several pixels to a byte. */
#ifndef RP_PCX_H
#define RP_PCX_H

#include "media/image-format.h"

bool rp_is_pcx(rp_bytes file);

/* A new image, or NULL. */
SDL_Surface *rp_pcx_read(rp_bytes file);

#endif
