#include "native/library.h"
#include "support/fixture.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static const char source[] = "long kernel(long first) { return first + 1; }";
static char cache[PATH_MAX];

static void assert_runs(void) {
    rp_build_error error;
    rp_library *library = rp_library_open(source, cache, &error);
    assert_non_null(library);
    assert_int_equal(rp_library_kernel(library)(41, 0, NULL), 42);
    rp_library_close(library);
}

static void a_damaged_kernel_in_the_cache_is_built_again(void **state) {
    assert_runs();
    assert_int_equal(chdir(cache), 0);
    glob_t files;
    assert_int_equal(glob("*", 0, NULL, &files), 0);
    assert_int_equal(files.gl_pathc, 1);
    assert_int_equal(truncate(files.gl_pathv[0], 10), 0);
    globfree(&files);
    assert_runs();
}

static void a_failure_gives_the_compilers_words(void **state) {
    rp_build_error error;
    assert_null(rp_library_open("int kernel(void) { return absent; }", cache, &error));
    assert_non_null(strstr(error.text, "absent"));
}

int main(void) {
    snprintf(cache, sizeof cache, "%s/cache XXXXXX", getenv("REPRISE_SCRATCH"));
    if (!mkdtemp(cache))
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        TEST(a_damaged_kernel_in_the_cache_is_built_again),
        TEST(a_failure_gives_the_compilers_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
