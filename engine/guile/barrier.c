/* The write barrier: primitives that the user's code calls before it changes an object.
 * tracking/pass.scm puts the calls there. They pass over arguments of the wrong type, for
 * the change itself to refuse. */
#include "guile/init.h"
#include "guile/logged.h"
#include "guile/object-memory.h"
#include "guile/primitives.h"
#include "guile/watchpoint.h"
#include "guile/world.h"

#include <gc/gc.h>

static SCM variables; /* a table, for touch_named() */

/* For a change to any of OBJECT's own slots. */
static SCM touch_whole(SCM site, SCM object) {
    rp_change now = rp_begin_change_of(object, site);
    rp_touch_object(&now, object);
    return rp_end_change(&now, object);
}

/* Has the user's code skip the barrier for OBJECT, by the variable with NUMBER. */
static SCM skip_from_now(SCM number, SCM object) {
    if (rp_begin_change(SCM_BOOL_F).kind == RP_BY_TICK && !rp_has_watchpoint)
        rp_note_logged(number, object);
    return SCM_UNSPECIFIED;
}

static SCM touch_once(SCM site, SCM object, SCM number) {
    touch_whole(site, object);
    return scm_is_pair(object) || SCM_STRUCTP(object) || SCM_I_IS_VECTOR(object)
               ? skip_from_now(number, object)
               : SCM_UNSPECIFIED;
}

static SCM touch_variable(SCM site, SCM variable) {
    if (rp_is_game_thread())
        rp_before_write();
    rp_change now = rp_begin_change_of_variable(variable, site);
    if (now.kind != RP_BY_SAVE &&
        SCM_VARIABLEP(variable)) /* a save works on initial values */
        rp_touch_words(&now, variable, 1, 1);
    return rp_end_change(&now, variable);
}

/* NAME is a pair of the names of a module and of a variable that it sees. Like Guile's own
 * code, one that is a literal remembers which that is. */
static SCM touch_named(SCM site, SCM name, SCM number) {
    if (rp_begin_change(site).kind == RP_BY_UNTRACKED)
        return SCM_UNSPECIFIED;
    SCM variable = scm_hashq_ref(variables, name, SCM_BOOL_F);
    if (scm_is_false(variable)) {
        variable = scm_module_variable(scm_resolve_module(scm_car(name)), scm_cdr(name));
        if (!GC_base(SCM_UNPACK_POINTER(name)))
            scm_hashq_set_x(variables, name, variable);
    }
    touch_variable(site, variable);
    return skip_from_now(number, name);
}

/* BOX is a captured variable: a vector of its value and the writer that made it. That one's
 * own changes to it need no undoing. */
static SCM touch_box(SCM site, SCM box, SCM number) {
    SCM maker = SCM_SIMPLE_VECTOR_REF(box, 1);
    return scm_is_true(maker) && scm_is_eq(maker, rp_current_writer())
               ? SCM_UNSPECIFIED
               : touch_once(site, box, number);
}

/* For a change to the pairs of LIST, which may be circular. */
static SCM touch_spine(SCM site, SCM list) {
    SCM behind = list;
    for (bool move = false; scm_is_pair(list); move = !move) {
        touch_whole(site, list);
        list = SCM_CDR(list);
        behind = move ? SCM_CDR(behind) : behind;
        if (scm_is_eq(list, behind))
            break;
    }
    return SCM_UNSPECIFIED;
}

/* For a change to COUNT elements of VECTOR from INDEX, each of which is WIDTH bytes if it
 * is a bytevector. */
static SCM touch_elements(SCM site, SCM vector, SCM index, SCM count, SCM width) {
    const bool plain = scm_is_bytevector(vector);
    if (!SCM_I_INUMP(index) || !SCM_I_INUMP(count) || !(plain || scm_is_vector(vector)))
        return touch_whole(site, vector);
    rp_change now = rp_begin_change_of(vector, site);
    const size_t each = plain ? (size_t)SCM_I_INUM(width) : sizeof(SCM);
    rp_touch_pages(
        &now, plain ? rp_elements_of_bytevector(vector) : rp_elements_of_vector(vector),
        SCM_I_INUM(index) * each, SCM_I_INUM(count) * each);
    return rp_end_change(&now, vector);
}

/* Whether the tick has logged all of VECTOR. So as to cost little, this looks at one of
 * many pages only now and then. */
static bool seems_all_logged(SCM vector) {
    static size_t asked;
    const rp_elements all = rp_elements_of_vector(vector);
    if (++asked < all.size / RP_PAGE_BYTES)
        return false;
    asked = 0;
    for (size_t page = 0; page < all.size; page += RP_PAGE_BYTES)
        if (!rp_tick_has_logged(all.bytes + page))
            return false;
    return true;
}

/* For `vector-set!'. NUMBER is as for touch_once(). */
static SCM touch_element(SCM site, SCM vector, SCM number, SCM index) {
    if (!SCM_I_IS_VECTOR(vector) || !SCM_I_INUMP(index) ||
        !rp_tick_has_logged(SCM_CELL_OBJECT_LOC(vector, 1) +
                            (SCM_I_INUM(index) & -(RP_PAGE_BYTES / sizeof(SCM)))))
        return touch_elements(site, vector, index, SCM_INUM1, SCM_I_MAKINUM(sizeof(SCM)));
    if (seems_all_logged(vector))
        rp_note_logged(number, vector);
    return SCM_UNSPECIFIED;
}

