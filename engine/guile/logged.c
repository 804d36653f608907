#include "guile/logged.h"

#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/world.h"

#include <stdio.h>
#include <string.h>

enum { VARIABLES = 64 };

static SCM variables[VARIABLES];
static rp_word pages[RP_LOGGED_PAGES];
static bool has_pages;
static uint64_t in_use; /* a bit for each */
static _Thread_local const rp_undo_log *ticking __attribute__((tls_model("initial-exec")));

void rp_note_logged(SCM number, SCM object) {
    const unsigned index = rp_to_index(number, VARIABLES);
    SCM_VARIABLE_SET(variables[index], object);
    in_use |= UINT64_C(1) << index;
}

void rp_note_ticking(void) { ticking = rp_the_undo_log(); }

bool rp_tick_has_logged(const void *address) {
    const rp_region *region = ticking ? rp_regions_find(&ticking->regions, address) : NULL;
    return region && rp_undo_log_has(ticking, region);
}

const rp_word *rp_logged_pages(void) { return pages; }

void rp_note_logged_page(SCM vector, size_t index) {
    const SCM *before = SCM_CELL_OBJECT_LOC(vector, index & -RP_PAGE_WORDS);
    if (rp_tick_has_logged(before + 1)) {
        pages[rp_page_slot((rp_word)before)] = (rp_word)before;
        has_pages = true;
    }
}

static void forget(void) {
    if (has_pages)
        memset(pages, 0, sizeof pages);
    has_pages = false;
    ticking = NULL;
    for (; in_use; in_use &= in_use - 1)
        SCM_VARIABLE_SET(variables[__builtin_ctzll(in_use)], SCM_BOOL_F);
}

static SCM forget_logged(void) {
    if (rp_is_game_thread())
        forget();
    return SCM_UNSPECIFIED;
}

void rp_init_logged(void) {
    for (int i = 0; i < VARIABLES; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%%logged-%d", i);
        variables[i] = scm_gc_protect_object(scm_c_define(name, SCM_BOOL_F));
        scm_c_export(name, NULL);
    }
    rp_the_undo_log()->on_stamp = forget;
    rp_define_constant("%logged-count", VARIABLES);
    rp_define_primitives(
        (const rp_primitive[]){{"%forget-logged!", 0, forget_logged}, {0}});
}
