#include "native/run.h"

#include "native/read-only.h"
#include "native/worker-pool.h"
#include "world/entity.h"
#include "world/math-choice.h"
#include "world/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

enum {
    MAX_COLUMNS = 1 + RP_MAX_ITERATED_FIELDS,
    ROWS_AFTER_BAILOUT = 32, /* a kernel may waste all the rows that it is given */
    MAX_SPANS = 1024,        /* in a batch */
    GROWTH = 8,              /* from one batch to the next, as their times are learned */
    BATCH_NANOSECONDS = 10000000,
    POOL_NANOSECONDS = 250000 /* less does not pay for a thread's waking and cold cache */
};

struct rp_run {
    const rp_native_system *system;
    rp_world *world;
    rp_iterator *iterator;
    uint32_t row, rows; /* in the span */
    uint64_t passed;    /* rows of the spans before */
    uint64_t number;    /* of the span */
    uint32_t stride;    /* rows to give the kernel */
    uint32_t spans;     /* in the next batch, at most */
    int64_t span_time;  /* in nanoseconds, and never zero */
    bool bailed_out;    /* in this span, or before its start in the last */
    rp_cell *scratch;
    uint32_t scratch_rows;
};

rp_run *rp_run_open(rp_world *world, const rp_native_system *system) {
    rp_run *run = rp_allocate(1, sizeof *run);
    run->system = system;
    run->world = world;
    run->iterator =
        rp_iterator_open(world, &system->query, system->fields, system->field_count);
    run->stride = RP_CHUNK_ROWS;
    run->spans = 1;
    run->span_time = 1;
    return run;
}

void rp_run_close(rp_run *run) {
    rp_iterator_close(run->iterator);
    free(run->scratch);
    free(run);
}

bool rp_run_has_rows(rp_run *run) {
    if (run->row == run->rows) {
        run->passed += run->rows;
        run->row = 0;
        run->number++;
        run->rows = rp_iterator_next(run->iterator);
    }
    return run->rows > 0;
}

uint64_t rp_run_rows(const rp_run *run) { return run->passed + run->row; }

rp_entity rp_run_skip(rp_run *run) {
    const rp_column *entities =
        &rp_iterator_table(run->iterator)->columns[RP_ENTITY_COLUMN];
    const rp_entity entity =
        rp_column_get(entities, rp_iterator_start(run->iterator) + run->row++).entity;
    return rp_alive(run->world, entity) ? entity : 0;
}

static rp_span call_for(const rp_run *run, const void *arguments) {
    return (rp_span){
        .arguments = arguments,
        .has = rp_tested_components(run->system, rp_iterator_table(run->iterator))};
}

/* Computing whole spans, from their chunks into new ones, so that copying on write costs
 * nothing. */

typedef struct {
    rp_kernel *kernel;
    rp_span call;
    const rp_iterator *iterator;
    size_t columns;
    const void **in; /* COLUMNS for each span */
    void **out;
    rp_field_set *changed;
    bool system_math;
    atomic_uint valid; /* spans before the first that bailed out */
} batch;

static void compute_span(void *data, uint32_t span) {
    batch *work = data;
    rp_span call = work->call;
    call.in = work->in + span * work->columns;
    call.out = work->out + span * work->columns;
    uint32_t valid = atomic_load(&work->valid);
    if (span >= valid)
        return;
    rp_system_math = work->system_math;
    if (work->kernel(0, RP_CHUNK_ROWS, &call) == RP_CHUNK_ROWS)
        work->changed[span] = rp_iterator_compare(work->iterator, call.in, call.out);
    else
        while (span < valid && !atomic_compare_exchange_weak(&work->valid, &valid, span))
            continue;
}

static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static uint32_t least(uint64_t a, uint32_t b) { return a < b ? (uint32_t)a : b; }

/* Timings decide only which thread computes what, and never the outcome. */
static void compute_batch(rp_run *run, batch *work, uint32_t count) {
    const int64_t start = nanoseconds();
    if (count > 1 && count * run->span_time > POOL_NANOSECONDS) {
        rp_worker_pool_run(count, compute_span, work);
        return;
    }
    for (uint32_t span = 0; span < count; span++)
        compute_span(work, span);
    if (count > 0)
        run->span_time = 1 + (nanoseconds() - start) / count;
}

