/* A set of squares is a "plane": [N, 64], with ones and zeros. */
#include "exchange/exports/onnx_features.h"
#include "base/memory.h"
#include "core/regions.h"
#include "eval/features/squares.h"

typedef ff_onnx_value value;

enum { DIRECTIONS = 8, AXES = 4, RAY = 7, RAY_STATES = 2187 /* 3 ^ RAY */ };
enum { MOVER_DIGIT, OPPONENT_DIGIT, EMPTY_DIGIT };

typedef struct {
    value mover, opponent, empty;
    value digits;         /* of patterns */
    value moves, replies; /* only if the set sees moves */
    value captures[2];    /* likewise: each side's capturing_rays */
} planes;

static value plus_times(value sum, value plane, int factor) {
    return ff_onnx("Add", sum, ff_onnx_with("Mul", plane, factor));
}

/* 1 where the count is 0, and 0 elsewhere. */
static value negation(value counts) {
    return ff_onnx_with("Add", ff_onnx_with("Mul", ff_onnx_with("Min", counts, 1), -1), 1);
}

/* Where so many steps from `origin` lead; the origin itself if that is beyond the edge. */
static int square_along(int origin, int direction, int steps) {
    static const int right[DIRECTIONS] = {-1, 0, 1, -1, 1, -1, 0, 1};
    static const int down[DIRECTIONS] = {-1, -1, -1, 0, 0, 1, 1, 1};
    const int column = origin % 8 + steps * right[direction];
    const int row = origin / 8 + steps * down[direction];
    return column >= 0 && column < 8 && row >= 0 && row < 8 ? 8 * row + column : origin;
}

/* The state of the ray from each square in each direction, [N, 64, 8], with the nearest square as
 * the lowest digit. Beyond the edge it repeats its origin, which is empty whenever it matters. */
static value ray_states(value digits) {
    int64_t squares[FF_SQUARES][DIRECTIONS][RAY];
    for (int origin = 0; origin < FF_SQUARES; origin++)
        for (int direction = 0; direction < DIRECTIONS; direction++)
            for (int step = 0; step < RAY; step++)
                squares[origin][direction][step] = square_along(origin, direction, step + 1);
    const value indices =
        ff_onnx_integers(digits.graph, FF_H5_SHAPE(FF_SQUARES, DIRECTIONS, RAY), **squares);
    const value rays = ff_onnx_take(digits, indices, 1);
    return ff_onnx_sum(ff_onnx("Mul", rays, FF_ONNX_LIST(rays.graph, 1, 3, 9, 27, 81, 243, 729)),
                       3);
}

/* In how many directions a disc on each square would turn others, [N, 64]. */
static value capturing_rays(value rays, int own_digit) {
    int8_t captures[RAY_STATES];
    for (int state = 0; state < RAY_STATES; state++) {
        int rest = state;
        int length = 0;
        for (; length < RAY && rest % 3 == 1 - own_digit; rest /= 3) length++;
        captures[state] = length > 0 && length < RAY && rest % 3 == own_digit;
    }
    const ff_tensor table = ff_array("", FF_INT8, FF_H5_SHAPE(RAY_STATES), captures);
    return ff_onnx_sum(ff_onnx_look_up(table, rays), 2);
}

static planes make_planes(value mover, value opponent, bool with_moves) {
    planes board = {.mover = mover, .opponent = opponent};
    board.empty = negation(ff_onnx("Add", mover, opponent));
    board.digits = plus_times(opponent, board.empty, EMPTY_DIGIT);
    if (!with_moves) return board;
    const value rays = ray_states(board.digits);
    for (int side = MOVER_DIGIT; side <= OPPONENT_DIGIT; side++)
        board.captures[side] = capturing_rays(rays, side);
    board.moves = ff_onnx("Min", board.captures[MOVER_DIGIT], board.empty);
    board.replies = ff_onnx("Min", board.captures[OPPONENT_DIGIT], board.empty);
    return board;
}

/* How many of `squares` each square touches. */
static value count_neighbours(value squares) {
    int8_t touches[FF_SQUARES][FF_SQUARES];
    for (int a = 0; a < FF_SQUARES; a++)
        for (int b = 0; b < FF_SQUARES; b++)
            touches[a][b] = (int8_t)(ff_neighbours((uint64_t)1 << a) >> b & 1);
    const ff_tensor matrix = ff_array("", FF_INT8, FF_H5_SHAPE(FF_SQUARES, FF_SQUARES), touches);
    return ff_onnx_by("MatMul", squares, matrix);
}

