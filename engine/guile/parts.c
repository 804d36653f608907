#include "guile/parts.h"

#include "guile/datum.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/schemas.h"

static scm_t_bits part_tag;

const rp_part *rp_as_part(SCM object) {
    return SCM_SMOB_PREDICATE(part_tag, object) ? (const rp_part *)SCM2PTR(object) : NULL;
}

static const rp_part *to_part(SCM object) {
    scm_assert_smob_type(part_tag, object);
    return rp_as_part(object);
}

static SCM name_of(SCM schema) { return rp_from_atom(rp_to_schema(schema)->name); }

static rp_part_field to_part_field(SCM schema, SCM keyword, SCM value) {
    if (!scm_is_keyword(keyword))
        rp_raise("`~a' takes keywords and values, such as #:x 3, not ~s",
                 scm_list_2(name_of(schema), keyword));
    if (SCM_UNBNDP(value))
        rp_raise("~s of `~a' has no value", scm_list_2(keyword, name_of(schema)));
    SCM name = scm_keyword_to_symbol(keyword);
    return (rp_part_field){name, rp_coerce(schema, name, value)};
}

static SCM take(SCM *list) {
    if (scm_is_null(*list))
        return SCM_UNDEFINED;
    SCM first = SCM_CAR(*list);
    *list = SCM_CDR(*list);
    return first;
}

/* The first three keywords and values are optional arguments, so that they need no list. */
static SCM make_part(SCM owner, SCM schema, SCM key1, SCM value1, SCM key2, SCM value2,
                     SCM key3, SCM value3, SCM rest) {
    const SCM first[][2] = {{key1, value1}, {key2, value2}, {key3, value3}};
    const size_t few = !SCM_UNBNDP(key1) + !SCM_UNBNDP(key2) + !SCM_UNBNDP(key3);
    const size_t count = scm_is_null(rest) ? few : few + (scm_ilength(rest) + 1) / 2;
    rp_part *part = scm_gc_malloc(sizeof *part + count * sizeof(rp_part_field), "part");
    *part = (rp_part){.tag = part_tag, .count = count, .owner = owner};
    for (size_t i = 0; i < count; i++) {
        SCM keyword = i < few ? first[i][0] : take(&rest);
        part->fields[i] =
            to_part_field(schema, keyword, i < few ? first[i][1] : take(&rest));
    }
    return SCM_PACK_POINTER(part);
}

static SCM is_part(SCM object) { return scm_from_bool(rp_as_part(object)); }

static SCM part_owner(SCM part) { return to_part(part)->owner; }

/* Returns an alist. */
static SCM part_fields(SCM object) {
    const rp_part *part = to_part(object);
    SCM fields = SCM_EOL;
    for (size_t i = part->count; i-- > 0;)
        fields = scm_acons(part->fields[i].name, part->fields[i].value, fields);
    return fields;
}

static SCM are_equal(SCM a, SCM b) {
    return scm_is_eq(part_owner(a), part_owner(b))
               ? scm_equal_p(part_fields(a), part_fields(b))
               : SCM_BOOL_F;
}

static int print_part(SCM part, SCM port, scm_print_state *state) {
    (void)state;
    scm_call_2(scm_c_public_ref("reprise internal world components", "print-part"), part,
               port);
    return 1;
}

void rp_init_parts(void) {
    part_tag = scm_make_smob_type("part", 0);
    scm_set_smob_equalp(part_tag, are_equal);
    scm_set_smob_print(part_tag, print_part);
    scm_c_define_gsubr("%part", 2, 6, 1, make_part);
    scm_c_export("%part", NULL);
    rp_define_primitives((const rp_primitive[]){{"%part?", 1, is_part},
                                                {"%part-owner", 1, part_owner},
                                                {"%part-fields", 1, part_fields},
                                                {0}});
}
