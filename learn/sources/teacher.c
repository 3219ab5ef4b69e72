/* The copy learns the teacher's static scores, which are cheap and free of noise. It has too few
 * weights to be right everywhere, so it learns where its search would make choices: on the moves
 * that it finds plausible itself, in varied but good games that are not yet decided. */
#include "learn/sources/teacher.h"
#include "base/random.h"
#include "base/threads.h"
#include "eval/callers.h"
#include <math.h>
#include <stdlib.h>

enum { OPENING_MOVES = 10, ONE_WITHOUT_OPENING_IN = 8 };
/* A move is e times less likely to be an example when the copy thinks that it loses this many
 * discs, and to be played when the teacher thinks so. */
#define EXAMPLE_DISCS 5.0
#define PLAY_DISCS 4.0
/* An error counts half when teacher and copy agree that one side leads by this many discs. */
#define DECIDED_DISCS 14.0
/* An error that all moves of a position share counts this much more: a search compares its leaves
 * across branches, and not only with their siblings. */
#define SHARED_EXTRA 0.5
#define LARGEST_ERROR 12.0

/* One round's work. */
typedef struct {
    ff_teacher *teacher;
    const ff_weights *copy;
    uint64_t first, games;
} lesson;

/* A position after a move. Its scores are in discs for the opponent, so lower is better. */
typedef struct {
    ff_board board;
    double copy, teacher, weight;
} choice;

static double discs_of(const ff_weights *weights, ff_board board) {
    return (double)ff_evaluate(weights, board) / FF_DISC;
}

/* Draws the moves that the copy's search would look at. Its best move is always one of them. */
static int draw_choices(const lesson *self, ff_board board, ff_random *random,
                        choice out[FF_SQUARES]) {
    double least = INFINITY;
    int count = 0;
    for (uint64_t moves = ff_board_moves(board); moves; moves &= moves - 1, count++) {
        out[count].board = ff_board_play(board, __builtin_ctzll(moves));
        out[count].copy = discs_of(self->copy, out[count].board);
        least = fmin(least, out[count].copy);
    }
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (ff_random_unit(random) < exp((least - out[i].copy) / EXAMPLE_DISCS))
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
    ff_for_callers()->batch(teacher, movers, opponents, (size_t)count, scores);
    for (int i = 0; i < count; i++) {
        const double copy = choices[i].copy;
        const double lead = scores[i] * copy > 0 ? fmin(fabs(scores[i]), fabs(copy)) : 0;
        choices[i].teacher = scores[i];
        choices[i].weight = 1 / (1 + lead * lead / (DECIDED_DISCS * DECIDED_DISCS));
    }
}

/* Adds examples from the moves on `board`, and returns the position after the one played. An
 * example gets its weight from a label that lies only that part of the way to the teacher's score.
 */
static ff_board study(const lesson *self, ff_board board, ff_random *random, ff_positions *out) {
    choice choices[FF_SQUARES];
    const int count = draw_choices(self, board, random, choices);
    const choice *end = choices + count;
    ask_teacher(self->teacher->weights, choices, count);
    double errors = 0;
    double weights = 0;
    double chances = 0;
    for (const choice *one = choices; one < end; one++) {
        errors += one->weight * (one->teacher - one->copy);
        weights += one->weight;
        const double chance = exp(-one->teacher / PLAY_DISCS);
        chances += chance;
        if (ff_random_unit(random) * chances <= chance) board = one->board;
    }
    for (const choice *one = choices; one < end; one++) {
        const double error = one->teacher - one->copy + SHARED_EXTRA * errors / weights;
        const double step = one->weight * fmax(-LARGEST_ERROR, fmin(error, LARGEST_ERROR));
        out->rows[out->count++] =
            (ff_position){.board = one->board, .label = (float)(one->copy + step)};
    }
    return board;
}

/* Some games have no random opening, so that the first plies are learned too. */
static bool study_game(const lesson *self, uint64_t number, ff_positions *out) {
    ff_random random = ff_random_stream(self->teacher->seed, number);
    const int opening =
        number % ONE_WITHOUT_OPENING_IN ? (int)ff_random_below(&random, OPENING_MOVES + 1) : 0;
    for (ff_board board = FF_START; !ff_board_is_over(board);) {
        const uint64_t moves = ff_board_moves(board);
        if (!ff_positions_reserve(out, FF_SQUARES)) return false;
        if (!moves || ff_ply(board) < opening)
            board = ff_board_play(board, moves ? ff_random_bit(&random, moves) : FF_PASS);
        else
            board = study(self, board, &random, out);
    }
    return true;
}

static ff_error *fill_slices(void *context, int thread) {
    lesson *self = context;
    for (uint64_t slice = (uint64_t)thread; slice < FF_TEACHER_SLICES;
         slice += (uint64_t)self->teacher->threads) {
        self->teacher->slices[slice].count = 0;
        for (uint64_t game = slice; game < self->games; game += FF_TEACHER_SLICES)
            if (!study_game(self, self->first + game, &self->teacher->slices[slice]))
                return FF_NO_MEMORY();
    }
    return NULL;
}

static ff_error *teach(void *context, const ff_weights *copy, ff_round *round, ff_positions *out) {
    ff_teacher *teacher = context;
    lesson work = {
        .teacher = teacher, .copy = copy, .first = round->first_game, .games = round->plan.games};
    FF_TRY(ff_parallel(teacher->threads, fill_slices, &work));
    for (int s = 0; s < FF_TEACHER_SLICES; s++) {
        const ff_positions *slice = &teacher->slices[s];
        if (!ff_positions_reserve(out, slice->count)) return FF_NO_MEMORY();
        for (size_t i = 0; i < slice->count; i++) out->rows[out->count++] = slice->rows[i];
    }
    return NULL;
}

ff_source ff_teacher_source(ff_teacher *teacher) {
    return (ff_source){.fill = teach, .context = teacher};
}

void ff_teacher_free(ff_teacher *teacher) {
    for (int s = 0; s < FF_TEACHER_SLICES; s++) free(teacher->slices[s].rows);
}
