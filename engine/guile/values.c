#include "guile/values.h"

#include "guile/datum.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/references.h"
#include "guile/world.h"
#include "world/entity.h"
#include "world/hash.h"

#include <gc/gc.h>

/* Storing a value must not cost its size, so only so many parts are looked at. */
enum { PARTS_CHECKED = 32 };

static bool is_unsavable(SCM object) {
    return SCM_PORTP(object) || SCM_I_IS_THREAD(object) || SCM_POINTER_P(object) ||
           ((SCM_BIGP(object) || SCM_FRACTIONP(object)) && !rp_is_plain(object)) ||
           (SCM_PROGRAM_P(object) && (SCM_PROGRAM_IS_CONTINUATION(object) ||
                                      SCM_PROGRAM_IS_PARTIAL_CONTINUATION(object)));
}

static SCM snapshot_type; /* a variable */

/* Returns what PROCEDURE has captured, if that is one thing; or else #f. */
static SCM only_free_variable(SCM procedure) {
    return SCM_PROGRAM_P(procedure) && SCM_PROGRAM_NUM_FREE_VARIABLES(procedure) == 1
               ? SCM_PROGRAM_FREE_VARIABLE_REF(procedure, 0)
               : SCM_BOOL_F;
}

/* As tracking/closures.scm lays one out. */
static bool seems_to_have_site(SCM closure) {
    SCM captured = only_free_variable(closure);
    return SCM_I_IS_VECTOR(captured) && SCM_I_VECTOR_LENGTH(captured) &&
           SCM_STRUCTP(SCM_SIMPLE_VECTOR_REF(captured, 0));
}

/* Whether OBJECT is of a kind that a file may be unable to make again. */
static bool is_doubtful(SCM object) {
    if (SCM_STRUCTP(object))
        return scm_is_eq(SCM_STRUCT_VTABLE(object), SCM_VARIABLE_REF(snapshot_type));
    if (SCM_PROGRAM_P(object))
        return SCM_PROGRAM_NUM_FREE_VARIABLES(object) && !seems_to_have_site(object);
    return SCM_HAS_TYP7(object, scm_tc7_weak_table) || SCM_I_WVECTP(object) ||
           SCM_FLUID_P(object);
}

static bool can_be_found(SCM part, SCM record) {
    return scm_is_true(scm_call_2(
        scm_c_public_ref("reprise internal objects names", "found-again?"), part, record));
}

static bool is_record(SCM object) {
    return SCM_STRUCTP(object) && !SCM_MODULEP(object) &&
           !SCM_STRUCT_APPLICABLE_P(object) &&
           !SCM_STRUCT_VTABLE_FLAG_IS_SET(object, SCM_VTABLE_FLAG_VTABLE);
}

SCM rp_unsavable_part(SCM value) {
    struct {
        SCM object, record; /* the innermost that it is in, or #f */
    } parts[PARTS_CHECKED];
    parts[0].object = value;
    parts[0].record = SCM_BOOL_F;
    size_t count = 1;
    for (size_t i = 0; i < count; i++) {
        SCM part = parts[i].object;
        if (SCM_IMP(part))
            continue;
        if (!scm_is_pair(part) &&
            (is_unsavable(part) ||
             (is_doubtful(part) && !can_be_found(part, parts[i].record))))
            return part;
        const bool pair = scm_is_pair(part), record = is_record(part);
        const size_t length = pair                    ? 2
                              : record                ? SCM_STRUCT_SIZE(part)
                              : SCM_I_IS_VECTOR(part) ? SCM_I_VECTOR_LENGTH(part)
                                                      : 0;
        for (size_t j = 0; j < length && j < PARTS_CHECKED && count < PARTS_CHECKED; j++)
            if (!record || !SCM_STRUCT_FIELD_IS_UNBOXED(part, j)) {
                parts[count].object = SCM_CELL_OBJECT(part, j + !pair);
                parts[count++].record = record ? part : parts[i].record;
            }
    }
    return SCM_BOOL_F;
}

bool rp_is_scalar(SCM value) {
    return scm_is_number(value) || scm_is_bool(value) || scm_is_null(value) ||
           SCM_CHARP(value) || scm_is_keyword(value) ||
           (scm_is_symbol(value) && scm_is_true(scm_symbol_interned_p(value)));
}

static bool is_literal(SCM value) {
    return SCM_NIMP(value) && !GC_base(SCM_UNPACK_POINTER(value)) && rp_is_plain(value);
}

