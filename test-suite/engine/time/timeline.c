/* The timeline within its budget of memory, and the compression of recordings. */
#include "time/timeline.h"
#include "support/fixture.h"
#include "time/archive.h"

enum { BUDGET = 2 << 20, TICKS = 20000 };

static void tick(rp_timeline *timeline, rp_entity entity, size_t budget) {
    rp_world *before = rp_world_copy(world);
    rp_world_advance(world);
    set_x(entity, (double)rp_world_tick(world));
    rp_timeline_record(timeline, before, world, budget);
}

static uint64_t nearest(const rp_timeline *timeline, uint64_t wanted) {
    return rp_world_tick(rp_timeline_nearest(timeline, wanted));
}

static void the_past_thins_out_within_its_budget(void **state) {
    rp_timeline *timeline = rp_timeline_new();
    const rp_entity entity = spawn_at(0);
    assert_null(rp_timeline_nearest(timeline, 0));
    for (int i = 0; i < TICKS; i++) {
        tick(timeline, entity, BUDGET);
        assert_in_range(rp_timeline_bytes(timeline), 1, BUDGET);
    }
    assert_int_equal(nearest(timeline, 0), 0);
    for (uint64_t wanted = 0; wanted < TICKS; wanted++) {
        const uint64_t found = nearest(timeline, wanted);
        assert_true(x_of(rp_timeline_nearest(timeline, wanted), entity) == (double)found);
        assert_in_range(llabs((long long)(found - wanted)), 0,
                        wanted > TICKS - 1000 ? 0 : 128);
    }

    /* Between two ticks that are kept, the nearer is found; halfway, the earlier. */
    for (uint64_t earlier = 0, later = 1; later < TICKS; later++) {
        if (nearest(timeline, later) != later)
            continue;
        for (uint64_t wanted = earlier; wanted < later; wanted++)
            assert_int_equal(nearest(timeline, wanted),
                             2 * wanted <= earlier + later ? earlier : later);
        earlier = later;
    }

    rp_timeline_keep_present(timeline, world);
    assert_int_equal(nearest(timeline, UINT64_MAX), TICKS);
    assert_true(rp_timeline_drop(timeline, 5000));
    assert_in_range(nearest(timeline, TICKS), 4700, 4999);
    rp_timeline_free(timeline);
}

/* The linker sends the timeline's calls here. Their cost goes by the bytes found. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
size_t __real_rp_world_bytes(const rp_world *measured, const rp_world *other);
size_t __wrap_rp_world_bytes(const rp_world *measured, const rp_world *other);

static size_t bytes_measured;

size_t __wrap_rp_world_bytes(const rp_world *measured, const rp_world *other) {
    const size_t bytes = __real_rp_world_bytes(measured, other);
    bytes_measured += bytes;
    return bytes;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void a_large_old_world_is_seldom_measured(void **state) {
    enum { CROWD = 10000, LAP = 1000 };
    static rp_entity crowd[CROWD];
    rp_timeline *timeline = rp_timeline_new();
    const rp_entity entity = spawn_at(0);
    for (int i = 0; i < CROWD; i++)
        crowd[i] = spawn(world, label);
    rp_timeline_keep_present(timeline, world);
    rp_world_advance(world);
    for (int i = 0; i < CROWD; i++)
        rp_despawn(world, crowd[i], false);

    size_t laps[8];
    for (int lap = 0; lap < 8; lap++) {
        bytes_measured = 0;
        for (int i = 0; i < LAP; i++) {
            tick(timeline, entity, BUDGET);
            assert_in_range(rp_timeline_bytes(timeline), 1, BUDGET);
        }
        laps[lap] = bytes_measured;
    }
    assert_int_equal(nearest(timeline, 0), 0);
    assert_in_range(laps[7], 1, 3 * laps[0]);
    rp_timeline_free(timeline);
}

static void a_dropped_future_is_freed_as_ticks_go_by(void **state) {
    rp_timeline *timeline = rp_timeline_new();
    const rp_entity entity = spawn_at(0);
    const size_t at_first = used_bytes();
    for (int i = 0; i < 1000; i++)
        tick(timeline, entity, BUDGET);
    const size_t kept = used_bytes() - at_first;
    rp_timeline_drop(timeline, 0);
    assert_null(rp_timeline_nearest(timeline, 500));
    assert_in_range(used_bytes() - at_first, kept * 9 / 10, kept);
    for (int i = 0; i < 250; i++)
        tick(timeline, entity, BUDGET);
    assert_in_range(used_bytes() - at_first, 1, kept / 4);
    rp_timeline_drop(timeline, 0);
    tick(timeline, entity, 0);
    assert_int_equal(used_bytes(), at_first);
    rp_timeline_free(timeline);
}

static void a_budget_of_nothing_keeps_nothing(void **state) {
    rp_timeline *timeline = rp_timeline_new();
    const rp_entity entity = spawn_at(0);
    for (int i = 0; i < 10; i++)
        tick(timeline, entity, i < 5 ? BUDGET : 0);
    assert_null(rp_timeline_nearest(timeline, 0));
    rp_timeline_free(timeline);
}

static void an_archive_is_whole_or_refused(void **state) {
    static const char text[] = "to be packed, to be packed, to be packed";
    const rp_archive packed = rp_archive_pack(text, sizeof text);
    for (size_t size = 0; size < packed.size; size++)
        assert_non_null(rp_archive_unpack(packed.bytes, size).error);
    const rp_archive plain = rp_archive_unpack(packed.bytes, packed.size);
    assert_string_equal((const char *)plain.bytes, text);
    packed.bytes[packed.size / 2] ^= 1;
    assert_non_null(rp_archive_unpack(packed.bytes, packed.size).error);
    free(packed.bytes);
    free(plain.bytes);
}

/* Returns how many of the bytes in PACKED are read as PLAIN has them. */
static size_t read_in_pieces(rp_archive packed, const unsigned char *plain) {
    const char *error;
    rp_unpacker *unpacker = rp_unpacker_new(packed.bytes, packed.size, &error);
    rp_archive_window *window = rp_unpacker_window(unpacker);
    size_t read = 0;
    for (size_t piece = 1; window->left + window->beyond; piece *= 3) {
        const size_t rest = window->left + window->beyond;
        const size_t size = piece < rest ? piece : rest;
        if (size > window->left && !rp_unpacker_fill(unpacker, size))
            break;
        assert_memory_equal(window->next, plain + read, size);
        window->next += size;
        window->left -= size;
        read += size;
    }
    assert_false(rp_unpacker_fill(unpacker, 1 << 30));
    rp_unpacker_free(unpacker);
    return read;
}

static void an_archive_can_be_read_in_pieces(void **state) {
    static unsigned char plain[1 << 20];
    for (size_t i = 0; i < sizeof plain; i++)
        plain[i] = (unsigned char)(i * i >> 9);
    const rp_archive packed = rp_archive_pack(plain, sizeof plain);
    assert_int_equal(read_in_pieces(packed, plain), sizeof plain);
    packed.bytes[packed.size - 1] ^= 1; /* the checksum */
    assert_in_range(read_in_pieces(packed, plain), 1, sizeof plain - 1);
    free(packed.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_past_thins_out_within_its_budget),
        TEST(a_large_old_world_is_seldom_measured),
        TEST(a_dropped_future_is_freed_as_ticks_go_by),
        TEST(a_budget_of_nothing_keeps_nothing),
        TEST(an_archive_is_whole_or_refused),
        TEST(an_archive_can_be_read_in_pieces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
