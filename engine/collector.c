#include "collector.h"

#include <gc/gc_mark.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <threads.h>

/* A collection stops every thread, and a roomy heap makes them rare. The ceiling turns
 * one absurd allocation into an error, where the kernel would end the process. */
#define FIRST_HEAP ((size_t)64 << 20)
#define BETWEEN_COLLECTIONS ((size_t)96 << 20)
#define LARGEST_HEAP ((size_t)4 << 30)

enum { HUGE_PAGE = 2 << 20 };

/* A piece of a root is an object in the heap, from which the collector marks that piece.
 * Pushed all at once, the roots would overflow the mark stack, and each overflow costs
 * another pass over the heap. */
typedef struct piece {
    struct piece *next; /* first, where the collector links those that are free */
    void **low;
    void **high;
    GC_word root;
    GC_word root_size;
} piece;

enum { WORDS_IN_A_PIECE = 256 };

static piece *pieces; /* guarded by the collector's lock */
static int piece_kind;

/* NOLINTNEXTLINE(readability-non-const-parameter): the collector fixes its type */
static struct GC_ms_entry *mark_piece(GC_word *object, struct GC_ms_entry *top,
                                      struct GC_ms_entry *limit, GC_word environment) {
    (void)environment;
    const piece *marked = (const piece *)object;
    top = GC_MARK_AND_PUSH(marked->next, top, limit, NULL);
    for (void **word = marked->low; word < marked->high; word++)
        if ((GC_word)*word - marked->root >= marked->root_size) /* most point to itself */
            top = GC_MARK_AND_PUSH(*word, top, limit, word);
    return top;
}

static void make_piece_kind(void) {
    piece_kind = (int)GC_new_kind(GC_new_free_list(),
                                  GC_MAKE_PROC(GC_new_proc(mark_piece), 0), false, true);
}

static void *link_piece(void *added) {
    ((piece *)added)->next = pieces;
    pieces = added;
    return NULL;
}

void GC_add_roots(void *low, void *high_plus_1) {
    static once_flag once = ONCE_FLAG_INIT;
    call_once(&once, make_piece_kind);
    for (void **from = low, **end = high_plus_1; from < end;) {
        piece *made = GC_generic_malloc(sizeof *made, piece_kind);
        made->low = from;
        from += MIN(end - from, WORDS_IN_A_PIECE);
        made->high = from;
        made->root = (GC_word)low;
        made->root_size = (GC_word)high_plus_1 - (GC_word)low;
        GC_call_with_alloc_lock(link_piece, made);
    }
}

/* Loading the engine fills a good part of this, and a fault for each small page would be a
 * tenth of the time that it takes. The kernel may well decline. */
static void make_first_heap(void) {
    char *heap = GC_MALLOC_ATOMIC(FIRST_HEAP);
    const size_t skipped = -(uintptr_t)heap % HUGE_PAGE;
    madvise(heap + skipped, FIRST_HEAP - skipped, MADV_HUGEPAGE);
    GC_FREE(heap);
}

void rp_tune_memory(void) {
    make_first_heap();
    GC_set_min_bytes_allocd(BETWEEN_COLLECTIONS);
    GC_set_max_heap_size(LARGEST_HEAP);
}
