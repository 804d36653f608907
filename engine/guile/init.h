/* The function of each file of bindings that defines its primitives and constants in the
 * current module. A new file needs a line here, and a call in extension.c. */
#ifndef RP_GUILE_INIT_H
#define RP_GUILE_INIT_H

void rp_init_world(void);
void rp_init_random(void);
void rp_init_changes(void);
void rp_init_barrier(void);
void rp_init_logged(void);
void rp_init_reachability(void);
void rp_init_schemas(void);
void rp_init_parents(void);
void rp_init_parts(void);
void rp_init_entities(void);
void rp_init_grid_data(void);
void rp_init_grids(void);
void rp_init_paths(void);
void rp_init_flows(void);
void rp_init_physics(void);
void rp_init_queries(void);
void rp_init_ledgers(void);
void rp_init_agendas(void);
void rp_init_tweens(void);
void rp_init_contents(void);
void rp_init_facts(void);
void rp_init_timeline(void);
void rp_init_link(void);
void rp_init_native(void);
void rp_init_linked(void);
void rp_init_schedule(void);
void rp_init_sleepers(void);
void rp_init_script_points(void);
void rp_init_turns(void);
void rp_init_runtime_world(void);
void rp_init_processes(void);
void rp_init_window(void);
void rp_init_input(void);
void rp_init_sound(void);
void rp_init_unpacking(void);
void rp_init_digests(void);
void rp_init_in_place(void);
void rp_init_references(void);
void rp_init_values(void);
void rp_init_preemption(void);
void rp_init_crashes(void);
void rp_init_ui(void);
void rp_init_counters(void);
void rp_init_picking(void);
void rp_init_draw_states(void);
void rp_init_shapes(void);
void rp_init_sheets(void);
void rp_init_rendering(void);
void rp_init_text(void);

#endif
