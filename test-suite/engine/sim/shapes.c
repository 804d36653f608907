/* Circles, capsules and polygons in random scenes, against an oracle that knows only the
 * distance between two of them, and finds that by trying every corner with every edge. */
#include "sim/spatial-cache.h"
#include "support/scenes.h"

/* What is deeper than this surely overlaps. */
#define DEEP (3 * RP_SKIN)

/* The oracle. */

static double to_segment(rp_vector point, rp_vector a, rp_vector b) {
    const rp_vector edge = rp_minus(b, a), from_a = rp_minus(point, a);
    const double part = rp_is_zero(edge) ? 0 : rp_dot(from_a, edge) / rp_dot(edge, edge);
    return rp_magnitude(rp_minus(from_a, rp_times(edge, fmin(1, fmax(0, part)))));
}

static rp_vector corner_of(const rp_convex *piece, int index) {
    return rp_plus(piece->origin, piece->corners[index % piece->count]);
}

/* The widest gap between the shadows of A and B on a line across an edge of A. */
static double widest_shadow_gap(const rp_convex *a, const rp_convex *b) {
    double widest = -INFINITY;
    for (int i = 0; i < a->count; i++) {
        const rp_vector along = rp_unit(rp_minus(corner_of(a, i + 1), corner_of(a, i)));
        if (rp_is_zero(along))
            continue;
        double low[] = {INFINITY, INFINITY}, high[] = {-INFINITY, -INFINITY};
        for (int which = 0; which < 2; which++)
            for (int j = 0; j < (which ? b : a)->count; j++) {
                const double at = rp_cross(along, corner_of(which ? b : a, j));
                low[which] = fmin(low[which], at);
                high[which] = fmax(high[which], at);
            }
        widest = fmax(widest, fmax(low[0] - high[1], low[1] - high[0]));
    }
    return widest;
}

static double gap_between(const rp_convex *a, const rp_convex *b) {
    double gap = fmax(widest_shadow_gap(a, b), widest_shadow_gap(b, a));
    if (gap > -1e-9 || gap == -INFINITY) {
        gap = INFINITY;
        for (int i = 0; i < a->count; i++)
            for (int j = 0; j < b->count; j++)
                gap = fmin(gap, fmin(to_segment(corner_of(a, i), corner_of(b, j),
                                                corner_of(b, j + 1)),
                                     to_segment(corner_of(b, j), corner_of(a, i),
                                                corner_of(a, i + 1))));
    }
    return gap - a->radius - b->radius;
}

static double gap_at(rp_convex mover, rp_vector motion, double time,
                     const rp_convex *other) {
    mover.origin = rp_plus(mover.origin, rp_times(motion, time));
    return gap_between(&mover, other);
}

/* The gap is a convex function of time, so a ternary search finds its least. */
static double least_gap(rp_convex mover, rp_vector motion, const rp_convex *other) {
    double from = 0, to = 1;
    for (int i = 0; i < 60; i++) {
        const double early = from + (to - from) / 3, late = to - (to - from) / 3;
        if (gap_at(mover, motion, early, other) < gap_at(mover, motion, late, other))
            to = late;
        else
            from = early;
    }
    return gap_at(mover, motion, from, other);
}

/* Scenes. */

/* The seeds go on from REPRISE_TEST_SEED, for REPRISE_TEST_COUNT times as many. */
static int setting(const char *name, int otherwise) {
    return getenv(name) ? atoi(getenv(name)) : otherwise;
}

#define FOR_SEEDS(count)                                                                   \
    for (int seed = setting("REPRISE_TEST_SEED", 0),                                       \
             end = seed + (count)*setting("REPRISE_TEST_COUNT", 1);                        \
         start_scene(seed), seed < end; seed++)

static rp_piece_kind kind_of(const rp_convex *piece) {
    return piece->count == 1 ? RP_CIRCLE : piece->count == 2 ? RP_CAPSULE : RP_POLYGON;
}

