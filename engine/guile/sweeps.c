/* Running compiled systems over columns, and building the native ones. */
#include "guile/bindings.h"
#include "native/library.h"

#include <string.h>

typedef struct {
    const char *source;
    const char *cache;
    rp_build_error error;
} order;

static void *open_library(void *data) {
    order *wanted = data;
    return rp_library_open(wanted->source, wanted->cache, &wanted->error);
}

static void close_library(void *library) { rp_library_close(library); }

/* Returns a kernel, or a string that says why there is none. Any thread may call it. */
static SCM build_kernel(SCM source, SCM cache) {
    scm_dynwind_begin(0);
    order wanted = {rp_dynwind_text(source), rp_dynwind_text(cache), {""}};
    rp_library *library = scm_without_guile(open_library, &wanted);
    scm_dynwind_end();
    if (library)
        return scm_from_pointer(library, close_library);
    return scm_from_stringn(wanted.error.text, strlen(wanted.error.text), "UTF-8",
                            SCM_FAILED_CONVERSION_QUESTION_MARK);
}

/* FIELDS is a list of (schema name written?). */
static uint32_t to_accesses(SCM fields, rp_access *accesses) {
    uint32_t count = 0;
    for (; scm_is_pair(fields) && count < RP_MOST_SWEPT_FIELDS; fields = SCM_CDR(fields)) {
        SCM field = SCM_CAR(fields);
        accesses[count++] = (rp_access){rp_to_field(scm_car(field), scm_cadr(field)),
                                        scm_is_true(scm_caddr(field))};
    }
    return count;
}

/* A vector with a bytevector over each of the span's columns. */
static SCM pin(rp_sweep *sweep, uint32_t rows, const rp_access *accesses, uint32_t count) {
    void *columns[1 + RP_MOST_SWEPT_FIELDS];
    rp_sweep_pin(sweep, columns);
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

static void close_sweep(void *sweep) { rp_sweep_close(sweep); }

/* Gives each span to KERNEL, with the doubles in the bytevector ARGUMENTS. Where there
 * is no kernel or it gives up, calls PROCEDURE with the span's number of rows and its
 * columns, which PROCEDURE must not keep. */
static SCM run_sweep(SCM with, SCM without, SCM fields, SCM kernel, SCM arguments,
                     SCM procedure) {
    rp_query query;
    rp_to_query(with, without, &query);
    rp_access accesses[RP_MOST_SWEPT_FIELDS];
    const uint32_t count = to_accesses(fields, accesses);
    rp_kernel *native =
        scm_is_true(kernel) ? rp_library_kernel(scm_to_pointer(kernel)) : NULL;
    const double *numbers = (const double *)SCM_BYTEVECTOR_CONTENTS(arguments);

    scm_dynwind_begin(0);
    rp_sweep *sweep = rp_sweep_open(rp_world_to_read(), &query, accesses, count);
    scm_dynwind_unwind_handler(close_sweep, sweep, SCM_F_WIND_EXPLICITLY);
    for (uint32_t rows; (rows = rp_sweep_next(sweep));)
        if (!native || !rp_sweep_transform(sweep, native, numbers))
            scm_call_2(procedure, scm_from_uint32(rows), pin(sweep, rows, accesses, count));
    scm_dynwind_end();
    scm_remember_upto_here_2(kernel, arguments);
    return SCM_UNSPECIFIED;
}

void rp_init_sweeps(void) {
    rp_define_constant("%most-swept-fields", RP_MOST_SWEPT_FIELDS);
    rp_define_primitives((const rp_primitive[]){
        {"%build-kernel", 2, build_kernel}, {"%sweep", 6, run_sweep}, {0}});
}
