#include "selfplay/lookahead.h"
#include "eval/indices.h"

enum { UNBOUNDED = 1 << 20 };

enum { AHEAD = 2 }; /* positions whose weights are being fetched while one is scored */

/* A position ready to be scored: sign times its static score or, with sign 0, its result. */
typedef struct {
    _Alignas(64) uint32_t entries[FF_ENTRIES_ROOM];
    int sign, result;
} leaf;

FF_INLINE void prepare(const ff_weights *weights, const ff_indices *parent, ff_board board,
                       int square, leaf *out) {
    const uint64_t flips = ff_flips(board, square);
    ff_indices indices;
    ff_indices_play(&indices, parent, weights->set, square, flips);
    board = ff_after(board, square, flips);
    out->sign = -1;
    out->result = 0;
    uint64_t moves = ff_moves(board);
    if (__builtin_expect(!moves, 0)) {
        board = ff_board_pass(board);
        ff_indices_pass(&indices, &indices, weights->set);
        moves = ff_moves(board);
        out->sign = moves != 0;
        out->result = out->sign ? 0 : FF_DISC * ff_board_final_score(board);
    }
    ff_indices_look_up(&indices, weights->set, board, moves, out->entries);
    ff_entries_prefetch(weights, out->entries, ff_ply(board));
}

/* Scores the moves, those in `first` first, until one reaches `enough`. Returns the best's index.
 */
static int score_moves(const ff_weights *weights, const ff_indices *indices, ff_board board,
                       uint64_t moves, uint64_t first, int enough, ff_scored_moves *out) {
    const int count = __builtin_popcountll(moves), ply = ff_ply(board) + 1;
    const int ahead = enough < FF_MAX_SCORE ? 1 : AHEAD;
    leaf leaves[4];
    int best = 0, prepared = 0;
    for (int i = 0; i < count; i++) {
        for (; prepared < count && prepared <= i + ahead; prepared++) {
            const int square = __builtin_ctzll(moves & first ? moves & first : moves);
            moves ^= (uint64_t)1 << square;
            out->moves[prepared] = (uint8_t)square;
            prepare(weights, indices, board, square, &leaves[prepared % 4]);
        }
        const leaf *next = &leaves[i % 4];
        const int value = ff_entries_score(weights, next->entries, ply);
        const int score = next->result + next->sign * ff_clamp_score(value, FF_MAX_SCORE);
        out->scores[i] = (int16_t)score;
        if (score >= enough) return i;
        if (score > out->scores[best]) best = i;
    }
    out->board = board;
    out->count = count;
    return best;
}

/* Takes the best move off the list; of equals, the lowest square, whatever the list's order. */
static int take_best(ff_scored_moves *list, int *score) {
    int best = 0, best_key = -UNBOUNDED * 64;
    for (int i = 0; i < list->count; i++) {
        const int key = list->scores[i] * 64 - list->moves[i];
        best = key > best_key ? i : best;
        best_key = key > best_key ? key : best_key;
    }
    const int move = list->moves[best];
    *score = list->scores[best];
    list->count--;
    list->moves[best] = list->moves[list->count];
    list->scores[best] = list->scores[list->count];
    return move;
}

/* The value of a move by its replies, or some value up to `best` if it is no better than that.
 * `killers` gathers the replies that were best against other moves. */
static int answer(const ff_weights *weights, const ff_indices *indices, ff_board board, int square,
                  int best, uint64_t *killers, ff_scored_moves *replies) {
    const uint64_t flips = ff_flips(board, square);
    ff_indices next;
    ff_indices_play(&next, indices, weights->set, square, flips);
    board = ff_after(board, square, flips);
    replies->count = 0;
    uint64_t moves = ff_moves(board);
    int sign = -1;
    if (!moves) {
        if (!(moves = ff_moves(ff_board_pass(board))))
            return -FF_DISC * ff_board_final_score(board);
        board = ff_board_pass(board);
        ff_indices_pass(&next, &next, weights->set);
        sign = 1;
    }
    const int reply =
        score_moves(weights, &next, board, moves, *killers, sign < 0 ? -best : UNBOUNDED, replies);
    *killers |= (uint64_t)1 << replies->moves[reply];
    return sign * replies->scores[reply];
}

int FF_KERNEL(ff_lookahead)(const ff_weights *weights, ff_board board, int depth, int margin,
                            ff_scored_moves *kept, int *score) {
    ff_indices indices;
    ff_indices_init(&indices, weights->set, board);
    ff_scored_moves list = *kept, replies = {0};
    if (!list.count || !ff_board_equal(list.board, board))
        score_moves(weights, &indices, board, ff_moves(board), 0, UNBOUNDED, &list);
    if (depth == 1) return take_best(&list, score);

    int best = -UNBOUNDED, best_move = FF_NO_MOVE;
    uint64_t killers = 0;
    while (list.count) {
        int guess = 0;
        const int move = take_best(&list, &guess);
        if (guess <= best - margin) break;
        const int value = answer(weights, &indices, board, move, best, &killers, &replies);
        if (value <= best) continue;
        best = value;
        best_move = move;
        *kept = replies;
    }
    *score = best;
    return best_move;
}
