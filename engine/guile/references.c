#include "guile/references.h"

#include "guile/init.h"
#include "guile/primitives.h"

scm_t_bits rp_reference_tag;

SCM rp_reference(rp_reference_kind kind, SCM referent) {
    SCM reference = scm_new_smob(rp_reference_tag, SCM_UNPACK(referent));
    SCM_SET_SMOB_FLAGS(reference, kind);
    return reference;
}

static SCM is_reference(SCM object) { return scm_from_bool(rp_is_reference(object)); }

static SCM make_prototype(SCM object) { return rp_reference(RP_PROTOTYPE, object); }

static SCM make_shared(SCM object) { return rp_reference(RP_SHARED, object); }

static SCM make_written(SCM datum) { return rp_reference(RP_WRITTEN, datum); }

static SCM is_written(SCM object) {
    return scm_from_bool(rp_is_reference(object) &&
                         rp_reference_kind_of(object) == RP_WRITTEN);
}

static SCM referent(SCM reference) {
    scm_assert_smob_type(rp_reference_tag, reference);
    return rp_referent(reference);
}

static SCM set_referent(SCM reference, SCM object) {
    scm_assert_smob_type(rp_reference_tag, reference);
    SCM_SET_SMOB_OBJECT(reference, object);
    return SCM_UNSPECIFIED;
}

static SCM are_equal(SCM a, SCM b) {
    if (rp_reference_kind_of(a) != rp_reference_kind_of(b))
        return SCM_BOOL_F;
    return rp_reference_kind_of(a) == RP_WRITTEN
               ? scm_equal_p(rp_referent(a), rp_referent(b))
               : scm_eq_p(rp_referent(a), rp_referent(b));
}

static int print_reference(SCM reference, SCM port, scm_print_state *state) {
    scm_iprin1(rp_referent(reference), port, state);
    return 1;
}

void rp_init_references(void) {
    rp_reference_tag = scm_make_smob_type("reference", 0);
    scm_set_smob_equalp(rp_reference_tag, are_equal);
    scm_set_smob_print(rp_reference_tag, print_reference);
    rp_define_primitives((const rp_primitive[]){{"%reference?", 1, is_reference},
                                                {"%shared", 1, make_shared},
                                                {"%prototype", 1, make_prototype},
                                                {"%written", 1, make_written},
                                                {"%written?", 1, is_written},
                                                {"%referent", 1, referent},
                                                {"%set-referent!", 2, set_referent},
                                                {0}});
}
