#include "guile/runtime.h"

#include "guile/primitives.h"

#include <gc/gc.h>
#include <string.h>
#include <time.h>

enum { SCRATCH_WORDS = 1 << 16 };

_Static_assert(sizeof(rp_word) == 8 && sizeof(long) == 8, "native code has 64-bit words");
_Static_assert(RP_FALSE == SCM_BOOL_F_BITS && RP_NIL == SCM_ELISP_NIL_BITS &&
                   RP_NULL == SCM_EOL_BITS && RP_TRUE == SCM_BOOL_T_BITS &&
                   RP_UNSPECIFIED == SCM_UNSPECIFIED_BITS &&
                   RP_UNDEFINED == SCM_UNDEFINED_BITS && scm_tc2_int == 2 &&
                   scm_tc3_struct == 1,
               "words.h has other immediates than Guile");
_Static_assert(RP_SYMBOL_TAG == scm_tc7_symbol && RP_VECTOR_TAG == scm_tc7_vector &&
                   RP_STRING_TAG == scm_tc7_string && RP_VALUES_TAG == scm_tc7_values &&
                   RP_VARIABLE_TAG == scm_tc7_variable &&
                   RP_PROGRAM_TAG == scm_tc7_program &&
                   RP_BYTEVECTOR_TAG == scm_tc7_bytevector &&
                   RP_BIGNUM_TAG == scm_tc16_big && RP_FLONUM_TAG == scm_tc16_real &&
                   RP_COMPLEX_TAG == scm_tc16_complex &&
                   RP_FRACTION_TAG == scm_tc16_fraction &&
                   RP_IMMUTABLE_VECTOR == SCM_F_VECTOR_IMMUTABLE &&
                   RP_IMMUTABLE_BYTEVECTOR == SCM_F_BYTEVECTOR_IMMUTABLE << 7,
               "words.h has other tags than Guile");
_Static_assert(RP_VTABLE_SIZE == 1 + scm_vtable_index_size &&
                   RP_VTABLE_UNBOXED == 1 + scm_vtable_index_unboxed_fields &&
                   offsetof(scm_t_double, real) == 8 && offsetof(scm_t_complex, imag) == 16,
               "words.h lays objects out otherwise than Guile");

SCM rp_from_any(rp_any any) {
    if (rp_holds_flonum(any))
        return scm_from_double(any.x);
    if (rp_holds_complex(any))
        return scm_c_make_rectangular(any.x, any.y);
    if (rp_holds_ratio(any))
        return scm_divide(scm_from_long((long)any.x), scm_from_long((long)any.y));
    return rp_from_word(any.tag);
}

/* The collector does not see it, so it holds only what something else keeps alive. */
rp_word *rp_scratch_area(void) {
    static rp_word *area;
    if (!area)
        area = scm_malloc(SCRATCH_WORDS * sizeof *area);
    return area;
}

rp_word *rp_take_scratch(rp_context *cx, size_t count) {
    if (count > (size_t)(rp_scratch_area() + SCRATCH_WORDS - cx->scratch))
        return NULL;
    cx->scratch += count;
    return cx->scratch - count;
}

static uint64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

uint64_t rp_start_timing(rp_tally *tally) {
    if (tally->calls == 2) /* the first does much that the others do not */
        tally->timed_calls = tally->nanoseconds = 0;
    return nanoseconds();
}

void rp_stop_timing(rp_tally *tally, uint64_t start) {
    tally->nanoseconds += nanoseconds() - start;
    tally->timed_calls++;
}

static void note_callee(rp_tally *tally, SCM procedure) {
    if (!SCM_PROGRAM_P(procedure))
        return;
    const uintptr_t address = (uintptr_t)SCM_PROGRAM_CODE(procedure);
    uintptr_t *place = tally->callees;
    while (*place && *place != address && place < &tally->callees[RP_NOTED_CALLEES - 1])
        place++;
    *place = address;
}

static bool is_milestone(uint64_t calls) {
    return calls >= RP_MANY_CALLS && !(calls & (calls - 1));
}

static rp_word call(rp_context *cx, rp_word procedure, long count,
                    const rp_word *arguments) {
    rp_tally *tally = &rp_routine_of(cx)->tallies[rp_fixnum_value(*cx->site)];
    const uint64_t start = rp_begin_tally(tally);
    if (start)
        note_callee(tally, rp_from_word(procedure));
    if (is_milestone(tally->calls))
        rp_routine_of(cx)->busy = true;
    SCM result = scm_call_n(rp_from_word(procedure), (SCM *)arguments, count);
    rp_end_tally(tally, start);
    return rp_to_word(result);
}

/* Making objects. Guile's own procedures take several times as long, most of that to find
 * the thread's free lists. These are the game thread's, by size in pairs of words. */

enum { FREE_LISTS = 8 };

static rp_word free_lists[FREE_LISTS];

rp_word *rp_free_pairs(void) { return &free_lists[0]; }

