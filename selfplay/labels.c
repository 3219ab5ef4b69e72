#include "selfplay/labels.h"
#include <math.h>

/* An exploratory move is not the one that the score stands for, so the next label cannot simply be
 * blended in. But how wrong the search was about that move says much about the whole position. */
static float carried_label(const ff_selfplay_game *game, int i, float next, float share) {
    const ff_position *row = &game->rows[i];
    float expected = game->played_scores[i];
    if (isnan(expected) && i + 1 < game->count) expected = -row[1].score;
    if (isnan(expected)) return row->score;
    const float label = row->score + share * (-next - expected);
    return label > FF_SQUARES ? FF_SQUARES : label < -FF_SQUARES ? -FF_SQUARES : label;
}

/* `next` is the label of the position after the move, and so is the opponent's. */
static float label_of(const ff_selfplay_game *game, int i, float next,
                      const ff_selfplay_settings *settings, bool scoreless) {
    const ff_position *row = &game->rows[i];
    const bool exploratory = row->flags & FF_EXPLORATORY;
    if (row->move == FF_PASS) return -next;
    if (row->flags & FF_EXACT) return row->score;
    /* Without a score, a position is worth what its best move leads to, if that was played. */
    if (isnan(row->score)) return exploratory && !scoreless ? NAN : -next;
    if (isnan(next)) return row->score;
    const float blend = (float)settings->blend;
    if (exploratory) return carried_label(game, i, next, blend * (float)settings->carry);
    return (1 - blend) * row->score - blend * next;
}

/* From the end backwards. Each row is followed by one of the other side, since passes are rows. */
void ff_label_game(ff_selfplay_game *game, const ff_selfplay_settings *settings, bool scoreless) {
    int result = ff_board_final_score(game->played.board);
    float next = game->resigned ? NAN : (float)result;
    for (int i = game->count - 1; i >= 0; i--) {
        ff_position *row = &game->rows[i];
        if (row->move == FF_PASS) {
            row->score = -row[1].score;
            row->depth = row[1].depth;
            row->flags |= row[1].flags & FF_EXACT;
        }
        next = row->label = label_of(game, i, next, settings, scoreless);
        result = -result;
        row->result = (int8_t)(game->resigned ? FF_NO_RESULT : result);
    }
}
