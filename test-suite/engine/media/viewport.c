/* Fitting a game's picture to a window, and finding the pixel under the mouse. */
#include "media/viewport.h"
#include "support/fixture.h"

static const rp_size game = {480, 270};

static void assert_area(rp_area area, int x, int y, int width, int height) {
    assert_memory_equal(&area, (&(rp_area){x, y, width, height}), sizeof area);
}

static void the_picture_keeps_its_proportions(void **state) {
    assert_area(rp_fit_viewport(game, (rp_size){1200, 1000}, false), 0, 162, 1200, 675);
    assert_area(rp_fit_viewport(game, (rp_size){2000, 540}, false), 520, 0, 960, 540);
}

static void pixels_get_whole_dots_where_there_are_enough(void **state) {
    assert_area(rp_fit_viewport(game, (rp_size){1200, 1000}, true), 120, 230, 960, 540);
    assert_area(rp_fit_viewport(game, (rp_size){240, 1000}, true), 0, 432, 240, 135);
    assert_area(rp_fit_viewport(game, (rp_size){1, 1}, true), 0, 0, 1, 1);
}

static void assert_window(rp_size desktop, int width, int height) {
    const rp_size size = rp_initial_window_size(game, desktop);
    assert_int_equal(size.width, width);
    assert_int_equal(size.height, height);
}

static void a_window_opens_within_the_desktop(void **state) {
    assert_window((rp_size){1920, 1080}, 1440, 810);
    assert_window((rp_size){500, 300}, 480, 270);
    assert_window((rp_size){320, 240}, 320, 180);
}

static void assert_pixel(int x, int y, int pixel_x, int pixel_y) {
    /* Two dots to a point, and three to a pixel. */
    rp_point_to_pixel(game, (rp_size){1600, 900}, (rp_size){800, 450}, true, &x, &y);
    assert_int_equal(x, pixel_x);
    assert_int_equal(y, pixel_y);
}

static void the_mouse_is_found_on_a_dense_display(void **state) {
    assert_pixel(40, 23, 0, 0);
    assert_pixel(400, 225, 240, 135);
    assert_pixel(759, 426, 479, 269);
    assert_pixel(39, 21, -1, -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(the_picture_keeps_its_proportions),
                                       TEST(pixels_get_whole_dots_where_there_are_enough),
                                       TEST(a_window_opens_within_the_desktop),
                                       TEST(the_mouse_is_found_on_a_dense_display)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
