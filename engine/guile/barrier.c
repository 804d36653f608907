/* The write barrier: primitives that the user's code calls before it changes an object.
 * tracking/pass.scm puts the calls there.
 *
 * Each finds the regions of memory that the change will write to, by Guile's own layout of
 * the object, and gives them to the undo log. They pass over arguments of the wrong type,
 * for the change itself to refuse. A SITE is a string such as "main.scm:12", or #f. */
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/world.h"

#include <sys/param.h>

enum { PAGE_BYTES = 256 };

/* Who is writing. The first five are the kinds of writer in base/phase.scm. */
typedef enum { TICK, DRAWING, RULE, OUTSIDE_WORLD, FORK, EDIT, OTHER_THREAD } writer_kind;

typedef struct {
    writer_kind kind;
    SCM site;
    bool of_world; /* whether the object is known to be the world's */
} change;

static struct {
    SCM writer;       /* a fluid: a record whose first field is a kind, or #f for an edit */
    SCM made_in_play; /* a variable with a predicate */
    SCM edited;       /* a variable with a list of objects */
} shared;

static writer_kind kind_of(SCM writer) {
    return scm_is_false(writer) ? EDIT : SCM_I_INUM(SCM_STRUCT_SLOT_REF(writer, 0));
}

static change begin(SCM site) {
    return (change){.kind = rp_is_game_thread() ? kind_of(scm_fluid_ref(shared.writer))
                                                : OTHER_THREAD,
                    .site = site};
}

static bool between_ticks(const change *now) {
    return now->kind == EDIT || now->kind == FORK;
}

/* Between ticks, an object is the world's if play has made it, changed or not. */
static change begin_on(SCM object, SCM site) {
    change now = begin(site);
    if (between_ticks(&now) && rp_the_undo_log()->live && SCM_NIMP(object))
        now.of_world =
            scm_is_true(scm_call_1(SCM_VARIABLE_REF(shared.made_in_play), object));
    return now;
}

