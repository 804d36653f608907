/* Grids against a plain array. */
#include "world/grid.h"
#include "support/fixture.h"

enum { SIDE = 100, FIRST = -40, MAX_CHANGES = 20 };

typedef struct {
    rp_tile tiles[SIDE][SIDE];
} model;

static rp_grid *placed(rp_grid *grid, const rp_placement *placements, size_t count) {
    assert_true(rp_grid_place(rp_store_atoms(store), &grid, placements, count));
    return grid;
}

static int32_t least(int32_t a, int32_t b) { return a < b ? a : b; }
static int32_t most(int32_t a, int32_t b) { return a > b ? a : b; }

static size_t tiles_in_blocks(const rp_grid *grid) {
    size_t total = 0;
    for (uint32_t i = 0; i < rp_grid_block_count(grid); i++) {
        const rp_block block = rp_grid_block(grid, i);
        const size_t before = total;
        for (int y = 0; y < RP_BLOCK_SIDE; y++)
            for (int x = 0; x < RP_BLOCK_SIDE; x++)
                total += block.rows[y][x] != 0;
        assert_true(total > before);
    }
    return total;
}

static void check(const rp_grid *grid, const model *expected) {
    static rp_placement all[SIDE * SIDE];
    size_t count = 0;
    rp_tile_region bounds = {0};
    for (int row = FIRST + SIDE; row-- > FIRST;)
        for (int column = FIRST; column < FIRST + SIDE; column++) {
            const rp_tile tile = expected->tiles[row - FIRST][column - FIRST];
            assert_int_equal(rp_grid_get(grid, (rp_tile_coord){column, row}), tile);
            if (!tile)
                continue;
            bounds = count ? (rp_tile_region){least(bounds.left, column), row,
                                              most(bounds.right, column + 1), bounds.bottom}
                           : (rp_tile_region){column, row, column + 1, row + 1};
            all[count++] = (rp_placement){{column, row}, tile};
        }
    const rp_tile_region found = rp_grid_bounds(grid), extent = rp_grid_extent(grid);
    const rp_tile_region whole = {bounds.left & -RP_BLOCK_SIDE, bounds.top & -RP_BLOCK_SIDE,
                                  -(-bounds.right & -RP_BLOCK_SIDE),
                                  -(-bounds.bottom & -RP_BLOCK_SIDE)};
    assert_memory_equal(&found, &bounds, sizeof bounds);
    assert_memory_equal(&extent, &whole, sizeof whole);
    assert_int_equal(tiles_in_blocks(grid), count);
    assert_ptr_equal(placed(NULL, all, count), grid);
}

static void a_grid_is_a_value_that_agrees_with_an_array(void **state) {
    static model now, then;
    rp_grid *grid = NULL;
    for (int round = 0; round < 150; round++) {
        rp_placement changes[MAX_CHANGES];
        const int count = below(MAX_CHANGES);
        then = now;
        /* There are few coordinates, so that blocks fill and empty again. */
        for (int i = 0; i < count; i++) {
            const int x = below(5) * 24 + round / 75, y = below(5) * 24 + round / 75;
            const rp_tile tile = below(6) ? 0 : (1 + below(9)) | below(2) * RP_TILE_FLIP_X;
            changes[i] = (rp_placement){{FIRST + x, FIRST + y}, now.tiles[y][x] = tile};
        }
        rp_grid *old = rp_atom_retain(grid);
        grid = rp_atom_retain(placed(old, changes, count));
        rp_atoms_collect(rp_store_atoms(store));
        check(grid, &now);
        check(old, &then);
        rp_atom_release(old);
        rp_atom_release(grid);
    }
}

static void what_does_not_fit_changes_nothing(void **state) {
    static rp_placement spread[RP_MAX_BLOCKS];
    for (int i = 0; i < RP_MAX_BLOCKS; i++)
        spread[i] = (rp_placement){{i * RP_BLOCK_SIDE, -RP_GRID_LIMIT}, 1};
    rp_grid *const full = placed(NULL, spread, RP_MAX_BLOCKS), *grid = full, *empty = NULL;
    rp_atoms *atoms = rp_store_atoms(store);
    assert_false(rp_grid_place(atoms, &grid,
                               (rp_placement[]){{{1, -RP_GRID_LIMIT}, 2}, {{0, 0}, 1}}, 2));
    assert_ptr_equal(grid, full);
    assert_false(rp_grid_place(atoms, &empty, &(rp_placement){{RP_GRID_LIMIT, 0}, 1}, 1));
    assert_false(
        rp_grid_place(atoms, &empty, &(rp_placement){{0, -RP_GRID_LIMIT - 1}, 1}, 1));
    assert_null(empty);
    assert_int_equal(rp_grid_get(full, (rp_tile_coord){INT32_MAX, INT32_MIN}), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_grid_is_a_value_that_agrees_with_an_array),
                                       TEST(what_does_not_fit_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
