/* The write barrier: primitives that the user's code calls before it changes an object.
 * tracking/pass.scm puts the calls there.
 *
 * Each finds the regions of memory that the change will write to, by Guile's own layout of
 * the object, and gives them to the undo log. They pass over arguments of the wrong type,
 * for the change itself to refuse. A SITE is a string such as "main.scm:12", or #f. */
#include "guile/init.h"
#include "guile/logged.h"
#include "guile/primitives.h"
#include "guile/world.h"

#include <gc/gc.h>
#include <sys/param.h>

enum { PAGE_BYTES = 256 };

/* Who is writing. All but the last are the kinds of writer in base/phase.scm. */
typedef enum {
    TICK,
    DRAWING,
    RULE,
    OUTSIDE_WORLD,
    FORK,
    SAVE,
    ENGINE,
    UNTRACKED,
    EDIT
} writer_kind;

typedef struct {
    writer_kind kind;
    SCM site;
    bool of_world; /* whether the object is known to be the world's */
} change;

static struct {
    SCM writer;    /* a fluid: a record whose first field is a kind, or #f for an edit */
    SCM held;      /* a variable with a predicate, of the objects that the world holds */
    SCM on_edit;   /* a variable with a procedure, of an object that an edit will change */
    SCM refilled;  /* a variable with a list of the objects that a save is filling anew */
    SCM indexed;   /* a variable with #f, or a table whose keys are objects of the code's */
    SCM stale;     /* a table of those of its keys that have been changed as code */
    SCM variables; /* a table, for touch_named() */
    size_t edits;  /* how many writes there have been between ticks */
} shared;

static writer_kind kind_of(SCM writer) {
    return scm_is_false(writer) ? EDIT : SCM_I_INUM(SCM_STRUCT_SLOT_REF(writer, 0));
}

/* A thread inherits the writer of the code that starts it. */
static change begin(SCM site) {
    const writer_kind kind = kind_of(scm_fluid_ref(shared.writer));
    if (rp_is_game_thread())
        return (change){.kind = kind, .site = site};
    if (kind == TICK)
        rp_raise(
            "a change on another thread cannot be undone with the tick; have the thread "
            "return a value, or run it inside `outside-world'",
            SCM_EOL);
    return (change){.kind = UNTRACKED};
}

static bool between_ticks(const change *now) {
    return now->kind == EDIT || now->kind == FORK || now->kind == SAVE ||
           now->kind == ENGINE;
}

static rp_region *region_at(SCM object, size_t word) {
    return rp_regions_find(&rp_the_undo_log()->regions, SCM_CELL_OBJECT_LOC(object, word));
}

/* Whether OBJECT is the world's because it has been changed. It then has a region at one of
 * its first two words. */
static bool has_changed(SCM object) {
    for (size_t word = 0; SCM_NIMP(object) && word < 2; word++) {
        const rp_region *region = region_at(object, word);
        if (region && region->of_world)
            return true;
    }
    return false;
}

static bool world_has_objects(void) {
    return rp_the_undo_log()->live || rp_atoms_holding(rp_store_atoms(rp_the_store()));
}

/* Between ticks, an object is also the world's if the world holds it. */
static change begin_on(SCM object, SCM site) {
    change now = begin(site);
    if (now.kind == SAVE &&
        scm_is_true(scm_memq(object, SCM_VARIABLE_REF(shared.refilled))))
        now.kind = UNTRACKED;
    if (between_ticks(&now) && SCM_NIMP(object))
        now.of_world = now.kind == ENGINE || has_changed(object) ||
                       (now.kind != SAVE && world_has_objects() &&
                        scm_is_true(scm_call_1(SCM_VARIABLE_REF(shared.held), object)));
    return now;
}