static uint32_t batch_size(const rp_run *run) {
    const uint64_t in_time = BATCH_NANOSECONDS / run->span_time;
    return in_time < run->spans ? least(in_time + rp_worker_pool_size(), run->spans)
                                : run->spans;
}

static void compute_whole_spans(rp_run *run, const void *arguments, uint32_t whole) {
    const uint32_t count = least(whole, batch_size(run));
    const size_t columns = 1 + run->system->field_count;
    batch work = {.kernel = run->system->kernel,
                  .call = call_for(run, arguments),
                  .iterator = run->iterator,
                  .columns = columns,
                  .in = rp_resize(NULL, count * columns, sizeof(void *)),
                  .out = rp_resize(NULL, count * columns, sizeof(void *)),
                  .changed = rp_resize(NULL, count, sizeof(rp_field_set)),
                  .system_math = rp_system_math,
                  .valid = count};
    for (uint32_t span = 0; span < count; span++)
        rp_iterator_stage(run->iterator, span, work.in + span * columns,
                          work.out + span * columns);
    compute_batch(run, &work, count);

    for (uint32_t span = work.valid; span < count; span++)
        rp_iterator_commit(run->iterator, work.out + span * columns, 0);
    for (uint32_t span = 0; span < work.valid; span++) {
        rp_iterator_commit(run->iterator, work.out + span * columns, work.changed[span]);
        run->row = run->rows;
        if (span + 1 < count)
            rp_run_has_rows(run);
    }
    run->bailed_out = work.valid < count;
    run->spans = run->bailed_out ? 1 : least(GROWTH * (uint64_t)run->spans, MAX_SPANS);
    free(work.in);
    free(work.out);
    free(work.changed);
}

/* Computing some rows of a span, by way of a scratch buffer. */

static void lay_out_scratch(rp_run *run, void **out) {
    const rp_native_system *system = run->system;
    if (run->scratch_rows < run->rows) {
        run->scratch_rows = run->rows;
        run->scratch = rp_resize(run->scratch, (size_t)run->rows * system->field_count,
                                 sizeof(rp_cell));
    }
    for (size_t i = 0; i < system->field_count; i++)
        out[1 + i] = run->scratch + i * run->scratch_rows;
}

static uint32_t write_rows(rp_run *run, const void *arguments, uint32_t end) {
    const void *in[MAX_COLUMNS];
    void *out[MAX_COLUMNS];
    rp_span call = call_for(run, arguments);
    call.in = in;
    call.out = out;
    lay_out_scratch(run, out);
    rp_iterator_view(run->iterator, in);
    const uint32_t reached = (uint32_t)run->system->kernel(run->row, end, &call);
    rp_iterator_write(run->iterator, run->row, reached - run->row, out);
    return reached;
}

static rp_entity compute_rows(rp_run *run, const rp_arguments *arguments) {
    const uint32_t wanted = least(run->row + run->stride, run->rows);
    const uint32_t end = rp_iterator_first_deferred(run->iterator, run->row, wanted);
    run->row = run->system->passed
                   ? rp_test_rows(run->system, run->iterator, arguments,
                                  (rp_test_range){run->row, end, run->rows, run->number})
                   : write_rows(run, arguments->values, end);
    if (run->row == wanted) {
        run->stride = least(2 * (uint64_t)run->stride, RP_CHUNK_ROWS);
        return 0;
    }
    run->stride = ROWS_AFTER_BAILOUT;
    run->bailed_out = true;
    return rp_run_skip(run);
}

rp_entity rp_run_compute(rp_run *run, const rp_arguments *arguments) {
    if (run->row == 0 && !run->system->passed) {
        const uint32_t whole = run->bailed_out ? 0 : rp_iterator_whole_spans(run->iterator);
        run->bailed_out = false;
        if (whole) {
            compute_whole_spans(run, arguments->values, whole);
            return 0;
        }
    }
    return compute_rows(run, arguments);
}
