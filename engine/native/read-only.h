/* Running a kernel that writes nothing, such as a rule's condition. All that it tells is
 * which rows bail out, so a span that has passed is not tried again while its chunks and
 * the kernel's arguments stay the same. */
#ifndef RP_READ_ONLY_H
#define RP_READ_ONLY_H

#include "native/system.h"

typedef struct {
    uint32_t first, end; /* the rows to try */
    uint32_t count;      /* all that the span has */
    uint64_t number;     /* of the span, in its run */
} rp_test_range;

/* Runs SYSTEM on RANGE of ITERATOR's span. Returns the first row that bails out, or the
 * range's end. */
uint32_t rp_test_rows(const rp_native_system *system, const rp_iterator *iterator,
                      const rp_arguments *arguments, rp_test_range range);

#endif
