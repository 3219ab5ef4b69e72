/* Evaluation for hot loops: only *.kernel.c files include this. The patterns' indices follow the
 * moves, from both sides' view, so that a pass is an exchange. */
#pragma once
#include "base/simd.h"
#include "core/moves.h"
#include "eval/weights.h"

enum { FF_GROUP_VECTORS = FF_GROUP_LANES / FF_LANES };

typedef struct {
    _Alignas(64) ff_v16 mover[FF_GROUP_VECTORS];
    ff_v16 opponent[FF_GROUP_VECTORS];
} ff_group_indices;

/* Only the set's `group_count` groups are in use. */
typedef struct {
    ff_group_indices groups[FF_MAX_GROUPS];
} ff_indices;

FF_INLINE void ff_add_lanes(ff_v16 sum[FF_GROUP_VECTORS], const uint16_t lanes[FF_GROUP_LANES]) {
#pragma GCC unroll 8
    for (int v = 0; v < FF_GROUP_VECTORS; v++) sum[v] += ((const ff_v16 *)lanes)[v];
}

FF_INLINE void ff_group_init(ff_group_indices *out, const ff_lane_group *group, ff_board board) {
    /* So many vectors of both sides fit in the registers at once. */
    enum { AT_ONCE = FF_GROUP_VECTORS < 4 ? FF_GROUP_VECTORS : 4 };
    for (int first = 0; first < FF_GROUP_VECTORS; first += AT_ONCE) {
        ff_v16 mine[AT_ONCE] = {0};
        ff_v16 theirs[AT_ONCE] = {0};
        for (int four = 0; four < 16; four++) {
            const uint16_t *movers = group->four_values[four][board.mover >> 4 * four & 15];
            const uint16_t *opponents = group->four_values[four][board.opponent >> 4 * four & 15];
#pragma GCC unroll 4
            for (int v = 0; v < AT_ONCE; v++) {
                mine[v] += ((const ff_v16 *)movers)[first + v];
                theirs[v] += ((const ff_v16 *)opponents)[first + v];
            }
        }
#pragma GCC unroll 4
        for (int v = 0; v < AT_ONCE; v++) {
            const ff_v16 shared =
                ((const ff_v16 *)group->empty_index)[first + v] - mine[v] - theirs[v];
            out->mover[first + v] = shared - mine[v];
            out->opponent[first + v] = shared - theirs[v];
        }
    }
}

FF_INLINE void ff_group_play(ff_group_indices *out, const ff_group_indices *in,
                             const ff_lane_group *group, int square, uint64_t flips) {
    ff_v16 turned[FF_GROUP_VECTORS] = {0};
    for (; flips; flips &= flips - 1)
        ff_add_lanes(turned, group->place_value[__builtin_ctzll(flips)]);
#pragma GCC unroll 8
    for (int v = 0; v < FF_GROUP_VECTORS; v++) {
        const ff_v16 placed = ((const ff_v16 *)group->place_value[square])[v];
        const ff_v16 mover = in->mover[v];
        out->mover[v] = in->opponent[v] - placed + turned[v];
        out->opponent[v] = mover - placed - placed - turned[v];
    }
}

FF_INLINE void ff_group_entries(const ff_group_indices *indices, const ff_lane_group *group,
                                uint32_t *restrict entries) {
    const uint16_t *lanes = (const uint16_t *)indices->mover;
    for (int i = 0; i < FF_GROUP_LANES; i++) entries[i] = group->offset[i] + lanes[i];
}

FF_INLINE void ff_indices_init(ff_indices *out, const ff_feature_set *set, ff_board board) {
    ff_group_init(out->groups, set->groups, board);
    for (int g = 1; g < set->group_count; g++)
        ff_group_init(&out->groups[g], &set->groups[g], board);
}

/* The indices after a move that turns `flips`. `out` may be `in`. */
FF_INLINE void ff_indices_play(ff_indices *out, const ff_indices *in, const ff_feature_set *set,
                               int square, uint64_t flips) {
    /* Most sets have one group, which is spared the loop. */
    ff_group_play(out->groups, in->groups, set->groups, square, flips);
    for (int g = 1; __builtin_expect(g < set->group_count, 0); g++)
        ff_group_play(&out->groups[g], &in->groups[g], &set->groups[g], square, flips);
}

FF_INLINE void ff_indices_pass(ff_indices *out, const ff_indices *in, const ff_feature_set *set) {
    for (int g = 0; g < set->group_count; g++)
        for (int v = 0; v < FF_GROUP_VECTORS; v++) {
            const ff_v16 mover = in->groups[g].mover[v];
            out->groups[g].mover[v] = in->groups[g].opponent[v];
            out->groups[g].opponent[v] = mover;
        }
}

/* The set's entries for the board that has these indices. `moves` is ff_moves(board), which most
 * callers have at hand. */
FF_INLINE void ff_indices_look_up(const ff_indices *indices, const ff_feature_set *set,
                                  ff_board board, uint64_t moves,
                                  uint32_t entries[restrict FF_ENTRIES_ROOM]) {
    ff_group_entries(indices->groups, set->groups, entries);
    for (int g = 1; __builtin_expect(g < set->group_count, 0); g++)
        ff_group_entries(&indices->groups[g], &set->groups[g], entries + g * FF_GROUP_LANES);
    entries[set->placement_count] = set->bias_offset;
    ff_view view = {.board = board};
    if (set->sees_moves) {
        view.moves = moves;
        view.replies = ff_moves(ff_board_pass(board));
    }
    const ff_feature *end = set->features.items + set->features.count;
    for (const ff_feature *next = set->features.items + set->pattern_count + 1; next < end; next++)
        FF_KERNEL(ff_kinds).of[next->kind]->look_up(next, &view, entries + next->first_lookup);
}

/* The static score of a board at this ply, from its entries. A network that is given a
 * `readout` also sets `reading`, in steps of FF_READOUT_SCALE. */
int FF_KERNEL(ff_entries_score)(const ff_weights *weights, const uint32_t *entries, int ply,
                                const ff_readout *readout, int *reading);

FF_INLINE int ff_entries_score(const ff_weights *weights, const uint32_t *entries, int ply) {
    return FF_KERNEL(ff_entries_score)(weights, entries, ply, NULL, NULL);
}

/* Starts fetching the entries' weights. They seldom fit in the caches, so a caller with other work
 * to do before ff_entries_score saves most of the wait. */
void FF_KERNEL(ff_entries_prefetch)(const ff_weights *weights, const uint32_t *entries, int ply);

FF_INLINE void ff_entries_prefetch(const ff_weights *weights, const uint32_t *entries, int ply) {
    FF_KERNEL(ff_entries_prefetch)(weights, entries, ply);
}

/* Equals ff_evaluate(weights, board), where `indices` are those of `board`. */
FF_INLINE int ff_indices_score(const ff_indices *indices, const ff_weights *weights,
                               ff_board board) {
    _Alignas(64) uint32_t entries[FF_ENTRIES_ROOM];
    ff_indices_look_up(indices, weights->set, board, ff_moves(board), entries);
    return ff_entries_score(weights, entries, ff_ply(board));
}
