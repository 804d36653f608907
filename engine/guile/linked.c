#include "guile/linked.h"

#include "guile/cells.h"
#include "guile/datum.h"
#include "guile/entities.h"
#include "guile/init.h"
#include "guile/logged.h"
#include "guile/previous.h"
#include "guile/primitives.h"
#include "guile/queries.h"
#include "guile/runtime-world.h"
#include "guile/schemas.h"
#include "guile/symbols.h"
#include "guile/world.h"
#include "native/run.h"
#include "world/hash.h"
#include "world/math-choice.h"

#include <stdlib.h>

static SCM real_time_fluid, tick_length; /* the second is a variable */
static SCM dt_source, tick_source;

static rp_word *elements_of(SCM vector) { return rp_slots(rp_to_word(vector)) + 1; }

/* Assumptions, as compiler/assumptions.scm lays them out. */

static SCM class_of(SCM datum) {
    enum { BOOLEAN, SMALL, FIXNUM, FLONUM, COMPLEX, PAIR, SYMBOL, OBJECT };
    const rp_word word = rp_to_word(datum);
    if (rp_is_fixnum(word))
        return SCM_I_MAKINUM(labs(rp_fixnum_value(word)) <= INT32_MAX ? SMALL : FIXNUM);
    if (word == RP_FALSE || word == RP_TRUE)
        return SCM_I_MAKINUM(BOOLEAN);
    if (rp_is_null(word) || rp_is_exact(word) || SCM_PROGRAM_P(datum) ||
        (SCM_STRUCTP(datum) && SCM_STRUCT_APPLICABLE_P(datum)))
        return datum;
    return SCM_I_MAKINUM(rp_is_flonum(word)    ? FLONUM
                         : rp_is_complex(word) ? COMPLEX
                         : rp_is_pair(word)    ? PAIR
                         : rp_is_symbol(word)  ? SYMBOL
                                               : OBJECT);
}

static bool guard_holds(SCM guard) {
    SCM values = SCM_SIMPLE_VECTOR_REF(guard, 0), classes = SCM_SIMPLE_VECTOR_REF(guard, 1);
    bool holds = true;
    for (size_t i = 0; i < SCM_SIMPLE_VECTOR_LENGTH(values); i += 2)
        holds &= scm_is_eq(SCM_VARIABLE_REF(SCM_SIMPLE_VECTOR_REF(values, i)),
                           SCM_SIMPLE_VECTOR_REF(values, i + 1));
    for (size_t i = 0; i < SCM_SIMPLE_VECTOR_LENGTH(classes); i += 2)
        holds &= scm_is_eq(class_of(SCM_VARIABLE_REF(SCM_SIMPLE_VECTOR_REF(classes, i))),
                           SCM_SIMPLE_VECTOR_REF(classes, i + 1));
    for (SCM tests = SCM_SIMPLE_VECTOR_REF(guard, 2); holds && scm_is_pair(tests);
         tests = SCM_CDR(tests))
        holds = scm_is_true(scm_call_0(SCM_CAR(tests)));
    return holds;
}

static SCM guard_holds_p(SCM guard) { return scm_from_bool(guard_holds(guard)); }

/* Linking. */

static void *zeroed(size_t count, size_t size) {
    return scm_gc_calloc((count + 1) * size, "native code");
}

/* LIBRARY is a pair of a library and its entry. SOURCES is a vector that says where each
 * input comes from: see input_from(). COMPONENTS is a list of schemas. */
static rp_linked *link_code(SCM library, SCM constants, SCM sources, SCM components,
                            SCM guard) {
    const size_t count = scm_ilength(components);
    rp_linked *code = zeroed(0, sizeof *code);
    *code = (rp_linked){.linkage = {.constants = elements_of(constants)},
                        .kept = scm_list_2(library, constants),
                        .guard = guard,
                        .sources = sources,
                        .components = zeroed(count, sizeof(rp_schema *)),
                        .component_count = count};
    for (size_t i = 0; i < count; i++, components = SCM_CDR(components))
        code->components[i] = rp_to_schema(SCM_CAR(components));
    return code;
}

/* QUERY is a pair of the schemas that rows have and of those that they lack, and FIELDS a
 * list of (schema name use), where that is #t if it is written, or `previous'. VISIT takes
 * the entity of a row that bails out. */