static rp_vector random_vector(double most, double grain) {
    const double x = between(-most, most, grain);
    return (rp_vector){{x, between(-most, most, grain)}};
}

/* It is within SIZE of zero on both axes. */
static rp_convex random_piece(double size) {
    for (;;) {
        rp_convex piece = {.count = 1 + below(5)};
        piece.radius = piece.count < 3 ? between(size / 8, size / 2, size / 4) : 0;
        for (int i = 0; i < piece.count; i++)
            piece.corners[i] = random_vector(size - piece.radius, size / 4);
        if (below(5) == 0)
            rp_convex_of_box(rp_grown((rp_box){0}, between(size / 4, size, size / 4)),
                             &piece);
        rp_compound_builder builder = {0};
        const bool good = !rp_add_piece(&builder, 0, kind_of(&piece), piece);
        rp_compound_builder_clear(&builder);
        if (good)
            return piece;
    }
}

/* For RP_TILE_PIECES, each piece is that of the frame with its index. */
static rp_entity give_shape(rp_entity entity, rp_compound_kind kind,
                            const rp_convex *pieces, int count) {
    rp_compound_builder builder = {0};
    for (int i = 0; i < count; i++)
        assert_int_equal(rp_add_piece(&builder, kind == RP_TILE_PIECES ? i + 1 : 0,
                                      kind_of(&pieces[i]), pieces[i]),
                         RP_GOOD_PIECE);
    set(with(entity, RP_COLLIDER), RP_COLLIDER_SHAPE,
        (rp_cell){.atom = rp_build_compound(&builder, kind, rp_store_atoms(store))});
    rp_compound_builder_clear(&builder);
    return entity;
}

static rp_entity spawn_piece(const rp_convex *piece) {
    const rp_entity entity = spawn(world, position);
    set_vector(entity, RP_POSITION_X, piece->origin.x, piece->origin.y);
    return give_shape(entity, RP_ONE_PIECE, piece, 1);
}

static rp_entity as_body(rp_entity entity) {
    return with(with(entity, RP_BODY), RP_VELOCITY);
}

static rp_entity with_footing(rp_entity body, double step_height) {
    set_vector(with(body, RP_FOOTING), RP_FOOTING_STEEPEST, 1.2, step_height);
    return body;
}

static rp_vector place_of(rp_entity entity) {
    return (rp_vector){{get(entity, RP_POSITION_X).f64, get(entity, RP_POSITION_Y).f64}};
}

static void set_velocity(rp_entity entity, rp_vector velocity) {
    set_vector(entity, RP_VELOCITY_X, velocity.x, velocity.y);
}

static bool reported(rp_physics_event_kind kind, rp_entity who) {
    for (size_t i = 0; i < result.event_count; i++)
        if (result.events[i].kind == kind && result.events[i].who == who)
            return true;
    return false;
}

static bool is_in_any(const rp_convex *piece, const rp_convex *others, size_t count,
                      double depth) {
    const rp_box bounds = rp_convex_bounds(piece);
    for (size_t i = 0; i < count; i++)
        if (rp_overlap(bounds, rp_convex_bounds(&others[i])) &&
            gap_between(piece, &others[i]) < -depth)
            return true;
    return false;
}

static rp_convex cell_piece(double side) {
    rp_convex piece;
    rp_convex_of_box((rp_box){.high = {{side, side}}}, &piece);
    return piece;
}

/* Where the piece of a tile's frame is, of those that are SIDE square. */
static rp_convex placed_piece(rp_convex piece, rp_placement at, double side) {
    for (int i = 0; i < piece.count; i++) {
        rp_vector *corner = &piece.corners[i];
        if (at.tile & RP_TILE_TRANSPOSE)
            *corner = (rp_vector){{corner->y, corner->x}};
        corner->x = at.tile & RP_TILE_FLIP_X ? side - corner->x : corner->x;
        corner->y = at.tile & RP_TILE_FLIP_Y ? side - corner->y : corner->y;
    }
    piece.origin = tile_box(at.coord, side).low;
    return piece;
}

