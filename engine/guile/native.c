/* Primitives that load native code and run it: kernels (native/kernel.h), whose rows that
 * bail out go back to Scheme, and routines (routine.h). And what the compiler asks of C. */
#include "guile/init.h"
#include "guile/logged.h"
#include "guile/primitives.h"
#include "guile/queries.h"
#include "guile/runtime-world.h"
#include "guile/schemas.h"
#include "guile/world.h"
#include "native/run.h"

#include <dlfcn.h>
#include <string.h>

/* The headers that native code is compiled with, as text. */
#define EMBED(name, file)                                                                  \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" RP_ENGINE_SOURCE "/" file "\"\n" \
            ".byte 0\n.popsection");                                                       \
    extern __attribute__((visibility("hidden"))) const char name[] /* NOLINT */

EMBED(words_text, "guile/words.h");
EMBED(kernel_text, "native/kernel.h");
EMBED(random_text, "world/random.h");
EMBED(view_text, "world/view.h");
EMBED(routine_text, "guile/routine.h");

static SCM native_headers(SCM kernel) {
    return scm_is_true(kernel)
               ? scm_list_2(rp_from_text(words_text), rp_from_text(kernel_text))
               : scm_list_4(rp_from_text(words_text), rp_from_text(random_text),
                            rp_from_text(view_text), rp_from_text(routine_text));
}

/* The address of PROCEDURE's C function, or #f if it is no primitive. */
static SCM subr_function(SCM procedure) {
    return SCM_PRIMITIVE_P(procedure)
               ? scm_from_intptr_t((intptr_t)scm_subr_function(procedure))
               : SCM_BOOL_F;
}

/* Whether GOOPS has made any of PROCEDURES generic. */
static SCM has_methods(SCM procedures) {
    for (; scm_is_pair(procedures); procedures = SCM_CDR(procedures))
        if (SCM_PRIMITIVE_GENERIC_P(SCM_CAR(procedures)) &&
            SCM_UNPACK(*SCM_SUBR_GENERIC(SCM_CAR(procedures))))
            return SCM_BOOL_T;
    return SCM_BOOL_F;
}

/* Whether each variable in the vector KNOWN has the value that follows it. */
static SCM variables_hold(SCM known) {
    bool hold = true;
    for (size_t i = 0; i < SCM_SIMPLE_VECTOR_LENGTH(known); i += 2)
        hold &= scm_is_eq(SCM_VARIABLE_REF(SCM_SIMPLE_VECTOR_REF(known, i)),
                          SCM_SIMPLE_VECTOR_REF(known, i + 1));
    return scm_from_bool(hold);
}

static void close_library(void *library) { dlclose(library); }

static void *entry_of(SCM library) { return dlsym(scm_to_pointer(library), "entry"); }

/* Loads FILE, which defines "entry". Any thread may call it. */
static SCM open_library(SCM file) {
    scm_dynwind_begin(0);
    void *library = dlopen(rp_dynwind_text(file), RTLD_NOW | RTLD_LOCAL);
    scm_dynwind_end();
    SCM opened = library ? scm_from_pointer(library, close_library) : SCM_BOOL_F;
    if (!library || !entry_of(opened))
        rp_raise("cannot load the compiled system: ~a",
                 scm_list_1(scm_from_locale_string(dlerror())));
    return opened;
}

static rp_word *elements_of(SCM vector) { return rp_slots(rp_to_word(vector)) + 1; }

/* Kernels. */

/* FIELDS is a list of (schema name written?), and COMPONENTS one of schemas. The result is
 * a pair, which keeps LIBRARY loaded. */
static SCM link_kernel(SCM library, SCM with, SCM without, SCM fields, SCM components) {
    rp_native_system *system = scm_gc_malloc_pointerless(sizeof *system, "native system");
    *system = (rp_native_system){.kernel = (rp_kernel *)entry_of(library)};
    rp_to_query(with, without, &system->query);
    for (; scm_is_pair(fields) && system->field_count < RP_MAX_ITERATED_FIELDS;
         fields = SCM_CDR(fields))
        system->fields[system->field_count++] =
            (rp_access){rp_to_field(scm_caar(fields), scm_cadar(fields)),
                        scm_is_true(scm_caddar(fields))};
    for (; scm_is_pair(components) && system->component_count < RP_MAX_TESTED_COMPONENTS;
         components = SCM_CDR(components))
        system->components[system->component_count++] = rp_to_schema(SCM_CAR(components));
    return scm_cons(scm_from_pointer(system, NULL), library);
}

static void close_run(void *run) { rp_run_close(run); }

/* Runs KERNEL, and calls FALLBACK on the entity of each row that it leaves. GET_INPUTS
 * gives a vector, at first and after each of those; once it has given #f, FALLBACK gets all
 * the remaining rows. Returns two values: the number of rows, and of those that it got. */
