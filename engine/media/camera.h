/* Cameras: from the world to the pixels of a view, and back. The world's x is to the
 * right, y down and z away. */
#ifndef RP_CAMERA_H
#define RP_CAMERA_H

#include "media/geometry.h"

#include <cglm/types.h>
#include <stdbool.h>

typedef struct {
    double x, y, z;
} rp_point3;

typedef enum {
    RP_2D,           /* ignores z */
    RP_ORTHOGRAPHIC, /* looks from the direction of its eye */
    RP_PERSPECTIVE
} rp_camera_kind;

typedef struct {
    rp_camera_kind kind;
    rp_point3 target; /* what is in the middle of the view */
    rp_point3 eye;    /* which is not at the target */
    double zoom;
    double angle;         /* clockwise */
    double field_of_view; /* from top to bottom */
} rp_camera;

/* Column by column, as OpenGL takes it. */
typedef struct {
    mat4 columns;
} rp_matrix;

/* Each of these is for a view of SIZE pixels. */

/* For a 2D CAMERA. */
rp_transform rp_camera_transform(rp_camera camera, rp_point size);

/* For any other. It gives the view's pixels for x and y, and OpenGL's depth for z. */
rp_matrix rp_camera_matrix(rp_camera camera, rp_point size);

/* Returns false if POINT is behind the camera. */
bool rp_camera_project(rp_camera camera, rp_point size, rp_point3 point, rp_point *pixel);

/* The point that is seen at PIXEL, and is as deep in the view as the target. */
rp_point3 rp_camera_unproject(rp_camera camera, rp_point size, rp_point pixel);

#endif