static SCM end(const change *now, SCM object) {
    if (now->kind == TICK) {
        rp_note_ticking();
        return SCM_UNSPECIFIED;
    }
    shared.edits += now->kind == EDIT;
    SCM indexed = SCM_VARIABLE_REF(shared.indexed);
    if (between_ticks(now) && !now->of_world && scm_is_true(indexed) &&
        scm_is_true(scm_hashq_get_handle(indexed, object)))
        scm_hashq_set_x(shared.stale, object, SCM_BOOL_T);
    if (now->kind == EDIT && now->of_world)
        scm_call_1(SCM_VARIABLE_REF(shared.on_edit), object);
    return SCM_UNSPECIFIED;
}

static _Noreturn void refuse(const change *now, const rp_region *region) {
    static const char *const messages[] = {
        [TICK] = "a tick cannot change what drawing or a rule has changed~a; if that is no "
                 "part of the game's state, make this change inside `outside-world'",
        [DRAWING] = "drawing cannot change what a tick has changed~a; if that is no part "
                    "of the game's state, make the tick's change inside `outside-world'",
        [RULE] = "a rule cannot change what a tick has changed~a; use a repair, or if that "
                 "is no part of the game's state, make the tick's change inside "
                 "`outside-world'",
        [OUTSIDE_WORLD] = "`outside-world' cannot change what is the world's: a tick has "
                          "changed it~a"};
    SCM site = SCM_PACK_POINTER(region->site);
    rp_raise(messages[now->kind],
             scm_list_1(scm_is_string(site) ? scm_string_append(scm_list_2(
                                                  scm_from_utf8_string(" at "), site))
                                            : scm_from_utf8_string("")));
}

/* Sees to it that has_changed() is true of OBJECT, by a region for its tag. */
static void mark_changed(SCM object) {
    if (has_changed(object))
        return;
    void *tag = SCM_UNPACK_POINTER(object);
    rp_regions_add(&rp_the_undo_log()->regions, (rp_extent){tag, tag, sizeof(SCM), true})
        ->of_world = true;
}

/* Returns whether EXTENT has been logged just now. */
static bool touch(change *now, rp_extent extent) {
    if (now->kind == UNTRACKED || !extent.size)
        return false;
    rp_undo_log *log = rp_the_undo_log();
    rp_region *region = rp_regions_find(&log->regions, extent.address);
    if (!region) {
        if (now->kind == OUTSIDE_WORLD || (between_ticks(now) && !now->of_world))
            return false;
        region = rp_regions_add(&log->regions, extent);
        region->of_world = now->kind != DRAWING && now->kind != RULE;
        region->site = SCM_UNPACK_POINTER(now->site);
        if (region->of_world)
            mark_changed(SCM_PACK_POINTER(extent.object));
    }
    if (!between_ticks(now) && region->of_world != (now->kind == TICK))
        refuse(now, region);
    now->of_world |= region->of_world;
    if (!region->of_world || rp_undo_log_has(log, region))
        return false;
    rp_undo_log_add(log, rp_world_version(rp_world_to_read()), region);
    return true;
}

/* COUNT words of OBJECT, from its word FIRST. */
static bool touch_words(change *now, SCM object, size_t first, size_t count) {
    return touch(now, (rp_extent){.object = SCM_UNPACK_POINTER(object),
                                  .address = SCM_CELL_OBJECT_LOC(object, first),
                                  .size = (uint32_t)(count * sizeof(SCM))});
}

/* The elements of a vector of any kind. */
typedef struct {
    SCM object;
    unsigned char *bytes;
    size_t size;
    bool plain;
} elements;

static elements of_vector(SCM vector) {
    return (elements){vector, (unsigned char *)SCM_CELL_OBJECT_LOC(vector, 1),
                      SCM_SIMPLE_VECTOR_LENGTH(vector) * sizeof(SCM), false};
}

static elements of_bytevector(SCM bytes) {
    return (elements){bytes, (unsigned char *)SCM_BYTEVECTOR_CONTENTS(bytes),
                      SCM_BYTEVECTOR_LENGTH(bytes), true};
}

