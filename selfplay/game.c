#include "selfplay/game.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    COMMON_PLIES = 6, /* these repeat so often that only one game in COMMON_SHARE stores them */
    COMMON_SHARE = 8,
    PLAYED_OUT_SHARE = 5, /* one game in so many never resigns, so that routs are learned too */
    INSTANT_EMPTIES = 14  /* a solve this small need not be stoppable */
};

static void move_on(ff_selfplay_game *game, int move) {
    game->board = ff_board_play(game->board, move);
    game->white = !game->white;
}

void ff_selfplay_begin(ff_selfplay_game *game, const ff_selfplay_settings *settings,
                       uint64_t number) {
    memset(game, 0, offsetof(ff_selfplay_game, rows));
    game->number = number;
    game->random = ff_random_stream(settings->seed, number);
    if (settings->openings) {
        const ff_openings *list = settings->openings;
        const ff_game *opening = &list->games[ff_random_below(&game->random, list->count)];
        game->board = opening->board;
        game->white = opening->colour == FF_WHITE;
    } else {
        game->board = settings->reversi ? FF_REVERSI_START : FF_START;
        game->opening = (int)ff_random_below(&game->random, (uint64_t)settings->opening_moves + 1);
        game->stored_from = ff_random_below(&game->random, COMMON_SHARE) ? COMMON_PLIES : 0;
    }
    game->may_resign = settings->resign > 0 && ff_random_below(&game->random, PLAYED_OUT_SHARE);
    while (ff_board_is_placing(game->board))
        move_on(game, ff_random_bit(&game->random, ff_board_moves(game->board)));
}

typedef struct {
    int move;
    float score, played_score; /* in discs */
    int depth, flags;
} turn;

/* Stores the position, and plays the move. */
static void record(ff_selfplay_game *game, turn taken) {
    if (ff_ply(game->board) >= game->stored_from) {
        game->played_scores[game->count] = taken.played_score;
        game->rows[game->count++] =
            (ff_position){.board = game->board,
                          .game = game->number,
                          .score = taken.score,
                          .depth = (uint8_t)taken.depth,
                          .move = (uint8_t)taken.move,
                          .flags = (uint8_t)(taken.flags | (game->white ? FF_WHITE_TO_MOVE : 0))};
    }
    move_on(game, taken.move);
}

/* Passes if the mover must. Returns the moves then open: none at the end. */
static uint64_t reach_a_move(ff_selfplay_game *game) {
    uint64_t moves = ff_board_moves(game->board);
    if (!moves) {
        moves = ff_board_moves(ff_board_pass(game->board));
        if (moves) record(game, (turn){.move = FF_PASS});
    }
    game->over = !moves;
    return moves;
}

/* About exp(-x), for x of 0 or more. The C library's rounds differently from one version to the
 * next, and games must not. */
static double falloff(double x) {
    enum { SQUARINGS = 6 };
    double value = 1 + x / (1 << SQUARINGS);
    for (int i = 0; i < SQUARINGS; i++) value *= value;
    return 1 / value;
}

/* Draws a move by how it looks: the best-looking, or with `level` the most even, most often. */
static int draw_by_score(ff_random *random, const ff_scored_moves *list, bool level, double discs) {
    int costs[64];
    int least = INT16_MAX;
    for (int i = 0; i < list->count; i++) {
        costs[i] = level ? abs(list->scores[i]) : -list->scores[i];
        if (costs[i] < least) least = costs[i];
    }
    double chances[64] = {0};
    double total = 0;
    for (int i = 0; i < list->count; i++) {
        total += falloff((costs[i] - least) / (discs * FF_DISC));
        chances[i] = total;
    }
    const double drawn = total * ff_random_unit(random);
    for (int i = 0; i < list->count - 1; i++)
        if (drawn < chances[i]) return list->moves[i];
    return list->moves[list->count - 1];
}

static int draw_move(const ff_selfplay_tools *tools, ff_selfplay_game *game, uint64_t moves) {
    const ff_selfplay_settings *settings = tools->settings;
    const bool level = settings->balance > 0 && ff_ply(game->board) < game->opening;
    const double discs = level ? settings->balance : settings->temperature;
    if (discs == 0) return ff_random_bit(&game->random, moves);
    tools->lookahead->score_moves(tools->weights, game->board, &game->kept);
    return draw_by_score(&game->random, &game->kept, level, discs);
}

