/* Primitives that list the facts of the world (see world/facts.h), as fixnums. */
#include "world/facts.h"

#include "guile/datum.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/world.h"

static void add_fact(uint64_t fact, void *context) {
    SCM *facts = context;
    *facts = scm_cons(scm_from_uint64(fact & (UINT64_MAX >> 4)), *facts);
}

static SCM world_facts(void) {
    SCM facts = SCM_EOL;
    rp_visit_facts(rp_world_to_read(), rp_store_all_archetypes(rp_the_store()), add_fact,
                   &facts);
    return facts;
}

/* Returns the list FACTS, after those of the ledger NAME. */
static SCM ledger_facts(SCM name, SCM facts) {
    const unsigned number = rp_to_index(name, RP_LEDGER_COUNT);
    rp_visit_ledger_facts(*rp_world_ledger(rp_world_to_read(), number), number, add_fact,
                          &facts);
    return facts;
}

/* Returns the list FACTS, after the one that SUBJECT, a hash, is the plain VALUE. */
static SCM value_fact(SCM subject, SCM value, SCM facts) {
    uint64_t hash = 0;
    rp_try_hash(value, &hash);
    add_fact(scm_is_real(value)
                 ? rp_number_fact(scm_to_uint64(subject), scm_to_double(value))
                 : rp_exact_fact(scm_to_uint64(subject), hash),
             &facts);
    return facts;
}

void rp_init_facts(void) {
    rp_define_primitives((const rp_primitive[]){{"%facts", 0, world_facts},
                                                {"%ledger-facts", 2, ledger_facts},
                                                {"%value-fact", 3, value_fact},
                                                {0}});
}
