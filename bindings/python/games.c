/* Self-play. */
#include "base/memory.h"
#include "base/system/c_locale.h"
#include "base/threads.h"
#include "binding.h"
#include <math.h>
#include <string.h>

enum { NAME_SIZE = 32, USUAL_GAME_ROWS = 55 };

static const char *keyword_of(const ff_play_setting *which, char keyword[NAME_SIZE]) {
    snprintf(keyword, NAME_SIZE, "%s", which->flag);
    for (char *dash = strchr(keyword, '-'); dash; dash = strchr(dash, '-')) *dash = '_';
    return keyword;
}

static ff_error *put(ff_selfplay_settings *settings, const char *name, double value) {
    char keyword[NAME_SIZE];
    char known[FF_PLAY_SETTINGS * NAME_SIZE] = "";
    for (size_t i = 0, used = 0; i < FF_PLAY_SETTINGS; i++) {
        const ff_play_setting *which = &ff_play_settings[i];
        if (strcmp(name, keyword_of(which, keyword)) != 0) {
            used += (size_t)snprintf(known + used, sizeof known - used, ", %s", keyword);
            continue;
        }
        const bool in_range = value >= which->low && value <= which->high;
        if (!in_range || (which->whole && value != floor(value)))
            return FF_USAGE("%s must be %sfrom %g to %g, not %g", name,
                            which->whole ? "a whole number " : "", which->low, which->high, value);
        ff_play_setting_put(settings, which, value);
        return NULL;
    }
    return FF_USAGE("unknown setting '%.60s'; use seed, threads, start, openings%s", name, known);
}

static bool is_given(const flipforge_py_games *games, const char *name) {
    for (int i = 0; i < games->setting_count; i++)
        if (strcmp(games->names[i], name) == 0) return true;
    return false;
}

/* As the command reads its flags. The caller frees `openings`, even after an error. */
static ff_error *settle(const flipforge_py_games *games, const ff_progress *progress,
                        ff_openings *openings, ff_shards_order *order) {
    *order = ff_shards_order_defaults();
    order->games = games->games;
    if (games->threads) order->threads = games->threads;
    ff_selfplay_settings *play = &order->play;
    play->seed = games->seed;
    for (int i = 0; i < games->setting_count; i++)
        FF_TRY(put(play, games->names[i], games->values[i]));
    if (is_given(games, "temperature") && !is_given(games, "balance"))
        play->balance = play->temperature;
    FF_TRY(ff_start_parse(games->start, &play->reversi));
    if (!games->openings) return NULL;
    const ff_opening_file file = {.path = games->openings,
                                  .moves =
                                      is_given(games, "opening_moves") ? play->opening_moves : 0};
    play->openings = openings;
    return ff_openings_read(openings, &file, play->reversi, progress);
}

ff_error *flipforge_py_selfplay(const ff_weights *weights, const flipforge_py_games *games,
                                uint64_t first, const ff_progress *progress, ff_positions *out) {
    FF_IN_C_LOCALE;
    /* Python makes its columns beside the rows. */
    const uint64_t bytes = 2 * games->games * USUAL_GAME_ROWS * sizeof(ff_position);
    FF_TRY(ff_memory_check("holding these games", bytes, "use selfplay_to_shards"));
    ff_openings openings = {0};
    ff_shards_order order;
    ff_error *error = settle(games, progress, &openings, &order);
    if (!error)
        error = ff_selfplay(weights, &order.play, first, order.games, order.threads, progress, out);
    ff_openings_free(&openings);
    return error;
}

ff_error *flipforge_py_selfplay_to_shards(const ff_weights *weights,
                                          const flipforge_py_games *games, const char *folder,
                                          uint64_t shard_games, bool force,
                                          const ff_progress *progress, ff_shards_result *result) {
    FF_IN_C_LOCALE;
    if (shard_games > FF_MAX_SHARD_GAMES)
        return FF_USAGE("shard_games must be from 1 to %d", FF_MAX_SHARD_GAMES);
    ff_openings openings = {0};
    ff_shards_order order;
    ff_error *error = settle(games, progress, &openings, &order);
    order.weights = weights;
    order.folder = folder;
    if (shard_games) order.shard_games = shard_games;
    order.overwrite = (ff_overwrite){.force = force, .inputs = &games->openings, .input_count = 1};
    if (!error) error = ff_selfplay_to_shards(&order, progress, result);
    ff_openings_free(&openings);
    return error;
}
