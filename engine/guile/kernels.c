/* Primitives that load a natively compiled system and run it, calling back into Scheme for
 * the rows that its kernel bails out of. */
#include "guile/datum.h"
#include "guile/init.h"
#include "guile/iterators.h"
#include "guile/physics.h"
#include "guile/primitives.h"
#include "guile/queries.h"
#include "guile/schemas.h"
#include "guile/world.h"
#include "native/run.h"

#include <dlfcn.h>

enum { MAX_ARGUMENTS = 256 };

static void close_library(void *library) { dlclose(library); }

static rp_kernel *kernel_of(void *library) { return (rp_kernel *)dlsym(library, "kernel"); }

/* Loads FILE, which defines an rp_kernel named "kernel". Any thread may call it. */
static SCM open_library(SCM file) {
    scm_dynwind_begin(0);
    void *library = dlopen(rp_dynwind_text(file), RTLD_NOW | RTLD_LOCAL);
    scm_dynwind_end();
    SCM opened = library ? scm_from_pointer(library, close_library) : SCM_BOOL_F;
    if (!library || !kernel_of(library))
        rp_raise("cannot load the compiled system: ~a",
                 scm_list_1(scm_from_locale_string(dlerror())));
    return opened;
}

static bool has_trait(SCM traits, const char *name) {
    return scm_is_true(scm_memq(scm_from_utf8_symbol(name), traits));
}

/* FIELDS is a list of (schema name written? looked-up?), and COMPONENTS one of schemas. The
 * result is a pair, which keeps LIBRARY loaded. */
static SCM make_native_system(SCM library, SCM with, SCM without, SCM fields,
                              SCM components, SCM traits) {
    rp_native_system *system = scm_gc_malloc_pointerless(sizeof *system, "native system");
    *system = (rp_native_system){.kernel = kernel_of(scm_to_pointer(library)),
                                 .uses_random = has_trait(traits, "random"),
                                 .looks_up = has_trait(traits, "lookup"),
                                 .searches = has_trait(traits, "search"),
                                 .moves = has_trait(traits, "moves")};
    rp_to_query(with, without, &system->query);
    system->field_count = rp_to_accesses(fields, system->fields);
    for (uint32_t i = 0; i < system->field_count; i++, fields = scm_cdr(fields))
        system->looked_up[i] = scm_is_true(scm_cadddr(scm_car(fields)));
    for (; scm_is_pair(components) && system->component_count < RP_MAX_TESTED_COMPONENTS;
         components = SCM_CDR(components))
        system->components[system->component_count++] = rp_to_schema(SCM_CAR(components));
    return scm_cons(scm_from_pointer(system, NULL), library);
}

static rp_cell to_argument(SCM value) {
    rp_cell cell = {0};
    if (SCM_I_INUMP(value))
        cell.entity = SCM_I_INUM(value);
    else if (scm_is_bool(value))
        cell.entity = scm_is_true(value);
    else if (scm_is_symbol(value))
        cell.atom = rp_to_atom(value);
    else if (SCM_POINTER_P(value))
        cell.entity = (uintptr_t)SCM_POINTER_VALUE(value);
    else
        cell.f64 = scm_to_double(value);
    return cell;
}

/* Fills ARGUMENTS from the vector that GET returns, unless it returns #f. Atoms last until
 * the world next changes. */
static bool fetch_arguments(SCM get, rp_cell *arguments) {
    SCM values = scm_call_0(get);
    if (scm_is_false(values))
        return false;
    for (size_t i = 0; i < SCM_SIMPLE_VECTOR_LENGTH(values) && i < MAX_ARGUMENTS; i++)
        arguments[i] = to_argument(SCM_SIMPLE_VECTOR_REF(values, i));
    return true;
}

static void close_run(void *run) { rp_run_close(run); }

/* Runs SYSTEM, and calls FALLBACK on the entity of each row that the kernel leaves. Once
 * GET_ARGUMENTS has returned #f, that is all the remaining rows. Returns two values: the
 * number of rows, or in that case #f; and the number that went to FALLBACK. */
static SCM run_native_system(SCM system, SCM get_arguments, SCM fallback) {
    rp_cell arguments[MAX_ARGUMENTS];
    bool has_arguments = true, up_to_date = false;
    uint64_t left = 0;
    scm_dynwind_begin(0);
    rp_run *run = rp_run_open(rp_world_to_read(), scm_to_pointer(scm_car(system)),
                              rp_the_spatial_cache());
    scm_dynwind_unwind_handler(close_run, run, SCM_F_WIND_EXPLICITLY);
    while (rp_run_has_rows(run)) {
        if (up_to_date)
            scm_async_tick(); /* for the watchdog */
        else if (has_arguments)
            has_arguments = fetch_arguments(get_arguments, arguments);
        const rp_entity entity =
            has_arguments ? rp_run_compute(run, arguments) : rp_run_skip(run);
        up_to_date = !entity;
        if (entity) {
            scm_call_1(fallback, scm_from_uint64(entity));
            left++;
        }
    }
    SCM rows = has_arguments ? scm_from_uint64(rp_run_rows(run)) : SCM_BOOL_F;
    scm_dynwind_end();
    scm_remember_upto_here_2(system, get_arguments);
    return scm_c_values((SCM[]){rows, scm_from_uint64(left)}, 2);
}

void rp_init_kernels(void) {
    rp_define_constant("%most-tested-components", RP_MAX_TESTED_COMPONENTS);
    rp_define_constant("%most-arguments", MAX_ARGUMENTS);
    rp_define_primitives(
        (const rp_primitive[]){{"%open-library", 1, open_library},
                               {"%make-native-system", 6, make_native_system},
                               {"%run-native-system", 3, run_native_system},
                               {0}});
}
