#include "guile/cells.h"

#include "guile/datum.h"
#include "guile/grid-data.h"
#include "guile/primitives.h"
#include "guile/shape-data.h"
#include "guile/symbols.h"
#include "guile/values.h"

#include <string.h>

static const struct {
    const char *name;
    const char *takes;
} types[RP_TYPE_COUNT] = {
    [RP_F64] = {"f64", "a real number"},
    [RP_F32] = {"f32", "a real number"},
    [RP_I32] = {"i32", "a whole number from -2147483648 to 2147483647"},
    [RP_BOOL] = {"bool", "#t or #f"},
    [RP_ENTITY] = {"entity", "an entity or #f"},
    [RP_SYMBOL] = {"symbol", "a symbol or #f"},
    [RP_VALUE] = {"value", NULL},
    [RP_GRID] = {"grid",
                 "a list of runs, such as ((0 5 1 1 _ 2)): a column, a row and tiles"},
    [RP_SHAPE] = {"shape", NULL},
};

static bool try_real(SCM value, double *real) {
    if (SCM_REALP(value))
        *real = SCM_REAL_VALUE(value);
    else if (SCM_I_INUMP(value))
        *real = (double)SCM_I_INUM(value);
    else if (scm_is_real(value))
        *real = scm_to_double(value);
    else
        return false;
    return true;
}

static bool try_i32(SCM value, int32_t *whole) {
    double real;
    if (!(SCM_I_INUMP(value) || scm_is_integer(value)) || !try_real(value, &real) ||
        real < INT32_MIN || real > INT32_MAX)
        return false;
    *whole = (int32_t)real;
    return true;
}

bool rp_try_cell(SCM value, rp_type type, rp_cell *cell) {
    *cell = (rp_cell){0};
    switch (type) {
    case RP_F64:
    case RP_F32:
        if (!try_real(value, &cell->f64))
            return false;
        if (type == RP_F32) {
            const float narrow = (float)cell->f64;
            *cell = (rp_cell){0};
            cell->f32 = narrow;
        }
        return true;
    case RP_I32:
        return try_i32(value, &cell->i32);
    case RP_BOOL:
        cell->flag = scm_is_true(value);
        return scm_is_bool(value);
    case RP_ENTITY:
        if (!SCM_I_INUMP(value) || SCM_I_INUM(value) <= 0)
            return scm_is_false(value);
        cell->entity = SCM_I_INUM(value);
        return true;
    case RP_SYMBOL:
        return (scm_is_symbol(value) || scm_is_false(value)) &&
               rp_try_atom(value, &cell->atom);
    case RP_GRID:
        return rp_try_runs(value, &cell->atom);
    case RP_SHAPE:
        return scm_is_false(rp_read_shape(value, &cell->atom));
    default:
        if (scm_is_true(rp_unsavable_part(value)))
            return false;
        cell->atom = rp_to_value_atom(value);
        return true;
    }
}

/* Words to end the error with, if VALUE is a vector that was meant for a number. */
static const char *vector_hint(SCM value, const rp_field *field) {
    if (!SCM_COMPLEXP(value) ||
        (field->type != RP_F64 && field->type != RP_F32 && field->type != RP_I32))
        return "";
    SCM name = rp_from_atom(field->name);
    return scm_is_eq(name, rp_symbol_named((rp_name){"x", 1})) ||
                   scm_is_eq(name, rp_symbol_named((rp_name){"y", 1}))
               ? "; a vector goes in x and y together, as p.xy or #:xy"
               : "; a vector needs a field of the type `value'";
}

rp_cell rp_to_cell(SCM value, const rp_atom *component, const rp_field *field) {
    rp_cell cell;
    if (!rp_try_cell(value, field->type, &cell)) {
        if (field->type == RP_GRID)
            rp_raise_if_bad_tile(value);
        if (field->type == RP_SHAPE)
            rp_raise("field `~a' of `~a' takes a shape: ~a",
                     scm_list_3(rp_from_atom(field->name), rp_from_atom(component),
                                rp_read_shape(value, &cell.atom)));
        if (field->type == RP_VALUE)
            rp_raise_unsavable(rp_from_atom(component), rp_from_atom(field->name), value);
        rp_raise("field `~a' of `~a' takes ~a, not ~s~a",
                 scm_list_5(rp_from_atom(field->name), rp_from_atom(component),
                            scm_from_utf8_string(types[field->type].takes), value,
                            scm_from_utf8_string(vector_hint(value, field))));
    }
    return cell;
}

rp_cell rp_spec_to_cell(SCM spec, const rp_atom *component, const rp_field *field) {
    if (field->type != RP_VALUE)
        return rp_to_cell(spec, component, field);
    return (rp_cell){.atom = rp_to_atom(spec)};
}

SCM rp_cell_to_spec(rp_cell cell, rp_type type) {
    return type == RP_VALUE ? rp_from_atom(cell.atom) : rp_from_cell(cell, type);
}

SCM rp_from_cell(rp_cell cell, rp_type type) {
    switch (type) {
    case RP_F64:
        return scm_from_double(cell.f64);
    case RP_F32:
        return scm_from_double(cell.f32);
    case RP_I32:
        return scm_from_int32(cell.i32);
    case RP_BOOL:
        return scm_from_bool(cell.flag);
    case RP_ENTITY:
        return cell.entity ? scm_from_uint64(cell.entity) : SCM_BOOL_F;
    case RP_GRID:
        return rp_from_grid(cell.atom);
    case RP_SHAPE:
        return rp_from_shape(cell.atom);
    case RP_VALUE:
        return rp_from_value_atom(cell.atom);
    default:
        return rp_from_atom(cell.atom);
    }
}

SCM rp_from_type(rp_type type) {
    return rp_symbol_named((rp_name){types[type].name, strlen(types[type].name)});
}

rp_type rp_to_type(SCM name) {
    for (rp_type type = 0; type < RP_TYPE_COUNT; type++)
        if (scm_is_eq(name, rp_from_type(type)))
            return type;
    rp_raise(
        "`~a' is not a type (the types are f64, f32, i32, bool, entity, symbol, value, "
        "grid, shape)",
        scm_list_1(name));
}
