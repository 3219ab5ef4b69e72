/* Who plays, and within what limits. A player is written as W, nboard:COMMAND or gtp:COMMAND, and
 * then any number of ",KEY=VALUE". */
#pragma once
#include "eval/weights.h"

typedef enum { FF_PLAYER_WEIGHTS, FF_PLAYER_NBOARD, FF_PLAYER_GTP } ff_player_kind;

enum { FF_NAME_SIZE = 96, FF_MAX_WORDS = 128, FF_DEFAULT_MATCH_DEPTH = 4 };

/* Zero means no limit of that kind. Times are in seconds. */
typedef struct {
    int depth;
    uint64_t nodes;
    double movetime, clock, increment;
} ff_limits;

typedef struct {
    ff_player_kind kind;
    char name[FF_NAME_SIZE];       /* printable UTF-8 */
    char *source;                  /* the weights or the command, as written */
    char *words[FF_MAX_WORDS + 1]; /* the command, split; NULL ends it */
    char *folder;                  /* NULL: ours */
    ff_limits limits;
    int exact;   /* solves exactly from this many empties; -1 until settled */
    int probcut; /* 0 or 1; -1 until settled */
    ff_weights *weights;
} ff_player;

#define FF_UNSET_PLAYER ((ff_player){.exact = -1, .probcut = -1})

/* Reads a player's description; opens and runs nothing. Free the player even if this fails. */
FF_CHECKED ff_error *ff_player_parse(const char *text, ff_player *player);
/* Sets one of name, dir, depth, nodes, movetime, clock, exact and probcut. */
FF_CHECKED ff_error *ff_player_set(ff_player *player, const char *key, const char *value);
/* Takes what the player left unset from `common`. A player with any limit of its own takes none of
 * the common ones. Refuses limits that its protocol cannot pass on. */
FF_CHECKED ff_error *ff_player_settle(ff_player *player, const ff_player *common);
/* Loads the weights of a settled player, or checks an outside program's folder. */
FF_CHECKED ff_error *ff_player_open(ff_player *player, int threads);
void ff_player_free(ff_player *player);

/* Numbers the names that are taken by an earlier player. */
void ff_players_rename_twins(ff_player *players, int count);
const char *ff_player_kind_name(ff_player_kind kind);

static inline bool ff_limits_timed(const ff_limits *limits) {
    return limits->movetime > 0 || limits->clock > 0;
}
