/* Collision response for bodies that meet more than boxes, or that bounce or keep their
 * footing: sliding along faces at any angle, and walking on slopes. */
#ifndef RP_SLIDING_H
#define RP_SLIDING_H

#include "sim/scene.h"

/* Whether BODY has a compound shape, or may meet one in AREA. */
bool rp_meets_compound(rp_scene *scene, const rp_actor *body, rp_box area);

/* The face of a box that one with NORMAL is like to BODY: ground, ceiling or a wall. */
rp_hit rp_face_like(const rp_actor *body, rp_vector normal);

/* Moves BODY by MOTION, or up to what stops it. */
void rp_advance_shape(rp_scene *scene, rp_actor *body, rp_vector motion);

/* How BODY has to move so that MOVER, which is about to go by MOTION, does not take it in.
 * One that keeps its footing is lifted by a slope, where another is pushed out from it. */
rp_vector rp_way_round(const rp_actor *body, const rp_actor *mover, rp_vector motion);

/* Gets BODY as far in the direction of MOTION as that goes, by sliding along what is in the
 * way. PUSHER is not. Returns whether it could. */
bool rp_shove_shape(rp_scene *scene, rp_actor *body, const rp_actor *pusher,
                    rp_vector motion);

/* Bounces BODY off a face with NORMAL that goes at VELOCITY, and returns whether it did. */
bool rp_rebound(rp_actor *body, rp_vector normal, rp_vector velocity);

/* Lifts BODY out of solids by the shortest way along an axis, if that is no longer than the
 * body. */
void rp_depenetrate_shape(rp_scene *scene, rp_actor *body);

/* For a BODY that no axis leads out: lifts it diagonally, by less than half its size. */
void rp_lift_out_of_corner(rp_scene *scene, rp_actor *body);

/* Moves BODY by its velocity, adds its bends to its trajectory, and reports collisions.
 * SHIFT is how far platforms have moved it. */
void rp_slide_shape(rp_scene *scene, rp_actor *body, rp_vector shift);

#endif
