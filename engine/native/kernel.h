/* The calling convention of kernels. A kernel is a system that changes nothing but its own
 * rows' fields, compiled through C to a loop over them. It calls nothing, so that the loop
 * can use vector instructions and any thread. The compiler puts this text in each. */
#ifndef RP_KERNEL_H
#define RP_KERNEL_H

#include <stdint.h>

/* A set of the components that a kernel tests for. Bit i stands for components[i] of its
 * rp_native_system. */
typedef uint64_t rp_component_set;

static inline int rp_row_has(rp_component_set set, int component) {
    return (int)(set >> component & 1);
}

typedef struct {
    const void *const *in; /* the entities, and then the cells of each field */
    void *const *out;      /* in the same order, where those that are written go */
    const void *arguments;
    rp_component_set has; /* in all of these rows */
} rp_span;

/* Computes the rows from FIRST up to END. Returns END, or the first row that it cannot
 * compute, where it bails out. Only the rows before that count. */
typedef long rp_kernel(long first, long end, const rp_span *span);

#endif
