/* The primitive that has a frame drawn between two ticks. */
#include "world/interpolation.h"

#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/schemas.h"
#include "guile/world.h"

/* TRACK is (schema angle? field ...), with the names of float fields. */
static rp_track to_track(SCM track) {
    SCM schema = scm_car(track);
    rp_track made = {.schema = rp_to_schema(schema),
                     .is_angle = scm_is_true(scm_cadr(track))};
    for (SCM names = scm_cddr(track); scm_is_pair(names) && made.count < RP_MAX_AXES;
         names = SCM_CDR(names))
        made.fields[made.count++] = rp_to_field(schema, SCM_CAR(names)).index;
    return made;
}

/* Calls THUNK on a stand-in for the world, in which TRACKS are LAG of a tick behind. BEFORE
 * and EARLIER are handles on the worlds of the last two ticks. */
static SCM call_interpolated(SCM before, SCM earlier, SCM tracks, SCM lag, SCM thunk) {
    scm_dynwind_begin(0);
    rp_world *world = rp_dynwind_stand_in();
    for (; scm_is_pair(tracks); tracks = SCM_CDR(tracks)) {
        const rp_track track = to_track(SCM_CAR(tracks));
        rp_interpolate(world, rp_to_world(before), rp_to_world(earlier), &track,
                       scm_to_double(lag));
    }
    SCM result = scm_call_0(thunk);
    scm_dynwind_end();
    return result;
}

void rp_init_interpolation(void) {
    rp_define_primitives(
        (const rp_primitive[]){{"%call-interpolated", 5, call_interpolated}, {0}});
}
