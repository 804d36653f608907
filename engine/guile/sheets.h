/* Sprite sheets as Scheme objects. sheets.c has the primitives that build them and draw
 * their frames. Scheme has checked what it passes to those. */
#ifndef RP_GUILE_SHEETS_H
#define RP_GUILE_SHEETS_H

#include "media/sheet.h"

#include <libguile.h>

rp_sheet *rp_to_sheet(SCM sheet);

#endif
