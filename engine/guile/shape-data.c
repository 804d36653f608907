#include "guile/shape-data.h"

#include "guile/grid-data.h"
#include "guile/world.h"

static const struct {
    const char *name;
    int points;
    bool round;
} kinds[] = {[RP_BOX] = {"box", 2, false},
             [RP_CIRCLE] = {"circle", 1, true},
             [RP_CAPSULE] = {"capsule", 2, true},
             [RP_POLYGON] = {"polygon", 0, false}};

static bool is_form(SCM data, const char *name) {
    return scm_ilength(data) > 0 && scm_is_eq(SCM_CAR(data), scm_from_utf8_symbol(name));
}

static SCM complaint(const char *format, SCM arguments) {
    return scm_simple_format(SCM_BOOL_F, scm_from_utf8_string(format), arguments);
}

/* Reading. Each of these returns #f, or a complaint. */

/* Takes the first of *LIST. A negative zero becomes zero. */
static bool take_number(SCM *list, double *number) {
    if (!scm_is_pair(*list) || !scm_is_real(SCM_CAR(*list)))
        return false;
    *number = scm_to_double(SCM_CAR(*list)) + 0.0;
    *list = SCM_CDR(*list);
    return true;
}

static bool take_point(SCM *list, rp_vector *point) {
    return take_number(list, &point->x) && take_number(list, &point->y);
}

/* A corner is a list or a vector. */
static bool try_corner(SCM corner, rp_vector *point) {
    if (scm_is_number(corner))
        corner = scm_list_2(scm_real_part(corner), scm_imag_part(corner));
    return take_point(&corner, point) && scm_is_null(corner);
}

static bool try_numbers(SCM rest, rp_piece_kind kind, rp_convex *given) {
    for (; kind == RP_POLYGON && scm_is_pair(rest); rest = SCM_CDR(rest))
        if (!try_corner(SCM_CAR(rest), &given->corners[given->count++]))
            return false;
    while (given->count < kinds[kind].points)
        if (!take_point(&rest, &given->corners[given->count++]))
            return false;
    return (!kinds[kind].round || take_number(&rest, &given->radius)) && scm_is_null(rest);
}

static SCM complaint_of(rp_piece_error error, SCM data) {
    switch (error) {
    case RP_PIECE_TOO_FAR:
        return complaint("the numbers of ~s must be within 1e9 of zero", scm_list_1(data));
    case RP_PIECE_TOO_THIN:
        return complaint(is_form(data, "polygon")
                             ? "~s has no area; it needs three corners that are not in line"
                             : "~s is too small; its lengths must be at least 0.001",
                         scm_list_1(data));
    case RP_PIECE_NOT_CONVEX:
        return complaint("~s is not convex; `split-polygon' makes a union of one that has "
                         "dents",
                         scm_list_1(data));
    case RP_TOO_MANY_PIECES:
        return complaint("a shape has at most ~a pieces",
                         scm_list_1(scm_from_int(RP_MAX_PIECES)));
    default:
        return SCM_BOOL_F;
    }
}

static SCM read_piece(SCM data, rp_tile tile, rp_compound_builder *builder) {
    for (rp_piece_kind kind = RP_BOX; kind <= RP_POLYGON; kind++) {
        if (!is_form(data, kinds[kind].name))
            continue;
        if (kind == RP_POLYGON && scm_ilength(data) - 1 > RP_MAX_CORNERS)
            return complaint(
                "a polygon has at most ~a corners, and this has ~a; "
                "`split-polygon' makes a union of it",
                scm_list_2(scm_from_int(RP_MAX_CORNERS), scm_length(SCM_CDR(data))));
        rp_convex given = {0};
        if (try_numbers(SCM_CDR(data), kind, &given))
            return complaint_of(rp_add_piece(builder, tile, kind, given), data);
    }
    return complaint("expected (box X Y WIDTH HEIGHT), (circle X Y RADIUS), (capsule X Y X "
                     "Y RADIUS) or (polygon (X Y) ...), but got ~s",
                     scm_list_1(data));
}

