/* A rule's network: its plan (rules/plans.scm), with the numbers that its time relations
 * have now. It says which events to keep, how to join them, and what to wait for. The rest
 * of a rule is the user's code, which is Scheme's to run.
 *
 * Each pattern has a slot. The start of the event in slot n is point 2n, and its end is
 * point 2n + 1. */
#ifndef RP_NETWORK_H
#define RP_NETWORK_H

#include "world/encoding.h"

typedef enum {
    RP_OTHER_PATTERN, /* which is about no event */
    RP_EVENT_PATTERN,
    RP_LATEST_PATTERN, /* only the latest earlier event that passes its guards fills it */
    RP_ABSENCE,
    RP_AGGREGATE
} rp_pattern_kind;

/* A field of the event in a slot. With no name, it is no field, and its key is zero. */
typedef struct {
    int slot;
    rp_name name;
    bool vector; /* whether it is the `xy' that stands for the fields x and y */
} rp_operand;

/* Looking up the events of a pattern by one of its indexes. */
typedef struct {
    int slot;
    int index;
    rp_operand key; /* unless Scheme gives that */
} rp_lookup;

/* An absent event's start, or its END, is from LEAST to MOST ticks after a POINT. */
typedef struct {
    bool end;
    int point;
    int64_t least, most;
} rp_bound;

/* Stands for infinitely many ticks in a bound. */
#define RP_FOREVER (INT64_C(1) << 58)

typedef struct {
    const rp_bound *items;
    int count;
} rp_bounds;

typedef struct {
    rp_operand a, b;
    bool numeric; /* as `=' is */
} rp_equality;

typedef struct {
    int later, earlier; /* slots */
} rp_sequence;

typedef struct {
    rp_pattern_kind kind;
    uint64_t type;   /* the hash of the atom of its event's name */
    int64_t longest; /* that such an event lasts */

    const rp_operand *indexes; /* the fields by which its events are kept */
    int index_count;
    double retention;    /* ticks, which may be negative or infinite; or NaN to ask */
    double greatest_age; /* beyond which those that are still kept are ignored */
    double last;         /* how many are kept, at most */

    /* For an event pattern, the other event patterns, in order. For an absence or an
     * aggregate, its own. */
    const rp_lookup *lookups;
    int lookup_count;

    /* The rest are for an absence that is awaited. An event in its time cancels the match
     * at once if its guards are self-contained, and hold. They may be just equalities. */
    bool awaited;
    rp_bounds bounds;
    const rp_sequence *sequences;
    int sequence_count;
    bool self_contained, only_equalities;
    const rp_equality *equalities;
    int equality_count;
} rp_pattern;

typedef struct {
    uint64_t owner;    /* of its memory */
    uint64_t rule;     /* the owner of what all alternatives of its rule share */
    bool consumes;     /* whether the rule uses events up */
    double keep;       /* the rule's #:keep, or infinity */
    bool has_events;   /* or else it is about a condition */
    int first_awaited; /* a slot, or -1 */
    bool fixed_bounds; /* whether matches can start waiting without Scheme */
    const rp_pattern *patterns;
    int pattern_count;
} rp_network;

static inline bool rp_is_positive(const rp_pattern *pattern) {
    return pattern->kind == RP_EVENT_PATTERN || pattern->kind == RP_LATEST_PATTERN;
}

#endif
