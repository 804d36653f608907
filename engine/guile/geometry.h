/* Scheme's numbers and lists as the points, rectangles and colours that drawing takes. */
#ifndef RP_GUILE_GEOMETRY_H
#define RP_GUILE_GEOMETRY_H

#include "media/camera.h"

#include <libguile.h>

double rp_to_real(SCM number);
rp_point rp_to_point(SCM x, SCM y);
rp_point rp_to_pair(SCM list);         /* (x y) */
rp_point3 rp_to_triple(SCM list);      /* (x y z) */
rp_rectangle rp_to_rectangle(SCM box); /* (x y width height) */

/* COLOR is #xRRGGBB, and ALPHA is from 0 to 1. */
rp_color rp_to_color(SCM color, SCM alpha);

#endif
