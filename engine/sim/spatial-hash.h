/* A spatial hash of numbered boxes: the broad phase of collision tests. Moving a box takes
 * constant time.
 *
 * It is a stack of hashed grids, each with cells four times as wide as the one below. A box
 * is in one cell, of the finest grid that it is small for. Within a cell, boxes are in a
 * tree by category, and a search enters only the branches that hold one that it wants. */
#ifndef RP_SPATIAL_HASH_H
#define RP_SPATIAL_HASH_H

#include "sim/box.h"

#include <stddef.h>
#include <stdint.h>

/* Zero is an empty list. Release its items with free(). */
typedef struct {
    uint32_t *items;
    size_t count;
    size_t capacity;
} rp_id_list;

void rp_id_list_add(rp_id_list *list, uint32_t number);

/* What a search can tell boxes apart by. The role means what the index's owner likes. */
typedef struct {
    uint32_t groups, mask;
    uint32_t role;
} rp_category;

/* WANTS may ask anything of the role. Of the groups and the mask it asks either nothing, or
 * that each shares a bit with some number. It is also called for unions of categories. */
typedef struct {
    bool (*wants)(rp_category category, const void *context);
    const void *context;
} rp_category_filter;

typedef struct rp_spatial_hash rp_spatial_hash;

rp_spatial_hash *rp_spatial_hash_new(void);
void rp_spatial_hash_free(rp_spatial_hash *index);

/* Adds or moves the box of NUMBER. The index takes memory for all lower numbers too. */
void rp_spatial_hash_put(rp_spatial_hash *index, uint32_t number, rp_box box,
                         rp_category category);

/* NUMBER need not be there. */
void rp_spatial_hash_remove(rp_spatial_hash *index, uint32_t number);

/* Adds to FOUND the boxes that touch AREA and that FILTER wants, in an order that no result
 * may depend on. */
void rp_spatial_hash_find(const rp_spatial_hash *index, rp_box area,
                          rp_category_filter filter, rp_id_list *found);

#endif
