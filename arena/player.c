#include "arena/player.h"
#include "arena/words.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/number.h"
#include "exchange/weights_file.h"
#include "search/calibrate.h"
#include "search/search.h"
#include <string.h>

#define MAX_SECONDS 1e6
enum { CALIBRATION_EFFORT = 4 };

static const char *const kind_names[] = {"weights", "nboard", "gtp"};

const char *ff_player_kind_name(ff_player_kind kind) {
    return kind_names[kind];
}

static ff_error *set_name(ff_player *player, const char *value) {
    ff_copy_printable(player->name, sizeof player->name, value);
    return NULL;
}

static ff_error *set_folder(ff_player *player, const char *value) {
    free(player->folder);
    player->folder = ff_expand_home(value);
    return player->folder ? NULL : FF_NO_MEMORY();
}

static ff_error *set_depth(ff_player *player, const char *value) {
    return ff_parse_int("depth", value, 1, FF_MAX_DEPTH, &player->limits.depth);
}

static ff_error *set_nodes(ff_player *player, const char *value) {
    return ff_parse_u64("nodes", value, 1, 1000000000000000U, &player->limits.nodes);
}

static ff_error *set_movetime(ff_player *player, const char *value) {
    double milliseconds = 0;
    FF_TRY(ff_parse_real("movetime", value, 0.01, 1000 * MAX_SECONDS, &milliseconds));
    player->limits.movetime = milliseconds / 1000;
    return NULL;
}

static ff_error *set_clock(ff_player *player, const char *value) {
    const char *plus = strchrnul(value, '+');
    FF_SCOPED char *initial = FF_OWN(strndup(value, (size_t)(plus - value)));
    if (!initial) return FF_NO_MEMORY();
    ff_limits *limits = &player->limits;
    FF_TRY(ff_parse_real("clock (SECONDS+INCREMENT)", initial, 0.001, MAX_SECONDS, &limits->clock));
    return ff_parse_real("the clock's increment", *plus ? plus + 1 : "0", 0, MAX_SECONDS,
                         &limits->increment);
}

static ff_error *set_exact(ff_player *player, const char *value) {
    return ff_parse_int("exact", value, 0, 60, &player->exact);
}

static ff_error *set_probcut(ff_player *player, const char *value) {
    player->probcut = strcmp(value, "on") == 0;
    if (player->probcut || strcmp(value, "off") == 0) return NULL;
    return FF_USAGE("probcut must be on or off, not '%s'", value);
}

ff_error *ff_player_set(ff_player *player, const char *key, const char *value) {
    static const struct {
        const char *key;
        ff_error *(*set)(ff_player *player, const char *value);
    } setters[] = {{"name", set_name},   {"dir", set_folder},        {"depth", set_depth},
                   {"nodes", set_nodes}, {"movetime", set_movetime}, {"clock", set_clock},
                   {"exact", set_exact}, {"probcut", set_probcut}};
    for (size_t i = 0; i < FF_COUNT(setters); i++)
        if (strcmp(key, setters[i].key) == 0)
            return *value ? setters[i].set(player, value) : FF_USAGE("%s needs a value", key);
    return FF_USAGE("unknown option '%s'; use name, dir, depth, nodes, movetime, clock, exact or "
                    "probcut",
                    key);
}

static const char *next_option(const char *text) {
    while (*text && !ff_option_key_length(text)) text++;
    return text;
}

static ff_error *set_options(ff_player *player, const char *text) {
    for (const char *end = NULL; *text; text = end) {
        end = next_option(text + 1);
        FF_SCOPED char *key = FF_OWN(strndup(text + 1, (size_t)(end - text - 1)));
        if (!key) return FF_NO_MEMORY();
        const size_t length = ff_option_key_length(text);
        key[length] = '\0';
        FF_TRY(ff_player_set(player, key, key + length + 1));
    }
    return NULL;
}

/* Where the options begin: after the longest part that names a file, or else at the first. */
static const char *end_of_path(const char *text) {
    const char *best = next_option(text);
    for (const char *end = best; *end;) {
        end = next_option(end + 1);
        FF_SCOPED char *path = FF_OWN(strndup(text, (size_t)(end - text)));
        if (path && ff_path_exists(path)) best = end;
    }
    return best;
}

