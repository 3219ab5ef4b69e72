/* Evaluation for hot loops: only *.kernel.c files include this. The patterns' indices follow the
 * moves, from both sides' view, so that a pass is an exchange. */
#pragma once
#include "base/simd.h"
#include "core/moves.h"
#include "eval/weights.h"

enum { FF_BANK_VECTORS = FF_BANK_LANES / FF_LANES };

typedef struct {
    _Alignas(64) ff_v16 mover[FF_BANK_VECTORS];
    ff_v16 opponent[FF_BANK_VECTORS];
} ff_bank_indices;

/* Only the set's `bank_count` banks are in use. */
typedef struct {
    ff_bank_indices banks[FF_MAX_BANKS];
} ff_indices;

FF_INLINE void ff_add_lanes(ff_v16 sum[FF_BANK_VECTORS], const uint16_t lanes[FF_BANK_LANES]) {
#pragma GCC unroll 8
    for (int v = 0; v < FF_BANK_VECTORS; v++) sum[v] += ((const ff_v16 *)lanes)[v];
}

FF_INLINE void ff_bank_init(ff_bank_indices *out, const ff_lane_bank *bank, ff_board board) {
    /* So many vectors of both sides fit in the registers at once. */
    enum { AT_ONCE = FF_BANK_VECTORS < 4 ? FF_BANK_VECTORS : 4 };
    for (int first = 0; first < FF_BANK_VECTORS; first += AT_ONCE) {
        ff_v16 mine[AT_ONCE] = {0};
        ff_v16 theirs[AT_ONCE] = {0};
        for (int four = 0; four < 16; four++) {
            const uint16_t *movers = bank->four_values[four][board.mover >> 4 * four & 15];
            const uint16_t *opponents = bank->four_values[four][board.opponent >> 4 * four & 15];
#pragma GCC unroll 4
            for (int v = 0; v < AT_ONCE; v++) {
                mine[v] += ((const ff_v16 *)movers)[first + v];
                theirs[v] += ((const ff_v16 *)opponents)[first + v];
            }
        }
#pragma GCC unroll 4
        for (int v = 0; v < AT_ONCE; v++) {
            const ff_v16 shared =
                ((const ff_v16 *)bank->empty_index)[first + v] - mine[v] - theirs[v];
            out->mover[first + v] = shared - mine[v];
            out->opponent[first + v] = shared - theirs[v];
        }
    }
}

FF_INLINE void ff_bank_play(ff_bank_indices *out, const ff_bank_indices *in,
                            const ff_lane_bank *bank, int square, uint64_t flips) {
    ff_v16 turned[FF_BANK_VECTORS] = {0};
    for (; flips; flips &= flips - 1)
        ff_add_lanes(turned, bank->place_value[__builtin_ctzll(flips)]);
#pragma GCC unroll 8
    for (int v = 0; v < FF_BANK_VECTORS; v++) {
        const ff_v16 placed = ((const ff_v16 *)bank->place_value[square])[v];
        const ff_v16 mover = in->mover[v];
        out->mover[v] = in->opponent[v] - placed + turned[v];
        out->opponent[v] = mover - placed - placed - turned[v];
    }
}

FF_INLINE void ff_bank_entries(const ff_bank_indices *indices, const ff_lane_bank *bank,
                               uint32_t *restrict entries) {
    const uint16_t *lanes = (const uint16_t *)indices->mover;
    for (int i = 0; i < FF_BANK_LANES; i++) entries[i] = bank->offset[i] + lanes[i];
}

FF_INLINE void ff_indices_init(ff_indices *out, const ff_feature_set *set, ff_board board) {
    ff_bank_init(out->banks, set->banks, board);
    for (int b = 1; b < set->bank_count; b++) ff_bank_init(&out->banks[b], &set->banks[b], board);
}

/* The indices after a move that turns `flips`. `out` may be `in`. */
FF_INLINE void ff_indices_play(ff_indices *out, const ff_indices *in, const ff_feature_set *set,
                               int square, uint64_t flips) {
    /* Most sets have one bank, which is spared the loop. */
    ff_bank_play(out->banks, in->banks, set->banks, square, flips);
    for (int b = 1; __builtin_expect(b < set->bank_count, 0); b++)
        ff_bank_play(&out->banks[b], &in->banks[b], &set->banks[b], square, flips);
}

FF_INLINE void ff_indices_pass(ff_indices *out, const ff_indices *in, const ff_feature_set *set) {
    for (int b = 0; b < set->bank_count; b++)
        for (int v = 0; v < FF_BANK_VECTORS; v++) {
            const ff_v16 mover = in->banks[b].mover[v];
            out->banks[b].mover[v] = in->banks[b].opponent[v];
            out->banks[b].opponent[v] = mover;
        }
}

/* The set's entries for the board that has these indices. `moves` is ff_moves(board), which most
 * callers have at hand. */
FF_INLINE void ff_indices_look_up(const ff_indices *indices, const ff_feature_set *set,
                                  ff_board board, uint64_t moves,
                                  uint32_t entries[restrict FF_ENTRIES_ROOM]) {
    ff_bank_entries(indices->banks, set->banks, entries);
    for (int b = 1; __builtin_expect(b < set->bank_count, 0); b++)
        ff_bank_entries(&indices->banks[b], &set->banks[b], entries + b * FF_BANK_LANES);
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
