/* Who plays, and within what budget. A player is written as W, nboard:COMMAND or gtp:COMMAND, and
 * then any number of ",KEY=VALUE". */
#pragma once
#include "engine/book.h"
#include "eval/weights.h"
#include "search/budget.h"
#include "search/parameters.h"
#include <stdio.h>

typedef enum { FF_PLAYER_WEIGHTS, FF_PLAYER_NBOARD, FF_PLAYER_GTP } ff_player_kind;

enum {
    FF_NAME_SIZE = 96,
    FF_OPTION_NAME_SIZE = 64,
    FF_OPTION_VALUE_SIZE = 256,
    FF_MAX_PLAYER_OPTIONS = 32,
    FF_MAX_WORDS = 128,
    FF_MAX_INIT_COMMANDS = 16,
    FF_DEFAULT_MATCH_DEPTH = 4,
    FF_UNSETTLED = -1
};

/* A parameter of our search, or an option of an outside engine. */
typedef struct {
    char name[FF_OPTION_NAME_SIZE], value[FF_OPTION_VALUE_SIZE];
} ff_player_option;

/* What only an outside engine has. */
typedef struct {
    const char **words;               /* the command, split; NULL ends it */
    char *init[FF_MAX_INIT_COMMANDS]; /* lines to send after each start */
    int init_count;
    char *log_path; /* may be NULL */
    FILE *log;      /* set by ff_player_open */
    uint64_t hash;  /* of the program's files; set by ff_player_try_out */
} ff_program;

/* Only weights have a book, and only if asked. */
typedef struct {
    char *path;        /* NULL: none */
    double loss;       /* it varies among the moves that lose at most so many discs */
    ff_book positions; /* set by ff_player_open, as is the hash */
    uint64_t hash;
} ff_player_book;

/* A plain copy shares what the pointers hold, but has options of its own. */
typedef struct {
    ff_player_kind kind;
    char name[FF_NAME_SIZE]; /* printable UTF-8 */
    char *source;            /* the weights or the command, as written */
    char *folder;            /* NULL: ours */
    ff_budget budget;
    bool has_common_limits; /* the budget is not its own */
    int exact;              /* solves exactly from this many empties; or FF_UNSETTLED */
    int probcut;            /* 0, 1 or FF_UNSETTLED */
    ff_player_option options[FF_MAX_PLAYER_OPTIONS];
    int option_count;
    ff_weights *weights;
    ff_player_book book;
    ff_program program;
    bool gone; /* its files are; it keeps its games in a saved match, and plays no more */
} ff_player;

#define FF_UNSET_PLAYER ((ff_player){.exact = FF_UNSETTLED, .probcut = FF_UNSETTLED})

/* The kind of player that `text` describes. NULL is weights. */
ff_player_kind ff_player_kind_of(const char *text);
const char *ff_player_kind_name(ff_player_kind kind);

/* Reads a player's description; opens and runs nothing. Free the player even if this fails. */
FF_CHECKED ff_error *ff_player_parse(const char *text, ff_player *player);
/* Does what ",KEY=VALUE" does. */
FF_CHECKED ff_error *ff_player_set(ff_player *player, const char *key, const char *value);
/* Adds or replaces an option. Those of weights must be parameters of the search, within range. */
FF_CHECKED ff_error *ff_player_set_option(ff_player *player, const char *name, const char *value);
/* The search's parameters, with the options of a player that is weights. */
ff_search_parameters ff_player_parameters(const ff_player *player);
/* Takes what the player left unset from `common`. A player with any limit of its own takes none of
 * the common ones. Refuses limits that its protocol cannot pass on. */
FF_CHECKED ff_error *ff_player_settle(ff_player *player, const ff_player *common);
/* Loads the weights and the book of a settled player, or checks an engine's folder and opens its
 * log. */
FF_CHECKED ff_error *ff_player_open(ff_player *player, int threads);
/* Whether the weights or the program of a settled player are there at all. */
bool ff_player_exists(const ff_player *player);
void ff_player_free(ff_player *player);

/* The end of an error about a common limit that one player cannot take. */
#define FF_OWN_LIMITS_REMEDY                                                                       \
    "so the limit would not hold for all players; leave out the common limit and give each its "   \
    "own, as in: match W,depth=4 'gtp:ENGINE --its-level 3' 'nboard:ENGINE,clock=10+0.1'"

/* Numbers the names that are taken by an earlier player. */
void ff_players_rename_twins(ff_player *players, int count);
