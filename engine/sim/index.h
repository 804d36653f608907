/* A spatial index of numbered boxes, in which moving one takes constant time.
 *
 * It is a stack of hashed grids, each with cells four times as wide as the one below. A
 * box is in one cell, of the finest grid that it is small for. */
#ifndef RP_INDEX_H
#define RP_INDEX_H

#include "sim/box.h"

#include <stddef.h>
#include <stdint.h>

/* Zero is an empty list. Release its items with free(). */
typedef struct {
    uint32_t *items;
    size_t count;
    size_t capacity;
} rp_numbers;

void rp_numbers_add(rp_numbers *list, uint32_t number);

typedef struct rp_index rp_index;

rp_index *rp_index_new(void);
void rp_index_free(rp_index *index);

/* Adds or moves the box of NUMBER. The index takes memory for all lower numbers too. */
void rp_index_put(rp_index *index, uint32_t number, rp_box box);

/* NUMBER need not be there. */
void rp_index_remove(rp_index *index, uint32_t number);

/* Adds to FOUND the boxes that touch AREA, in an order that must decide nothing. */
void rp_index_find(const rp_index *index, rp_box area, rp_numbers *found);

#endif