static SCM link_kernel(SCM library, SCM constants, SCM sources, SCM components, SCM guard,
                       SCM query, SCM fields, SCM visit) {
    rp_linked *code = link_code(library, constants, sources, components, guard);
    bool writes = false;
    for (SCM rest = fields; scm_is_pair(rest); rest = SCM_CDR(rest))
        writes |= scm_is_eq(scm_caddar(rest), SCM_BOOL_T);
    const size_t passed = writes ? 0 : RP_PASSED_SPANS * sizeof(uint64_t);
    rp_native_system *kernel = scm_gc_malloc_pointerless(sizeof *kernel + passed, "kernel");
    *kernel = (rp_native_system){.kernel = (rp_kernel *)scm_to_pointer(scm_cdr(library))};
    if (!writes)
        kernel->passed = memset(kernel + 1, 0, passed);
    rp_to_query(scm_car(query), scm_cdr(query), &kernel->query);
    for (; scm_is_pair(fields) && kernel->field_count < RP_MAX_ITERATED_FIELDS;
         fields = SCM_CDR(fields))
        kernel->fields[kernel->field_count++] = (rp_access){
            rp_to_field(scm_caar(fields), scm_cadar(fields)),
            scm_is_eq(scm_caddar(fields), SCM_BOOL_T), scm_is_symbol(scm_caddar(fields))};
    for (size_t i = 0; i < code->component_count && i < RP_MAX_TESTED_COMPONENTS; i++)
        kernel->components[kernel->component_count++] = code->components[i];
    code->kernel = kernel;
    code->visit = visit;
    return scm_from_pointer(code, NULL);
}

/* TALLIES is a bytevector with an rp_tally for each of the vector SITES, and one more.
 * POINTS is as for rp_linked. */
static SCM link_routine(SCM library, SCM constants, SCM sources, SCM components, SCM guard,
                        SCM sites, SCM tallies, SCM points) {
    rp_linked *code = link_code(library, constants, sources, components, guard);
    code->routine = (rp_routine *)scm_to_pointer(scm_cdr(library));
    code->kept = scm_cons(tallies, code->kept);
    code->tallies = (rp_tally *)SCM_BYTEVECTOR_CONTENTS(tallies);
    code->site_count = scm_c_vector_length(sites);
    code->points = points;
    code->linkage.sites = rp_to_word(sites);
    code->linkage.inputs = code->inputs =
        zeroed(scm_c_vector_length(sources), sizeof(rp_word));
    code->linkage.resources = code->resources =
        zeroed(code->component_count, sizeof(rp_cursor));
    code->no_columns = zeroed(code->component_count, sizeof(uint16_t));
    return scm_from_pointer(code, NULL);
}

/* Whether it is a kernel that leaves so many rows to bytecode that a routine would do
 * better. */
static bool is_wasteful(const rp_linked *code) {
    return code->bailouts > 256 && 100 * code->bailouts > code->rows;
}

static SCM is_wasteful_p(SCM code) {
    return scm_from_bool(is_wasteful(rp_to_linked(code)));
}

static SCM is_busy_p(SCM code) { return scm_from_bool(rp_to_linked(code)->busy); }

static SCM dismiss_busy(SCM code) {
    rp_to_linked(code)->busy = false;
    return SCM_UNSPECIFIED;
}

/* Returns how many rows a kernel has left to bytecode, paired with how many it has had. */
static SCM bailouts(SCM code) {
    return scm_cons(scm_from_uint64(rp_to_linked(code)->bailouts),
                    scm_from_uint64(rp_to_linked(code)->rows));
}

static void make_ready(rp_linked *code, const rp_world *world) {
    if (!code->routine)
        return;
    for (size_t i = 0; i < SCM_SIMPLE_VECTOR_LENGTH(code->sources); i++)
        code->inputs[i] =
            rp_to_word(SCM_VARIABLE_REF(SCM_SIMPLE_VECTOR_REF(code->sources, i)));
    rp_find_resources(code, world);
}

rp_linked *rp_ready_code(SCM box, const rp_world *world) {
    if (scm_is_false(SCM_VARIABLE_REF(box)))
        return NULL;
    rp_linked *code = rp_to_linked(SCM_VARIABLE_REF(box));
    if (!guard_holds(code->guard))
        return NULL;
    make_ready(code, world);
    return code;
}

