#include "guile/extension.h"

#include "guile/bindings.h"

#include <stdlib.h>

void rp_define_primitives(const rp_primitive *primitives) {
    for (const rp_primitive *next = primitives; next->name; next++) {
        scm_c_define_gsubr(next->name, next->arity, 0, 0, next->procedure);
        scm_c_export(next->name, NULL);
    }
}

void rp_define_constant(const char *name, int value) {
    scm_c_define(name, scm_from_int(value));
    scm_c_export(name, NULL);
}

void rp_raise(const char *format, SCM arguments) {
    scm_apply_1(scm_c_public_ref("reprise internal base errors", "fail"),
                scm_from_utf8_string(format), arguments);
    abort(); /* fail does not return */
}

SCM rp_symbol(const char *name) { return scm_permanent_object(scm_from_utf8_symbol(name)); }

const char *rp_dynwind_text(SCM string) {
    char *text = scm_to_utf8_string(string);
    scm_dynwind_free(text);
    return text;
}

void rp_init_extension(void) {
    scm_c_define("%examples-folder", scm_from_utf8_string(RP_EXAMPLES_FOLDER));
    scm_c_export("%examples-folder", NULL);
    rp_init_world();
    rp_init_schemas();
    rp_init_parts();
    rp_init_entities();
    rp_init_grids();
    rp_init_paths();
    rp_init_physics();
    rp_init_queries();
    rp_init_ledgers();
    rp_init_agendas();
    rp_init_contents();
    rp_init_facts();
    rp_init_timeline();
    rp_init_iterators();
    rp_init_link();
    rp_init_kernels();
    rp_init_processes();
    rp_init_window();
    rp_init_input();
    rp_init_sound();
    rp_init_unpacking();
    rp_init_digests();
    rp_init_preemption();
    rp_init_crashes();
    rp_init_ui();
    rp_init_counters();
    rp_init_picking();
    rp_init_draw_states();
    rp_init_shapes();
    rp_init_sheets();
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
    (*(void (**)(void))prepare)();
    scm_c_register_extension("libreprise", "rp_init_extension", init_linked_extension,
                             NULL);
    if (!getenv(
            "REPRISE_PACK")) { /* which must not take up an installed engine's modules */
        append_to_path("%load-path", RP_SOURCE_FOLDER);
        append_to_path("%load-compiled-path", RP_COMPILED_FOLDER);
    }
    scm_variable_set_x(scm_c_lookup("%load-should-auto-compile"), SCM_BOOL_F);
    scm_call_1(scm_c_public_ref("reprise internal commands main", "main"),
               scm_program_arguments());
}

void rp_run_command(int argc, char **argv, void (*prepare)(void)) {
    scm_boot_guile(argc, argv, run_command, &prepare);
    abort(); /* scm_boot_guile() exits */
}
