#include "search/player.h"
#include "search/arithmetic.h"
#include "search/table.h"
#include <math.h>

enum {
    LEAST_HASH_BITS = 14,
    LEAST_SOLVING_BITS = 16,
    MOST_SOLVING_BITS = 25,
    MIDGAME_BRANCHING = 3, /* by which a ply multiplies the nodes, roughly */
    ENDGAME_BRANCHING = 2,
    NODES_PER_SECOND = 10000000,
    MOVES_PER_CLOCK = 20
};

/* A table that suits the work of one move: a larger one would only miss the cache. */
static int fitting_hash_bits(const ff_search_player_settings *settings) {
    const ff_budget *budget = &settings->budget;
    double nodes = INFINITY;
    if (budget->depth)
        nodes = fmax(pow(MIDGAME_BRANCHING, budget->depth + 2),
                     pow(ENDGAME_BRANCHING, settings->exact_empties));
    if (budget->nodes) nodes = fmin(nodes, (double)budget->nodes);
    if (ff_budget_is_timed(budget)) {
        const double seconds =
            budget->movetime + budget->clock / MOVES_PER_CLOCK + budget->increment;
        nodes = fmin(nodes, NODES_PER_SECOND * seconds);
    }
    return (int)fmin(fmax(log2(nodes), LEAST_HASH_BITS), FF_PLAYING_HASH_BITS);
}

int ff_hash_bits_within(uint64_t bytes) {
    return ilogb((double)bytes / sizeof(ff_slot));
}

/* Only nodes well above the end are stored, and their number about doubles with each empty. */
int ff_hash_bits_for_solving(int empties) {
    return ff_within(empties - 2, LEAST_SOLVING_BITS, MOST_SOLVING_BITS);
}

ff_error *ff_search_player_open(ff_search_player *player, const ff_weights *weights,
                                const ff_search_player_settings *settings) {
    *player = (ff_search_player){.settings = *settings};
    ff_search_player_settings *own = &player->settings;
    own->parameters = NULL;
    if (!own->threads) own->threads = 1;
    if (!own->hash_bits) own->hash_bits = fitting_hash_bits(settings);
    FF_TRY(ff_search_new(weights, own->hash_bits, own->threads, &player->search));
    if (settings->parameters) ff_search_set_parameters(player->search, settings->parameters);
    return NULL;
}

void ff_search_player_close(ff_search_player *player) {
    ff_search_free(player->search);
    player->search = NULL;
}

void ff_search_player_forget(ff_search_player *player) {
    ff_search_clear(player->search);
}

ff_search_limits ff_search_player_limits(const ff_search_player *player, ff_board board,
                                         const ff_game_clock *clock) {
    const ff_budget *budget = &player->settings.budget;
    ff_search_limits limits = {.depth = budget->depth ? budget->depth : FF_MAX_DEPTH,
                               .exact_empties = player->settings.exact_empties,
                               .nodes = budget->nodes,
                               .seconds = budget->movetime,
                               .selective = player->settings.selective};
    if (clock && clock->running) {
        const ff_time_plan plan = ff_game_clock_plan(clock, ff_board_empties(board),
                                                     ff_search_parameters_of(player->search));
        limits.seconds = budget->movetime > 0 ? fmin(budget->movetime, plan.most) : plan.most;
        limits.aim_seconds = plan.aim;
    }
    return limits;
}

ff_search_result ff_search_player_move(ff_search_player *player, ff_board board,
                                       const ff_game_clock *clock, const atomic_bool *stop) {
    ff_search_limits limits = ff_search_player_limits(player, board, clock);
    limits.stop = stop;
    return ff_search_run(player->search, board, &limits);
}
