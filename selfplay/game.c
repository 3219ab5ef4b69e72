#include "selfplay/labels.h"
#include "selfplay/player.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    COMMON_PLIES = 6, /* these repeat so often that only one game in COMMON_SHARE stores them */
    COMMON_SHARE = 8,
    PLAYED_OUT_SHARE = 5, /* one game in so many takes its course, so that routs are learned too */
    INSTANT_EMPTIES = 14  /* a solve this small need not be stoppable */
};

/* As ff_game_play, without its checks. */
static void move_on(ff_game *played, int move) {
    played->board = ff_board_play(played->board, move);
    played->colour = ff_other_colour(played->colour);
    played->moves[played->count++] = (uint8_t)move;
}

static void begin(ff_selfplay_game *game, const ff_selfplay_settings *settings, uint64_t number) {
    memset(game, 0, offsetof(ff_selfplay_game, rows));
    game->number = number;
    game->random = ff_random_stream(settings->seed, number);
    ff_game *played = &game->played;
    if (settings->openings) {
        const ff_openings *list = settings->openings;
        *played = list->games[ff_random_below(&game->random, list->count)];
    } else {
        *played = ff_game_from(settings->reversi ? FF_REVERSI_START : FF_START, FF_BLACK);
        game->opening = (int)ff_random_below(&game->random, (uint64_t)settings->opening_moves + 1);
        game->stored_from = ff_random_below(&game->random, COMMON_SHARE) ? COMMON_PLIES : 0;
    }
    game->avoids_routs = (settings->resign > 0 || settings->lead > 0) &&
                         ff_random_below(&game->random, PLAYED_OUT_SHARE);
    /* Engines know no moves in the centre, so they are given the board that these lead to. */
    while (ff_board_is_placing(played->board)) {
        move_on(played, ff_random_bit(&game->random, ff_board_moves(played->board)));
        *played = ff_game_from(played->board, played->colour);
    }
}

/* Stores the position, and plays the move. */
static void record(ff_selfplay_game *game, ff_turn_taken taken) {
    if (ff_ply(game->played.board) >= game->stored_from) {
        const bool white = game->played.colour == FF_WHITE;
        game->played_scores[game->count] = taken.played_score;
        game->rows[game->count++] =
            (ff_position){.board = game->played.board,
                          .game = game->number,
                          .score = taken.score,
                          .depth = (uint8_t)taken.depth,
                          .move = (uint8_t)taken.move,
                          .flags = (uint8_t)(taken.flags | (white ? FF_WHITE_TO_MOVE : 0))};
    }
    move_on(&game->played, taken.move);
}

/* Passes if the mover must. Returns the moves then open: none at the end. */
static uint64_t reach_a_move(ff_selfplay_game *game) {
    uint64_t moves = ff_board_moves(game->played.board);
    if (!moves) {
        moves = ff_board_moves(ff_board_pass(game->played.board));
        if (moves) record(game, (ff_turn_taken){.move = FF_PASS});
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

/* Draws a move by how it looks: most often the one whose score is nearest to `aim`. */
static int draw_by_score(ff_random *random, const ff_scored_moves *list, int aim, double discs) {
    int costs[64];
    int least = INT16_MAX;
    for (int i = 0; i < list->count; i++) {
        costs[i] = abs(list->scores[i] - aim);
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
    const bool level = settings->balance > 0 && ff_ply(game->played.board) < game->opening;
    const double discs = level ? settings->balance : settings->temperature;
    if (discs == 0) return ff_random_bit(&game->random, moves);
    tools->lookahead->score_moves(tools->player->weights, game->played.board, &game->kept);
    /* A search must tell close scores apart, and needs only a rough idea of the rest. So a side
     * that leads by much gives some of it back. */
    const bool gives_back = game->avoids_routs && settings->lead > 0;
    const int aim = gives_back ? (int)(settings->lead * FF_DISC) : FF_MAX_SCORE;
    return draw_by_score(&game->random, &game->kept, level ? 0 : aim, discs);
}

static bool is_stopped(const ff_selfplay_tools *tools) {
    return atomic_load_explicit(tools->stop, memory_order_relaxed);
}

static bool wants_player(const ff_selfplay_tools *tools, const ff_selfplay_game *game) {
    return !game->over && ff_board_empties(game->played.board) > tools->settings->exact_empties;
}

/* Plays one move, with any pass before it. */
static ff_error *advance(ff_selfplay_tools *tools, ff_selfplay_game *game) {
    const ff_selfplay_settings *settings = tools->settings;
    const uint64_t moves = reach_a_move(game);
    if (!moves) return NULL;
    const int ply = ff_ply(game->played.board);
    const bool explore =
        ply < game->opening || ff_random_unit(&game->random) < settings->exploration;
    const int explored = explore ? draw_move(tools, game, moves) : FF_NO_MOVE;
    if (explore && ply < game->stored_from) {
        move_on(&game->played, explored);
        return NULL;
    }
    ff_turn_taken taken = {.score = NAN, .played_score = NAN};
    FF_TRY(tools->player->think(tools, game, explored, &taken));
    if (explore && explored != taken.move) {
        taken.move = explored;
        taken.flags = FF_EXPLORATORY;
    }
    record(game, taken);
    game->resigned = game->avoids_routs && settings->resign > 0 && game->count &&
                     fabsf(taken.score) > settings->resign;
    game->over = game->resigned;
    return NULL;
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
        ff_turn_taken taken = {.depth = ff_board_empties(game->played.board), .flags = FF_EXACT};
        taken.score = (float)solve(tools, game->played.board, &taken.move);
        record(game, taken);
    }
}

static void finish(ff_selfplay_tools *tools, ff_selfplay_game *game) {
    if (!game->over) play_exactly(tools, game);
    if (is_stopped(tools)) return;
    ff_label_game(game, tools->settings, tools->player->scoreless);
    for (const ff_position *row = game->rows; row < game->rows + game->count; row++)
        if (!isnan(row->label)) tools->rows.rows[tools->rows.count++] = *row;
}

ff_error *ff_play_games(ff_selfplay_tools *tools, ff_selfplay_game *games, uint64_t first,
                        int count) {
    for (int g = 0; g < count; g++) begin(&games[g], tools->settings, first + (uint64_t)g);
    for (bool playing = true; playing;) {
        playing = false;
        for (ff_selfplay_game *game = games; game < games + count && !is_stopped(tools); game++) {
            if (!wants_player(tools, game)) continue;
            FF_TRY(advance(tools, game));
            playing = true;
        }
    }
    if (tools->player->own_rows) return NULL;
    for (int g = 0; g < count; g++) finish(tools, &games[g]);
    return NULL;
}
