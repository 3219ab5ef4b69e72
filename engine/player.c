#include "engine/player.h"
#include "base/clock.h"
#include "engine/level.h"
#include "engine/ranking.h"
#include "engine/variety.h"
#include <string.h>
#include <strings.h>

enum { UNTIMED_LEVEL = 12, UNUSED_HASH_BITS = 10 };

static uint64_t new_seed(const void *address) {
    return (uint64_t)(ff_clock_read(CLOCK_REALTIME) * 1e9) ^ ff_mix((uintptr_t)address);
}

ff_error *ff_engine_player_open(ff_engine_player *player, const ff_weights *weights,
                                const ff_engine_settings *settings) {
    *player = (ff_engine_player){
        .settings = *settings,
        .search = settings->own_search,
        .random = ff_random_stream(settings->seed ? settings->seed : new_seed(player), 0)};
    ff_search_player_settings built_in = settings->player;
    /* A controller may ask for much more work than the budget shows. */
    if (!built_in.hash_bits) built_in.hash_bits = FF_PLAYING_HASH_BITS;
    if (player->search.run) {
        built_in.hash_bits = UNUSED_HASH_BITS;
        player->settings.player.exact_empties = 0;
    }
    FF_TRY(ff_search_player_open(&player->built_in, weights, &built_in));
    if (!player->search.run) player->search = ff_built_in_search(player->built_in.search);
    return NULL;
}

void ff_engine_player_close(ff_engine_player *player) {
    ff_search_player_close(&player->built_in);
}

void ff_engine_player_forget(ff_engine_player *player) {
    ff_any_search_forget(&player->search);
    player->pondered.depth = 0;
}

static ff_error *parse_switch(const char *name, const char *text, bool *on) {
    static const char *const words[] = {"off", "on", "false", "true", "0", "1", NULL};
    for (int i = 0; words[i]; i++) {
        if (strcasecmp(text, words[i]) != 0) continue;
        *on = i % 2;
        return NULL;
    }
    return FF_USAGE("%s is on or off, not '%.60s'", name, text);
}

ff_error *ff_engine_player_set(ff_engine_player *player, const char *name, const char *value) {
    if (strcasecmp(name, "vary") == 0) return ff_parse_vary(name, value, &player->settings.vary);
    if (strcasecmp(name, "ponder") == 0) return parse_switch(name, value, &player->settings.ponder);
    FF_TRY(player->search.set(player->search.context, name, value));
    player->pondered.depth = 0;
    return NULL;
}

ff_search_limits ff_engine_player_limits(ff_engine_player *player, ff_board board,
                                         const ff_game_clock *clock) {
    const ff_search_player_settings *given = &player->settings.player;
    ff_search_player_settings *used = &player->built_in.settings;
    const bool limited = (clock && clock->running) || ff_budget_is_set(&given->budget);
    const int usual_level = limited ? FF_MAX_DEPTH : UNTIMED_LEVEL;
    used->budget = given->budget;
    ff_set_level(used, given->budget.depth ? given->budget.depth : usual_level);
    if (given->exact_empties != FF_EXACT_BY_LEVEL) used->exact_empties = given->exact_empties;
    used->selective |= given->selective;
    return ff_search_player_limits(&player->built_in, board, clock);
}

/* At a fixed depth the move depends on the position alone, so that games can be repeated. */
static void begin_position(ff_engine_player *player, const ff_search_limits *limits) {
    if (limits->depth < FF_MAX_DEPTH) ff_any_search_forget(&player->search);
}

/* ---- Pondering ---- */

static bool was_pondered(const ff_engine_player *player, ff_board board,
                         const ff_search_limits *limits) {
    return player->pondered.depth == limits->depth && ff_board_equal(player->pondered.board, board);
}

/* The deeper of two results for one position, with the work of both. */
static ff_search_result deeper_of(ff_search_result earlier, ff_search_result later) {
    ff_search_result deeper = later.exact || later.depth >= earlier.depth ? later : earlier;
    deeper.nodes = earlier.nodes + later.nodes;
    deeper.seconds = earlier.seconds + later.seconds;
    return deeper;
}

void ff_engine_player_ponder(ff_engine_player *player, ff_board board, const ff_game_clock *clock,
                             const atomic_bool *stop) {
    ff_book_move known;
    if (ff_book_choose(player->settings.book, board, 0, NULL, &known)) return;
    ff_pondered *pondered = &player->pondered;
    ff_search_limits limits = ff_engine_player_limits(player, board, clock);
    if (!was_pondered(player, board, &limits)) {
        begin_position(player, &limits);
        *pondered = (ff_pondered){.board = board, .depth = limits.depth};
    }
    if (pondered->finished) return;
    /* Out of reach, but not 0: a search that has a limit keeps a good move ready at all times. */
    if (limits.seconds > 0) limits.seconds = FF_MAX_CLOCK_SECONDS;
    if (limits.nodes) limits.nodes = UINT64_MAX;
    limits.aim_seconds = 0;
    limits.stop = stop;
    pondered->deepest =
        deeper_of(pondered->deepest, ff_any_search_run(&player->search, board, &limits));
    pondered->finished = !atomic_load(stop);
}

static bool has_pondered_enough(const ff_pondered *pondered, const ff_search_limits *limits) {
    const double seconds = limits->aim_seconds > 0 ? limits->aim_seconds : limits->seconds;
    return pondered->finished || (seconds > 0 && pondered->deepest.seconds >= seconds) ||
           (limits->nodes && pondered->deepest.nodes >= limits->nodes);
}

/* ---- Moving ---- */

static ff_search_result find_best(ff_engine_player *player, ff_board board,
                                  const ff_search_limits *limits) {
    if (!was_pondered(player, board, limits)) {
        begin_position(player, limits);
        return ff_any_search_run(&player->search, board, limits);
    }
    ff_search_result ready = player->pondered.deepest;
    ready.nodes = 0;
    ready.seconds = 0;
    if (has_pondered_enough(&player->pondered, limits)) return ready;
    return deeper_of(ready, ff_any_search_run(&player->search, board, limits));
}

ff_search_result ff_engine_player_move(ff_engine_player *player, ff_board board,
                                       const ff_game_clock *clock, const atomic_bool *stop) {
    const ff_engine_settings *settings = &player->settings;
    ff_book_move known;
    if (ff_book_choose(settings->book, board, settings->vary, &player->random, &known))
        return ff_book_result(settings->book, board, &known);
    ff_search_limits limits = ff_engine_player_limits(player, board, clock);
    limits.stop = stop;
    if (!settings->vary) return find_best(player, board, &limits);
    /* One half finds the best move, and the other tries the rest. */
    limits.seconds /= 2;
    limits.aim_seconds /= 2;
    limits.nodes -= limits.nodes / 2;
    return ff_vary_move(&player->search, board, find_best(player, board, &limits), &limits,
                        settings->vary, &player->random);
}
