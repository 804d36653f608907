/* Drawing shapes of one colour. An OUTLINE is the width of the border that is drawn. */
#ifndef RP_SHAPES_H
#define RP_SHAPES_H

#include "media/batch.h"

#define RP_FILLED INFINITY /* as an outline */

enum { RP_MAX_CORNERS = 1024 /* of a polygon that is filled */ };

/* The outline is within BOX, and so is that of a circle. */
void rp_draw_rectangle(rp_batch *batch, rp_rectangle box, double radius, double outline,
                       rp_color color);

/* The part of a circle that goes clockwise from one angle to another. */
void rp_draw_arc(rp_batch *batch, rp_point centre, double radius, double from, double to,
                 double outline, rp_color color);

/* A line through COUNT POINTS, and if CLOSED back to the first. */
void rp_draw_lines(rp_batch *batch, const rp_point *points, size_t count, bool closed,
                   double width, rp_color color);

/* Fills a polygon, which may be concave but does not cross itself. */
void rp_draw_polygon(rp_batch *batch, const rp_point *points, size_t count, rp_color color);

/* A box with a lit side and a dark one, turned about x, then y, then z by ANGLES. */
void rp_draw_cuboid(rp_batch *batch, rp_point3 centre, rp_point3 size, rp_point3 angles,
                    rp_color color);

#endif
