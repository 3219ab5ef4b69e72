#include "datasets/plausibility.h"
#include "core/game.h"
#include <ctype.h>
#include <inttypes.h>
#include <math.h>

enum {
    ROWS_FOR_MOVES = 5000, /* in which legal moves are looked for */
    LEAST_ROWS = 10,       /* to say anything of labels */
    MIDGAME_EMPTIES = 44,
    CLEAR_DISCS = 4 /* a smaller label or score may have either sign */
};

enum { ROUGH_CORNER_DISCS = 6, ROUGH_MOVE_DISCS = 2 };

static void count_sides(ff_plausibility *check, ff_board board, ff_colour colour) {
    const bool mover_can = ff_board_moves(board), other_can = ff_board_moves(ff_board_pass(board));
    check->rows++;
    check->mover_stuck += !mover_can && other_can;
    check->other_stuck += mover_can && !other_can;
    check->movers[colour]++;
    check->out_of_turn[colour] += ff_board_empties(board) % 2 != (colour == FF_WHITE);
}

void ff_plausibility_add(ff_plausibility *check, const ff_reading *reading,
                         const ff_position *row) {
    const ff_colour colour = ff_position_colour(row);
    if (check->rows < ROWS_FOR_MOVES) count_sides(check, row->board, colour);
    if (reading->replaces_estimates && !(row->flags & FF_EXACT)) return;
    /* Early in a game, sound margins are small too. */
    const bool telling = ff_board_empties(row->board) <= MIDGAME_EMPTIES || fabsf(row->label) == 1;
    check->labels += telling && !isnan(row->label);
    check->large_labels += fabsf(row->label) > 1;
    if (check->kept[colour] == FF_JUDGED_ROWS || !(fabsf(row->label) >= CLEAR_DISCS)) return;
    const int slot = check->kept[colour]++;
    check->samples[colour][slot].board = row->board;
    check->samples[colour][slot].label = row->label;
}

/* In sound data, the side that waits is without a move at least as often as the side to move. */
static bool is_often_stuck(const ff_plausibility *check) {
    enum { FEW = 3 };
    static const double notable_share = 0.005, large_share = 0.25;
    const double stuck = (double)check->mover_stuck, share = stuck / (double)check->rows;
    const bool lopsided = stuck >= FEW * ((double)check->other_stuck + 1) && share >= notable_share;
    return lopsided || (stuck >= FEW && share >= large_share);
}

/* Until a pass, Black moves when the discs are even in number. A file that always has X to move
 * says nothing by this, so both colours must be out of turn. */
static bool is_out_of_turn(const ff_plausibility *check, ff_colour colour) {
    static const double share = 0.8;
    return check->movers[colour] >= LEAST_ROWS &&
           (double)check->out_of_turn[colour] > share * (double)check->movers[colour];
}

#define SIDES_REMEDY                                                                               \
    "If the file names the side that has just moved, add --black-is O (or the other number). If "  \
    "the sides are right, say so with --black-is X, or beside a number with --to-move"

static ff_error *doubt_sides(const ff_plausibility *check) {
    if (is_often_stuck(check))
        return FF_FAIL("the side to move has no legal move in %" PRIu64 " of the first %" PRIu64
                       " positions. " SIDES_REMEDY,
                       check->mover_stuck, check->rows);
    if (check->has_stated_sides && is_out_of_turn(check, FF_BLACK) &&
        is_out_of_turn(check, FF_WHITE))
        return FF_FAIL("by the count of discs, it is the other side's turn in %" PRIu64
                       " of the first %" PRIu64 " positions. " SIDES_REMEDY,
                       check->out_of_turn[FF_BLACK] + check->out_of_turn[FF_WHITE], check->rows);
    return NULL;
}

/* Among the rows of one colour where both the label and the judge are clear. */
typedef struct {
    int rows, against;
} agreement;

static agreement compare(const ff_plausibility *check, ff_colour colour, ff_judge *judge) {
    agreement found = {0};
    for (int i = 0; i < check->kept[colour]; i++) {
        float score = 0;
        if (!judge(check->samples[colour][i].board, &score) || fabsf(score) < CLEAR_DISCS) continue;
        found.rows++;
        found.against += (score < 0) != (check->samples[colour][i].label < 0);
    }
    return found;
}

/* More than that share, and three deviations more than a coin's half. */
static bool mostly_against(agreement found, double share) {
    const int lead = 2 * found.against - found.rows;
    return found.against > share * found.rows && lead > 3 * sqrt(found.rows);
}

/* Corners and legal moves: enough to see that sound labels are sound. */
static bool rough_judge(ff_board board, float *discs) {
    const int corner_lead = __builtin_popcountll(board.mover & FF_CORNERS) -
                            __builtin_popcountll(board.opponent & FF_CORNERS);
    const int move_lead = __builtin_popcountll(ff_board_moves(board)) -
                          __builtin_popcountll(ff_board_moves(ff_board_pass(board)));
    *discs = (float)(ROUGH_CORNER_DISCS * corner_lead + ROUGH_MOVE_DISCS * move_lead);
    return true;
}

