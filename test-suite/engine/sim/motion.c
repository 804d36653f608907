/* Random scenes, and what must hold in all of them. */
#include "support/scenes.h"

static rp_entity spawn_body(double x, double y, double width, double height) {
    return with(with(spawn_box(x, y, width, height), RP_BODY), RP_VELOCITY);
}

static bool deep_in(rp_box a, rp_box b) { return rp_overlap(rp_grown(a, -RP_SKIN), b); }

static void fling(rp_entity entity, double grain) {
    const double most = (double[]){1e-5, grain, 5 * grain, 50 * grain, 1e9}[below(5)];
    const double x = between(-most, most, grain);
    set_vector(entity, RP_VELOCITY_X, x,
               below(2) ? between(-most, most, grain) : x * (below(3) - 1));
}

enum { ROOM = 20, MAX_WALLS = 4 * ROOM * ROOM };

/* A room with things in it, whose walls are a diamond: they meet only at their corners. */
static size_t plan_room(rp_placement *tiles) {
    size_t count = 0;
    for (int row = -ROOM; row <= ROOM; row++)
        for (int column = -ROOM; column <= ROOM; column++) {
            const int out = abs(row) + abs(column);
            if (out == ROOM || (out < ROOM && below(10) == 0))
                tiles[count++] = (rp_placement){{column, row}, 1};
        }
    return count;
}

static bool hits_any(rp_box box, const rp_box *others, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (deep_in(box, others[i]))
            return true;
    return false;
}

static void bodies_stay_out_of_solids_and_in_the_room(void **state) {
    enum { BODIES = 12 };
    define_stock();
    for (int seed = 0; seed < 24; seed++) {
        start_scene(seed);
        const float side = (float[]){16, 0.1F, 7.3F}[seed % 3];
        rp_placement tiles[MAX_WALLS];
        rp_box solids[MAX_WALLS + BODIES];
        const size_t walls = plan_room(tiles);
        for (size_t i = 0; i < walls; i++)
            solids[i] = tile_box(tiles[i].coord, side);
        if (seed % 2)
            spawn_map(side, tiles, walls);
        for (size_t i = 0; i < walls && seed % 2 == 0; i++)
            with(spawn_box(solids[i].low.x, solids[i].low.y, side, side), RP_SOLID);

        rp_entity bodies[BODIES];
        for (int i = 0; i < BODIES; i++) {
            bodies[i] = spawn_body(0, 0, between(side / 9, side, side / 2),
                                   between(side / 9, 2 * side, side / 2));
            do
                set_vector(bodies[i], RP_POSITION_X, between(-8 * side, 8 * side, side),
                           between(-8 * side, 8 * side, side));
            while (hits_any(solids[walls + i] = box_of(bodies[i]), solids, walls + i));
            if (i < BODIES / 2)
                with(bodies[i], RP_SOLID);
        }
        for (int tick = 0; tick < 100; tick++) {
            for (int i = 0; i < BODIES; i++)
                fling(bodies[i], side);
            step();
            for (int i = 0; i < BODIES; i++) {
                const rp_box box = solids[walls + i] = box_of(bodies[i]);
                assert_false(
                    hits_any(box, solids, walls + (i < BODIES / 2 ? i : BODIES / 2)));
                assert_true(fabs(box.low.x) + fabs(box.low.y) < (ROOM + 1) * side);
            }
        }
    }
    start_scene(0);
}

/* Pressed against a row of tiles or boxes, in each of the four directions. */
static void sliding_never_catches_on_a_seam(void **state) {
    enum { LENGTH = 200 };
    define_stock();
    for (int seed = 0; seed < 96; seed++) {
        start_scene(seed);
        const float side = (float[]){16, 0.1F, 7.3F}[seed % 3];
        const int axis = below(2), toward = below(2) ? 1 : -1;
        const bool tiled = below(2);
        rp_placement tiles[LENGTH];
        for (int i = 0; i < LENGTH; i++) {
            const int along = i - LENGTH / 2;
            tiles[i] = (rp_placement){{axis ? 0 : along, axis ? along : 0}, 1};
            const rp_vector corner = tile_box(tiles[i].coord, side).low;
            if (!tiled)
                with(spawn_box(corner.x + below(2) * 1e-12, corner.y + below(2) * 1e-12,
                               side, side),
                     RP_SOLID);
        }
        if (tiled)
            spawn_map(side, tiles, LENGTH);
        const rp_vector start = rp_along(!axis, -toward * 3.0 * side);
        const rp_entity body = spawn_body(start.x, start.y, side, side);
        double expected = 0;
        for (int tick = 0; tick < 30; tick++) {
            const double speed = between(-3 * side, 3 * side, side);
            const rp_vector velocity =
                rp_plus(rp_along(axis, speed),
                        rp_along(!axis, toward * (below(2) ? fabs(speed) : side)));
            set_vector(body, RP_VELOCITY_X, velocity.x, velocity.y);
            step();
            expected += speed;
            assert_true(fabs(box_of(body).low.on[axis] - expected) < 1e-9);
        }
        assert_true(fabs(box_of(body).low.on[!axis] + toward * (double)side) < 1e-9);
    }
    start_scene(0);
}

