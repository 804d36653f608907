/* Sines and cosines against the C library's in long doubles. */
#include "sines.h"
#include "support/fixture.h"

static void assert_within_a_unit(double got, long double exact) {
    const double size = fabs((double)exact);
    assert_true(fabsl(got - exact) < nextafter(size, INFINITY) - size);
}

/* Returns whether it could be reduced. */
static bool check(double angle) {
    rp_reduced_angle reduced;
    if (!rp_reduce_angle(angle, &reduced))
        return false;
    assert_within_a_unit(rp_sine(reduced, 0), sinl(angle));
    assert_within_a_unit(rp_sine(reduced, 1), cosl(angle));
    return true;
}

static double any_size(int least_exponent, int most_exponent) {
    return ldexp((below(2) ? 1 : -1) * (1 + rp_random_unit(rp_world_random(world))),
                 least_exponent + below(most_exponent - least_exponent));
}

static void angles_of_every_size_are_within_a_unit(void **state) {
    for (int i = 0; i < 500000; i++)
        assert_true(check(any_size(-25, 19)));
}

static void so_are_those_near_each_eighth_of_a_turn(void **state) {
    for (int eighths = 0; eighths * M_PI_4 < 1e6; eighths++)
        check((double)(eighths * M_PI_4l) + any_size(-60, -10));
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(angles_of_every_size_are_within_a_unit),
                                       TEST(so_are_those_near_each_eighth_of_a_turn)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