static SCM run_kernel(SCM kernel, SCM constants, SCM get_inputs, SCM fallback) {
    SCM inputs = SCM_BOOL_T;
    bool up_to_date = false;
    uint64_t left = 0;
    scm_dynwind_begin(0);
    rp_run *run = rp_run_open(rp_world_to_read(), scm_to_pointer(scm_car(kernel)));
    scm_dynwind_unwind_handler(close_run, run, SCM_F_WIND_EXPLICITLY);
    while (rp_run_has_rows(run)) {
        if (up_to_date)
            scm_async_tick(); /* for the watchdog */
        else if (scm_is_true(inputs))
            inputs = scm_call_0(get_inputs);
        const rp_entity entity =
            scm_is_true(inputs) ? rp_run_compute(run, (rp_word *[]){elements_of(constants),
                                                                    elements_of(inputs)})
                                : rp_run_skip(run);
        up_to_date = !entity;
        if (entity) {
            scm_call_1(fallback, scm_from_uint64(entity));
            left++;
        }
    }
    SCM rows = scm_from_uint64(rp_run_rows(run));
    scm_dynwind_end();
    scm_remember_upto_here(kernel, constants, inputs, SCM_UNDEFINED);
    return scm_values_2(rows, scm_from_uint64(left));
}

/* Routines. */

static void *zeroed(size_t count, size_t size) {
    return scm_gc_calloc((count + 1) * size, "routine");
}

/* TALLIES is a bytevector with an rp_tally for each site, and one more. */
static SCM link_routine(SCM library, SCM constants, SCM components, SCM tallies) {
    const size_t count = scm_ilength(components);
    rp_linked_routine *routine = zeroed(0, sizeof *routine);
    *routine = (rp_linked_routine){
        .code = (rp_routine *)entry_of(library),
        .library = scm_cons(library, tallies),
        .constants = constants,
        .tallies = (rp_tally *)SCM_BYTEVECTOR_CONTENTS(tallies),
        .site_count = SCM_BYTEVECTOR_LENGTH(tallies) / sizeof(rp_tally) - 1,
        .components = zeroed(count, sizeof(rp_schema *)),
        .component_count = count,
        .resources = zeroed(count, sizeof(rp_cursor)),
        .no_columns = zeroed(count, sizeof(uint16_t))};
    for (size_t i = 0; i < count; i++, components = SCM_CDR(components))
        routine->components[i] = rp_to_schema(SCM_CAR(components));
    return scm_from_pointer(routine, NULL);
}

static rp_context *innermost;

typedef struct {
    rp_activation activation;
    rp_context *outer;
    long open_queries;
} routine_run;

static void end_run(void *data) {
    const routine_run *run = data;
    innermost = run->outer;
    rp_engine_runtime.close_queries(&run->activation.context, run->open_queries);
}

static SCM enter(void *activation) {
    ((rp_activation *)activation)->routine->code(activation);
    return SCM_UNSPECIFIED;
}

/* base/places.scm finds SITES and TRACE in this call's frame. TRACE is a bytevector with
 * room for an rp_trace, all of whose numbers are zero. */
static SCM run_routine(SCM sites, SCM trace, SCM pointer, SCM inputs) {
    (void)sites;
    rp_linked_routine *routine = scm_to_pointer(pointer);
    rp_world *world = rp_world_to_read();
    rp_trace *at = (rp_trace *)SCM_BYTEVECTOR_CONTENTS(trace);
    rp_find_resources(routine, world);
    routine_run run = {
        .activation = {{.runtime = &rp_scheme_runtime,
                        .engine = &rp_engine_runtime,
                        .constants = elements_of(routine->constants),
                        .inputs = elements_of(inputs),
                        .world = (rp_world_view *)world,
                        .random = rp_current_generator(),
                        .resources = routine->resources,
                        .changes = (const rp_word *)rp_count_change(),
                        .scratch = innermost ? innermost->scratch : rp_scratch_area(),
                        .trace = at,
                        .site = at->sites,
                        .fuel = RP_FUEL,
                        .logged_pages = rp_logged_pages()},
                       routine},
        .outer = innermost,
        .open_queries = ((rp_world_view *)world)->open_queries};
    scm_dynwind_begin(0);
    scm_dynwind_unwind_handler(end_run, &run, SCM_F_WIND_EXPLICITLY);
    innermost = &run.activation.context;
    rp_tallied(&routine->tallies[routine->site_count], enter, &run.activation);
    scm_dynwind_end();
    scm_remember_upto_here_2(trace, inputs);
    return SCM_UNSPECIFIED;
}

void rp_init_native(void) {
    rp_define_constant("%most-tested-components", RP_MAX_TESTED_COMPONENTS);
    rp_define_constant("%most-iterated-fields", RP_MAX_ITERATED_FIELDS);
    rp_define_constant("%trace-size", sizeof(rp_trace));
    rp_define_primitives((const rp_primitive[]){{"%native-headers", 1, native_headers},
                                                {"%subr-function", 1, subr_function},
                                                {"%has-methods?", 1, has_methods},
                                                {"%variables-hold?", 1, variables_hold},
                                                {"%open-library", 1, open_library},
                                                {"%link-kernel", 5, link_kernel},
                                                {"%run-kernel", 4, run_kernel},
                                                {"%link-routine", 4, link_routine},
                                                {"%run-routine", 4, run_routine},
                                                {0}});
}