SCM rp_value_to_spec(SCM value) {
    return rp_is_scalar(value) || rp_is_reference(value) || is_literal(value)
               ? value
               : rp_reference(RP_SHARED, value);
}

SCM rp_resolve(SCM spec) {
    if (!rp_is_reference(spec))
        return spec;
    switch (rp_reference_kind_of(spec)) {
    case RP_SHARED:
        return rp_referent(spec);
    case RP_PROTOTYPE:
        return scm_call_1(scm_c_public_ref("reprise internal objects copy", "copy-data"),
                          rp_referent(spec));
    default:
        return scm_call_1(
            scm_c_public_ref("reprise internal objects written", "written->value"),
            rp_referent(spec));
    }
}

static SCM spec_to_value(SCM spec) { return rp_from_value_atom(rp_to_atom(spec)); }

rp_atom *rp_to_value_atom(SCM value) {
    if (SCM_NIMP(value) &&
        (scm_is_pair(value) || SCM_I_IS_VECTOR(value) || SCM_STRUCTP(value)) &&
        !rp_is_reference(value) && GC_base(SCM_UNPACK_POINTER(value)))
        return rp_to_shared_atom(value);
    value = is_literal(value) ? spec_to_value(value) : rp_resolve(value);
    return rp_to_atom(rp_is_scalar(value) ? value : rp_reference(RP_SHARED, value));
}

SCM rp_from_value_atom(const rp_atom *atom) {
    return rp_kind_of_atom(atom) == RP_ATOM_SHARED
               ? SCM_PACK_POINTER(*rp_atom_objects(atom))
               : rp_resolve(rp_from_atom(atom));
}

void rp_own_value(rp_world *world, rp_entity entity, rp_field_id field) {
    rp_cell cell;
    if (rp_field_type(field) == RP_VALUE &&
        rp_get(world, entity, field, RP_PRESENT, &cell) == RP_OK &&
        rp_kind_of_atom(cell.atom) == RP_ATOM_TO_COPY) {
        cell.atom = rp_to_value_atom(rp_from_value_atom(cell.atom));
        rp_set(world, entity, field, RP_PRESENT, cell);
    }
}

void rp_raise_unsavable(SCM component, SCM field, SCM value) {
    rp_raise("field `~a' of `~a' takes only what can be saved, not ~s",
             scm_list_3(field, component, rp_unsavable_part(value)));
}

static SCM check_value(SCM component, SCM field, SCM value) {
    if (scm_is_true(rp_unsavable_part(value)))
        rp_raise_unsavable(component, field, value);
    return value;
}

static SCM is_scalar_p(SCM value) { return scm_from_bool(rp_is_scalar(value)); }

static SCM is_plain_p(SCM value) { return scm_from_bool(rp_is_plain(value)); }

static void add_object(void *object, void *list) {
    *(SCM *)list = scm_cons(SCM_PACK_POINTER(object), *(SCM *)list);
}

/* Returns a list of the objects in the world's fields, events and repairs. */
static SCM held_objects(void) {
    SCM list = SCM_EOL;
    if (rp_atoms_holding(rp_store_atoms(rp_the_store())))
        rp_world_visit_objects(rp_world_to_read(), add_object, &list);
    return list;
}

/* Returns a fixnum, made of the whole number HASH and of PIECE, which is plain. */
static SCM mix(SCM hash, SCM piece) {
    uint64_t added = 0;
    if (scm_is_bytevector(piece))
        added = XXH3_64bits(SCM_BYTEVECTOR_CONTENTS(piece), SCM_BYTEVECTOR_LENGTH(piece));
    else if (SCM_I_INUMP(piece))
        added = SCM_I_INUM(piece);
    else
        rp_try_hash(piece, &added);
    return SCM_I_MAKINUM(rp_hash_add(scm_to_uint64(hash), added) >> 4);
}

void rp_init_values(void) {
    snapshot_type = scm_c_define("%snapshot-type", SCM_BOOL_F);
    scm_c_export("%snapshot-type", NULL);
    rp_define_primitives(
        (const rp_primitive[]){{"%value->spec", 1, rp_value_to_spec},
                               {"%spec->value", 1, spec_to_value},
                               {"%check-value", 3, check_value},
                               {"%unsavable-part", 1, rp_unsavable_part},
                               {"%only-free-variable", 1, only_free_variable},
                               {"%resolve", 1, rp_resolve},
                               {"%scalar?", 1, is_scalar_p},
                               {"%plain?", 1, is_plain_p},
                               {"%held-objects", 0, held_objects},
                               {"%mix", 2, mix},
                               {0}});
}
