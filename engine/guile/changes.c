#include "guile/changes.h"

#include "guile/init.h"
#include "guile/loans.h"
#include "guile/logged.h"
#include "guile/primitives.h"
#include "guile/world.h"

static struct {
    SCM writer;   /* a fluid: a record whose first field is a kind, or #f for an edit */
    SCM held;     /* a variable with a predicate, of the objects that the world holds */
    SCM on_edit;  /* a variable with a procedure, of an object that an edit will change */
    SCM refilled; /* a variable with a list of the objects that a save is filling anew */
    SCM indexed;  /* a variable with #f, or a table whose keys are objects of the code's */
    SCM stale;    /* a table of those of its keys that have been changed as code */
    size_t edits; /* how many writes there have been between ticks */
} shared;

SCM rp_current_writer(void) { return scm_fluid_ref(shared.writer); }

static rp_writer_kind kind_of(SCM writer) {
    return scm_is_false(writer) ? RP_BY_EDIT : SCM_I_INUM(SCM_STRUCT_SLOT_REF(writer, 0));
}

void rp_refuse_change(SCM site, const char *reason) {
    if (scm_is_pair(site))
        rp_raise("`~a': ~a", scm_list_2(SCM_CAR(site), scm_from_utf8_string(reason)));
    rp_raise(reason, SCM_EOL);
}

rp_change rp_begin_change(SCM site) {
    const rp_writer_kind kind = kind_of(scm_fluid_ref(shared.writer));
    if (rp_is_game_thread())
        return (rp_change){.kind = kind, .site = site};
    if (kind == RP_BY_TICK)
        rp_refuse_change(site, "a change on another thread cannot be undone with the tick; "
                               "have the thread return a value, or run it inside "
                               "`outside-world'");
    return (rp_change){.kind = RP_BY_UNTRACKED};
}

static bool between_ticks(const rp_change *now) {
    return now->kind == RP_BY_EDIT || now->kind == RP_BY_FORK || now->kind == RP_BY_SAVE ||
           now->kind == RP_BY_ENGINE;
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

static rp_change with_loan(rp_change now, SCM object, bool top_level) {
    if (scm_is_string(object) && scm_is_string(SCM_CELL_OBJECT_1(object)))
        object = SCM_CELL_OBJECT_1(object); /* it is from `substring/shared' */
    if (now.kind == RP_BY_FORK && !now.of_world && SCM_NIMP(object) &&
        !has_changed(object) && rp_is_lendable(object, top_level))
        now.lent = object;
    return now;
}

rp_change rp_begin_change_of_variable(SCM variable, SCM site) {
    return with_loan(rp_begin_change(site), variable, true);
}

rp_change rp_begin_change_of(SCM object, SCM site) {
    rp_change now = rp_begin_change(site);
    if (now.kind == RP_BY_SAVE &&
        scm_is_true(scm_memq(object, SCM_VARIABLE_REF(shared.refilled))))
        now.kind = RP_BY_UNTRACKED;
    if (between_ticks(&now) && SCM_NIMP(object))
        now.of_world = now.kind == RP_BY_ENGINE || has_changed(object) ||
                       (now.kind != RP_BY_SAVE && world_has_objects() &&
                        scm_is_true(scm_call_1(SCM_VARIABLE_REF(shared.held), object)));
    return with_loan(now, object, false);
}

SCM rp_end_change(const rp_change *now, SCM object) {
    if (now->kind == RP_BY_TICK) {
        rp_note_ticking();
        return SCM_UNSPECIFIED;
    }
    shared.edits += now->kind == RP_BY_EDIT;
    SCM indexed = SCM_VARIABLE_REF(shared.indexed);
    if (between_ticks(now) && !now->of_world && scm_is_true(indexed) &&
        scm_is_true(scm_hashq_get_handle(indexed, object)))
        scm_hashq_set_x(shared.stale, object, SCM_BOOL_T);
    if (now->kind == RP_BY_EDIT && now->of_world)
        scm_call_1(SCM_VARIABLE_REF(shared.on_edit), object);
    return SCM_UNSPECIFIED;
}

static _Noreturn void refuse(const rp_change *now, const rp_region *region) {
    static const char *const messages[] = {
        [RP_BY_TICK] =
            "a tick cannot change what drawing or a rule has changed~a; if that is no "
            "part of the game's state, make this change inside `outside-world'",
        [RP_BY_DRAWING] =
            "drawing cannot change what a tick has changed~a; if that is no part "
            "of the game's state, make the tick's change inside `outside-world'",
        [RP_BY_RULE] =
            "a rule cannot change what a tick has changed~a; use a repair, or if that "
            "is no part of the game's state, make the tick's change inside "
            "`outside-world'",
        [RP_BY_OUTSIDE_WORLD] =
            "`outside-world' cannot change what is the world's: a tick has "
            "changed it~a"};
    SCM site = SCM_PACK_POINTER(region->site);
    rp_raise(messages[now->kind],
             scm_list_1(scm_is_pair(site) && scm_is_string(SCM_CDR(site))
                            ? scm_string_append(
                                  scm_list_2(scm_from_utf8_string(" at "), SCM_CDR(site)))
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

bool rp_touch(rp_change *now, rp_extent extent) {
    if (now->kind == RP_BY_UNTRACKED || !extent.size)
        return false;
    rp_undo_log *log = rp_the_undo_log();
    rp_region *region = rp_regions_find(&log->regions, extent.address);
    if (now->lent && !(region && region->of_world))
        return rp_lend(now->lent, extent);
    if (now->kind != RP_BY_TICK && !between_ticks(now) && !(region && region->of_world))
        rp_cancel_loans(extent);
    if (!region) {
        if (now->kind == RP_BY_OUTSIDE_WORLD || (between_ticks(now) && !now->of_world))
            return false;
        region = rp_regions_add(&log->regions, extent);
        region->of_world = now->kind != RP_BY_DRAWING && now->kind != RP_BY_RULE;
        region->site = SCM_UNPACK_POINTER(now->site);
        if (region->of_world)
            mark_changed(SCM_PACK_POINTER(extent.object));
    }
    if (!between_ticks(now) && region->of_world != (now->kind == RP_BY_TICK))
        refuse(now, region);
    now->of_world |= region->of_world;
    if (!region->of_world || rp_undo_log_has(log, region))
        return false;
    rp_undo_log_add(log, rp_world_version(rp_world_to_read()), region);
    return true;
}

/* Questions about what is the world's. */

static SCM is_world_object(SCM object) {
    return scm_from_bool(rp_is_game_thread() && has_changed(object));
}

/* An object is in the list once for each of its regions. */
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

void rp_init_changes(void) {
    shared.writer = define_shared("%writer", scm_make_fluid());
    SCM never = scm_c_public_ref("guile", "not");
    shared.held = define_shared("%held?", scm_make_variable(never));
    shared.on_edit = define_shared("%on-edit", scm_make_variable(never));
    shared.refilled = define_shared("%refilled", scm_make_variable(SCM_EOL));
    shared.indexed = define_shared("%indexed", scm_make_variable(SCM_BOOL_F));
    shared.stale = define_shared("%stale", scm_c_make_hash_table(0));
    rp_define_primitives(
        (const rp_primitive[]){{"%changed?", 1, is_world_object},
                               {"%changed-objects", 0, changed_objects},
                               {"%initial-value", 1, initial_value},
                               {"%set-initial-value!", 2, set_initial_value},
                               {"%edit-count", 0, edit_count},
                               {0}});
}