rp_linked *rp_settled_code(SCM box, const rp_world *world) {
    rp_linked *code = rp_ready_code(box, world);
    return code && !code->busy && !is_wasteful(code) ? code : NULL;
}

/* Contexts. */

/* One that is in use, and what to put back when it no longer is. */
typedef struct open_context {
    const rp_context *cx;
    long open_queries;
    struct open_context *outer;
} open_context;

static open_context *innermost;

static void close_context(void *data) {
    const open_context *open = data;
    innermost = open->outer;
    if (open->cx->world == (rp_world_view *)rp_world_to_read())
        rp_engine_runtime.close_queries(open->cx, open->open_queries);
}

static void read_clock(rp_context *cx, bool real_time) {
    rp_world *world = rp_world_to_read();
    cx->world = (rp_world_view *)world;
    cx->random = rp_current_generator();
    cx->tick = (long)rp_world_tick(world);
    cx->dt = SCM_REAL_VALUE(SCM_VARIABLE_REF(tick_length)) *
             (real_time ? 1 : rp_world_clock(world)->scale);
}

void rp_dynwind_context(rp_context *cx, SCM trace) {
    if (scm_c_vector_length(trace) != 1 + 2 * RP_TRACED)
        rp_raise("that is no trace", SCM_EOL);
    *cx = (rp_context){.runtime = &rp_scheme_runtime,
                       .engine = &rp_engine_runtime,
                       .changes = (const rp_word *)rp_count_change(),
                       .scratch = innermost ? innermost->cx->scratch : rp_scratch_area(),
                       .trace = elements_of(trace),
                       .fuel = RP_FUEL,
                       .logged_pages = rp_logged_pages(),
                       .scalars = rp_known_scalars,
                       .free_pairs = rp_free_pairs()};
    rp_set_depth(cx, -1);
    read_clock(cx, scm_is_true(scm_fluid_ref(real_time_fluid)));
    open_context *open = scm_gc_malloc(sizeof *open, "context");
    *open = (open_context){cx, cx->world->open_queries, innermost};
    scm_dynwind_unwind_handler(close_context, open, SCM_F_WIND_EXPLICITLY);
    innermost = open;
}

void rp_set_time(rp_context *cx, bool real_time) {
    scm_fluid_set_x(real_time_fluid, scm_from_bool(real_time));
    rp_count_change();
    read_clock(cx, real_time);
}

/* Kernels. */

/* SOURCE is a variable, `dt', `tick', a pair of a resource's schema and a field's name, or
 * a thunk. That gives nothing in particular if the kernel could not take its value. */
static SCM input_from(SCM source, const rp_context *cx) {
    if (SCM_VARIABLEP(source))
        return SCM_VARIABLE_REF(source);
    if (scm_is_eq(source, dt_source))
        return scm_from_double(cx->dt);
    if (scm_is_eq(source, tick_source))
        return SCM_I_MAKINUM(cx->tick);
    if (!scm_is_pair(source))
        return scm_call_0(source);
    const rp_field_id field = rp_to_field(SCM_CAR(source), SCM_CDR(source));
    return rp_from_cell(rp_read_field(SCM_BOOL_F, field, RP_PRESENT), rp_field_type(field));
}

/* HASH with the COUNT VALUES, or zero if one is an object whose insides may change. */
static uint64_t fingerprint_of(uint64_t hash, const SCM *values, size_t count) {
    for (size_t i = 0; hash && i < count; i++) {
        const rp_cell bits = {.f64 = SCM_REALP(values[i]) ? SCM_REAL_VALUE(values[i]) : 0};
        hash = SCM_REALP(values[i]) ? rp_hash_add(~hash, bits.entity)
               : SCM_IMP(values[i]) ? rp_hash_add(hash, SCM_UNPACK(values[i]))
               : scm_is_symbol(values[i])
                   ? rp_hash_add(hash ^ scm_i_symbol_hash(values[i]), SCM_UNPACK(values[i]))
                   : 0;
    }
    return hash;
}