/* An object with FIRST for its first word, and room for COUNT more. */
static rp_word new_object(rp_word first, size_t count) {
    const size_t bytes = (count / 2 + 1) * 2 * sizeof first;
    rp_word *list = count / 2 < FREE_LISTS ? &free_lists[count / 2] : &(rp_word){0};
    if (!*list)
        *list = (rp_word)(count / 2 < FREE_LISTS ? GC_malloc_many(bytes) : NULL);
    if (!*list)
        *list = (rp_word)scm_gc_malloc(bytes, "object"); /* which may raise an error */
    const rp_word object = *list;
    *list = rp_slot(object, 0);
    rp_set_slot(object, 0, first);
    return object;
}

static rp_word filled_object(rp_word first, long count, const rp_word *rest) {
    const rp_word object = new_object(first, count);
    for (long i = 0; i < count; i++)
        rp_set_slot(object, 1 + i, rest[i]);
    return object;
}

static rp_word box(rp_any any) {
    if (!rp_holds_flonum(any) && !rp_holds_complex(any))
        return rp_to_word(rp_from_any(any));
    const bool flonum = rp_holds_flonum(any);
    const rp_word number =
        new_object(flonum ? RP_FLONUM_TAG : RP_COMPLEX_TAG, flonum ? 1 : 2);
    memcpy(rp_slots(number) + 1, &any.x, sizeof any.x);
    if (!flonum)
        memcpy(rp_slots(number) + 2, &any.y, sizeof any.y);
    return number;
}

static rp_word cons(rp_word head, rp_word tail) { return filled_object(head, 1, &tail); }

static rp_word variable(rp_word value) { return filled_object(RP_VARIABLE_TAG, 1, &value); }

static rp_word vector(long count, const rp_word *items) {
    return filled_object(count << 8 | RP_VECTOR_TAG, count, items);
}

static rp_word record(long count, const rp_word *items) {
    SCM vtable = rp_from_word(items[0]);
    const bool plain = SCM_STRUCTP(vtable) && scm_is_true(scm_struct_vtable_p(vtable)) &&
                       !SCM_VTABLE_INSTANCE_FINALIZER(vtable) &&
                       !SCM_VTABLE_FLAG_IS_SET(vtable, SCM_VTABLE_FLAG_VTABLE) &&
                       (long)SCM_VTABLE_SIZE(vtable) == count - 1 && count <= 32 &&
                       (count == 1 || !*SCM_VTABLE_UNBOXED_FIELDS(vtable));
    return plain ? filled_object(items[0] + scm_tc3_struct, count - 1, items + 1)
                 : rp_to_word(
                       scm_c_make_structv(vtable, 0, count - 1, (scm_t_bits *)items + 1));
}

static rp_word values(long count, const rp_word *items) {
    return rp_to_word(scm_c_values((SCM *)items, count));
}

/* The errors of these two are those of Guile's VM. */

static rp_word first_value(rp_word all) {
    if (!scm_c_nvalues(rp_from_word(all)))
        scm_misc_error(NULL, "Zero values returned to single-valued continuation", SCM_EOL);
    return rp_to_word(scm_c_value_ref(rp_from_word(all), 0));
}

static rp_word unpack(rp_word all, long count, bool more) {
    size_t given = scm_c_nvalues(rp_from_word(all));
    if (more && given < (size_t)count)
        scm_misc_error(NULL, "Too few values returned to continuation", SCM_EOL);
    if (!more && given != (size_t)count)
        scm_misc_error(NULL,
                       "Wrong number of values returned to continuation (expected ~a)",
                       scm_list_1(scm_from_long(count)));
    SCM list = SCM_EOL;
    while (given > 0)
        list = scm_cons(scm_c_value_ref(rp_from_word(all), --given), list);
    return rp_to_word(list);
}

static rp_word copy_list(const rp_context *cx, rp_word list) {
    return list >= (rp_word)rp_scratch_area() && list < (rp_word)cx->scratch &&
                   rp_is_object(list)
               ? rp_to_word(scm_list_copy(rp_from_word(list)))
               : list;
}

static bool is_mutable(rp_word pair) { return GC_is_heap_ptr(rp_slots(pair)); }

static void push_fluid(rp_word fluid, rp_word value) {
    scm_dynwind_begin(0);
    scm_dynwind_fluid(rp_from_word(fluid), rp_from_word(value));
}

static void call_thunk(SCM thunk) { scm_call_0(thunk); }

static void wind(rp_word after) {
    scm_dynwind_begin(0);
    scm_dynwind_unwind_handler_with_scm(call_thunk, rp_from_word(after), 0);
}

static void refresh(rp_context *cx, rp_word *memo, rp_word stamp) {
    memo[0] = call(cx, memo[2], 0, NULL);
    memo[1] = stamp;
}

static void mistaken(rp_word value) {
    rp_raise("native code did not expect ~s here; REPRISE_NATIVE=0 avoids this fault of "
             "the engine's",
             scm_list_1(rp_from_word(value)));
}

const rp_runtime rp_scheme_runtime = {.call = call,
                                      .box = box,
                                      .cons = cons,
                                      .variable = variable,
                                      .vector = vector,
                                      .record = record,
                                      .values = values,
                                      .first_value = first_value,
                                      .unpack = unpack,
                                      .copy_list = copy_list,
                                      .is_mutable = is_mutable,
                                      .push_fluid = push_fluid,
                                      .wind = wind,
                                      .unwind = scm_dynwind_end,
                                      .poll = scm_async_tick,
                                      .refresh = refresh,
                                      .mistaken = mistaken};
