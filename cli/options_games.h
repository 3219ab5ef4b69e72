/* The options of every command that plays games: match, tune and sweep. */
#pragma once
#include "arena/match.h"
#include "cli/options.h"

enum { FF_LIMIT_FLAGS = 6 };

/* Begin with ff_game_flags_init, and end with ff_game_flags_free. It must not move. */
typedef struct {
    /* As typed. */
    const char *limits[FF_LIMIT_FLAGS], *start, *log;
    ff_opening_file opening_file;
    uint64_t seed;
    double margin_ms;
    bool shuffle, json;
    /* What they come to. The match still lacks its players, pairs and folder. */
    ff_player common;
    ff_openings openings;
    ff_match match;
} ff_game_flags;

/* One row each: for any games, and for those in which outside engines may play. */
#define FF_GAME_OPTIONS(flags) FF_OPTION_GROUP(ff_game_options, flags)
#define FF_OUTSIDE_ENGINE_OPTIONS(flags) FF_OPTION_GROUP(ff_outside_engine_options, flags)
ff_option_maker ff_game_options, ff_outside_engine_options;

void ff_game_flags_init(ff_game_flags *flags);
/* After parsing: calls `lead` for the rest of the command. Under mpirun only rank 0 does, and the
 * other ranks play its games. */
FF_CHECKED ff_error *ff_game_flags_lead(ff_game_flags *flags, ff_error *(*lead)(void *context),
                                        void *context);
/* After parsing: reads the common limits and the openings. */
FF_CHECKED ff_error *ff_game_flags_read(ff_game_flags *flags);
/* Reads, settles and opens a player, unless it is `gone`. Free it even if this fails. */
FF_CHECKED ff_error *ff_game_flags_open_player(const ff_game_flags *flags, const char *description,
                                               ff_player *player);
void ff_game_flags_free(ff_game_flags *flags);
