/* The student learns the teacher's static scores, which are cheap and free of noise. It has too few
 * weights to be right everywhere, so it learns where its search would make choices: on the moves
 * that it finds plausible itself, in varied but good games that are not yet decided. */
#include "learn/sources/teacher.h"
#include "eval/scorer.h"
#include "selfplay/selfplay.h"
#include <math.h>

enum {
    OPENING_MOVES = 10,
    MOST_GAME_ROWS = 60 * 61 / 2 /* a position has no more moves than empty squares */
};
/* A move is e times less likely to be an example when the student thinks that it loses this many
 * discs, and to be played when the teacher thinks so. */
#define EXAMPLE_DISCS 5.0
#define PLAY_DISCS 4.0
/* An error counts half when teacher and student agree that one side leads by this many discs. */
#define DECIDED_DISCS 14.0
/* An error that all moves of a position share counts this much more: a search compares its leaves
 * across branches, and not only with their siblings. */
#define SHARED_EXTRA 0.5
#define LARGEST_ERROR 12.0

/* A position after a move. Its scores are in discs for the opponent, so lower is better. */
typedef struct {
    int move;
    ff_board board;
    double student, teacher, weight;
} choice;

static double discs_of(const ff_weights *weights, ff_board board) {
    return (double)ff_evaluate(weights, board) / FF_DISC;
}

/* Draws the moves that the student's search would look at. Its best move is always one of them. */
static int draw_choices(const ff_weights *student, ff_board board, ff_random *random,
                        choice out[FF_SQUARES]) {
    double least = INFINITY;
    int count = 0;
    for (uint64_t moves = ff_board_moves(board); moves; moves &= moves - 1, count++) {
        out[count].move = __builtin_ctzll(moves);
        out[count].board = ff_board_play(board, out[count].move);
        out[count].student = discs_of(student, out[count].board);
        least = fmin(least, out[count].student);
    }
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (ff_random_unit(random) < exp((least - out[i].student) / EXAMPLE_DISCS))
            out[kept++] = out[i];
    return kept;
}

/* Where the next side must pass or the game is over, the teacher looks past that. */
static void ask_teacher(const ff_weights *teacher, choice *choices, int count) {
    uint64_t movers[FF_SQUARES];
    uint64_t opponents[FF_SQUARES];
    double scores[FF_SQUARES];
    for (int i = 0; i < count; i++) {
        movers[i] = choices[i].board.mover;
        opponents[i] = choices[i].board.opponent;
    }
    ff_scorer()->batch(teacher, movers, opponents, (size_t)count, scores);
    for (int i = 0; i < count; i++) {
        const double student = choices[i].student;
        const double lead = scores[i] * student > 0 ? fmin(fabs(scores[i]), fabs(student)) : 0;
        choices[i].teacher = scores[i];
        choices[i].weight = 1 / (1 + lead * lead / (DECIDED_DISCS * DECIDED_DISCS));
    }
}

/* The teacher's better moves are the likelier. */
static int draw_move(const choice *choices, int count, ff_random *random) {
    int move = FF_NO_MOVE;
    double chances = 0;
    for (const choice *one = choices; one < choices + count; one++) {
        const double chance = exp(-one->teacher / PLAY_DISCS);
        chances += chance;
        if (ff_random_unit(random) * chances <= chance) move = one->move;
    }
    return move;
}

/* An example gets its weight from a label that lies only that part of the way to the teacher's
 * score. */
static void add_examples(const choice *choices, int count, ff_positions *out) {
    const choice *end = choices + count;
    double errors = 0;
    double weights = 0;
    for (const choice *one = choices; one < end; one++) {
        errors += one->weight * (one->teacher - one->student);
        weights += one->weight;
    }
    for (const choice *one = choices; one < end; one++) {
        const double error = one->teacher - one->student + SHARED_EXTRA * errors / weights;
        const double step = one->weight * fmax(-LARGEST_ERROR, fmin(error, LARGEST_ERROR));
        out->rows[out->count++] =
            (ff_position){.board = one->board, .label = (float)(one->student + step)};
    }
}

static ff_error *study(ff_selfplay_tools *tools, ff_selfplay_game *game, int explored,
                       ff_turn_taken *out) {
    (void)explored;
    const ff_teacher *teacher = tools->player->context;
    choice choices[FF_SQUARES];
    const int count =
        draw_choices(tools->player->weights, game->played.board, &game->random, choices);
    ask_teacher(teacher->weights, choices, count);
    add_examples(choices, count, &tools->rows);
    out->move = draw_move(choices, count, &game->random);
    return NULL;
}

/* The player's own moves are varied, so only the opening is random. It plays to the very end. */
static ff_error *teach(void *context, const ff_weights *student, ff_round *round,
                       ff_positions *out) {
    const ff_teacher *teacher = context;
    const ff_games_order order = {
        .player = {.think = study,
                   .context = teacher,
                   .weights = student,
                   .in_turn = true,
                   .own_rows = MOST_GAME_ROWS},
        .settings = {.seed = teacher->seed, .opening_moves = OPENING_MOVES},
        .games = {.first = round->first_game, .count = round->plan.games}};
    ff_cluster alone = ff_cluster_alone(teacher->threads);
    return ff_selfplay_on(&(ff_selfplay_rank){.cluster = &alone}, &order, NULL, out);
}

ff_source ff_teacher_source(ff_teacher *teacher) {
    return (ff_source){.fill = teach, .context = teacher};
}
