/* Facts: a coarse summary of a world, by which the automatic explorer tells whether it has
 * reached a new kind of state. They are to it what coverage is to a fuzzer.
 *
 * A fact, such as "some door is open" or "there are about 40 coins", is a hash, the same in
 * any process. However a field changes, it can give rise to only a few hundred: a large
 * number counts by its magnitude, and a datum by a few bits. */
#ifndef RP_FACTS_H
#define RP_FACTS_H

#include "world/world.h"

/* The lowest bit of a fact is set if it tells a value exactly, and not a magnitude. */
typedef void rp_fact_visitor(uint64_t fact, void *context);

/* Calls VISIT on each fact about the size of a table or the value of a field, on some more
 * than once. Of a large table it takes a sample. No query may be open. */
void rp_visit_facts(const rp_world *world, rp_archetypes archetypes, rp_fact_visitor *visit,
                    void *context);

/* The same for the keys that LEDGER has. SALT tells it from other ledgers. */
void rp_visit_ledger_facts(const rp_ledger *ledger, uint64_t salt, rp_fact_visitor *visit,
                           void *context);

/* The facts that something else, whose hash is SUBJECT, is NUMBER; or a value with HASH. */
uint64_t rp_number_fact(uint64_t subject, double number);
uint64_t rp_exact_fact(uint64_t subject, uint64_t hash);

#endif
