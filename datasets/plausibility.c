#include "datasets/plausibility.h"
#include "core/game.h"
#include <inttypes.h>
#include <math.h>

enum {
    ROWS_FOR_MOVES = 5000, /* in which legal moves are looked for */
    LEAST_ROWS = 10,       /* to say anything of labels */
    CLEAR_DISCS = 4        /* a smaller label or score may have either sign */
};

enum { ROUGH_CORNER_DISCS = 6, ROUGH_MOVE_DISCS = 2 };

static void count_stuck(ff_plausibility *check, ff_board board) {
    const bool mover_can = ff_board_moves(board), other_can = ff_board_moves(ff_board_pass(board));
    check->mover_stuck += !mover_can && other_can;
    check->other_stuck += mover_can && !other_can;
}

void ff_plausibility_add(ff_plausibility *check, const ff_position *rows, size_t count) {
    for (const ff_position *row = rows; row < rows + count; row++) {
        if (check->rows < ROWS_FOR_MOVES) {
            check->rows++;
            count_stuck(check, row->board);
        }
        check->labels += !isnan(row->label);
        check->large_labels += fabsf(row->label) > 1;
        const ff_colour colour = ff_position_colour(row);
        if (check->kept[colour] == FF_JUDGED_ROWS || !(fabsf(row->label) >= CLEAR_DISCS)) continue;
        const int slot = check->kept[colour]++;
        check->samples[colour][slot].board = row->board;
        check->samples[colour][slot].label = row->label;
    }
}

/* In sound data, the side that waits is without a move at least as often as the side to move. */
static void warn_of_sides(const ff_plausibility *check, const char *name,
                          const ff_progress *progress) {
    enum { FEW = 3 };
    static const double notable_share = 0.005, large_share = 0.25;
    const double stuck = (double)check->mover_stuck, share = stuck / (double)check->rows;
    const bool lopsided = stuck >= FEW * ((double)check->other_stuck + 1) && share >= notable_share;
    const bool common = stuck >= FEW && share >= large_share;
    if (!lopsided && !common) return;
    ff_progress_notef(
        progress,
        "warning: %s: the side to move has no legal move in %" PRIu64 " of the first %" PRIu64
        " positions. If the file names the side that has just moved, add --black-is O (or the "
        "other number); if it names none, see --to-move",
        name, check->mover_stuck, check->rows);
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
    const uint64_t corners = 0x8100000000000081U;
    const int corner_lead = __builtin_popcountll(board.mover & corners) -
                            __builtin_popcountll(board.opponent & corners);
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

static void warn_of_signs(const ff_plausibility *check, const char *name, ff_judge *judge,
                          const ff_progress *progress) {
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
        ff_progress_notef(
            progress,
            "warning: %s: with %s to move, %d of %d clear labels have the opposite sign to the "
            "shipped evaluator's score. If the file gives %s's score throughout, add --score-for "
            "%s",
            name, blacks_scores ? "White" : "Black", wrong.against, wrong.rows,
            blacks_scores ? "Black" : "White", blacks_scores ? "black" : "white");
    } else if (mostly_against(all, both_colours_share)) {
        ff_progress_notef(
            progress,
            "warning: %s: %d of %d clear labels have the opposite sign to the shipped evaluator's "
            "score. If they are for the side that has just moved, add --score-for opponent",
            name, all.against, all.rows);
    }
}

void ff_plausibility_warn(const ff_plausibility *check, const char *name, ff_judge *judge,
                          const ff_progress *progress) {
    if (!check->rows) return;
    warn_of_sides(check, name, progress);
    if (!judge) return; /* the labels are not wanted */
    if (check->labels >= LEAST_ROWS && !check->large_labels)
        ff_progress_notef(
            progress,
            "warning: %s: every label lies from -1 to 1, but labels are taken as margins in "
            "discs; scale them, or see --label-column",
            name);
    if (check->kept[FF_BLACK] + check->kept[FF_WHITE] < LEAST_ROWS) return;
    if (is_plainly_sound(check, FF_BLACK) && is_plainly_sound(check, FF_WHITE)) return;
    warn_of_signs(check, name, judge, progress);
}