ff_error *ff_player_parse(const char *text, ff_player *player) {
    *player = FF_UNSET_PLAYER;
    const size_t prefix = strcspn(text, ":");
    for (size_t kind = FF_PLAYER_NBOARD; kind < FF_COUNT(kind_names); kind++)
        if (text[prefix] && prefix == strlen(kind_names[kind]) &&
            strncmp(text, kind_names[kind], prefix) == 0)
            player->kind = (ff_player_kind)kind;
    const char *options = text;
    if (player->kind == FF_PLAYER_WEIGHTS) {
        options = end_of_path(text);
    } else {
        text += prefix + 1;
        FF_TRY(ff_split_command(text, player->words, FF_MAX_WORDS, &options));
    }
    if (options == text) return FF_USAGE("name weights, nboard:COMMAND or gtp:COMMAND");
    player->source = strndup(text, (size_t)(options - text));
    if (!player->source) return FF_NO_MEMORY();
    const bool whole = !player->words[0] && strlen(player->source) <= FF_NAME_SIZE / 2;
    const char *path = player->words[0] ? player->words[0] : player->source;
    FF_TRY(set_name(player, whole || !*basename(path) ? path : basename(path)));
    return set_options(player, options);
}

static bool has_limit(const ff_limits *limits) {
    return limits->depth || limits->nodes || ff_limits_timed(limits);
}

static ff_error *settle_outside(ff_player *player, bool own_limits) {
    ff_limits *limits = &player->limits;
    if (player->exact >= 0 || player->probcut >= 0)
        return FF_USAGE("exact and probcut are for weights; set an engine's in its command");
    player->exact = player->probcut = 0;
    if (player->kind == FF_PLAYER_NBOARD)
        return limits->nodes ? FF_USAGE("NBoard has no node limit; add \",depth=N\"") : NULL;
    if (own_limits && (limits->depth || limits->nodes))
        return FF_USAGE("GTP has no depth or node limit; set the engine's level in its command");
    limits->depth = 0;
    limits->nodes = 0;
    return NULL;
}

ff_error *ff_player_settle(ff_player *player, const ff_player *common) {
    ff_limits *limits = &player->limits;
    const bool own_limits = has_limit(limits);
    if (!own_limits) *limits = common->limits;
    if (!has_limit(limits)) limits->depth = FF_DEFAULT_MATCH_DEPTH;
    if (limits->movetime > 0 && limits->clock > 0)
        return FF_USAGE("give a movetime or a clock, not both");
    if (player->kind != FF_PLAYER_WEIGHTS) return settle_outside(player, own_limits);
    if (player->exact < 0) player->exact = common->exact < 0 ? 0 : common->exact;
    if (player->probcut < 0) player->probcut = common->probcut;
    if (player->probcut < 0) player->probcut = limits->nodes || ff_limits_timed(limits);
    return NULL;
}

ff_error *ff_player_open(ff_player *player, int threads) {
    if (player->folder && !ff_path_is_folder(player->folder))
        return FF_FAIL("its working folder '%s' does not exist", player->folder);
    if (player->kind != FF_PLAYER_WEIGHTS) return NULL;
    char path[FF_PATH_MAX];
    const bool inside = player->folder && player->source[0] != '/';
    if (inside) FF_TRY(ff_path_join(path, player->folder, player->source));
    FF_TRY(ff_weights_open(inside ? path : player->source, &player->weights));
    if (!player->probcut || player->weights->calibration_count) return NULL;
    return ff_search_calibrate(player->weights, CALIBRATION_EFFORT, threads);
}

void ff_player_free(ff_player *player) {
    for (int i = 0; player->words[i]; i++) free(player->words[i]);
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
        char stem[FF_NAME_SIZE - 16];
        ff_copy_printable(stem, sizeof stem, players[i].name);
        for (int number = 2; is_taken(players, i, players[i].name); number++)
            snprintf(players[i].name, FF_NAME_SIZE, "%s #%d", stem, number);
    }
}
