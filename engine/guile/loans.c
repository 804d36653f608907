#include "guile/loans.h"

#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/world.h"

#include <string.h>

/* The loans of one fork. Each is a region, with the object that was lent as its site. */
typedef struct loans {
    struct loans *outer;
    rp_regions regions;
    SCM lendable; /* a procedure, for rp_is_lendable() */
} loans;

static loans *innermost;

bool rp_is_lendable(SCM object, bool top_level) {
    return innermost &&
           scm_is_true(scm_call_2(innermost->lendable, object, scm_from_bool(top_level)));
}

bool rp_lend(SCM object, rp_extent extent) {
    rp_region *loan = rp_regions_find(&innermost->regions, extent.address);
    if (loan && !loan->forgotten)
        return false;
    if (loan)
        memcpy(loan->initial, extent.address, extent.size);
    else
        loan = rp_regions_add(&innermost->regions, extent);
    loan->forgotten = false;
    loan->site = SCM_UNPACK_POINTER(object);
    return true;
}

static void cancel_all_of(const rp_regions *regions, const void *object) {
    for (size_t i = 0; i < regions->slot_count; i++)
        if (regions->slots[i].region && regions->slots[i].region->site == object)
            regions->slots[i].region->forgotten = true;
}

void rp_cancel_loans(rp_extent extent) {
    for (loans *fork = innermost; fork; fork = fork->outer) {
        rp_region *loan = rp_regions_find(&fork->regions, extent.address);
        if (!loan || loan->forgotten)
            continue;
        loan->forgotten = true;
        if (SCM_HASHTABLE_P(SCM_PACK_POINTER(loan->site)))
            cancel_all_of(&fork->regions, loan->site);
    }
}

static SCM open_loans(SCM lendable) {
    rp_check_game_thread();
    loans *fork = rp_root_allocator().allocate(sizeof *fork);
    *fork = (loans){innermost, {.allocator = rp_root_allocator()}, lendable};
    innermost = fork;
    return SCM_UNSPECIFIED;
}

/* If a tick on the fork has since made the place the world's, that began from the fork's
 * contents, which a restart must not give. */
static void put_back(const rp_region *loan) {
    const rp_extent extent = loan->extent;
    rp_region *region = rp_regions_find(&rp_the_undo_log()->regions, extent.address);
    if (region)
        memcpy(region->initial, loan->initial, extent.size);
    /* It may be in read-only memory, if the write to it was refused. */
    if (memcmp(extent.address, loan->initial, extent.size) != 0)
        memcpy(extent.address, loan->initial, extent.size);
}

/* Call once the fork's world has been left. Returns a pair for each loan: of the object,
 * and of whether it was put back. */
static SCM close_loans(void) {
    rp_check_game_thread();
    if (!innermost)
        rp_raise("no fork is open", SCM_EOL);
    loans *fork = innermost;
    innermost = fork->outer;
    SCM objects = SCM_EOL;
    for (size_t i = 0; i < fork->regions.slot_count; i++) {
        const rp_region *loan = fork->regions.slots[i].region;
        if (loan && !loan->forgotten)
            put_back(loan);
        if (loan)
            objects = scm_cons(
                scm_cons(SCM_PACK_POINTER(loan->site), scm_from_bool(!loan->forgotten)),
                objects);
    }
    rp_regions_free(&fork->regions);
    rp_root_allocator().release(fork);
    rp_count_change();
    return objects;
}

void rp_init_loans(void) {
    rp_define_primitives((const rp_primitive[]){
        {"%open-loans!", 1, open_loans}, {"%close-loans!", 0, close_loans}, {0}});
}
