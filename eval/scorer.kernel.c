#include "eval/scorer.h"
#include "eval/indices.h"
#include "eval/touch.h"
#include <math.h>

enum { BANK_WORDS = 2 * FF_BANK_LANES };

/* The copies go a vector at a time, so that they stay in registers. */
FF_INLINE void load_bank(ff_bank_indices *bank, const uint16_t *state, int number) {
    const ff_v16 *vectors = (const ff_v16 *)(state + number * BANK_WORDS);
#pragma GCC unroll 8
    for (int v = 0; v < FF_BANK_VECTORS; v++) {
        bank->mover[v] = vectors[v];
        bank->opponent[v] = vectors[FF_BANK_VECTORS + v];
    }
}

FF_INLINE void store_bank(uint16_t *state, int number, const ff_v16 *mover,
                          const ff_v16 *opponent) {
    ff_v16 *vectors = (ff_v16 *)(state + number * BANK_WORDS);
#pragma GCC unroll 8
    for (int v = 0; v < FF_BANK_VECTORS; v++) {
        vectors[v] = mover[v];
        vectors[FF_BANK_VECTORS + v] = opponent[v];
    }
}

static void set_state(const ff_weights *weights, uint16_t *state, ff_board board) {
    for (int b = 0; b < weights->set->bank_count; b++) {
        ff_bank_indices bank;
        ff_bank_init(&bank, &weights->set->banks[b], board);
        store_bank(state, b, bank.mover, bank.opponent);
    }
}

static void play_state(const ff_weights *weights, uint16_t *next, const uint16_t *state, int square,
                       uint64_t flips) {
    for (int b = 0; b < weights->set->bank_count; b++) {
        ff_bank_indices bank;
        load_bank(&bank, state, b);
        if (square == FF_PASS) {
            store_bank(next, b, bank.opponent, bank.mover);
            continue;
        }
        ff_bank_play(&bank, &bank, &weights->set->banks[b], square, flips);
        store_bank(next, b, bank.mover, bank.opponent);
    }
}

FF_INLINE void load_state(ff_indices *indices, const ff_feature_set *set, const uint16_t *state) {
    for (int b = 0; b < set->bank_count; b++) load_bank(&indices->banks[b], state, b);
}

static int score_state(const ff_weights *weights, const uint16_t *state, ff_board board) {
    ff_indices indices;
    load_state(&indices, weights->set, state);
    return ff_indices_score(&indices, weights, board);
}

/* A score that is ready to be worked out. */
typedef struct {
    _Alignas(64) uint32_t entries[FF_ENTRIES_ROOM];
    int ply;
    int sign; /* -1 after a pass; 0 if there is nothing to work out, and `settled` stands */
    double settled;
} prepared;

FF_INLINE void prepare_score(prepared *out, const ff_feature_set *set, ff_indices *indices,
                             ff_board board) {
    uint64_t moves = ff_moves(board);
    out->sign = 1;
    out->ply = ff_ply(board);
    if (!moves && !ff_board_is_placing(board)) {
        out->settled = ff_board_final_score(board);
        board = ff_board_pass(board);
        ff_indices_pass(indices, indices, set);
        moves = ff_moves(board);
        out->sign = moves ? -1 : 0;
    }
    if (board.mover & board.opponent) {
        out->settled = NAN;
        out->sign = 0;
    }
    if (out->sign) ff_indices_look_up(indices, set, board, moves, out->entries);
}

FF_INLINE double finish_score(const prepared *score, const ff_weights *weights) {
    if (!score->sign) return score->settled;
    return (double)(score->sign * ff_entries_score(weights, score->entries, score->ply)) / FF_DISC;
}

static double state_discs(const ff_weights *weights, const uint16_t *state, ff_board board) {
    ff_indices indices;
    load_state(&indices, weights->set, state);
    prepared score;
    prepare_score(&score, weights->set, &indices, board);
    return finish_score(&score, weights);
}

FF_INLINE void prepare_board(prepared *out, const ff_feature_set *set, uint64_t mover,
                             uint64_t opponent) {
    const ff_board board = {.mover = mover, .opponent = opponent};
    ff_indices indices;
    ff_indices_init(&indices, set, board);
    prepare_score(out, set, &indices, board);
}

enum { TOUCHED_BOARDS = 16, RECENT_ENTRIES = 4096 };

/* Copies the score's entries to `cold`, counted from the first phase's, and returns their number.
 * It leaves out those in the hash table `recent`, whose rows are still in the cache. */
FF_INLINE int list_cold_entries(const prepared *score, const ff_weights *weights,
                                uint32_t *restrict recent, uint32_t *restrict cold) {
    const int lookups = score->sign ? weights->set->lookups : 0;
    const uint32_t first =
        weights->set->entries * (uint32_t)ff_row_phase_of(&weights->model.layers, score->ply);
    uint32_t *next = cold;
#pragma GCC unroll 4
    for (int i = 0; i < lookups; i++) {
        const uint32_t entry = first + score->entries[i];
        *next = entry;
        next += recent[entry % RECENT_ENTRIES] != entry;
        recent[entry % RECENT_ENTRIES] = entry;
    }
    return (int)(next - cold);
}

/* Without prefetch, a wait cannot hide behind other work. So several boards share one wait. */
static void score_batch_touching(const ff_weights *weights, const uint64_t *movers,
                                 const uint64_t *opponents, size_t count, double *discs) {
    uint32_t recent[RECENT_ENTRIES] = {0};
    prepared waiting[TOUCHED_BOARDS];
    uint32_t cold[TOUCHED_BOARDS * FF_ENTRIES_ROOM];
    uint32_t places[TOUCHED_BOARDS * FF_ENTRIES_ROOM];
    for (size_t first = 0; first < count; first += TOUCHED_BOARDS) {
        const size_t boards = count - first < TOUCHED_BOARDS ? count - first : TOUCHED_BOARDS;
        int listed = 0;
        for (size_t i = 0; i < boards; i++) {
            prepare_board(&waiting[i], weights->set, movers[first + i], opponents[first + i]);
            listed += list_cold_entries(&waiting[i], weights, recent, cold + listed);
        }
        ff_touch_rows(weights->network->entry_vectors, (size_t)weights->network->shape.stride, cold,
                      listed, places);
        for (size_t i = 0; i < boards; i++) discs[first + i] = finish_score(&waiting[i], weights);
    }
}

/* Each board's weights are fetched while the board before it is scored. */
static void score_batch(const ff_weights *weights, const uint64_t *movers,
                        const uint64_t *opponents, size_t count, double *discs) {
    if (FF_MUST_TOUCH && weights->network) {
        score_batch_touching(weights, movers, opponents, count, discs);
        return;
    }
    prepared waiting[2];
    for (size_t i = 0; i < count; i++) {
        prepared *next = &waiting[i % 2];
        prepare_board(next, weights->set, movers[i], opponents[i]);
        if (next->sign) ff_entries_prefetch(weights, next->entries, next->ply);
        if (i) discs[i - 1] = finish_score(&waiting[(i - 1) % 2], weights);
    }
    if (count) discs[count - 1] = finish_score(&waiting[(count - 1) % 2], weights);
}

const ff_scorer_kernel FF_KERNEL(ff_scorer_kernel) = {.set = set_state,
                                                      .play = play_state,
                                                      .score = score_state,
                                                      .discs = state_discs,
                                                      .batch = score_batch};