static SCM end(const change *now, SCM object) {
    SCM edited = SCM_VARIABLE_REF(shared.edited);
    if (now->kind == EDIT && now->of_world &&
        !(scm_is_pair(edited) && scm_is_eq(SCM_CAR(edited), object)))
        SCM_VARIABLE_SET(shared.edited, scm_cons(object, edited));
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

static void touch(change *now, rp_extent extent) {
    if (now->kind == OTHER_THREAD || !extent.size)
        return;
    rp_undo_log *log = rp_the_undo_log();
    rp_region *region = rp_regions_find(&log->regions, extent.address);
    if (!region) {
        if (now->kind == OUTSIDE_WORLD || (between_ticks(now) && !now->of_world))
            return;
        region = rp_regions_add(&log->regions, extent);
        region->of_world = now->kind != DRAWING && now->kind != RULE;
        region->site = SCM_UNPACK_POINTER(now->site);
    }
    if (!between_ticks(now) && region->of_world != (now->kind == TICK))
        refuse(now, region);
    now->of_world |= region->of_world;
    if (region->of_world && !rp_undo_log_has(log, region))
        rp_undo_log_add(log, rp_world_version(rp_world_to_read()), region);
}

/* COUNT words of OBJECT, from its word FIRST. */
static void touch_words(change *now, SCM object, size_t first, size_t count) {
    touch(now, (rp_extent){.object = SCM_UNPACK_POINTER(object),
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

/* Guile writes to a string's buffer in place only while that is marked as mutable, and
 * otherwise gives the string a copy. So only the string's own words need keeping. */
static void touch_string(change *now, SCM string) {
    if (scm_is_string(SCM_CELL_OBJECT_1(string))) /* it is from `substring/shared' */
        string = SCM_CELL_OBJECT_1(string);
    rp_undo_log *log = rp_the_undo_log();
    void *address = SCM_CELL_OBJECT_LOC(string, 1);
    const rp_region *known =
        now->kind == OTHER_THREAD ? NULL : rp_regions_find(&log->regions, address);
    if (known && now->kind == TICK && rp_undo_log_has(log, known))
        return;
    touch_words(now, string, 1, 2);
    SCM buffer = SCM_CELL_OBJECT_1(string);
    if (now->of_world && (SCM_CELL_WORD_0(buffer) & SCM_I_STRINGBUF_F_MUTABLE))
        SCM_SET_CELL_WORD_0(buffer, SCM_CELL_WORD_0(buffer) & ~SCM_I_STRINGBUF_F_MUTABLE);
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
    else if (SCM_VARIABLEP(object) || SCM_HAS_TYP7(object, scm_tc7_atomic_box))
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

static SCM touch_variable(SCM site, SCM variable) {
    change now = begin(site);
    if (SCM_VARIABLEP(variable))
        touch_words(&now, variable, 1, 1);
    return end(&now, variable);
}

/* BOX is a captured variable: a pair of its value and the writer that made it. That one's
 * own changes to it need no undoing. */
static SCM touch_box(SCM site, SCM box) {
    SCM maker = SCM_CDR(box);
    if (scm_is_true(maker) && scm_is_eq(maker, scm_fluid_ref(shared.writer)))
        return SCM_UNSPECIFIED;
    change now = begin(site);
    now.of_world = between_ticks(&now) && kind_of(maker) == TICK;
    touch_words(&now, box, 0, 2);
    return end(&now, box);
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

/* For setting KEY in TABLE, or if REMOVING for removing it. EQUALITY is 0 for `eq?', 1 for
 * `eqv?' or 2 for `equal?'. */
static SCM touch_entry(SCM site, SCM table, SCM key, SCM equality, SCM removing) {
    static const struct {
        SCM (*find)(SCM table, SCM key);
        unsigned long (*hash)(SCM key, unsigned long size);
    } kinds[] = {{scm_hashq_get_handle, scm_ihashq},
                 {scm_hashv_get_handle, scm_ihashv},
                 {scm_hash_get_handle, scm_ihash}};
    if (!SCM_HASHTABLE_P(table))
        return touch_whole(site, table);
    const size_t kind = rp_to_index(equality, sizeof kinds / sizeof *kinds);
    change now = begin_on(table, site);
    touch_header(&now, table);
    if (!now.of_world)
        return SCM_UNSPECIFIED;

    SCM entry = kinds[kind].find(table, key);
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
        touch_bucket(&now, table, kinds[kind].hash(key, SCM_HASHTABLE_N_BUCKETS(table)));
    return end(&now, table);
}

/* Questions about what is the world's. */

static rp_region *world_region_of(SCM variable) {
    rp_region *region = rp_is_game_thread() ? rp_regions_find(&rp_the_undo_log()->regions,
                                                              SCM_VARIABLE_LOC(variable))
                                            : NULL;
    return region && region->of_world ? region : NULL;
}

static SCM is_world_variable(SCM variable) {
    SCM_ASSERT(SCM_VARIABLEP(variable), variable, 1, "%world-variable?");
    return scm_from_bool(world_region_of(variable));
}

/* Sets the value that a restart gives to VARIABLE, which is the world's, and returns the
 * old one. */
static SCM set_initial_value(SCM variable, SCM value) {
    SCM_ASSERT(scm_is_true(is_world_variable(variable)), variable, 1,
               "%set-initial-value!");
    rp_region *region = world_region_of(variable);
    /* The present may be the initial version, which is about to differ from it. */
    rp_undo_log_add(rp_the_undo_log(), rp_world_version(rp_world_to_read()), region);
    SCM *initial = (SCM *)region->initial, old = *initial;
    *initial = value;
    return old;
}

/* Returns a list, perhaps with repeats, of the objects that are the world's because they
 * have been changed. */
static SCM changed_objects(void) {
    rp_check_game_thread();
    const rp_regions *regions = &rp_the_undo_log()->regions;
    SCM objects = SCM_EOL;
    for (size_t i = 0; i < regions->slot_count; i++) {
        const rp_region *region = regions->slots[i].region;
        if (region && region->of_world)
            objects = scm_cons(SCM_PACK_POINTER(region->extent.object), objects);
    }
    return objects;
}

static SCM has_changed_objects(void) {
    return scm_from_bool(rp_is_game_thread() && rp_the_undo_log()->live);
}

static SCM swap_initial_contents(void) {
    rp_check_game_thread();
    rp_undo_log_swap_initial(rp_the_undo_log());
    return SCM_UNSPECIFIED;
}

static SCM define_shared(const char *name, SCM value) {
    scm_c_define(name, scm_gc_protect_object(value));
    scm_c_export(name, NULL);
    return value;
}

void rp_init_barrier(void) {
    shared.writer = define_shared("%writer", scm_make_fluid());
    shared.made_in_play = define_shared(
        "%made-in-play?", scm_make_variable(scm_c_public_ref("guile", "not")));
    shared.edited = define_shared("%edited-objects", scm_make_variable(SCM_EOL));
    rp_define_primitives(
        (const rp_primitive[]){{"%touch!", 2, touch_whole},
                               {"%touch-variable!", 2, touch_variable},
                               {"%touch-box!", 2, touch_box},
                               {"%touch-spine!", 2, touch_spine},
                               {"%touch-elements!", 5, touch_elements},
                               {"%touch-entry!", 5, touch_entry},
                               {"%world-variable?", 1, is_world_variable},
                               {"%set-initial-value!", 2, set_initial_value},
                               {"%changed-objects", 0, changed_objects},
                               {"%objects-changed?", 0, has_changed_objects},
                               {"%swap-initial-contents!", 0, swap_initial_contents},
                               {0}});
}