/* The best move and its score. `explored` is the move that will be played, or FF_NO_MOVE. */
static turn think(const ff_selfplay_tools *tools, ff_selfplay_game *game, int explored) {
    const ff_selfplay_settings *settings = tools->settings;
    turn best = {.depth = settings->depth, .played_score = NAN};
    if (tools->choose) {
        tools->choose(tools->context, game->board, &best.move, &best.score);
        return best;
    }
    if (settings->depth > FF_MAX_LOOKAHEAD) {
        ff_search_clear(tools->search);
        const ff_search_limits limits = {.depth = settings->depth, .stop = tools->stop};
        const ff_search_result result = ff_search_run(tools->search, game->board, &limits);
        best.move = result.move;
        best.score = (float)result.score / FF_DISC;
        return best;
    }
    const ff_lookahead_request request = {.depth = settings->depth,
                                          .margin = (int)(settings->margin * FF_DISC),
                                          .played = settings->carry > 0 ? explored : FF_NO_MOVE};
    const ff_lookahead_result result =
        tools->lookahead->search(tools->weights, game->board, request, &game->kept);
    best.move = result.move;
    best.score = (float)result.score / FF_DISC;
    if (request.played != FF_NO_MOVE) best.played_score = (float)result.played_score / FF_DISC;
    return best;
}

static bool is_stopped(const ff_selfplay_tools *tools) {
    return tools->stop && atomic_load_explicit(tools->stop, memory_order_relaxed);
}

bool ff_selfplay_advance(const ff_selfplay_tools *tools, ff_selfplay_game *game) {
    const ff_selfplay_settings *settings = tools->settings;
    if (game->over || ff_board_empties(game->board) <= settings->exact_empties) return false;
    const uint64_t moves = reach_a_move(game);
    if (!moves || is_stopped(tools)) return false;
    const int ply = ff_ply(game->board);
    const bool explore =
        ply < game->opening || ff_random_unit(&game->random) < settings->exploration;
    const int explored = explore ? draw_move(tools, game, moves) : FF_NO_MOVE;
    if (explore && ply < game->stored_from) {
        move_on(game, explored);
        return true;
    }
    turn taken = think(tools, game, explored);
    if (explore && explored != taken.move) {
        taken.move = explored;
        taken.flags = FF_EXPLORATORY;
    }
    record(game, taken);
    game->resigned = game->may_resign && game->count && fabsf(taken.score) > settings->resign;
    game->over = game->resigned;
    return true;
}

static int solve(const ff_selfplay_tools *tools, ff_board board, int *move) {
    if (ff_board_empties(board) <= INSTANT_EMPTIES)
        return ff_search_solve(tools->search, board, move);
    const ff_search_limits limits = {.exact_empties = FF_MAX_DEPTH, .stop = tools->stop};
    const ff_search_result result = ff_search_run(tools->search, board, &limits);
    *move = result.move;
    return result.score / FF_DISC;
}

static void play_exactly(const ff_selfplay_tools *tools, ff_selfplay_game *game) {
    ff_search_clear(tools->search);
    while (!is_stopped(tools) && reach_a_move(game)) {
        turn taken = {.depth = ff_board_empties(game->board), .flags = FF_EXACT};
        taken.score = (float)solve(tools, game->board, &taken.move);
        record(game, taken);
    }
}

/* An exploratory move is not the one that the score stands for, so the next label cannot simply be
 * blended in. But how wrong the search was about that move says much about the whole position. */
static float carried_label(const ff_selfplay_game *game, int i, float next, float share) {
    const ff_position *row = &game->rows[i];
    if (share == 0) return row->score;
    float expected = game->played_scores[i];
    if (isnan(expected)) expected = i + 1 < game->count ? -row[1].score : -next;
    return row->score + share * (-next - expected);
}

/* From the end backwards. Each row is followed by one of the other side, since passes are rows. */
static void label(ff_selfplay_game *game, const ff_selfplay_settings *settings) {
    const float blend = (float)settings->blend;
    int result = ff_board_final_score(game->board);
    float next = (float)result;
    for (int i = game->count - 1; i >= 0; i--) {
        ff_position *row = &game->rows[i];
        if (row->move == FF_PASS) {
            row->score = -row[1].score;
            row->depth = row[1].depth;
            row->flags |= row[1].flags & FF_EXACT;
            row->label = -next;
        } else if (row->flags & FF_EXACT || (game->resigned && i == game->count - 1)) {
            row->label = row->score;
        } else if (row->flags & FF_EXPLORATORY) {
            const float carried = carried_label(game, i, next, blend * (float)settings->carry);
            row->label = fmaxf(-64, fminf(carried, 64));
        } else {
            row->label = (1 - blend) * row->score - blend * next;
        }
        next = row->label;
        result = -result;
        row->result = (int8_t)(game->resigned ? FF_NO_RESULT : result);
    }
}

void ff_selfplay_finish(const ff_selfplay_tools *tools, ff_selfplay_game *game) {
    if (!game->resigned) play_exactly(tools, game);
    if (!is_stopped(tools)) label(game, tools->settings);
}
