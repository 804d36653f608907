#include "media/camera.h"

#include <cglm/cglm.h>

/* How far an orthographic camera sees either way; and how many times nearer and further
 * than its target one with perspective does. */
static const float orthographic_range = 16384;
static const float perspective_range = 100;

/* From pixels about the middle of the view, before zooming and turning. */
static rp_transform onto_view(rp_camera camera, rp_point size) {
    return rp_pose((rp_point){size.x / 2, size.y / 2}, -camera.angle,
                   (rp_point){camera.zoom, camera.zoom});
}

rp_transform rp_camera_transform(rp_camera camera, rp_point size) {
    return rp_compose(
        onto_view(camera, size),
        rp_box_transform((rp_rectangle){-camera.target.x, -camera.target.y, 1, 1}));
}

static void to_vector(rp_point3 point, vec3 vector) {
    glm_vec3_copy((vec3){(float)point.x, (float)point.y, (float)point.z}, vector);
}

/* From the world to the camera's own axes: right, up, and back from the eye. Returns the
 * distance to the target. */
static float look(rp_camera camera, mat4 view) {
    vec3 eye = {0}, target = {0};
    to_vector(camera.eye, eye);
    to_vector(camera.target, target);
    const bool upright = eye[0] != target[0] || eye[2] != target[2];
    glm_lookat(eye, target, upright ? (vec3){0, -1, 0} : (vec3){0, 0, 1}, view);
    return glm_vec3_distance(eye, target);
}

/* The pixels in a unit of the world, at the target and before zooming. */
static double magnification(rp_camera camera, rp_point size, float distance) {
    return camera.kind == RP_PERSPECTIVE
               ? size.y / (2 * distance * tan(camera.field_of_view / 2))
               : 1;
}

rp_matrix rp_camera_matrix(rp_camera camera, rp_point size) {
    mat4 view = {0}, projection;
    const float distance = look(camera, view);
    float scale = 1;
    if (camera.kind == RP_PERSPECTIVE) {
        glm_perspective((float)camera.field_of_view, 1, distance / perspective_range,
                        distance * perspective_range, projection);
        scale = (float)size.y / 2;
    } else {
        glm_ortho(-1, 1, -1, 1, -orthographic_range, orthographic_range, projection);
    }
    const rp_transform t = rp_compose(
        onto_view(camera, size), rp_box_transform((rp_rectangle){0, 0, scale, -scale}));
    mat4 pixels = {{(float)t.across.x, (float)t.across.y, 0, 0},
                   {(float)t.down.x, (float)t.down.y, 0, 0},
                   {0, 0, 1, 0},
                   {(float)t.origin.x, (float)t.origin.y, 0, 1}};
    rp_matrix matrix;
    glm_mat4_mulN((mat4 *[]){&pixels, &projection, &view}, 3, matrix.columns);
    return matrix;
}

bool rp_camera_project(rp_camera camera, rp_point size, rp_point3 point, rp_point *pixel) {
    if (camera.kind == RP_2D) {
        *pixel = rp_apply(rp_camera_transform(camera, size), (rp_point){point.x, point.y});
        return true;
    }
    rp_matrix matrix = rp_camera_matrix(camera, size);
    vec4 seen;
    glm_mat4_mulv(matrix.columns, (vec4){(float)point.x, (float)point.y, (float)point.z, 1},
                  seen);
    *pixel = (rp_point){seen[0] / seen[3], seen[1] / seen[3]};
    return seen[3] > 0;
}

rp_point3 rp_camera_unproject(rp_camera camera, rp_point size, rp_point pixel) {
    const rp_point off = rp_apply(rp_invert(onto_view(camera, size)), pixel);
    const rp_point3 target = camera.target;
    if (camera.kind == RP_2D)
        return (rp_point3){target.x + off.x, target.y + off.y, target.z};
    mat4 view = {0};
    const double scale = magnification(camera, size, look(camera, view));
    const double right = off.x / scale;
    const double up = -off.y / scale;
    return (rp_point3){target.x + right * view[0][0] + up * view[0][1],
                       target.y + right * view[1][0] + up * view[1][1],
                       target.z + right * view[2][0] + up * view[2][1]};
}
