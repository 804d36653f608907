/* What C knows of the points of scripts (coroutines/stack-maps.scm), and of their native
 * code. It asks Scheme once for each edition of the programs, and checks the code once for
 * each round of turns. */
#ifndef RP_GUILE_SCRIPT_POINTS_H
#define RP_GUILE_SCRIPT_POINTS_H

#include "guile/linked.h"

typedef struct {
    SCM subject;             /* a script's handle, for its entry; or ATOM's address */
    rp_atom *atom, *program; /* (KEY LABEL), and KEY */
    uint64_t round;          /* that the next two are for */
    rp_linked *code;         /* that it is in, or NULL */
    bool resumable;          /* by that */
    rp_word plain_site;      /* its site there, once it is known to be in no query; or 0 */
    bool tail, fork;
    bool local;                    /* whether it is in a local procedure or a branch */
    long number, procedure, count; /* the last is of its locals */
    long arity;                    /* of a script that has only required arguments; or -1 */
    SCM header, targets;
    SCM edition, box, link; /* the last is a thunk, which may put code in BOX */
} rp_point;

/* Between two rounds, the code of scripts may have changed. DESCRIBE is `describe-point' of
 * scripts/native.scm. */
typedef struct {
    uint64_t number;
    SCM edition, describe;
} rp_round;

enum { RP_RECENT_POINTS = 1024 };

extern rp_point *rp_recent_points[RP_RECENT_POINTS];

rp_point *rp_look_up_point(SCM subject);
void rp_update_point(rp_point *point, const rp_round *round);

static inline rp_point *rp_point_in_round(rp_point *point, const rp_round *round) {
    if (point->round != round->number)
        rp_update_point(point, round);
    return point;
}

static inline rp_point *rp_point_of(SCM subject, const rp_round *round) {
    const scm_t_bits bits = SCM_UNPACK(subject);
    rp_point **recent = &rp_recent_points[(bits >> 5 ^ bits >> 15) % RP_RECENT_POINTS];
    if (!*recent || !scm_is_eq((*recent)->subject, subject))
        *recent = rp_look_up_point(subject);
    return rp_point_in_round(*recent, round);
}

static inline rp_point *rp_point_of_frame(const rp_script_cell *mark,
                                          const rp_round *round) {
    return rp_point_of(SCM_I_MAKINUM((intptr_t)mark->atom), round);
}

#endif