/* Makes TILES solid, as a map or as an entity each, and fills SOLIDS for the oracle. */
static void build(bool as_map, const rp_placement *tiles, size_t count,
                  const rp_convex *frames, int frame_count, float side, rp_convex *solids) {
    if (as_map)
        give_shape(spawn_map(side, tiles, count), RP_TILE_PIECES, frames, frame_count);
    for (size_t i = 0; i < count; i++) {
        const int frame = rp_tile_frame(tiles[i].tile);
        solids[i] = placed_piece(frame < frame_count ? frames[frame] : cell_piece(side),
                                 tiles[i], side);
        if (!as_map)
            with(frame < frame_count
                     ? spawn_piece(&solids[i])
                     : spawn_box(solids[i].origin.x, solids[i].origin.y, side, side),
                 RP_SOLID);
    }
}

/* Tests. */

static void queries_and_triggers_agree_with_the_oracle(void **state) {
    define_stock();
    rp_spatial_cache *cache = rp_spatial_cache_new(store);
    int hits = 0, misses = 0;
    FOR_SEEDS(1500) {
        rp_convex mover = random_piece(8);
        const rp_convex other = random_piece(8);
        mover.origin = random_vector(24, 2);
        const rp_vector motion =
            rp_times(rp_minus(random_vector(12, 2), mover.origin), between(0.1, 2, 0.5));
        const rp_entity who = with(spawn_piece(&mover), RP_VELOCITY);
        const rp_entity zone = with(spawn_piece(&other), RP_TRIGGER);
        const rp_query filter = {{stock.schemas[RP_TRIGGER]}, .with_count = 1};
        const rp_spatial_query query = {world, &stock, &filter};

        const double gap = gap_between(&mover, &other);
        assert_true(rp_spatial_cache_overlaps(cache, query, who).count ? gap < -RP_SKIN / 2
                                                                       : gap > -DEEP);
        const rp_convex disc = {mover.origin, between(0, 12, 2), .count = 1};
        assert_true(rp_spatial_cache_circle(cache, query, disc.origin, disc.radius).count
                        ? gap_between(&disc, &other) < DEEP
                        : gap_between(&disc, &other) > -DEEP);

        const bool ray = seed % 4 == 0;
        const rp_convex cast = ray ? (rp_convex){mover.origin, .count = 1} : mover;
        const rp_collider collider = {
            .shape =
                ray ? (rp_shape){.box = {mover.origin, mover.origin}}
                    : rp_compound_shape(rp_compound_in(get(who, RP_COLLIDER_SHAPE).atom),
                                        mover.origin)};
        rp_collision hit;
        if (rp_spatial_cache_cast(cache, query, &collider, motion, &hit).count) {
            /* It touches then and has not overlapped, and the normal leads straight away.
             */
            const rp_vector gone = rp_times(motion, hit.impact.time);
            assert_true(fabs(gap_at(cast, gone, 1, &other)) < DEEP);
            assert_true(least_gap(cast, gone, &other) > -DEEP);
            assert_true(
                fabs(gap_at(cast, rp_plus(gone, hit.impact.normal), 1, &other) - 1) < DEEP);
            assert_true(rp_dot(hit.impact.normal, motion) < DEEP);
            hits++;
        } else {
            assert_true(gap_between(&cast, &other) < -RP_SKIN ||
                        least_gap(cast, motion, &other) > -DEEP);
            misses++;
        }

        set_velocity(who, motion);
        step();
        const double least = least_gap(mover, motion, &other);
        assert_true(reported(RP_ENTERED, who) ? least < -RP_SKIN / 2 : least > -DEEP);
        assert_int_equal(result.overlaps.count,
                         rp_spatial_cache_overlaps(cache, query, who).count);
        assert_true(!result.overlaps.count || result.overlaps.pairs[0].trigger == zone);
    }
    assert_true(hits > 300 && misses > 300);
    rp_spatial_cache_free(cache);
}

enum { ROOM = 9, MAX_TILES = (2 * ROOM + 1) * (2 * ROOM + 1) };