/* Those of `squares` that touch one of `others`. */
static value touching(value squares, value others) {
    return ff_onnx("Min", squares, count_neighbours(others));
}

/* A move turns no exposed disc if it would capture in as many directions without those discs. */
static value quiet_moves(const planes *board, int side) {
    const bool movers = side == MOVER_DIGIT;
    const value exposed = ff_onnx("Min", movers ? board->opponent : board->mover,
                                  ff_onnx_with("Div", count_neighbours(board->empty), 2));
    const value without = plus_times(board->digits, exposed, EMPTY_DIGIT - (1 - side));
    const value lost =
        ff_onnx("Sub", board->captures[side], capturing_rays(ray_states(without), side));
    int8_t corners[FF_SQUARES];
    for (int square = 0; square < FF_SQUARES; square++) corners[square] = FF_CORNERS >> square & 1;
    const value empty_corners =
        ff_onnx_by("Mul", board->empty, ff_array("", FF_INT8, FF_H5_SHAPE(FF_SQUARES), corners));
    const value loud = ff_onnx("Add", lost, count_neighbours(empty_corners));
    return ff_onnx("Min", movers ? board->moves : board->replies, negation(loud));
}

/* Whether each square lies on the rim or on a full line, along each axis: [N, 64, 4]. */
static value safe_axes(value empty) {
    int8_t on_line[FF_SQUARES][FF_SQUARES][AXES] = {0};
    for (int square = 0; square < FF_SQUARES; square++)
        for (int axis = 0; axis < AXES; axis++) {
            const int back = DIRECTIONS - 1 - axis;
            if (square_along(square, axis, 1) == square || square_along(square, back, 1) == square)
                continue;
            for (int steps = -RAY; steps <= RAY; steps++)
                on_line[square_along(square, axis, steps)][square][axis] = 1;
        }
    const ff_h5_shape shape = FF_H5_SHAPE(FF_SQUARES, FF_SQUARES * AXES);
    const value empties = ff_onnx_by("MatMul", empty, ff_array("", FF_INT8, shape, on_line));
    return negation(ff_onnx("Reshape", empties, FF_ONNX_LIST(empty.graph, -1, FF_SQUARES, AXES)));
}

/* As ff_stable_discs. Each round finds another disc until all are found, so 64 are enough. */
static value stable_discs(value own, value safe) {
    int64_t beside[FF_SQUARES][AXES][2];
    for (int square = 0; square < FF_SQUARES; square++)
        for (int axis = 0; axis < AXES; axis++) {
            beside[square][axis][0] = square_along(square, axis, 1);
            beside[square][axis][1] = square_along(square, axis, -1);
        }
    const value indices = ff_onnx_integers(own.graph, FF_H5_SHAPE(FF_SQUARES, AXES, 2), **beside);
    value stable = ff_onnx_with("Mul", own, 0);
    for (int round = 0; round < FF_SQUARES; round++) {
        const value held = ff_onnx("Add", safe, ff_onnx_sum(ff_onnx_take(stable, indices, 1), 3));
        const value axes = ff_onnx_sum(ff_onnx_with("Min", held, 1), 2);
        stable = ff_onnx("Min", own, ff_onnx_with("Div", axes, AXES));
    }
    return stable;
}

static value count_pair(value first, value second) {
    const value high = ff_onnx_with("Min", ff_onnx_sum(first, 1), FF_COUNT_STEPS - 1);
    const value low = ff_onnx_with("Min", ff_onnx_sum(second, 1), FF_COUNT_STEPS - 1);
    return plus_times(low, high, FF_COUNT_STEPS);
}

/* Each kind without squares gives its index, [N]. */

static value bias_index(const planes *board) {
    return ff_onnx_with("Mul", ff_onnx_slice(board->mover, 0, 1), 0);
}

static value discs_index(const planes *board) {
    return ff_onnx_sum(board->mover, 1);
}

static value mobility_index(const planes *board) {
    return count_pair(board->moves, board->replies);
}

static value frontier_index(const planes *board) {
    const value movers = touching(board->mover, board->empty);
    return count_pair(movers, touching(board->opponent, board->empty));
}

static value potential_mobility_index(const planes *board) {
    const value movers = touching(board->empty, board->opponent);
    return count_pair(movers, touching(board->empty, board->mover));
}

static value stable_discs_index(const planes *board) {
    const value safe = safe_axes(board->empty);
    const value movers = stable_discs(board->mover, safe);
    return count_pair(movers, stable_discs(board->opponent, safe));
}

