#include "guile/networks.h"

#include "guile/datum.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/symbols.h"

static SCM item(SCM list, int index) { return scm_list_ref(list, SCM_I_MAKINUM(index)); }

static int int_item(SCM list, int index) { return scm_to_int(item(list, index)); }

/* An array of what CONVERT makes of each of LIST, in items of SIZE bytes. */
static void *to_array(SCM list, size_t size, void (*convert)(SCM, void *), int *count) {
    *count = scm_to_int(scm_length(list));
    char *items = scm_gc_malloc((*count + 1) * size, "network");
    for (char *next = items; scm_is_pair(list); list = SCM_CDR(list), next += size)
        convert(SCM_CAR(list), next);
    return items;
}

/* (SLOT FIELD VECTOR?), or #f. */
static rp_operand to_operand(SCM list) {
    return scm_is_true(list) ? (rp_operand){int_item(list, 0), rp_name_of(item(list, 1)),
                                            scm_is_true(item(list, 2))}
                             : (rp_operand){0};
}

static void to_index(SCM list, void *operand) { *(rp_operand *)operand = to_operand(list); }

static void to_lookup(SCM list, void *lookup) {
    *(rp_lookup *)lookup =
        (rp_lookup){int_item(list, 0), int_item(list, 1), to_operand(item(list, 2))};
}

static void to_bound(SCM list, void *bound) {
    *(rp_bound *)bound =
        (rp_bound){scm_is_true(item(list, 0)), int_item(list, 1),
                   scm_to_int64(item(list, 2)), scm_to_int64(item(list, 3))};
}

rp_bounds rp_to_bounds(SCM list) {
    rp_bounds bounds;
    bounds.items = to_array(list, sizeof(rp_bound), to_bound, &bounds.count);
    return bounds;
}

static void to_sequence(SCM list, void *sequence) {
    *(rp_sequence *)sequence = (rp_sequence){int_item(list, 0), int_item(list, 1)};
}

static void to_equality(SCM list, void *equality) {
    *(rp_equality *)equality = (rp_equality){
        to_operand(item(list, 0)), to_operand(item(list, 1)), scm_is_true(item(list, 2))};
}

/* (BOUNDS SEQUENCES SELF-CONTAINED? EQUALITIES), of which the last may be #f. */
static void to_wait(SCM list, rp_pattern *pattern) {
    pattern->awaited = true;
    pattern->bounds = rp_to_bounds(item(list, 0));
    pattern->sequences =
        to_array(item(list, 1), sizeof(rp_sequence), to_sequence, &pattern->sequence_count);
    pattern->self_contained = scm_is_true(item(list, 2));
    pattern->only_equalities = scm_is_true(item(list, 3));
    if (pattern->only_equalities)
        pattern->equalities = to_array(item(list, 3), sizeof(rp_equality), to_equality,
                                       &pattern->equality_count);
}

/* (KIND TYPE LONGEST INDEXES RETENTION GREATEST-AGE LAST LOOKUPS WAIT), or #f for a pattern
 * that is about no event. */
static void to_pattern(SCM list, void *result) {
    rp_pattern *pattern = result;
    if (scm_is_false(list))
        return;
    pattern->kind = scm_to_int(item(list, 0));
    rp_try_hash(item(list, 1), &pattern->type);
    pattern->longest = scm_to_int64(scm_min(item(list, 2), SCM_I_MAKINUM(RP_FOREVER)));
    pattern->indexes =
        to_array(item(list, 3), sizeof(rp_operand), to_index, &pattern->index_count);
    pattern->retention = scm_to_double(item(list, 4));
    pattern->greatest_age = scm_to_double(item(list, 5));
    pattern->last = scm_to_double(item(list, 6));
    pattern->lookups =
        to_array(item(list, 7), sizeof(rp_lookup), to_lookup, &pattern->lookup_count);
    if (scm_is_true(item(list, 8)))
        to_wait(item(list, 8), pattern);
}

static SCM make_network(SCM owner, SCM rule, SCM keep, SCM consumes, SCM fixed_bounds,
                        SCM patterns) {
    rp_network *network = scm_gc_malloc(sizeof *network, "network");
    *network = (rp_network){.owner = scm_to_uint64(owner),
                            .rule = scm_to_uint64(rule),
                            .keep = scm_to_double(keep),
                            .consumes = scm_is_true(consumes),
                            .fixed_bounds = scm_is_true(fixed_bounds),
                            .first_awaited = -1};
    network->patterns =
        to_array(patterns, sizeof(rp_pattern), to_pattern, &network->pattern_count);
    for (int slot = network->pattern_count - 1; slot >= 0; slot--) {
        network->has_events |= rp_is_positive(&network->patterns[slot]);
        if (network->patterns[slot].awaited)
            network->first_awaited = slot;
    }
    return scm_from_pointer(network, NULL);
}

void rp_init_networks(void) {
    rp_define_constant("%event-pattern", RP_EVENT_PATTERN);
    rp_define_constant("%latest-pattern", RP_LATEST_PATTERN);
    rp_define_constant("%absence", RP_ABSENCE);
    rp_define_constant("%aggregate", RP_AGGREGATE);
    rp_define_primitives((const rp_primitive[]){{"%make-network", 6, make_network}, {0}});
}