static void bodies_stay_out_of_solids_and_in_the_room(void **state) {
    enum { BODIES = 8, FRAMES = 5 };
    define_stock();
    FOR_SEEDS(12) {
        const float side = (float[]){16, 0.1F, 7.3F}[seed % 3];
        rp_convex frames[FRAMES] = {
            {.count = 3, .corners = {{{0, side}}, {{side, 0}}, {{side, side}}}}};
        for (int i = 1; i < FRAMES; i++) {
            frames[i] = random_piece(side * 0.75); /* which may stick out of its cell */
            for (int j = 0; j < frames[i].count; j++)
                frames[i].corners[j] =
                    rp_plus(frames[i].corners[j], (rp_vector){{side / 2, side / 2}});
        }
        rp_placement tiles[MAX_TILES];
        size_t walls = 0;
        for (int row = -ROOM; row <= ROOM; row++)
            for (int column = -ROOM; column <= ROOM; column++) {
                const int out = abs(row) + abs(column);
                if (out == ROOM || (out < ROOM && below(5) == 0))
                    tiles[walls++] =
                        (rp_placement){{column, row},
                                       (out == ROOM ? FRAMES + 1 : 1 + below(FRAMES + 1)) |
                                           (rp_tile)below(8) << 29};
            }
        static rp_convex solids[MAX_TILES + BODIES];
        build(seed % 2, tiles, walls, frames, FRAMES, side, solids);

        rp_entity bodies[BODIES];
        for (int i = 0; i < BODIES; i++) {
            rp_convex *piece = &solids[walls + i];
            *piece = i % 4 ? random_piece(side / 2) : cell_piece(side);
            do
                piece->origin = random_vector(3.5 * side, side / 2);
            while (is_in_any(piece, solids, walls + i, 0));
            bodies[i] =
                as_body(i % 4 ? spawn_piece(piece)
                              : spawn_box(piece->origin.x, piece->origin.y, side, side));
            if (i < BODIES / 2)
                with(bodies[i], RP_SOLID);
            if (below(3) == 0)
                with_footing(bodies[i], side / 4);
            if (below(3) == 0)
                set_vector(with(bodies[i], RP_BOUNCE), RP_BOUNCE_RESTITUTION,
                           between(0, 1, 0.5), 0);
        }
        for (int tick = 0; tick < 60; tick++) {
            for (int i = 0; i < BODIES; i++)
                set_velocity(bodies[i], random_vector((double[]){1e-5, side, 5 * side,
                                                                 50 * side, 1e9}[below(5)],
                                                      side));
            step();
            for (int i = 0; i < BODIES; i++) {
                const rp_vector place = solids[walls + i].origin = place_of(bodies[i]);
                assert_false(is_in_any(&solids[walls + i], solids,
                                       walls + (i < BODIES / 2 ? i : BODIES / 2), DEEP));
                assert_true(fabs(place.x) + fabs(place.y) < (ROOM + 2) * side);
            }
        }
    }
}

enum { HILL_LENGTH = 40, HILL_TILES = 3 * HILL_LENGTH };

/* Level ground and slopes of 1 in 1 and 1 in 2, with whole tiles under them. */
static size_t build_hills(bool as_map, float side, rp_convex *solids) {
    const double s = side, half = s / 2;
    const rp_convex frames[] = {
        {.count = 3, .corners = {{{0, s}}, {{s, 0}}, {{s, s}}}},
        {.count = 3, .corners = {{{0, s}}, {{s, half}}, {{s, s}}}},
        {.count = 4, .corners = {{{0, s}}, {{0, half}}, {{s, 0}}, {{s, s}}}}};
    enum { STEEP = 1, FOOT, BROW, WHOLE };
    rp_placement tiles[HILL_TILES];
    size_t count = 0;
    for (int column = -HILL_LENGTH / 2, level = 0; column < HILL_LENGTH / 2;) {
        const int way = below(3) - 1, length = 1 + below(2);
        const int row = way < 0 ? --level : way > 0 ? level++ : level;
        for (int i = 0; i < length; i++, column++) {
            const rp_tile slope = length == 1 ? STEEP : (i == 0) == (way < 0) ? FOOT : BROW;
            tiles[count++] = (rp_placement){
                {column, row}, !way ? WHOLE : slope | (way > 0 ? RP_TILE_FLIP_X : 0)};
            tiles[count++] = (rp_placement){{column, row + 1}, WHOLE};
        }
    }
    build(as_map, tiles, count, frames, 3, side, solids);
    return count;
}

