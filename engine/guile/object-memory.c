#include "guile/object-memory.h"

#include "guile/primitives.h"

#include <sys/param.h>

bool rp_touch_words(rp_change *now, SCM object, size_t first, size_t count) {
    return rp_touch(now, (rp_extent){.object = SCM_UNPACK_POINTER(object),
                                     .address = SCM_CELL_OBJECT_LOC(object, first),
                                     .size = (uint32_t)(count * sizeof(SCM))});
}

rp_elements rp_elements_of_vector(SCM vector) {
    return (rp_elements){vector, (unsigned char *)SCM_CELL_OBJECT_LOC(vector, 1),
                         SCM_SIMPLE_VECTOR_LENGTH(vector) * sizeof(SCM), false};
}

rp_elements rp_elements_of_bytevector(SCM bytes) {
    return (rp_elements){bytes, (unsigned char *)SCM_BYTEVECTOR_CONTENTS(bytes),
                         SCM_BYTEVECTOR_LENGTH(bytes), true};
}

void rp_touch_pages(rp_change *now, rp_elements all, size_t offset, size_t size) {
    if (offset >= all.size)
        return;
    if (all.plain && scm_is_bytevector(all.object) &&
        scm_is_bytevector(SCM_BYTEVECTOR_PARENT(all.object))) { /* it is a slice */
        const rp_elements whole =
            rp_elements_of_bytevector(SCM_BYTEVECTOR_PARENT(all.object));
        rp_touch_pages(now, whole, all.bytes - whole.bytes + offset,
                       MIN(size, all.size - offset));
        return;
    }
    const size_t last = offset + MIN(size, all.size - offset);
    for (size_t page = offset - offset % RP_PAGE_BYTES; page < last; page += RP_PAGE_BYTES)
        rp_touch(now,
                 (rp_extent){SCM_UNPACK_POINTER(all.object), all.bytes + page,
                             (uint32_t)MIN(RP_PAGE_BYTES, all.size - page), all.plain});
}

/* A string's characters are in a buffer, which Guile may replace. So the log keeps the old
 * buffer, and the string goes on with a copy. */
static void touch_string(rp_change *now, SCM string) {
    if (scm_is_string(SCM_CELL_OBJECT_1(string))) /* it is from `substring/shared' */
        string = SCM_CELL_OBJECT_1(string);
    if (!rp_touch_words(now, string, 1, 2))
        return;
    /* Guile copies a buffer that is not marked as mutable before it writes to it. */
    SCM buffer = SCM_CELL_OBJECT_1(string);
    const scm_t_bits tag = SCM_CELL_WORD_0(buffer);
    if ((tag & SCM_I_STRINGBUF_F_MUTABLE) && scm_c_string_length(string)) {
        SCM_SET_CELL_WORD_0(buffer, tag & ~SCM_I_STRINGBUF_F_MUTABLE);
        scm_c_string_set_x(string, 0, scm_c_string_ref(string, 0));
        SCM_SET_CELL_WORD_0(buffer, tag);
    }
}

static void touch_struct(rp_change *now, SCM object) {
    const size_t size = SCM_STRUCT_SIZE(object);
    rp_touch_words(now, object, 1, size);
    /* An instance of a redefinable GOOPS class has its slots in another struct. */
    if (SCM_STRUCT_VTABLE_FLAG_IS_SET(object, SCM_VTABLE_FLAG_GOOPS_INDIRECT))
        touch_struct(now, SCM_STRUCT_SLOT_REF(object, size - 1));
}

/* Hash tables. One has a header, and a vector of buckets. Each of those is a list of
 * entries, which are pairs. */

void rp_touch_header(rp_change *now, SCM table) {
    rp_touch_words(now, table, 1, 1);
    rp_touch(now, (rp_extent){SCM_UNPACK_POINTER(table), SCM_HASHTABLE(table),
                              sizeof(scm_t_hashtable), true});
}

void rp_touch_bucket(rp_change *now, SCM table, size_t index) {
    rp_touch_pages(now, rp_elements_of_vector(SCM_HASHTABLE_VECTOR(table)),
                   index * sizeof(SCM), 1);
    for (SCM rest = SCM_HASHTABLE_BUCKET(table, index); scm_is_pair(rest);
         rest = SCM_CDR(rest))
        rp_touch_words(now, rest, 0, 2);
}

void rp_touch_buckets(rp_change *now, SCM table) {
    for (size_t i = 0; i < SCM_HASHTABLE_N_BUCKETS(table); i++)
        rp_touch_bucket(now, table, i);
}

static void touch_table(rp_change *now, SCM table) {
    rp_touch_header(now, table);
    if (!rp_is_kept(now))
        return;
    rp_touch_buckets(now, table);
    for (size_t i = 0; i < SCM_HASHTABLE_N_BUCKETS(table); i++)
        for (SCM rest = SCM_HASHTABLE_BUCKET(table, i); scm_is_pair(rest);
             rest = SCM_CDR(rest))
            rp_touch_words(now, SCM_CAR(rest), 0, 2);
}

static void touch_bitvector(rp_change *now, SCM bits) {
    scm_t_array_handle handle;
    scm_array_get_handle(bits, &handle);
    const uint32_t *words = scm_array_handle_bit_elements(&handle);
    scm_array_handle_release(&handle);
    const size_t size = howmany(scm_c_bitvector_length(bits), 32) * sizeof *words;
    rp_touch_pages(now, (rp_elements){bits, (unsigned char *)words, size, true}, 0, size);
}

void rp_touch_object(rp_change *now, SCM object) {
    if (scm_is_pair(object) || SCM_SMOB_PREDICATE(scm_tc16_promise, object))
        rp_touch_words(now, object, 0, 2);
    else if (SCM_STRUCTP(object))
        touch_struct(now, object);
    else if (SCM_VARIABLEP(object) || SCM_HOOKP(object) ||
             SCM_HAS_TYP7(object, scm_tc7_atomic_box))
        rp_touch_words(now, object, 1, 1);
    else if (scm_is_vector(object))
        rp_touch_pages(now, rp_elements_of_vector(object), 0, SIZE_MAX);
    else if (scm_is_bytevector(object))
        rp_touch_pages(now, rp_elements_of_bytevector(object), 0, SIZE_MAX);
    else if (scm_is_string(object))
        touch_string(now, object);
    else if (SCM_HASHTABLE_P(object))
        touch_table(now, object);
    else if (scm_is_bitvector(object))
        touch_bitvector(now, object);
    else if (scm_is_array(object))
        rp_touch_object(now, scm_shared_array_root(object));
    else if (SCM_RSTATEP(object))
        rp_touch(now, (rp_extent){SCM_UNPACK_POINTER(object), SCM_RSTATE(object),
                                  (uint32_t)SCM_RSTATE(object)->rng->rstate_size, true});
    else if (now->kind == RP_BY_TICK && SCM_HAS_TYP7(object, scm_tc7_weak_table))
        rp_refuse_change(now->site, "a change to a weak hash table cannot be undone; use a "
                                    "plain one, or make the change inside `outside-world'");
}
