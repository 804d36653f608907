/* Sprite sheets as Scheme objects. sheets.c has the primitives that build them and draw
 * their frames. Scheme has checked what it passes to those. */
#ifndef RP_GUILE_SHEETS_H
#define RP_GUILE_SHEETS_H

#include "media/sheet.h"

#include <libguile.h>

rp_sheet *rp_to_sheet(SCM sheet);

/* Returns (picture width height) for IMAGE, which was read from FILE, and is taken as by
 * rp_picture_take(). The picture must then be given to a sheet. */
SCM rp_from_image(SDL_Surface *image, int32_t key, SCM file);

#endif