static void walking_on_hills_neither_hops_nor_sticks(void **state) {
    define_stock();
    FOR_SEEDS(48) {
        const float side = (float[]){16, 0.1F, 7.3F}[seed % 3];
        static rp_convex solids[HILL_TILES];
        const size_t count = build_hills(seed % 2, side, solids);
        const double s = side;
        const rp_convex shapes[] = {
            cell_piece(s / 2),
            {.radius = s / 2, .count = 1},
            {.radius = s / 4, .count = 2, .corners = {{{0, -s}}}},
            {.count = 3, .corners = {{{-s / 4, -s}}, {{s / 4, -s}}}}};
        const int kind = seed / 6 % 4;
        rp_convex piece = shapes[kind];
        const rp_entity body = with_footing(
            as_body(kind ? spawn_piece(&piece) : spawn_box(0, 0, s / 2, s / 2)), 0);
        set_vector(body, RP_POSITION_X, 0, -HILL_LENGTH * s);
        set_vector(body, RP_VELOCITY_X, 0, 2 * HILL_LENGTH * s);
        step();
        double expected = 0;
        for (int tick = 0; tick < 80; tick++) {
            double speed = between(-s, s, s / 4) * (below(4) ? 1 : 0.01);
            speed = fabs(expected + speed) < (HILL_LENGTH / 2 - 2) * s ? speed : -speed;
            set_vector(body, RP_VELOCITY_X, speed, between(0, s, s / 4));
            step();
            expected += speed;
            piece.origin = place_of(body);
            assert_true(fabs(piece.origin.x - expected) < 1e-9);
            assert_true(get(body, RP_BODY_GROUND).entity &&
                        !get(body, RP_BODY_WALL).entity);
            assert_true(get(body, RP_VELOCITY_X).f64 == speed &&
                        get(body, RP_VELOCITY_Y).f64 == 0);
            assert_false(is_in_any(&piece, solids, count, DEEP));
            piece.origin.y += 10 * DEEP;
            assert_true(is_in_any(&piece, solids, count, DEEP));
        }
    }
}

/* Any shape, pressed against a straight wall of tiles that is level, upright or diagonal.
 */
static void sliding_never_catches_on_a_seam(void **state) {
    enum { LENGTH = 60 };
    define_stock();
    FOR_SEEDS(120) {
        const float side = (float[]){16, 0.1F, 7.3F}[seed % 3];
        const double s = side;
        const int way = below(3), across = way != 1, down = way == 2 ? -1 : way;
        const rp_convex slope = {.count = 3, .corners = {{{0, s}}, {{s, 0}}, {{s, s}}}};
        rp_placement tiles[2 * LENGTH];
        size_t count = 0;
        for (int i = -LENGTH / 2; i < LENGTH / 2; i++) {
            tiles[count++] = (rp_placement){{i * across, i * down}, way == 2 ? 1 : 2};
            if (way == 2)
                tiles[count++] = (rp_placement){{i, 1 - i}, 2};
        }
        static rp_convex solids[2 * LENGTH];
        build(seed % 2, tiles, count, &slope, 1, side, solids);
        const rp_vector along = {{across, down}}, into = {{abs(down), across}};
        rp_convex piece = random_piece(s);
        piece.origin = rp_times(into, -3 * s);
        const rp_entity body = as_body(spawn_piece(&piece));
        double expected = 0;
        for (int tick = 0; tick < 20; tick++) {
            const double speed = between(-s, s, s / 4);
            set_velocity(body, rp_plus(rp_times(along, speed),
                                       rp_times(into, between(0, 4 * s, s / 4))));
            step();
            expected += speed * rp_dot(along, along);
            assert_true(fabs(rp_dot(place_of(body), along) - expected) < 1e-5);
        }
    }
}