/* The pages that have any of SIZE bytes from OFFSET. */
static void touch_pages(change *now, elements all, size_t offset, size_t size) {
    if (offset >= all.size)
        return;
    if (all.plain && scm_is_bytevector(all.object) &&
        scm_is_bytevector(SCM_BYTEVECTOR_PARENT(all.object))) { /* it is a slice */
        const elements whole = of_bytevector(SCM_BYTEVECTOR_PARENT(all.object));
        touch_pages(now, whole, all.bytes - whole.bytes + offset,
                    MIN(size, all.size - offset));
        return;
    }
    const size_t last = offset + MIN(size, all.size - offset);
    for (size_t page = offset - offset % PAGE_BYTES; page < last; page += PAGE_BYTES)
        touch(now, (rp_extent){SCM_UNPACK_POINTER(all.object), all.bytes + page,
                               (uint32_t)MIN(PAGE_BYTES, all.size - page), all.plain});
}

/* A string's characters are in a buffer, which Guile may replace. So the log keeps the old
 * buffer, and the string goes on with a copy. */
static void touch_string(change *now, SCM string) {
    if (scm_is_string(SCM_CELL_OBJECT_1(string))) /* it is from `substring/shared' */
        string = SCM_CELL_OBJECT_1(string);
    if (!touch_words(now, string, 1, 2))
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

static void touch_struct(change *now, SCM object) {
    const size_t size = SCM_STRUCT_SIZE(object);
    touch_words(now, object, 1, size);
    /* An instance of a redefinable GOOPS class has its slots in another struct. */
    if (SCM_STRUCT_VTABLE_FLAG_IS_SET(object, SCM_VTABLE_FLAG_GOOPS_INDIRECT))
        touch_struct(now, SCM_STRUCT_SLOT_REF(object, size - 1));
}

/* Hash tables. One has a header, and a vector of buckets. Each of those is a list of
 * entries, which are pairs. */

static void touch_header(change *now, SCM table) {
    touch_words(now, table, 1, 1);
    touch(now, (rp_extent){SCM_UNPACK_POINTER(table), SCM_HASHTABLE(table),
                           sizeof(scm_t_hashtable), true});
}

static void touch_bucket(change *now, SCM table, size_t index) {
    touch_pages(now, of_vector(SCM_HASHTABLE_VECTOR(table)), index * sizeof(SCM), 1);
    for (SCM rest = SCM_HASHTABLE_BUCKET(table, index); scm_is_pair(rest);
         rest = SCM_CDR(rest))
        touch_words(now, rest, 0, 2);
}

static void touch_buckets(change *now, SCM table) {
    for (size_t i = 0; i < SCM_HASHTABLE_N_BUCKETS(table); i++)
        touch_bucket(now, table, i);
}

static void touch_table(change *now, SCM table) {
    touch_header(now, table);
    if (!now->of_world)
        return;
    touch_buckets(now, table);
    for (size_t i = 0; i < SCM_HASHTABLE_N_BUCKETS(table); i++)
        for (SCM rest = SCM_HASHTABLE_BUCKET(table, i); scm_is_pair(rest);
             rest = SCM_CDR(rest))
            touch_words(now, SCM_CAR(rest), 0, 2);
}

static void touch_object(change *now, SCM object);

static void touch_bitvector(change *now, SCM bits) {
    scm_t_array_handle handle;
    scm_array_get_handle(bits, &handle);
    const uint32_t *words = scm_array_handle_bit_elements(&handle);
    scm_array_handle_release(&handle);
    const size_t size = howmany(scm_c_bitvector_length(bits), 32) * sizeof *words;
    touch_pages(now, (elements){bits, (unsigned char *)words, size, true}, 0, size);
}

static void touch_object(change *now, SCM object) {
    if (scm_is_pair(object))
        touch_words(now, object, 0, 2);
    else if (SCM_STRUCTP(object))
        touch_struct(now, object);
    else if (SCM_VARIABLEP(object) || SCM_HOOKP(object) ||
             SCM_HAS_TYP7(object, scm_tc7_atomic_box))
        touch_words(now, object, 1, 1);
    else if (scm_is_vector(object))
        touch_pages(now, of_vector(object), 0, SIZE_MAX);
    else if (scm_is_bytevector(object))
        touch_pages(now, of_bytevector(object), 0, SIZE_MAX);
    else if (scm_is_string(object))
        touch_string(now, object);
    else if (SCM_HASHTABLE_P(object))
        touch_table(now, object);
    else if (scm_is_bitvector(object))
        touch_bitvector(now, object);
    else if (scm_is_array(object))
        touch_object(now, scm_shared_array_root(object));
    else if (SCM_RSTATEP(object))
        touch(now, (rp_extent){SCM_UNPACK_POINTER(object), SCM_RSTATE(object),
                               (uint32_t)SCM_RSTATE(object)->rng->rstate_size, true});
    else if (now->kind == TICK && SCM_HAS_TYP7(object, scm_tc7_weak_table))
        rp_raise("a change to a weak hash table cannot be undone; use a plain one, or make "
                 "the change inside `outside-world'",
                 SCM_EOL);
}

/* The primitives. */

/* For a change to any of OBJECT's own slots. */
static SCM touch_whole(SCM site, SCM object) {
    change now = begin_on(object, site);
    touch_object(&now, object);
    return end(&now, object);
}

/* Has the user's code skip the barrier for OBJECT, by the variable with NUMBER. */
static SCM skip_from_now(SCM number, SCM object) {
    if (begin(SCM_BOOL_F).kind == TICK)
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
    change now = begin(site);
    if (now.kind != SAVE && SCM_VARIABLEP(variable)) /* a save works on initial values */
        touch_words(&now, variable, 1, 1);
    return end(&now, variable);
}

/* NAME is a pair of the names of a module and of a variable that it sees. Like Guile's own
 * code, one that is a literal remembers which that is. */
static SCM touch_named(SCM site, SCM name, SCM number) {
    if (begin(site).kind == UNTRACKED)
        return SCM_UNSPECIFIED;
    SCM variable = scm_hashq_ref(shared.variables, name, SCM_BOOL_F);
    if (scm_is_false(variable)) {
        variable = scm_module_variable(scm_resolve_module(scm_car(name)), scm_cdr(name));
        if (!GC_base(SCM_UNPACK_POINTER(name)))
            scm_hashq_set_x(shared.variables, name, variable);
    }
    touch_variable(site, variable);
    return skip_from_now(number, name);
}

/* BOX is a captured variable: a vector of its value and the writer that made it. That one's
 * own changes to it need no undoing. */
static SCM touch_box(SCM site, SCM box, SCM number) {
    SCM maker = SCM_SIMPLE_VECTOR_REF(box, 1);
    return scm_is_true(maker) && scm_is_eq(maker, scm_fluid_ref(shared.writer))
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
    change now = begin_on(vector, site);
    const size_t each = plain ? (size_t)SCM_I_INUM(width) : sizeof(SCM);
    touch_pages(&now, plain ? of_bytevector(vector) : of_vector(vector),
                SCM_I_INUM(index) * each, SCM_I_INUM(count) * each);
    return end(&now, vector);
}

/* Whether the tick has logged all of VECTOR. So as to cost little, this looks at one of
 * many pages only now and then. */
static bool seems_all_logged(SCM vector) {
    static size_t asked;
    const elements all = of_vector(vector);
    if (++asked < all.size / PAGE_BYTES)
        return false;
    asked = 0;
    for (size_t page = 0; page < all.size; page += PAGE_BYTES)
        if (!rp_tick_has_logged(all.bytes + page))
            return false;
    return true;
}

/* For `vector-set!'. NUMBER is as for touch_once(). */
static SCM touch_element(SCM site, SCM vector, SCM number, SCM index) {
    if (!SCM_I_IS_VECTOR(vector) || !SCM_I_INUMP(index) ||
        !rp_tick_has_logged(SCM_CELL_OBJECT_LOC(vector, 1) +
                            (SCM_I_INUM(index) & -(PAGE_BYTES / sizeof(SCM)))))
        return touch_elements(site, vector, index, SCM_INUM1, SCM_I_MAKINUM(sizeof(SCM)));
    if (seems_all_logged(vector))
        rp_note_logged(number, vector);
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
    change now = begin_on(table, site);
    touch_header(&now, table);
    note_equality(table, equality);
    if (!now.of_world)
        return end(&now, table);

    if (scm_is_true(entry) != scm_is_true(removing)) {
        if (scm_is_true(entry))
            touch_words(&now, entry, 0, 2);
        return end(&now, table);
    }
    const unsigned long items =
        SCM_HASHTABLE_N_ITEMS(table) + (scm_is_true(entry) ? -1 : 1);
    if (items < SCM_HASHTABLE_LOWER(table) || items > SCM_HASHTABLE_UPPER(table))
        touch_buckets(&now, table); /* it will be resized */
    else
        touch_bucket(&now, table, bucket_of(table, key, equality));
    return end(&now, table);
}

/* Questions about what is the world's. */

static SCM is_world_object(SCM object) {
    return scm_from_bool(rp_is_game_thread() && has_changed(object));
}

static rp_region *world_region_of(SCM variable) {
    SCM_ASSERT(SCM_VARIABLEP(variable) && has_changed(variable), variable, 1,
               "world_region_of");
    return region_at(variable, 1);
}

/* The value that a restart gives to VARIABLE, which is the world's. */
static SCM initial_value(SCM variable) {
    SCM value = *(const SCM *)world_region_of(variable)->initial;
    return SCM_UNBNDP(value) ? SCM_BOOL_F : value;
}

static SCM set_initial_value(SCM variable, SCM value) {
    rp_region *region = world_region_of(variable);
    /* The present may be the initial version, which is about to differ from it. */
    rp_undo_log_add(rp_the_undo_log(), rp_world_version(rp_world_to_read()), region);
    *(SCM *)region->initial = value;
    return SCM_UNSPECIFIED;
}

static SCM edit_count(void) { return scm_from_size_t(shared.edits); }

static SCM define_shared(const char *name, SCM value) {
    scm_c_define(name, scm_gc_protect_object(value));
    scm_c_export(name, NULL);
    return value;
}

void rp_init_barrier(void) {
    shared.writer = define_shared("%writer", scm_make_fluid());
    SCM never = scm_c_public_ref("guile", "not");
    shared.held = define_shared("%held?", scm_make_variable(never));
    shared.on_edit = define_shared("%on-edit", scm_make_variable(never));
    shared.refilled = define_shared("%refilled", scm_make_variable(SCM_EOL));
    shared.indexed = define_shared("%indexed", scm_make_variable(SCM_BOOL_F));
    shared.stale = define_shared("%stale", scm_c_make_hash_table(0));
    shared.variables = scm_gc_protect_object(scm_c_make_hash_table(0));
    rp_define_primitives(
        (const rp_primitive[]){{"%touch!", 2, touch_whole},
                               {"%touch-variable!", 2, touch_variable},
                               {"%touch-once!", 3, touch_once},
                               {"%touch-named!", 3, touch_named},
                               {"%touch-box!", 3, touch_box},
                               {"%touch-spine!", 2, touch_spine},
                               {"%touch-elements!", 5, touch_elements},
                               {"%touch-element!", 4, touch_element},
                               {"%touch-entry!", 5, touch_entry},
                               {"%note-equality!", 2, note_equality},
                               {"%table-equality", 1, table_equality},
                               {"%changed?", 1, is_world_object},
                               {"%initial-value", 1, initial_value},
                               {"%set-initial-value!", 2, set_initial_value},
                               {"%edit-count", 0, edit_count},
                               {0}});
}
