/* Making a player that has been read ready to play. */
#include "arena/player.h"
#include "arena/drivers/log.h"
#include "arena/drivers/program.h"
#include "arena/words.h"
#include "book/book.h"
#include "exchange/weights_file.h"
#include "search/calibrate.h"
#include "search/error_model.h"
#include <stdlib.h>
#include <string.h>

enum {
    CALIBRATION_EFFORT = 4,
    RENEWAL_EFFORT = 1, /* as `import` takes */
    TWIN_SUFFIX_SIZE = 16
};

ff_search_parameters ff_player_parameters(const ff_player *player) {
    ff_search_parameters parameters = ff_search_parameters_default();
    for (int i = 0; i < player->option_count; i++) {
        const ff_player_option *option = &player->options[i]; /* checked when it was set */
        ff_error_free(ff_search_parameter_set(&parameters, option->name, option->value));
    }
    return parameters;
}

static ff_error *check_protocol_limits(const ff_player *player) {
    const ff_budget *budget = &player->budget;
    const bool is_gtp = player->kind == FF_PLAYER_GTP;
    if (!budget->nodes && !(is_gtp && budget->depth)) return NULL;
    const char *lack = is_gtp ? "GTP has no depth or node limit" : "NBoard has no node limit";
    if (player->has_common_limits) return FF_USAGE("%s, " FF_OWN_LIMITS_REMEDY, lack);
    return FF_USAGE("%s; %s", lack,
                    is_gtp ? "set the engine's level in its command" : "give it a depth=");
}

static ff_error *settle_engine(ff_player *player, const ff_player *common) {
    if (player->exact != FF_UNSETTLED || player->probcut != FF_UNSETTLED || player->book.path)
        return FF_USAGE("exact, probcut and book are for weights; set an engine's in its command");
    if (common->exact > 0)
        return FF_USAGE(
            "an engine cannot be told --exact, so it would not hold for all players; give it to "
            "the weights alone, as in W,exact=%d, or end all games with --adjudicate %d",
            common->exact, common->exact);
    player->exact = 0;
    player->probcut = false;
    if (!player->program.log_path && common->program.log_path)
        FF_TRY(ff_player_set(player, "log", common->program.log_path));
    return check_protocol_limits(player);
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
    player->has_common_limits = !ff_budget_is_set(budget) && ff_budget_is_set(&common->budget);
    if (player->has_common_limits) *budget = common->budget;
    if (!ff_budget_is_set(budget) && player->kind != FF_PLAYER_GTP)
        budget->depth = FF_DEFAULT_MATCH_DEPTH;
    if (budget->movetime > 0 && budget->clock > 0)
        return FF_USAGE("give a movetime or a clock, not both");
    if (player->book.loss > 0 && !player->book.path) return FF_USAGE("book-loss needs a book=");
    return player->kind == FF_PLAYER_WEIGHTS ? settle_weights(player, common)
                                             : settle_engine(player, common);
}

/* A relative path is taken from the player's folder. */
static ff_error *path_of(const ff_player *player, const char *name, char path[FF_PATH_MAX]) {
    return ff_path_join(path, player->folder && name[0] != '/' ? player->folder : "", name);
}

static ff_error *open_book(ff_player *player) {
    char path[FF_PATH_MAX];
    FF_TRY(path_of(player, player->book.path, path));
    FF_TRY(ff_book_open(path, &player->book.positions));
    player->book.hash = ff_book_hash(&player->book.positions);
    return NULL;
}

/* An earlier release's error model prunes less well, and would cost its weights games. */
static ff_error *calibrate(ff_weights *weights, int threads) {
    if (ff_has_whole_error_model(weights)) return NULL;
    const int effort = weights->calibration_count ? RENEWAL_EFFORT : CALIBRATION_EFFORT;
    return ff_search_calibrate(weights, effort, threads);
}

ff_error *ff_player_open(ff_player *player, int threads) {
    if (player->folder && !ff_path_is_folder(player->folder))
        return FF_FAIL("its working folder '%s' does not exist", player->folder);
    ff_program *program = &player->program;
    if (player->kind != FF_PLAYER_WEIGHTS)
        return program->log_path ? ff_log_open(program->log_path, &program->log) : NULL;
    char path[FF_PATH_MAX];
    FF_TRY(path_of(player, player->source, path));
    FF_TRY(ff_weights_open(path, &player->weights));
    if (player->book.path) FF_TRY(open_book(player));
    return player->probcut ? calibrate(player->weights, threads) : NULL;
}

bool ff_player_exists(const ff_player *player) {
    if (player->folder && !ff_path_is_folder(player->folder)) return false;
    char path[FF_PATH_MAX] = "";
    if (player->kind == FF_PLAYER_WEIGHTS)
        ff_error_free(path_of(player, player->source, path));
    else
        ff_program_locate(player->program.words[0], player->folder, path);
    return player->weights || ff_path_exists(path);
}

void ff_player_free(ff_player *player) {
    ff_program *program = &player->program;
    free(program->words);
    for (int i = 0; i < program->init_count; i++) free(program->init[i]);
    free(program->log_path);
    if (program->log) fclose(program->log);
    free(player->book.path);
    ff_book_free(&player->book.positions);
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
