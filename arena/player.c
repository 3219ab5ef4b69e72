/* Making a player that has been read ready to play. */
#include "arena/player.h"
#include "arena/words.h"
#include "base/file.h"
#include "exchange/weights_file.h"
#include "search/calibrate.h"
#include <stdlib.h>
#include <string.h>

enum { CALIBRATION_EFFORT = 4, TWIN_SUFFIX_SIZE = 16 };

ff_search_parameters ff_player_parameters(const ff_player *player) {
    ff_search_parameters parameters = ff_search_parameters_default();
    for (int i = 0; i < player->option_count; i++) {
        const ff_player_option *option = &player->options[i]; /* checked when it was set */
        ff_error_free(ff_search_parameter_set(&parameters, option->name, option->value));
    }
    return parameters;
}

static ff_error *settle_engine(ff_player *player, const ff_player *common, bool own_limits) {
    if (player->exact != FF_UNSETTLED || player->probcut != FF_UNSETTLED)
        return FF_USAGE("exact and probcut are for weights; set an engine's in its command");
    player->exact = 0;
    player->probcut = false;
    if (!player->program.log_path && common->program.log_path)
        FF_TRY(ff_player_set(player, "log", common->program.log_path));
    ff_budget *budget = &player->budget;
    if (player->kind == FF_PLAYER_NBOARD)
        return budget->nodes ? FF_USAGE("NBoard has no node limit; add \",depth=N\"") : NULL;
    if (own_limits && (budget->depth || budget->nodes))
        return FF_USAGE("GTP has no depth or node limit; set the engine's level in its command");
    budget->depth = 0;
    budget->nodes = 0;
    return NULL;
}

static ff_error *settle_weights(ff_player *player, const ff_player *common) {
    if (player->program.init_count || player->program.log_path)
        return FF_USAGE("init and log are for nboard: and gtp: players");
    if (player->exact == FF_UNSETTLED) player->exact = common->exact;
    if (player->exact == FF_UNSETTLED) player->exact = 0;
    if (player->probcut == FF_UNSETTLED) player->probcut = common->probcut;
    if (player->probcut == FF_UNSETTLED)
        player->probcut = player->budget.nodes || ff_budget_is_timed(&player->budget);
    return NULL;
}

ff_error *ff_player_settle(ff_player *player, const ff_player *common) {
    ff_budget *budget = &player->budget;
    const bool own_limits = ff_budget_is_set(budget);
    if (!own_limits) *budget = common->budget;
    if (!ff_budget_is_set(budget)) budget->depth = FF_DEFAULT_MATCH_DEPTH;
    if (budget->movetime > 0 && budget->clock > 0)
        return FF_USAGE("give a movetime or a clock, not both");
    return player->kind == FF_PLAYER_WEIGHTS ? settle_weights(player, common)
                                             : settle_engine(player, common, own_limits);
}

/* Whole lines are appended, so players and threads can share a file. */
static ff_error *open_log(ff_program *program) {
    if (!program->log_path) return NULL;
    program->log = fopen(program->log_path, "ae");
    if (!program->log) return FF_ERRNO("cannot write the log '%s'", program->log_path);
    setlinebuf(program->log);
    return NULL;
}

ff_error *ff_player_open(ff_player *player, int threads) {
    if (player->folder && !ff_path_is_folder(player->folder))
        return FF_FAIL("its working folder '%s' does not exist", player->folder);
    if (player->kind != FF_PLAYER_WEIGHTS) return open_log(&player->program);
    char path[FF_PATH_MAX];
    const bool inside = player->folder && player->source[0] != '/';
    if (inside) FF_TRY(ff_path_join(path, player->folder, player->source));
    FF_TRY(ff_weights_open(inside ? path : player->source, &player->weights));
    if (!player->probcut || player->weights->calibration_count) return NULL;
    return ff_search_calibrate(player->weights, CALIBRATION_EFFORT, threads);
}

void ff_player_free(ff_player *player) {
    ff_program *program = &player->program;
    free(program->words);
    for (int i = 0; i < program->init_count; i++) free(program->init[i]);
    free(program->log_path);
    if (program->log) fclose(program->log);
    free(player->source);
    free(player->folder);
    if (player->weights) ff_weights_free(player->weights);
    *player = FF_UNSET_PLAYER;
}

static bool is_taken(const ff_player *players, int count, const char *name) {
    for (int i = 0; i < count; i++)
        if (strcmp(players[i].name, name) == 0) return true;
    return false;
}

void ff_players_rename_twins(ff_player *players, int count) {
    for (int i = 1; i < count; i++) {
        char stem[FF_NAME_SIZE - TWIN_SUFFIX_SIZE];
        ff_copy_printable(stem, sizeof stem, players[i].name);
        for (int number = 2; is_taken(players, i, players[i].name); number++)
            snprintf(players[i].name, FF_NAME_SIZE, "%s #%d", stem, number);
    }
}