static void in_the_open_a_platform_never_takes_in_a_body(void **state) {
    enum { BODIES = 30 };
    define_stock();
    size_t pushes = 0;
    for (int seed = 0; seed < 40; seed++) {
        start_scene(seed);
        const rp_entity platform =
            with(with(spawn_box(0, -30, 40, 20), RP_SOLID), RP_VELOCITY);
        rp_entity bodies[BODIES];
        for (int i = 0; i < BODIES; i++)
            bodies[i] = spawn_body(i % 6 * 12, i - i % 6 + i / 6 * 6, 10, 10);
        for (int i = 0; i < BODIES; i += 1 + seed % 3)
            with(bodies[i], RP_SOLID);
        for (int tick = 0; tick < 30; tick++) {
            const rp_vector to =
                rp_minus(box_of(bodies[below(BODIES)]).low, box_of(platform).low);
            const double part = between(0, 2, 0.5);
            set_vector(platform, RP_VELOCITY_X, to.x * part, to.y * part);
            step();
            for (int i = 0; i < BODIES; i++)
                assert_false(deep_in(box_of(bodies[i]), box_of(platform)));
            for (size_t i = 0; i < result.event_count; i++, pushes++)
                assert_int_equal(result.events[i].kind, RP_COLLIDED);
        }
    }
    assert_true(pushes > 1000);
    start_scene(0);
}

static bool reported(rp_physics_event_kind kind, rp_entity who) {
    for (size_t i = 0; i < result.event_count; i++)
        if (result.events[i].kind == kind && result.events[i].who == who)
            return true;
    return false;
}

static void triggers_agree_with_many_small_steps(void **state) {
    enum { MOVERS = 20, SAMPLES = 500 };
    define_stock();
    start_scene(7);
    rp_entity movers[MOVERS];
    bool inside[MOVERS] = {0};
    int passes = 0;
    for (int i = 0; i < MOVERS; i++)
        movers[i] = with(spawn_box(0, 0, 1 + below(20), 1 + below(20)), RP_VELOCITY);
    with(movers[0], RP_TRIGGER);
    for (int tick = 0; tick < 100; tick++) {
        rp_moving_box sweeps[MOVERS];
        for (int i = 0; i < MOVERS; i++) {
            const rp_box box = box_of(movers[i]);
            const rp_vector goal = {{between(0, 99, 10), between(0, 99, 10)}};
            sweeps[i] = (rp_moving_box){box, rp_minus(goal, box.low)};
            set_vector(movers[i], RP_VELOCITY_X, sweeps[i].motion.x, sweeps[i].motion.y);
        }
        step();
        for (int i = 1; i < MOVERS; i++) {
            bool surely = false, maybe = false;
            for (int j = 0; j <= SAMPLES; j++) {
                const rp_vector apart = rp_minus(sweeps[i].motion, sweeps[0].motion);
                const rp_box box =
                    rp_shifted(sweeps[i].box, rp_times(apart, 1.0 * j / SAMPLES));
                surely |= deep_in(box, sweeps[0].box);
                maybe |= rp_overlap(rp_grown(box, 200.0 / SAMPLES), sweeps[0].box);
            }
            const bool entered = reported(RP_ENTERED, movers[i]);
            const bool now = rp_overlap(box_of(movers[i]), box_of(movers[0]));
            assert_true(entered ? maybe && !inside[i] : !surely || inside[i]);
            assert_int_equal(reported(RP_EXITED, movers[i]),
                             (entered || inside[i]) && !now);
            passes += entered && !now;
            inside[i] = now;
        }
    }
    assert_true(passes > 50);
    start_scene(0);
}

static void a_heap_pushed_into_a_wall_is_crushed(void **state) {
    define_stock();
    with(spawn_box(400, 0, 1, 900), RP_SOLID);
    const rp_entity piston = with(with(spawn_box(-10, 0, 10, 900), RP_SOLID), RP_VELOCITY);
    set_vector(piston, RP_VELOCITY_X, 1, 0);
    rp_entity first = 0;
    for (int column = 40; column-- > 0;)
        for (int row = 0; row < 40; row++)
            first =
                with(spawn_body(column * 10, row * 10 + column % 2 * 5, 10, 10), RP_SOLID);
    step();
    assert_true(reported(RP_CRUSHED, first));
    start_scene(0);
}

static void an_error_leaves_the_world_alone(void **state) {
    define_stock();
    set_vector(spawn_body(0, 0, 1, 1), RP_VELOCITY_X, 1, 1);
    const rp_entity broken = spawn_body(0, NAN, 1, 1);
    const uint64_t before = rp_world_hash(world);
    const rp_physics_error error =
        rp_move_bodies(world, &stock, 1, (rp_overlaps){0}, &result);
    assert_int_equal(error.kind, RP_OUT_OF_RANGE);
    assert_int_equal(error.field, RP_POSITION_Y);
    assert_int_equal(error.entity, broken);
    assert_int_equal(rp_world_hash(world), before);
}

static void the_largest_numbers_are_safe(void **state) {
    const double most = RP_MAX_COORDINATE;
    define_stock();
    spawn_map(1e9F, (rp_placement[]){{{-1000000, -1000000}, 1}, {{1000000, 1000000}, 1}},
              2);
    with(spawn_box(-most, -most, most, most), RP_TRIGGER);
    const rp_entity fast = with(spawn_body(most, most, most, RP_MIN_SIDE), RP_SOLID);
    set_vector(fast, RP_HITBOX_X, most, most);
    set_vector(fast, RP_VELOCITY_X, most, most);
    step();
    assert_true(get(fast, RP_POSITION_X).f64 == 2 * most);
    start_scene(0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(bodies_stay_out_of_solids_and_in_the_room),
        TEST(sliding_never_catches_on_a_seam),
        TEST(in_the_open_a_platform_never_takes_in_a_body),
        TEST(triggers_agree_with_many_small_steps),
        TEST(a_heap_pushed_into_a_wall_is_crushed),
        TEST(an_error_leaves_the_world_alone),
        TEST(the_largest_numbers_are_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
