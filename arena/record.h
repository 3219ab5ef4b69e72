/* One game of a match, while it is played and afterwards. */
#pragma once
#include "arena/player.h"
#include "core/game.h"

/* Why a player forfeited. */
typedef enum {
    FF_NO_FAULT,
    FF_FAULT_MISSING,
    FF_FAULT_CRASH,
    FF_FAULT_HANG,
    FF_FAULT_FLOOD,
    FF_FAULT_ILLEGAL,
    FF_FAULT_PROTOCOL,
    FF_FAULT_TIME,
    FF_FAULT_RESIGN,
    FF_FAULTS
} ff_fault;

enum { FF_DETAIL_SIZE = 256, FF_GGF_SIZE = 8192 };

/* What a player spent on the moves it chose. */
typedef struct {
    int64_t moves, nodes;
    double seconds;
} ff_effort;

/* All that the standings need of a game. */
typedef struct {
    int margin;     /* Black's; +-64 after a forfeit */
    ff_fault fault; /* the loser's */
    char detail[FF_DETAIL_SIZE];
    uint64_t hash;       /* of the moves that the opening and the players made */
    ff_effort effort[2]; /* by colour */
    double adjudication_seconds;
} ff_game_result;

typedef struct {
    const ff_player *players[2]; /* by colour */
    ff_game game;
    int opening_count;                                 /* plies */
    float scores[FF_MAX_PLIES], seconds[FF_MAX_PLIES]; /* by ply; NAN where there is none */
    ff_game_result result;
} ff_played_game;

const char *ff_fault_name(ff_fault fault);
/* The game as one line of GGF. For a file, `clock` is NULL. For an engine it is that
 * engine's limits, and the names, scores and result are left out. */
char *ff_record_ggf(const ff_played_game *record, const ff_limits *clock, char text[FF_GGF_SIZE]);
/* A ply as GGF and NBoard write it: "F5", "PA" or "F5/1.25/0.030". */
enum { FF_PLY_TEXT = 48 };
char *ff_ply_text(int move, float score, float seconds, char text[FF_PLY_TEXT]);
