#include "guile/extension.h"

#include "guile/init.h"

#include <gc/gc.h>
#include <libguile.h>
#include <stdlib.h>

void rp_init_extension(void) {
    scm_c_define("%examples-folder", scm_from_utf8_string(RP_EXAMPLES_FOLDER));
    scm_c_export("%examples-folder", NULL);
    rp_init_references();
    rp_init_world();
    rp_init_values();
    rp_init_random();
    rp_init_changes();
    rp_init_loans();
    rp_init_barrier();
    rp_init_logged();
    rp_init_pruning();
    rp_init_schemas();
    rp_init_parts();
    rp_init_entities();
    rp_init_grid_data();
    rp_init_grids();
    rp_init_parents();
    rp_init_paths();
    rp_init_flows();
    rp_init_physics();
    rp_init_queries();
    rp_init_ledgers();
    rp_init_agendas();
    rp_init_events();
    rp_init_rule_memory();
    rp_init_networks();
    rp_init_matching();
    rp_init_previous();
    rp_init_tweens();
    rp_init_contents();
    rp_init_facts();
    rp_init_observers();
    rp_init_watchpoint();
    rp_init_rule_schedule();
    rp_init_timeline();
    rp_init_archives();
    rp_init_link();
    rp_init_native();
    rp_init_linked();
    rp_init_schedule();
    rp_init_sleepers();
    rp_init_script_points();
    rp_init_turns();
    rp_init_runtime_world();
    rp_init_processes();
    rp_init_window();
    rp_init_input();
    rp_init_sound();
    rp_init_unpacking();
    rp_init_digests();
    rp_init_in_place();
    rp_init_preemption();
    rp_init_crashes();
    rp_init_ui();
    rp_init_counters();
    rp_init_picking();
    rp_init_draw_states();
    rp_init_canvases();
    rp_init_meshes();
    rp_init_interpolation();
    rp_init_shapes();
    rp_init_sheets();
    rp_init_aseprite();
    rp_init_rendering();
    rp_init_text();
}

static void init_linked_extension(void *unused) {
    (void)unused;
    rp_init_extension();
}

static void append_to_path(const char *variable, const char *folder) {
    SCM path = scm_c_lookup(variable);
    scm_variable_set_x(path,
                       scm_append(scm_list_2(scm_variable_ref(path),
                                             scm_list_1(scm_from_utf8_string(folder)))));
}

static void run_command(void *prepare, int argc, char **argv) {
    /* Guile has decoded them as the environment says, which may be as ASCII. */
    scm_set_program_arguments(argc, argv, NULL);
    /* Loading the engine leaves little garbage, but libgc would look for some each time
     * that the heap grew or the number of symbols doubled. */
    GC_disable();
    (*(void (**)(void))prepare)();
    scm_c_register_extension("libreprise", "rp_init_extension", init_linked_extension,
                             NULL);
    if (!getenv(
            "REPRISE_PACK")) { /* which must not take up an installed engine's modules */
        append_to_path("%load-path", RP_SOURCE_FOLDER);
        append_to_path("%load-compiled-path", RP_COMPILED_FOLDER);
    }
    scm_variable_set_x(scm_c_lookup("%load-should-auto-compile"), SCM_BOOL_F);
    SCM command = scm_c_public_ref("reprise internal commands main", "main");
    /* Guile collects once it has allocated as much outside the heap as the heap had when it
     * last did so. This tells it that the heap has grown. */
    scm_gc_register_allocation(SIZE_MAX);
    GC_enable();
    scm_call_1(command, scm_program_arguments());
}

void rp_run_command(int argc, char **argv, void (*prepare)(void)) {
    scm_boot_guile(argc, argv, run_command, &prepare);
    abort(); /* scm_boot_guile() exits */
}
