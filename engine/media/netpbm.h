/* PBM, PGM, PPM and PAM files. SDL_image reads none that has alpha or 16-bit samples. */
#ifndef RP_NETPBM_H
#define RP_NETPBM_H

#include "media/image-format.h"

bool rp_is_netpbm(rp_bytes file);

/* A new image of the first in FILE, or NULL. */
SDL_Surface *rp_netpbm_read(rp_bytes file);

#endif
