#include "guile/iterators.h"

#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/queries.h"
#include "guile/schemas.h"
#include "guile/world.h"

uint32_t rp_to_accesses(SCM fields, rp_access *accesses) {
    uint32_t count = 0;
    for (; scm_is_pair(fields) && count < RP_MAX_ITERATED_FIELDS;
         fields = SCM_CDR(fields)) {
        SCM field = SCM_CAR(fields);
        accesses[count++] = (rp_access){rp_to_field(scm_car(field), scm_cadr(field)),
                                        scm_is_true(scm_caddr(field))};
    }
    return count;
}

/* A vector with a bytevector over each of the span's columns. */
static SCM to_views(void *const *columns, uint32_t rows, const rp_access *accesses,
                    uint32_t count) {
    SCM views = scm_c_make_vector(1 + count, SCM_BOOL_F);
    for (uint32_t i = 0; i <= count; i++) {
        const rp_type type = i ? rp_field_type(accesses[i - 1].field) : RP_ENTITY;
        SCM_SIMPLE_VECTOR_SET(
            views, i,
            scm_pointer_to_bytevector(scm_from_pointer(columns[i], NULL),
                                      scm_from_size_t(rows * rp_type_size(type)),
                                      SCM_UNDEFINED, SCM_UNDEFINED));
    }
    return views;
}

static void close_iterator(void *iterator) { rp_iterator_close(iterator); }

/* Calls PROCEDURE with each span's number of rows and its columns, which it must not keep.
 * If it is CONTAINED it does nothing to the world but write the fields that it says. */
static SCM for_each_span(SCM with, SCM without, SCM fields, SCM contained, SCM procedure) {
    rp_query query;
    rp_to_query(with, without, &query);
    rp_access accesses[RP_MAX_ITERATED_FIELDS];
    const uint32_t count = rp_to_accesses(fields, accesses);

    scm_dynwind_begin(0);
    rp_iterator *iterator = rp_iterator_open(rp_world_to_read(), &query, accesses, count);
    scm_dynwind_unwind_handler(close_iterator, iterator, SCM_F_WIND_EXPLICITLY);
    for (uint32_t rows; (rows = rp_iterator_next(iterator));) {
        void *columns[1 + RP_MAX_ITERATED_FIELDS];
        if (scm_is_true(contained))
            rp_iterator_pin_written(iterator, columns);
        else
            rp_iterator_pin(iterator, columns);
        scm_call_2(procedure, scm_from_uint32(rows),
                   to_views(columns, rows, accesses, count));
    }
    scm_dynwind_end();
    return SCM_UNSPECIFIED;
}

void rp_init_iterators(void) {
    rp_define_constant("%most-iterated-fields", RP_MAX_ITERATED_FIELDS);
    rp_define_primitives((const rp_primitive[]){{"%for-each-span", 5, for_each_span}, {0}});
}
