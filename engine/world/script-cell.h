/* The unit in which a waiting script's locals and marks are kept. guile/suspensions.h says
 * what they mean. The compiler puts this text in the C that it writes. */
#ifndef RP_SCRIPT_CELL_H
#define RP_SCRIPT_CELL_H

#include <stdint.h>

/* A cell with an ATOM holds a reference to it, and its WORD must follow from that. */
typedef struct {
    intptr_t word;
    double x, y;
    struct rp_atom *atom;
} rp_script_cell;

#endif