static void in_the_open_a_platform_never_takes_in_a_body(void **state) {
    enum { BODIES = 6, MOST_PARTS = 3 };
    define_stock();
    size_t pushes = 0;
    FOR_SEEDS(40) {
        const int parts = 1 + seed % MOST_PARTS;
        rp_convex platform[MOST_PARTS], pieces[BODIES];
        for (int i = 0; i < parts; i++)
            platform[i] = random_piece(16);
        const rp_entity mover = with(
            with(give_shape(spawn(world, position), RP_UNION, platform, parts), RP_SOLID),
            RP_VELOCITY);
        set_vector(mover, RP_POSITION_X, 0, 0);
        rp_entity bodies[BODIES];
        for (int i = 0; i < BODIES; i++) {
            pieces[i] = random_piece(6);
            pieces[i].origin = (rp_vector){{14 * i, 30}};
            bodies[i] = as_body(spawn_piece(&pieces[i]));
            if (i % 2)
                with_footing(bodies[i], 1);
        }
        for (int tick = 0; tick < 20; tick++) {
            set_velocity(
                mover, rp_times(rp_minus(place_of(bodies[below(BODIES)]), place_of(mover)),
                                between(0, 2, 0.5)));
            step();
            for (int i = 0; i < parts; i++)
                platform[i].origin = place_of(mover);
            for (int i = 0; i < BODIES; i++) {
                pieces[i].origin = place_of(bodies[i]);
                assert_false(is_in_any(&pieces[i], platform, parts, DEEP));
            }
            for (size_t i = 0; i < result.event_count; i++, pushes++)
                assert_int_equal(result.events[i].kind, RP_COLLIDED);
        }
    }
    assert_true(pushes > 300);
}

/* The sanitizers see to the rest. */
static void the_largest_numbers_are_safe(void **state) {
    define_stock();
    FOR_SEEDS(40) {
        const double sizes[] = {0.01, 1, 1e9, RP_MAX_COORDINATE};
        const rp_convex frame = random_piece(sizes[below(3)]);
        give_shape(spawn_map(1e9F, (rp_placement[]){{{-1, 0}, 1}, {{1000000, 0}, 2}}, 2),
                   RP_TILE_PIECES, &frame, 1);
        rp_entity things[8];
        for (int i = 0; i < 8; i++) {
            rp_convex piece = random_piece(sizes[below(3)]);
            piece.origin = random_vector(sizes[below(4)], sizes[0]);
            things[i] = with(i % 3 ? spawn_piece(&piece)
                                   : spawn_box(piece.origin.x, piece.origin.y,
                                               sizes[below(4)], sizes[below(4)]),
                             below(4) ? RP_SOLID : RP_TRIGGER);
            set_velocity(with(things[i], RP_VELOCITY),
                         random_vector(sizes[below(4)], sizes[0]));
            if (below(4))
                with(things[i], RP_BODY);
            if (below(2))
                set_vector(with(things[i], RP_FOOTING), RP_FOOTING_STEEPEST, 100,
                           sizes[below(4)]);
            if (below(2))
                set_vector(with(things[i], RP_BOUNCE), RP_BOUNCE_RESTITUTION, 1, 0);
        }
        step();
        for (int i = 0; i < 8; i++)
            assert_true(isfinite(rp_magnitude(place_of(things[i]))));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(queries_and_triggers_agree_with_the_oracle),
        TEST(bodies_stay_out_of_solids_and_in_the_room),
        TEST(walking_on_hills_neither_hops_nor_sticks),
        TEST(sliding_never_catches_on_a_seam),
        TEST(in_the_open_a_platform_never_takes_in_a_body),
        TEST(the_largest_numbers_are_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
