#include "guile/script-points.h"

#include "guile/datum.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/world.h"

rp_point *rp_recent_points[RP_RECENT_POINTS];

/* By subject. Like the code that they are of, they last for good, and so do their atoms. */
static SCM points;

static SCM pointer_to_point(SCM subject) {
    SCM entry = scm_hashq_create_handle_x(points, subject, SCM_BOOL_F);
    if (scm_is_false(SCM_CDR(entry))) {
        rp_point *point = scm_gc_malloc(sizeof *point, "point");
        *point =
            (rp_point){.subject = subject, .header = SCM_BOOL_F, .edition = SCM_BOOL_F};
        if (SCM_I_INUMP(subject))
            point->atom = rp_atom_retain((rp_atom *)rp_slots(SCM_I_INUM(subject)));
        SCM_SETCDR(entry, scm_from_pointer(point, NULL));
    }
    return SCM_CDR(entry);
}

rp_point *rp_look_up_point(SCM subject) {
    return SCM_POINTER_VALUE(pointer_to_point(subject));
}

static void describe(rp_point *point, const rp_round *round) {
    enum { HEADER, COUNT, TARGETS, FORK, LOCAL, ARITY, BOX, LINK };
    SCM facts = scm_call_1(round->describe,
                           point->atom ? rp_from_atom(point->atom) : point->subject);
    point->edition = round->edition;
    point->box = SCM_BOOL_F;
    if (scm_is_false(facts))
        return;
    point->header = scm_c_vector_ref(facts, HEADER);
    if (!point->program)
        point->program = rp_atom_retain(rp_to_atom(scm_car(point->header)));
    point->number = scm_to_long(scm_cadr(point->header));
    point->procedure = scm_to_long(scm_caddr(point->header));
    point->tail = scm_is_true(scm_cadddr(point->header));
    point->count = scm_to_long(scm_c_vector_ref(facts, COUNT));
    point->targets = scm_c_vector_ref(facts, TARGETS);
    point->fork = scm_is_true(scm_c_vector_ref(facts, FORK));
    point->local = scm_is_true(scm_c_vector_ref(facts, LOCAL));
    point->arity = scm_to_long(scm_c_vector_ref(facts, ARITY));
    point->box = scm_c_vector_ref(facts, BOX);
    point->link = scm_c_vector_ref(facts, LINK);
}

static rp_linked *code_of(const rp_point *point) {
    if (scm_is_false(point->box))
        return NULL;
    rp_linked *code = rp_settled_code(point->box, rp_world_to_read());
    if (code)
        return code;
    scm_call_0(point->link);
    return rp_ready_code(point->box, rp_world_to_read());
}

void rp_update_point(rp_point *point, const rp_round *round) {
    if (!scm_is_eq(point->edition, round->edition))
        describe(point, round);
    rp_linked *code = code_of(point);
    point->plain_site = code == point->code ? point->plain_site : 0;
    point->code = code;
    point->resumable = point->code && scm_is_true(scm_memq(SCM_I_MAKINUM(point->number),
                                                           point->code->points));
    point->round = round->number;
}

static SCM script_point(SCM key, SCM label) {
    return pointer_to_point(SCM_I_MAKINUM((intptr_t)rp_to_atom(scm_list_2(key, label))));
}

void rp_init_script_points(void) {
    points = scm_gc_protect_object(scm_c_make_hash_table(0));
    rp_define_primitives((const rp_primitive[]){{"%script-point", 2, script_point}, {0}});
}
