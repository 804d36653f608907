#include "guile/geometry.h"

#include "guile/primitives.h"

double rp_to_real(SCM number) {
    if (SCM_REALP(number))
        return SCM_REAL_VALUE(number);
    if (SCM_I_INUMP(number))
        return (double)SCM_I_INUM(number);
    if (!scm_is_real(number))
        rp_raise("cannot draw with ~s: it is not a real number", scm_list_1(number));
    return scm_to_double(number);
}

rp_point rp_to_point(SCM x, SCM y) { return (rp_point){rp_to_real(x), rp_to_real(y)}; }

static void check_length(SCM list, long length, const char *example) {
    if (scm_ilength(list) != length)
        rp_raise("expected a list such as ~a, but got ~s",
                 scm_list_2(scm_from_utf8_string(example), list));
}

rp_point rp_to_pair(SCM list) {
    check_length(list, 2, "(x y)");
    return rp_to_point(SCM_CAR(list), SCM_CADR(list));
}

rp_point3 rp_to_triple(SCM list) {
    check_length(list, 3, "(x y z)");
    return (rp_point3){rp_to_real(SCM_CAR(list)), rp_to_real(SCM_CADR(list)),
                       rp_to_real(SCM_CADDR(list))};
}

rp_rectangle rp_to_rectangle(SCM box) {
    check_length(box, 4, "(x y width height)");
    const rp_point corner = rp_to_point(SCM_CAR(box), SCM_CADR(box));
    const rp_point size = rp_to_pair(SCM_CDDR(box));
    return (rp_rectangle){corner.x, corner.y, size.x, size.y};
}

rp_color rp_to_color(SCM color, SCM alpha) {
    if (!SCM_I_INUMP(color) || (uintptr_t)SCM_I_INUM(color) > 0xffffff)
        rp_raise("~s is not a colour; write one as #xRRGGBB", scm_list_1(color));
    return rp_color_of((uint32_t)SCM_I_INUM(color), rp_to_real(alpha));
}
