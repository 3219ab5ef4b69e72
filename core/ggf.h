/* GGF: the format of game archives, of match records and of the NBoard protocol. */
#pragma once
#include "core/game.h"
#include "core/game_tags.h"

/* What GGF has no property for is written in comments, CO[...], that begin with these. */
#define FF_GGF_FORFEIT_COMMENT "forfeit: "
#define FF_GGF_OPENING_COMMENT "opening plies: "

enum {
    FF_GGF_TEXT = 8192,    /* bytes of a written game */
    FF_GGF_MOVE_TEXT = 48, /* bytes of a written move */
    FF_GGF_MAX_SECONDS = 1000000000
};

/* A clock at the start of the game. All zero is none. */
typedef struct {
    double seconds, increment;
    double grace; /* GGF's extension, given once when the time runs out; read but not written */
} ff_ggf_clock;

/* A game that was read. */
typedef struct {
    ff_game game;
    ff_game_tags tags;
    bool other_game;              /* anti, or of another size; nothing else is then valid */
    ff_ggf_clock clocks[2];       /* by colour */
    double seconds[FF_MAX_PLIES]; /* spent on each ply; 0 where the text does not say */
} ff_ggf_game;

/* Reads the first game in the text. An anti game or one of another size is an error. */
FF_CHECKED ff_error *ff_ggf_parse(const char *text, ff_ggf_game *out);
/* Reads the game whose "(" `text` points at, and moves `text` past its ")", or to the fault. */
FF_CHECKED ff_error *ff_ggf_scan(const char **text, ff_ggf_game *out);
/* Reads "square[/score[/seconds]]". `seconds` is left as it was if the text gives none. */
FF_CHECKED ff_error *ff_ggf_parse_move(const char *text, int *move, double *seconds);

/* What to write beside a game's moves. Whatever is zero or NULL is left out. */
typedef struct {
    const char *place, *names[2]; /* by colour */
    /* One for both, or one for each colour. GGF counts whole seconds, so any other is left out. */
    ff_ggf_clock shared_clock, clocks[2];
    bool untimed; /* say that there was no clock */
    ff_ggf_ending ending;
    int margin;                    /* Black's */
    const char *forfeit;           /* the cause of a forfeit or of a loss on time */
    int opening_plies;             /* that were set, and not chosen by the players */
    const float *scores, *seconds; /* by ply; NaN where there is none */
    bool lower_case;               /* of the squares */
} ff_ggf_details;

/* The game as one line, without a line end. Returns `text`. */
char *ff_ggf_format(const ff_game *game, const ff_ggf_details *details, char text[FF_GGF_TEXT]);
/* "F5", "PA" or "F5/1.25/0.030"; a NaN is left out. Returns `text`. */
char *ff_ggf_format_move(int move, float score, float seconds, char text[FF_GGF_MOVE_TEXT]);