_Static_assert(RP_PAGE_WORDS * sizeof(SCM) == RP_PAGE_BYTES, "native code has other pages");

/* The same for native code, which asks only once for each page. */
static SCM touch_page(SCM site, SCM vector, SCM index) {
    touch_elements(site, vector, index, SCM_INUM1, SCM_I_MAKINUM(sizeof(SCM)));
    if (SCM_I_IS_VECTOR(vector) && (size_t)SCM_I_INUM(index) < SCM_I_VECTOR_LENGTH(vector))
        rp_note_logged_page(vector, SCM_I_INUM(index));
    return SCM_UNSPECIFIED;
}

/* An EQUALITY is 0 for `eq?', 1 for `eqv?' or 2 for `equal?'; or else a pair of the
 * procedures that `hashx-set!' takes. */

static SCM find_entry(SCM table, SCM key, SCM equality) {
    static SCM (*const finders[])(SCM, SCM) = {scm_hashq_get_handle, scm_hashv_get_handle,
                                               scm_hash_get_handle};
    return scm_is_pair(equality)
               ? scm_hashx_get_handle(SCM_CAR(equality), SCM_CDR(equality), table, key)
               : finders[rp_to_index(equality, 3)](table, key);
}

static unsigned long (*const hashes[])(SCM, unsigned long) = {scm_ihashq, scm_ihashv,
                                                              scm_ihash};

static size_t bucket_of(SCM table, SCM key, SCM equality) {
    const size_t count = SCM_HASHTABLE_N_BUCKETS(table);
    return scm_is_pair(equality)
               ? rp_to_index(scm_call_2(SCM_CAR(equality), key, scm_from_size_t(count)),
                             count)
               : hashes[rp_to_index(equality, 3)](key, count);
}

/* Nothing else says how a table compares its keys, and a copy has to know. Guile has a
 * field for that, which it sets at times but never reads. */
static SCM note_equality(SCM table, SCM equality) {
    if (SCM_HASHTABLE_P(table) && SCM_I_INUMP(equality))
        SCM_HASHTABLE(table)->hash_fn =
            (scm_t_hash_fn)(void (*)(void))hashes[rp_to_index(equality, 3)];
    return SCM_UNSPECIFIED;
}

/* Returns what was last noted, or #f. */
static SCM table_equality(SCM table) {
    for (int i = 0; SCM_HASHTABLE_P(table) && i < 3; i++)
        if ((void (*)(void))SCM_HASHTABLE(table)->hash_fn == (void (*)(void))hashes[i])
            return SCM_I_MAKINUM(i);
    return SCM_BOOL_F;
}

/* For setting KEY in TABLE, or if REMOVING for removing it. */
static SCM touch_entry(SCM site, SCM table, SCM key, SCM equality, SCM removing) {
    if (!SCM_HASHTABLE_P(table))
        return touch_whole(site, table);
    SCM entry = find_entry(table, key, equality);
    if (scm_is_true(entry) && scm_is_false(removing) &&
        rp_tick_has_logged(SCM_UNPACK_POINTER(entry)))
        return SCM_UNSPECIFIED;
    rp_change now = rp_begin_change_of(table, site);
    rp_touch_header(&now, table);
    note_equality(table, equality);
    if (!rp_is_kept(&now))
        return rp_end_change(&now, table);

    if (scm_is_true(entry) != scm_is_true(removing)) {
        if (scm_is_true(entry))
            rp_touch_words(&now, entry, 0, 2);
        return rp_end_change(&now, table);
    }
    const unsigned long items =
        SCM_HASHTABLE_N_ITEMS(table) + (scm_is_true(entry) ? -1 : 1);
    if (items < SCM_HASHTABLE_LOWER(table) || items > SCM_HASHTABLE_UPPER(table))
        rp_touch_buckets(&now, table); /* it will be resized */
    else
        rp_touch_bucket(&now, table, bucket_of(table, key, equality));
    return rp_end_change(&now, table);
}

void rp_init_barrier(void) {
    variables = scm_gc_protect_object(scm_c_make_hash_table(0));
    rp_define_primitives((const rp_primitive[]){{"%touch!", 2, touch_whole},
                                                {"%touch-variable!", 2, touch_variable},
                                                {"%touch-once!", 3, touch_once},
                                                {"%touch-named!", 3, touch_named},
                                                {"%touch-box!", 3, touch_box},
                                                {"%touch-spine!", 2, touch_spine},
                                                {"%touch-elements!", 5, touch_elements},
                                                {"%touch-element!", 4, touch_element},
                                                {"%touch-page!", 3, touch_page},
                                                {"%touch-entry!", 5, touch_entry},
                                                {"%note-equality!", 2, note_equality},
                                                {"%table-equality", 1, table_equality},
                                                {0}});
}
