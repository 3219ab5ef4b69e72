/* Settings files, and what runs and matches store: run.json, metrics.jsonl, match.state and
 * result.json. What is accepted is then resumed from or drawn. */
#include "arena/saved/pair.h"
#include "arena/saved/result.h"
#include "fuzz.h"
#include "learn/folder/manifest.h"
#include "learn/settings/config.h"
#include "report/results.h"
#include "report/runs.h"
#include <stdlib.h>
#include <string.h>

/* What is read can be written, and read again. */
static bool read_config(const char *data, size_t size) {
    ff_settings settings = {0};
    const bool sound = succeeds(ff_config_read_memory(data, size, &settings));
    for (ff_setting setting = 0; sound && setting < FF_SET_COUNT; setting++) {
        char text[FF_PATH_MAX];
        if (settings.given[setting])
            REQUIRE(succeeds(ff_settings_set(&settings, setting, "again",
                                             ff_settings_text(&settings, setting, text))));
    }
    for (int i = 0; sound && i < settings.plans.count; i++) {
        char text[FF_PLAN_TEXT];
        ff_round_plan plan = {0};
        REQUIRE(succeeds(ff_plan_parse(ff_plan_text(&settings.plans.items[i], text), &plan)));
    }
    ff_settings_free(&settings);
    return sound;
}

static bool read_manifest(const char *path) {
    ff_manifest manifest = {0};
    const bool sound = succeeds(ff_manifest_read(path, &manifest));
    ff_manifest_free(&manifest);
    return sound;
}

static bool read_metrics(const char *path) {
    ff_reported_run run = {.name = "run"};
    const bool sound = succeeds(ff_history_read(&run.history, path)) && run.history.count > 0;
    if (sound) ff_draw_runs(nowhere(), &run, 1);
    ff_history_free(&run.history);
    return sound;
}

static bool draw_result(json_t *result) {
    const bool sound = result && succeeds(ff_check_result(result));
    if (sound) ff_draw_result(nowhere(), result);
    json_decref(result);
    return sound;
}

/* The lines of match.state come without their checksums, which no fuzzer would guess. */
static bool read_match_state(const char *text) {
    static char source[] = "program";
    static const ff_player players[] = {{.kind = FF_PLAYER_GTP, .name = "a", .source = source},
                                        {.kind = FF_PLAYER_GTP, .name = "b", .source = source}};
    const ff_openings openings = {.games = (ff_game[]){ff_game_from(FF_START, FF_BLACK)},
                                  .count = 1};
    const ff_match match = {
        .players = players, .player_count = 2, .openings = &openings, .pairs = 50, .threads = 1};
    ff_standings *standings = NULL;
    REQUIRE(succeeds(ff_standings_new(&match, &standings)));
    do {
        const size_t length = strcspn(text, "\n");
        json_auto_t *record = json_loadb(text, length, 0, NULL);
        ff_saved_pair pair;
        if (ff_saved_pair_from_json(record, &pair, &standings->wall_seconds))
            REQUIRE(succeeds(ff_standings_add(standings, &match, &pair.result)));
        text += length;
    } while (*text++ && !ff_standings_played_out(standings));
    const bool any = standings->pairs > 0;
    if (any) REQUIRE(draw_result(ff_match_result_json(&match, standings)));
    ff_standings_free(standings);
    return any;
}

bool fuzz_input(const char *data, size_t size) {
    const char *path = as_file(data, size);
    int accepted = read_config(data, size);
    accepted += read_manifest(path);
    accepted += read_metrics(path);
    accepted += read_match_state(data);
    accepted += draw_result(json_loadb(data, size, 0, NULL));
    return accepted > 0;
}
