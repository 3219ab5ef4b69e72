#include "selfplay/shard_settings.h"
#include "base/hdf5/hdf5.h"
#include "base/json/changes.h"
#include "base/json/json.h"
#include "base/memory.h"
#include <inttypes.h>
#include <string.h>

#define OWN_KEY "shard-games" /* that no other command writes */
enum {
    HEADING_SIZE = 2048, /* a shard's attributes lie within so many bytes of its start */
    REMEDY_SIZE = 400
};

json_t *ff_shard_settings_of(const ff_shards_order *order, uint64_t weights_hash) {
    const ff_selfplay_settings *play = &order->play;
    // clang-format off
    json_t *settings = json_pack("{so so? so ss so}",
        "weights", ff_hash_to_json(weights_hash),
        "openings", play->openings ? ff_hash_to_json(ff_openings_hash(play->openings)) : NULL,
        "seed", json_sprintf("%" PRIu64, play->seed),
        "start", play->reversi ? "reversi" : "othello",
        OWN_KEY, json_sprintf("%" PRIu64, order->shard_games));
    // clang-format on
    for (int i = 0; i < FF_PLAY_SETTINGS; i++) {
        const ff_play_setting *which = &ff_play_settings[i];
        json_object_set_new(settings, which->flag,
                            json_sprintf("%.15g", ff_play_setting_get(play, which)));
    }
    return settings;
}

char *ff_shard_settings_text(const json_t *common, uint64_t games) {
    json_auto_t *settings = json_pack("{sI}", "games", (json_int_t)games);
    return json_object_update(settings, (json_t *)common) == 0 ? json_dumps(settings, 0) : NULL;
}

/* Shards of 0.1.0 and 0.2.0 leave out the settings that had no flags. */
static void migrate(json_t *settings) {
    if (json_object_get(settings, "resign")) return;
    const json_t *temperature = json_object_get(settings, "temperature");
    const char *discs = json_is_string(temperature) ? json_string_value(temperature) : "0";
    json_object_set_new(settings, "balance", json_string(discs));
    json_object_set_new(settings, "carry", json_string(temperature ? "1" : "0"));
    json_object_set_new(settings, "temperature", json_string(discs));
    json_object_set_new(settings, "resign", json_string("0"));
    json_object_set_new(settings, "lead", json_string("0"));
    /* From depth 3, no move was left out. */
    const char *depth = json_string_value(json_object_get(settings, "depth"));
    if (depth && strtol(depth, NULL, 10) >= 3)
        json_object_set_new(settings, "margin", json_string("1000"));
}

json_t *ff_shard_settings_read(const char *path, bool *edited) {
    ff_h5 *file = NULL;
    char *text = NULL;
    ff_error *error = ff_h5_is_hdf5(path) ? ff_h5_open(path, NULL, 0, &file) : FF_FAIL("not HDF5");
    if (!error) error = ff_h5_get_text(file, "settings", &text);
    json_auto_t *settings = error ? NULL : json_loads(text, 0, NULL);
    *edited = !error && !ff_h5_has_attribute(file, "hash");
    ff_error_free(error);
    free(text);
    ff_h5_close(file);
    if (!json_object_get(settings, OWN_KEY)) return NULL;
    migrate(settings);
    return json_incref(settings);
}

bool ff_begins_as_selfplay_shard(const char *path) {
    FILE *stream = ff_h5_is_hdf5(path) ? fopen(path, "rb") : NULL;
    if (!stream) return false;
    char heading[HEADING_SIZE];
    const size_t size = fread(heading, 1, sizeof heading, stream);
    fclose(stream);
    return memmem(heading, size, OWN_KEY, strlen(OWN_KEY));
}

static bool differs(const json_t *stored, const json_t *common, const char *key) {
    const json_t *before = json_object_get(stored, key);
    return !json_equal(before ? before : json_null(), json_object_get(common, key));
}

/* Lists the flags, each after a space, that turn `common` into `stored`. */
static void list_flags(const json_t *stored, const json_t *common, char flags[REMEDY_SIZE]) {
    const char *key = NULL;
    const json_t *now = NULL;
    json_object_foreach((json_t *)common, key, now) {
        /* --temperature sets the balance too, unless that is given. */
        const bool implied = strcmp(key, "balance") == 0 && differs(stored, common, "temperature");
        if (!implied && !differs(stored, common, key)) continue;
        const char *value = json_string_value(json_object_get(stored, key));
        const size_t used = strlen(flags);
        snprintf(flags + used, REMEDY_SIZE - used, " --%s %s", key, value ? value : "?");
    }
}

ff_error *ff_shard_settings_compare(const char *path, const json_t *stored, const json_t *common) {
    char remedy[REMEDY_SIZE] = "give the weights and openings that it had, or use a new folder";
    if (!differs(stored, common, "weights") && !differs(stored, common, "openings")) {
        char flags[REMEDY_SIZE] = "";
        list_flags(stored, common, flags);
        snprintf(remedy, sizeof remedy, "use a new folder, or continue this one with%s", flags);
    }
    ff_error *error = ff_refuse_changed_settings(stored, common, remedy);
    return error ? FF_WRAP(error, "'%s' was made with other settings", path) : NULL;
}