/* Opening the real judge's weights takes longer than reading most files. */
static bool is_plainly_sound(const ff_plausibility *check, ff_colour colour) {
    const agreement found = compare(check, colour, rough_judge);
    return !check->kept[colour] || found.rows - 2 * found.against > 2 * sqrt(found.rows);
}

static ff_error *doubt_signs(const ff_plausibility *check, ff_judge *judge) {
    if (check->kept[FF_BLACK] + check->kept[FF_WHITE] < LEAST_ROWS) return NULL;
    if (is_plainly_sound(check, FF_BLACK) && is_plainly_sound(check, FF_WHITE)) return NULL;
    /* The rows of a few badly played games can all be against the judge, but never those of just
     * one colour. So a fault in both needs more evidence. */
    static const double one_colour_share = 0.6, both_colours_share = 0.85;
    const agreement black = compare(check, FF_BLACK, judge),
                    white = compare(check, FF_WHITE, judge);
    const agreement all = {.rows = black.rows + white.rows,
                           .against = black.against + white.against};
    const bool black_sound = 2 * black.against <= black.rows,
               white_sound = 2 * white.against <= white.rows;
    const bool blacks_scores = black_sound && mostly_against(white, one_colour_share);
    const bool whites_scores = white_sound && white.rows && mostly_against(black, one_colour_share);
    if (blacks_scores || whites_scores) {
        const agreement wrong = blacks_scores ? white : black;
        return FF_FAIL("with %s to move, %d of %d clear labels have the opposite sign to the "
                       "shipped evaluator's score. If the file gives %s's score throughout, add "
                       "--score-for %s; if the labels are right, --score-for mover",
                       blacks_scores ? "White" : "Black", wrong.against, wrong.rows,
                       blacks_scores ? "Black" : "White", blacks_scores ? "black" : "white");
    }
    if (!mostly_against(all, both_colours_share)) return NULL;
    return FF_FAIL("%d of %d clear labels have the opposite sign to the shipped evaluator's score. "
                   "If they are for the side that has just moved, add --score-for opponent; if the "
                   "sides are swapped, --black-is O; if all is right, --score-for mover",
                   all.against, all.rows);
}

static ff_error *doubt_scale(const ff_plausibility *check) {
    if (check->labels < LEAST_ROWS || check->large_labels) return NULL;
    return FF_FAIL(
        "every label lies from -1 to 1, as wins and losses do, but labels are margins in "
        "discs. Scale them, or name another column with --label-column; if they are "
        "meant, add --score-for mover");
}

/* Returns the doubt, which may be NULL, or makes a warning of it. */
static ff_error *settle(ff_error *doubt, bool meant, const char *name,
                        const ff_progress *progress) {
    if (!doubt) return NULL;
    if (!meant) return FF_WRAP(doubt, "%s", name);
    ff_progress_notef(progress, "warning: %s: %s", name, doubt->message);
    ff_error_free(doubt);
    return NULL;
}

/* Only a flag that changes nothing vouches for a file. One that changes it may be a wrong guess at
 * the remedy, so what it gives is checked like any other reading. */
static bool are_sides_meant(const ff_reading *reading) {
    if (!reading->black_is || ff_swaps_sides(reading)) return false;
    /* A file of numbers needs --black-is in any case. */
    return isalpha((unsigned char)*reading->black_is) || reading->to_move;
}

ff_error *ff_plausibility_check(const ff_plausibility *check, const char *name,
                                const ff_reading *reading, const ff_progress *progress) {
    if (!check->rows) return NULL;
    /* A short list of problems may well be about passes. */
    const bool few_problems = !reading->judge && check->rows < 2 * (uint64_t)LEAST_ROWS;
    ff_error *sides = doubt_sides(check);
    const bool signs_follow = sides != NULL; /* swapped sides that are meant turn the signs too */
    FF_TRY(settle(sides, reading->only_warn || few_problems || are_sides_meant(reading), name,
                  progress));
    const bool labels_meant = reading->only_warn || reading->score_for == FF_SCORE_FOR_MOVER;
    if (!reading->judge || (labels_meant && !progress)) return NULL;
    FF_TRY(settle(doubt_scale(check), labels_meant || reading->label_column, name, progress));
    return settle(doubt_signs(check, reading->judge), labels_meant || signs_follow, name, progress);
}

bool ff_plausibility_pool(ff_plausibility *pool, const ff_plausibility *file) {
    enum { ENOUGH_ROWS = 100 };
    if (!file->rows || file->rows >= ENOUGH_ROWS) return false;
    const uint64_t before = pool->rows;
    pool->rows += file->rows;
    pool->labels += file->labels;
    pool->large_labels += file->large_labels;
    for (ff_colour colour = FF_BLACK; colour <= FF_WHITE; colour++)
        for (int i = 0; i < file->kept[colour] && pool->kept[colour] < FF_JUDGED_ROWS; i++)
            pool->samples[colour][pool->kept[colour]++] = file->samples[colour][i];
    return before && __builtin_clzll(pool->rows) < __builtin_clzll(before);
}
