/* References: wrappers by which plain data can stand for any Scheme object. Ledgers,
 * operations and specs have them where the user's values are not plain, or must keep their
 * identity. */
#ifndef RP_GUILE_REFERENCES_H
#define RP_GUILE_REFERENCES_H

#include <libguile.h>
#include <stdbool.h>

typedef enum {
    RP_SHARED,    /* it stands for the object itself */
    RP_PROTOTYPE, /* for a new copy of it */
    RP_WRITTEN    /* for what a plain datum describes: see objects/written.scm */
} rp_reference_kind;

extern scm_t_bits rp_reference_tag;

static inline bool rp_is_reference(SCM object) {
    return SCM_SMOB_PREDICATE(rp_reference_tag, object);
}

static inline rp_reference_kind rp_reference_kind_of(SCM reference) {
    return (rp_reference_kind)SCM_SMOB_FLAGS(reference);
}

static inline SCM rp_referent(SCM reference) { return SCM_SMOB_OBJECT(reference); }

SCM rp_reference(rp_reference_kind kind, SCM referent);

#endif
