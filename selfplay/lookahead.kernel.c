#include "selfplay/lookahead.h"
#include "eval/indices.h"

enum {
    UNBOUNDED = 1 << 20,
    AHEAD = 2, /* positions whose weights are being fetched while one is scored */
    RING = 4   /* holds those and the one */
};

typedef struct {
    ff_indices indices;
    ff_board board;
    uint64_t moves;
} node;

/* Plays the move, and a forced pass after it. Returns what turns a score of `next` into one of the
 * mover's: -1, 1 after a pass, or 0 if the game is over. */
FF_INLINE int play(const ff_feature_set *set, const node *at, int square, node *next) {
    const uint64_t flips = ff_flips(at->board, square);
    ff_indices_play(&next->indices, &at->indices, set, square, flips);
    next->board = ff_after(at->board, square, flips);
    next->moves = ff_moves(next->board);
    if (__builtin_expect(next->moves != 0, 1)) return -1;
    next->board = ff_board_pass(next->board);
    ff_indices_pass(&next->indices, &next->indices, set);
    next->moves = ff_moves(next->board);
    return next->moves != 0;
}

/* A position ready to be scored: sign times its static score or, with sign 0, its result. */
typedef struct {
    _Alignas(64) uint32_t entries[FF_ENTRIES_ROOM];
    int sign, result;
} leaf;

FF_INLINE void prepare(const ff_weights *weights, const node *at, int square, leaf *out) {
    node next;
    out->sign = play(weights->set, at, square, &next);
    out->result = out->sign ? 0 : FF_DISC * ff_board_final_score(next.board);
    ff_indices_look_up(&next.indices, weights->set, next.board, next.moves, out->entries);
    ff_entries_prefetch(weights, out->entries, ff_ply(next.board));
}

/* Scores the moves, beginning with those in `first`, until one reaches `enough`. Returns the index
 * of the best. `out` becomes the board's list only if all were scored. */
static int score_until(const ff_weights *weights, const node *at, uint64_t first, int enough,
                       ff_scored_moves *out) {
    uint64_t moves = at->moves;
    const int count = __builtin_popcountll(moves);
    const int ply = ff_ply(at->board) + 1;
    const int ahead = enough < FF_MAX_SCORE ? 1 : AHEAD; /* a cut-off would waste them */
    leaf leaves[RING];
    int best = 0;
    int prepared = 0;
    out->count = 0;
    for (int i = 0; i < count; i++) {
        for (; prepared < count && prepared <= i + ahead; prepared++) {
            const int square = __builtin_ctzll(moves & first ? moves & first : moves);
            moves ^= ff_bit(square);
            out->moves[prepared] = (uint8_t)square;
            prepare(weights, at, square, &leaves[prepared % RING]);
        }
        const leaf *next = &leaves[i % RING];
        const int value = ff_entries_score(weights, next->entries, ply);
        const int score = next->result + next->sign * ff_clamp_score(value, FF_MAX_SCORE);
        out->scores[i] = (int16_t)score;
        if (score >= enough) return i;
        if (score > out->scores[best]) best = i;
    }
    out->board = at->board;
    out->count = count;
    return best;
}

/* Takes the best move off the list; of equals, the lowest square, whatever the list's order. */
static int take_best(ff_scored_moves *list, int *score) {
    int best = 0;
    int best_key = -UNBOUNDED * 64;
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

typedef struct {
    const ff_weights *weights;
    int margin;
    uint64_t killers; /* last moves that were best elsewhere in this search */
} searcher;

static int search_node(searcher *self, const node *at, int depth, int alpha, int beta,
                       ff_scored_moves *list);

/* The value of a move, searched `depth` plies further; only a bound if it is outside the window.
 * `replies` gets the next position's list, or a count of 0. */
static int search_move(searcher *self, const node *at, int square, int depth, int alpha, int beta,
                       ff_scored_moves *replies) {
    node next;
    const int sign = play(self->weights->set, at, square, &next);
    if (sign < 0) return -search_node(self, &next, depth, -beta, -alpha, replies);
    if (sign > 0) return search_node(self, &next, depth, alpha, beta, replies);
    replies->count = 0;
    return FF_DISC * ff_board_final_score(next.board);
}

static int search_node(searcher *self, const node *at, int depth, int alpha, int beta,
                       ff_scored_moves *list) {
    if (depth == 1) {
        const int best = score_until(self->weights, at, self->killers, beta, list);
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it supposes a node without moves
        self->killers |= ff_bit(list->moves[best]);
        return list->scores[best];
    }
    score_until(self->weights, at, 0, UNBOUNDED, list);
    ff_scored_moves left = *list;
    int best = -UNBOUNDED;
    while (left.count && best < beta) {
        int guess = 0;
        const int move = take_best(&left, &guess);
        const int floor = best > alpha ? best : alpha;
        if (best > -UNBOUNDED && guess <= floor - self->margin) break;
        ff_scored_moves replies;
        const int value = search_move(self, at, move, depth - 1, floor, beta, &replies);
        if (value > best) best = value;
    }
    return best;
}

static void enter(const ff_weights *weights, ff_board board, ff_scored_moves *kept, node *root) {
    root->board = board;
    root->moves = ff_moves(board);
    ff_indices_init(&root->indices, weights->set, board);
    if (!kept->count || !ff_board_equal(kept->board, board))
        score_until(weights, root, 0, UNBOUNDED, kept);
}

static void score_moves(const ff_weights *weights, ff_board board, ff_scored_moves *kept) {
    node root;
    if (!kept->count || !ff_board_equal(kept->board, board)) enter(weights, board, kept, &root);
}

static ff_lookahead_result search(const ff_weights *weights, ff_board board,
                                  ff_lookahead_request request, ff_scored_moves *kept) {
    node root;
    enter(weights, board, kept, &root);
    ff_scored_moves list = *kept;
    ff_lookahead_result result = {.move = FF_NO_MOVE, .score = -UNBOUNDED};
    if (request.depth == 1) {
        for (int i = 0; i < list.count; i++)
            if (list.moves[i] == request.played) result.played_score = list.scores[i];
        result.move = take_best(&list, &result.score);
        return result;
    }
    searcher self = {.weights = weights, .margin = request.margin};
    const int depth = request.depth - 1;
    /* The next ply needs all the replies to the move that is played, so its value is free. */
    if (request.played != FF_NO_MOVE) {
        result.move = request.played;
        result.score = search_move(&self, &root, result.move, depth, -UNBOUNDED, UNBOUNDED, kept);
        result.played_score = result.score;
    }
    while (list.count) {
        int guess = 0;
        const int move = take_best(&list, &guess);
        if (move == request.played) continue;
        if (guess <= result.score - request.margin) break;
        ff_scored_moves replies;
        const int value = search_move(&self, &root, move, depth, result.score, UNBOUNDED, &replies);
        if (value <= result.score) continue;
        result.score = value;
        result.move = move;
        if (request.played == FF_NO_MOVE) *kept = replies;
    }
    return result;
}

const ff_lookahead_kernel FF_KERNEL(ff_lookahead) = {.score_moves = score_moves, .search = search};
