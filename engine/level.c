#include "engine/level.h"
#include "search/arithmetic.h"

enum {
    DEEPEST_UNPRUNED = 10,
    EXACT_LEAD = 8, /* solving this many more plies costs about what a midgame search does */
    MOST_EXACT_EMPTIES = 30,
    WHOLE_GAME = 60
};

void ff_set_level(ff_search_player_settings *settings, int level) {
    settings->selective = level > DEEPEST_UNPRUNED;
    if (level >= WHOLE_GAME) {
        settings->budget.depth = 0;
        settings->exact_empties = 0;
    } else {
        settings->budget.depth = level;
        settings->exact_empties = ff_min(level + ff_min(level, EXACT_LEAD), MOST_EXACT_EMPTIES);
    }
}
