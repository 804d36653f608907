/* A change to a Scheme object: on whose behalf it is made, whether that is allowed, and
 * whether the undo log has to hear of it. A SITE is #f, or a pair of the name of the
 * procedure that makes the change and of #f or a string such as "main.scm:12". */
#ifndef RP_GUILE_CHANGES_H
#define RP_GUILE_CHANGES_H

#include "world/regions.h"

#include <libguile.h>

/* Who is writing. All but the last are the kinds of writer in base/phase.scm. */
typedef enum {
    RP_BY_TICK,
    RP_BY_DRAWING,
    RP_BY_RULE,
    RP_BY_OUTSIDE_WORLD,
    RP_BY_FORK,
    RP_BY_SAVE,
    RP_BY_ENGINE,
    RP_BY_UNTRACKED,
    RP_BY_EDIT
} rp_writer_kind;

typedef struct {
    rp_writer_kind kind;
    SCM site;
    bool of_world; /* whether the object is known to be the world's */
    SCM lent;      /* or else the object, if a fork has it on loan (loans.h); or NULL */
} rp_change;

SCM rp_current_writer(void);

/* Raises an error that names the procedure of SITE. */
_Noreturn void rp_refuse_change(SCM site, const char *reason);

/* A thread inherits the writer of the code that starts it. */
rp_change rp_begin_change(SCM site);

/* Between ticks, an object is also the world's if the world holds it. */
rp_change rp_begin_change_of(SCM object, SCM site);

/* The same for VARIABLE, which is a top-level one. */
rp_change rp_begin_change_of_variable(SCM variable, SCM site);

/* Whether the old contents of the object have to be kept, by the undo log or by a fork. */
static inline bool rp_is_kept(const rp_change *now) { return now->of_world || now->lent; }

SCM rp_end_change(const rp_change *now, SCM object);

/* Returns whether EXTENT has been logged just now. */
bool rp_touch(rp_change *now, rp_extent extent);

#endif