/* Returns whether the kernel can take them. */
static bool get_arguments(const rp_linked *code, const rp_context *cx, SCM *inputs,
                          rp_arguments *arguments) {
    const size_t count = SCM_SIMPLE_VECTOR_LENGTH(code->sources);
    for (size_t i = 0; i < count; i++) {
        SCM source = SCM_SIMPLE_VECTOR_REF(code->sources, i);
        inputs[i] = input_from(source, cx);
        if (!SCM_VARIABLEP(source) && scm_is_eq(inputs[i], SCM_UNSPECIFIED))
            return false;
    }
    if (!code->kernel->passed)
        return true;
    SCM constants = SCM_CADR(code->kept);
    arguments->fingerprint = fingerprint_of(
        fingerprint_of(1 + rp_system_math, (const SCM *)code->linkage.constants,
                       SCM_SIMPLE_VECTOR_LENGTH(constants)),
        inputs, count);
    arguments->before = rp_previous_world();
    for (uint32_t i = 0; i < code->kernel->field_count; i++)
        if (code->kernel->fields[i].previous && !arguments->before)
            return false;
    return true;
}

static void close_run(void *run) { rp_run_close(run); }

/* Bytecode may change anything in a row that is left to it. Once the kernel's assumptions
 * have failed, it gets all the rest. */
static void run_kernel(const rp_context *cx, rp_linked *code) {
    SCM inputs[SCM_SIMPLE_VECTOR_LENGTH(code->sources) + 1];
    const rp_word *const vectors[] = {code->linkage.constants, (const rp_word *)inputs};
    rp_arguments arguments = {.values = vectors};
    bool valid = true, up_to_date = false;
    scm_dynwind_begin(0);
    rp_run *run = rp_run_open((rp_world *)cx->world, code->kernel);
    scm_dynwind_unwind_handler(close_run, run, SCM_F_WIND_EXPLICITLY);
    while (rp_run_has_rows(run)) {
        if (!up_to_date)
            valid = valid && get_arguments(code, cx, inputs, &arguments);
        else if (rp_run_rows(run) >= RP_CHUNK_ROWS)
            scm_async_tick(); /* for the watchdog */
        const rp_entity entity = valid ? rp_run_compute(run, &arguments) : rp_run_skip(run);
        up_to_date = !entity;
        if (entity) {
            scm_call_1(code->visit, scm_from_uint64(entity));
            code->bailouts++;
            valid = valid && guard_holds(code->guard);
        }
    }
    code->rows += rp_run_rows(run);
    scm_dynwind_end();
}

/* Running. */

void rp_run_system(rp_context *cx, rp_linked *code) {
    if (code->kernel)
        run_kernel(cx, code);
    else
        rp_run_routine(cx, code, NULL);
}

/* Runs LINKED, whose assumptions hold, and returns its values. ARGUMENTS is a vector. */
static SCM run_native(SCM trace, SCM linked, SCM arguments) {
    rp_linked *code = rp_to_linked(linked);
    rp_context cx;
    SCM result = SCM_UNSPECIFIED;
    scm_dynwind_begin(0);
    rp_dynwind_context(&cx, trace);
    make_ready(code, rp_world_to_read());
    if (code->kernel)
        run_kernel(&cx, code);
    else
        result = rp_from_any(rp_run_routine(&cx, code, elements_of(arguments)));
    scm_dynwind_end();
    return result;
}

static SCM make_trace(void) { return scm_c_make_vector(1 + 2 * RP_TRACED, SCM_BOOL_F); }

void rp_init_linked(void) {
    dt_source = rp_symbol("dt");
    tick_source = rp_symbol("tick");
    real_time_fluid = scm_gc_protect_object(scm_make_fluid());
    scm_c_define("%real-time", real_time_fluid);
    tick_length = scm_c_define("%tick-length", scm_from_double(0));
    scm_c_export("%real-time", "%tick-length", NULL);
    rp_define_constant("%tally-size", sizeof(rp_tally));
    rp_define_constant("%many-calls", RP_MANY_CALLS);
    rp_define_constant("%most-tested-components", RP_MAX_TESTED_COMPONENTS);
    rp_define_constant("%most-iterated-fields", RP_MAX_ITERATED_FIELDS);
    rp_define_primitives((const rp_primitive[]){{"%class-of", 1, class_of},
                                                {"%guard-holds?", 1, guard_holds_p},
                                                {"%link-kernel", 8, link_kernel},
                                                {"%link-routine", 8, link_routine},
                                                {"%wasteful?", 1, is_wasteful_p},
                                                {"%busy?", 1, is_busy_p},
                                                {"%dismiss-busy!", 1, dismiss_busy},
                                                {"%bailouts", 1, bailouts},
                                                {"%make-trace", 0, make_trace},
                                                {"%run-native", 3, run_native},
                                                {0}});
}
