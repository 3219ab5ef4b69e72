#include "arena/review/losses.h"

/* Widens a 95% interval so that of six phases together, one misleads only 5% of the time. */
#define SIX_FOLD_CAUTION 1.35

static int phase_of(ff_board board) {
    const int from_end = (ff_board_empties(board) - 1) / FF_EMPTIES_PER_LOSS_PHASE;
    return from_end < FF_LOSS_PHASES ? FF_LOSS_PHASES - 1 - from_end : 0;
}

static void offer_as_worst(ff_losses *losses, const ff_judged_move *move) {
    const int loss = ff_review_loss(&move->review);
    if (loss == 0) return;
    for (int i = 0; i < losses->worst_count; i++)
        if (ff_board_equal(losses->worst[i].board, move->board)) return;
    int place = losses->worst_count;
    for (; place && loss > ff_review_loss(&losses->worst[place - 1].review); place--)
        losses->worst[place] = losses->worst[place - 1];
    losses->worst[place] = *move;
    if (losses->worst_count < losses->worst_wanted) losses->worst_count++;
}

void ff_losses_add_pair(ff_losses *losses, const ff_judged_moves *own,
                        const ff_judged_moves *opponent) {
    int excess[FF_LOSS_PHASES] = {0};
    for (const ff_judged_move *move = own->moves; move < own->moves + own->count; move++) {
        const int phase = phase_of(move->board);
        losses->phases[phase].moves++;
        losses->phases[phase].mistakes += ff_review_mark(&move->review) != FF_SOUND_MOVE;
        losses->phases[phase].lost += ff_review_loss(&move->review);
        excess[phase] += ff_review_loss(&move->review);
        offer_as_worst(losses, move);
    }
    for (int i = 0; i < opponent->count; i++)
        excess[phase_of(opponent->moves[i].board)] -= ff_review_loss(&opponent->moves[i].review);
    for (int phase = 0; phase < FF_LOSS_PHASES; phase++) {
        const double discs_a_game = (double)excess[phase] / FF_DISC / 2;
        losses->excess_sum[phase] += discs_a_game;
        losses->excess_squares[phase] += discs_a_game * discs_a_game;
    }
    losses->pairs++;
}

ff_estimate ff_losses_excess(const ff_losses *losses, int phase) {
    return ff_mean_estimate(losses->pairs, losses->excess_sum[phase],
                            losses->excess_squares[phase]);
}

int ff_losses_weakest_phase(const ff_losses *losses) {
    int weakest = -1;
    double most = 0;
    for (int phase = 0; phase < FF_LOSS_PHASES; phase++) {
        const ff_estimate excess = ff_losses_excess(losses, phase);
        const bool clear = excess.value > SIX_FOLD_CAUTION * (excess.value - excess.low);
        if (!clear || excess.value <= most) continue;
        weakest = phase;
        most = excess.value;
    }
    return weakest;
}