static SCM read_pieces(SCM list, rp_tile tile, rp_compound_builder *builder) {
    SCM wrong = SCM_BOOL_F;
    for (; scm_is_pair(list) && scm_is_false(wrong); list = SCM_CDR(list))
        wrong = read_piece(SCM_CAR(list), tile, builder);
    return wrong;
}

static SCM read_tile(SCM entry, rp_compound_builder *builder) {
    rp_tile tile;
    if (scm_ilength(entry) < 1 || !rp_try_tile(SCM_CAR(entry), &tile) || !tile)
        return complaint("expected a frame and its pieces, such as (3 (box 0 8 16 8)), but "
                         "got ~s",
                         scm_list_1(entry));
    return scm_is_null(SCM_CDR(entry))
               ? complaint_of(rp_add_piece(builder, tile, RP_EMPTY, (rp_convex){0}), entry)
               : read_pieces(SCM_CDR(entry), tile, builder);
}

static SCM read_tiles(SCM list, rp_compound_builder *builder) {
    SCM wrong = SCM_BOOL_F;
    for (; scm_is_pair(list) && scm_is_false(wrong); list = SCM_CDR(list))
        wrong = read_tile(SCM_CAR(list), builder);
    return wrong;
}

static void clear_builder(void *builder) { rp_compound_builder_clear(builder); }

SCM rp_read_shape(SCM data, rp_atom **shape) {
    *shape = NULL;
    if (scm_is_false(data))
        return SCM_BOOL_F;
    const rp_compound_kind kind = is_form(data, "union")   ? RP_UNION
                                  : is_form(data, "tiles") ? RP_TILE_PIECES
                                                           : RP_ONE_PIECE;
    rp_compound_builder builder = {0};
    scm_dynwind_begin(0);
    scm_dynwind_unwind_handler(clear_builder, &builder, SCM_F_WIND_EXPLICITLY);
    SCM wrong = kind == RP_UNION         ? read_pieces(SCM_CDR(data), 0, &builder)
                : kind == RP_TILE_PIECES ? read_tiles(SCM_CDR(data), &builder)
                                         : read_piece(data, 0, &builder);
    if (scm_is_false(wrong))
        *shape = rp_build_compound(&builder, kind, rp_store_atoms(rp_thread_store()));
    scm_dynwind_end();
    return wrong;
}

/* Writing. */

/* Whole numbers are exact, as people write them. */
static SCM from_number(double number) {
    return number == floor(number) ? scm_from_int64((int64_t)number)
                                   : scm_from_double(number);
}

static SCM from_piece(const rp_compound *compound, const rp_piece *piece) {
    const rp_vector *points = rp_piece_points(compound, piece);
    SCM rest = kinds[piece->kind].round ? scm_list_1(from_number(piece->radius)) : SCM_EOL;
    for (uint32_t i = piece->point_count; i-- > 0;) {
        SCM x = from_number(points[i].x), y = from_number(points[i].y);
        rest = piece->kind == RP_POLYGON ? scm_cons(scm_list_2(x, y), rest)
                                         : scm_cons2(x, y, rest);
    }
    return scm_cons(scm_from_utf8_symbol(kinds[piece->kind].name), rest);
}

SCM rp_from_shape(const rp_atom *shape) {
    const rp_compound *compound = rp_compound_in(shape);
    if (!compound)
        return SCM_BOOL_F;
    SCM pieces = SCM_EOL, tiles = SCM_EOL;
    for (uint32_t i = compound->count; i-- > 0;) {
        const rp_piece *piece = &compound->pieces[i];
        if (piece->kind != RP_EMPTY)
            pieces = scm_cons(from_piece(compound, piece), pieces);
        /* An empty piece has an entry to itself, so that it is read again as it was. */
        if (piece->tile && (i == 0 || piece[-1].tile != piece->tile ||
                            piece->kind == RP_EMPTY || piece[-1].kind == RP_EMPTY)) {
            tiles = scm_acons(rp_from_tile(piece->tile), pieces, tiles);
            pieces = SCM_EOL;
        }
    }
    return compound->kind == RP_ONE_PIECE ? SCM_CAR(pieces)
           : compound->kind == RP_UNION   ? scm_cons(scm_from_utf8_symbol("union"), pieces)
                                          : scm_cons(scm_from_utf8_symbol("tiles"), tiles);
}