static value quiet_mobility_index(const planes *board) {
    const value movers = quiet_moves(board, MOVER_DIGIT);
    return count_pair(movers, quiet_moves(board, OPPONENT_DIGIT));
}

static value (*const index_of[FF_KIND_COUNT])(const planes *board) = {
    [FF_KIND_bias] = bias_index,
    [FF_KIND_discs] = discs_index,
    [FF_KIND_mobility] = mobility_index,
    [FF_KIND_frontier] = frontier_index,
    [FF_KIND_potential_mobility] = potential_mobility_index,
    [FF_KIND_stable_discs] = stable_discs_index,
    [FF_KIND_quiet_mobility] = quiet_mobility_index};

/* An index may pass 2^31, and onnxruntime's Min gives wrong answers there. */
static value lesser(value a, value b) {
    const value gap = ff_onnx_node("Abs", ff_onnx("Sub", a, b), NULL, NULL, 0);
    return ff_onnx_with("Div", ff_onnx("Sub", ff_onnx("Add", a, b), gap), 2);
}

/* [N, placements] */
static value least_indices(value digits, const ff_placements *all) {
    const ff_h5_shape flat = FF_H5_SHAPE(FF_SQUARES, all->count * all->images);
    value images = ff_onnx_by("MatMul", digits, ff_array("", FF_INT32, flat, all->place_values));
    if (all->images == 1) return images;
    images = ff_onnx("Reshape", images,
                     FF_ONNX_LIST(images.graph, -1, (int64_t)all->count, (int64_t)all->images));
    value least = ff_onnx_slice(images, 0, 2);
    for (int i = 1; i < (int)all->images; i++) least = lesser(least, ff_onnx_slice(images, i, 2));
    return least;
}

static value hash(value indices, const ff_placements *all) {
    const int64_t word = (int64_t)1 << 32;
    int64_t multipliers[FF_MAX_LOOKUPS];
    int64_t divisors[FF_MAX_LOOKUPS];
    for (uint64_t p = 0; p < all->count; p++) {
        multipliers[p] = all->hash_bits[p] ? FF_MOVES_HASH : 1;
        divisors[p] = all->hash_bits[p] ? word >> all->hash_bits[p] : 1;
    }
    const ff_h5_shape shape = FF_H5_SHAPE(all->count);
    value product = ff_onnx("Mul", indices, ff_onnx_integers(indices.graph, shape, multipliers));
    product = ff_onnx_with("Mod", product, word);
    return ff_onnx("Div", product, ff_onnx_integers(indices.graph, shape, divisors));
}

static value moves_digits(const planes *board) {
    enum { REPLY = 2, MOVER = 4, OPPONENT = 5 };
    const value empties = plus_times(board->moves, board->replies, REPLY);
    return plus_times(plus_times(empties, board->mover, MOVER), board->opponent, OPPONENT);
}

static void append(value *entries, value more) {
    *entries = entries->graph ? ff_onnx_node("Concat", *entries, &more, "axis", 1) : more;
}

static ff_error *append_placements(value *entries, const ff_feature_set *set, int kind,
                                   const planes *board) {
    ff_placements all;
    FF_TRY(ff_placements_of(set, kind, &all));
    const value indices = kind == FF_KIND_moves
                              ? hash(least_indices(moves_digits(board), &all), &all)
                              : least_indices(board->digits, &all);
    const ff_tensor offsets = ff_array("", FF_INT32, FF_H5_SHAPE(all.count), all.offsets);
    append(entries, ff_onnx_by("Add", indices, offsets));
    free(all.place_values);
    return NULL;
}

ff_error *ff_onnx_entries(const ff_feature_set *set, value mover, value opponent, value *entries) {
    const planes board = make_planes(mover, opponent, set->sees_moves);
    *entries = (value){0};
    for (int kind = 0; kind < FF_KIND_COUNT; kind++) {
        const ff_feature *feature = ff_feature_set_find(set, kind);
        if (!feature) continue;
        if (kind == FF_KIND_pattern || kind == FF_KIND_moves) {
            FF_TRY(append_placements(entries, set, kind, &board));
            continue;
        }
        if (!index_of[kind]) return ff_kind_not_exported(feature, "onnx");
        const value entry = ff_onnx_with("Add", index_of[kind](&board), feature->offset);
        append(entries, ff_onnx_add_axis(entry, 1));
    }
    return NULL;
}
