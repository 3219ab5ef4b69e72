#include "arena/saved/pair.h"
#include "arena/match.h"
#include "arena/words.h"
#include <string.h>

/* These keep the sums of a whole match in range. */
#define MAX_NODES ((json_int_t)1 << 50)
#define MAX_SECONDS 1e12

const ff_state_format ff_match_state_format = {.job = "match", .version = 2, .output = "games.ggf"};

static json_t *game_to_json(const ff_game_result *game, const char *ggf) {
    const ff_effort *black = &game->effort[FF_BLACK], *white = &game->effort[FF_WHITE];
    // clang-format off
    return json_pack("{si ss ss sI s[IIf] s[IIf] s[ff] sf ss}",
                     "margin", game->margin,
                     "fault", ff_fault_name(game->fault),
                     "detail", game->detail,
                     "hash", (json_int_t)game->hash,
                     "black", black->moves, black->nodes, black->seconds,
                     "white", white->moves, white->nodes, white->seconds,
                     "longest", black->longest_seconds, white->longest_seconds,
                     "adjudication", game->adjudication_seconds,
                     "ggf", ggf);
    // clang-format on
}

json_t *ff_saved_pair_to_json(const ff_saved_pair *pair, double wall_seconds) {
    const ff_pair_result *result = &pair->result;
    // clang-format off
    return json_pack("{sI so* s[ii] sI sf s[oo]}",
                     "pair", pair->number,
                     "early", pair->early ? json_true() : NULL,
                     "players", result->players[0], result->players[1],
                     "opening", result->opening,
                     "wall", wall_seconds,
                     "games", game_to_json(&result->games[0], pair->ggf[0]),
                              game_to_json(&result->games[1], pair->ggf[1]));
    // clang-format on
}

static bool is_sane(const ff_effort *effort) {
    return effort->moves >= 0 && effort->moves <= FF_SQUARES && effort->nodes >= 0 &&
           effort->nodes < MAX_NODES && effort->seconds >= 0 && effort->seconds < MAX_SECONDS;
}

static bool game_from_json(json_t *object, ff_game_result *game, char ggf[FF_GGF_TEXT]) {
    *game = (ff_game_result){0};
    ff_effort *black = &game->effort[FF_BLACK], *white = &game->effort[FF_WHITE];
    const char *fault = "", *detail = "", *text = "";
    // clang-format off
    if (json_unpack(object, "{si ss ss sI s[IIF] s[IIF] s?[FF] sF ss}",
                    "margin", &game->margin,
                    "fault", &fault,
                    "detail", &detail,
                    "hash", &game->hash,
                    "black", &black->moves, &black->nodes, &black->seconds,
                    "white", &white->moves, &white->nodes, &white->seconds,
                    "longest", &black->longest_seconds, &white->longest_seconds, /* not in 0.1.0 */
                    "adjudication", &game->adjudication_seconds,
                    "ggf", &text) != 0)
        return false;
    // clang-format on
    ff_copy_printable(game->detail, sizeof game->detail, detail);
    snprintf(ggf, FF_GGF_TEXT, "%s", text);
    while (game->fault < FF_FAULTS && strcmp(fault, ff_fault_name(game->fault)) != 0) game->fault++;
    return game->fault < FF_FAULTS && game->margin >= -FF_SQUARES && game->margin <= FF_SQUARES &&
           is_sane(black) && is_sane(white);
}

bool ff_saved_pair_from_json(json_t *record, ff_saved_pair *pair, double *wall_seconds) {
    ff_pair_result *result = &pair->result;
    *result = (ff_pair_result){.players = {0, 1}, .opening = FF_UNPLACED};
    int *players = result->players, early = false;
    json_t *games[2] = {NULL, NULL};
    // clang-format off
    if (json_unpack(record, "{sI s?b s?[ii] s?I sF s[oo]}",
                    "pair", &pair->number,
                    "early", &early,
                    "players", &players[0], &players[1],
                    "opening", &result->opening,
                    "wall", wall_seconds,
                    "games", &games[0], &games[1]) != 0)
        return false;
    // clang-format on
    pair->early = early;
    for (int i = 0; i < 2; i++)
        if (players[i] < 0 || players[i] >= FF_MAX_PLAYERS ||
            !game_from_json(games[i], &result->games[i], pair->ggf[i]))
            return false;
    return players[0] != players[1];
}
