#include "arena/entrant.h"
#include "arena/words.h"
#include "base/file.h"
#include "base/json/json.h"
#include "base/memory.h"
#include "exchange/weights_file.h"
#include <string.h>
#include <xxhash.h>

json_t *ff_json_printable(const char *text) {
    if (!text) return json_null();
    char clean[FF_PATH_MAX];
    ff_copy_printable(clean, sizeof clean, text);
    return json_string(clean);
}

static void set(json_t *object, const char *key, json_t *value) {
    json_object_set_new(object, key, value);
}

static json_t *real_unless_zero(double value) {
    return value > 0 ? json_real(value) : json_null();
}

static json_t *count_unless_zero(int64_t count) {
    return count ? json_integer(count) : json_null();
}

static json_t *options_json(const ff_player *player) {
    json_t *options = player->option_count ? json_object() : json_null();
    for (int i = 0; i < player->option_count; i++)
        set(options, player->options[i].name, ff_json_printable(player->options[i].value));
    return options;
}

static json_t *init_json(const ff_program *program) {
    json_t *commands = program->init_count ? json_array() : json_null();
    for (int i = 0; i < program->init_count; i++)
        json_array_append_new(commands, ff_json_printable(program->init[i]));
    return commands;
}

json_t *ff_player_settings_json(const ff_player *player) {
    const ff_budget *budget = &player->budget;
    const ff_weights *weights = player->weights;
    const bool is_engine = player->kind != FF_PLAYER_WEIGHTS;
    const ff_player_book *book = &player->book;
    json_t *object = json_object();
    set(object, "name", json_string(player->name));
    set(object, "kind", json_string(ff_player_kind_name(player->kind)));
    set(object, "source", ff_json_printable(player->source));
    set(object, "dir", ff_json_printable(player->folder));
    set(object, "hash", weights ? ff_hash_to_json(ff_weights_hash(weights)) : json_null());
    set(object, "depth", count_unless_zero(budget->depth));
    set(object, "nodes", count_unless_zero((int64_t)budget->nodes));
    set(object, "movetime", real_unless_zero(1000 * budget->movetime));
    set(object, "clock", real_unless_zero(budget->clock));
    set(object, "increment", real_unless_zero(budget->increment));
    set(object, "exact", is_engine ? json_null() : json_integer(player->exact));
    set(object, "probcut", is_engine ? json_null() : json_boolean(player->probcut));
    set(object, "options", options_json(player));
    set(object, "init", init_json(&player->program));
    set(object, "program_hash", is_engine ? ff_hash_to_json(player->program.hash) : json_null());
    set(object, "book", ff_json_printable(book->path));
    set(object, "book_hash", book->path ? ff_hash_to_json(book->hash) : json_null());
    set(object, "book_loss", real_unless_zero(book->loss));
    return object;
}

/* Weights are the same wherever they lie. A program may find other files in another place. */
json_t *ff_identity_json(const json_t *settings) {
    json_t *identity = json_copy((json_t *)settings);
    json_object_del(identity, "name");
    json_object_del(identity, "book");
    const char *kind = json_string_value(json_object_get(settings, "kind"));
    if (kind && strcmp(kind, ff_player_kind_name(FF_PLAYER_WEIGHTS)) == 0) {
        json_object_del(identity, "source");
        json_object_del(identity, "dir");
    }
    return identity;
}

/* A setting that is null does not count, since earlier releases did not write them all. */
static ff_error *hash_identity(const json_t *settings, uint64_t *hash) {
    json_auto_t *identity = ff_identity_json(settings);
    const char *key = NULL;
    json_t *value = NULL;
    void *next = NULL;
    json_object_foreach_safe(identity, next, key, value) {
        if (json_is_null(value)) json_object_del(identity, key);
    }
    FF_SCOPED char *text = FF_OWN(json_dumps(identity, JSON_COMPACT | JSON_SORT_KEYS));
    if (!text) return FF_NO_MEMORY();
    *hash = XXH3_64bits(text, strlen(text));
    return NULL;
}

static double number_of(const json_t *settings, const char *key) {
    return json_number_value(json_object_get(settings, key));
}

ff_error *ff_entrant_from_settings(json_t *settings, ff_entrant *entrant) {
    *entrant = (ff_entrant){.settings = settings};
    if (!settings) return FF_NO_MEMORY();
    const char *name = json_string_value(json_object_get(settings, "name"));
    if (!name) return FF_FAIL("a player has no name");
    ff_copy_printable(entrant->name, sizeof entrant->name, name);
    const char *hash = json_string_value(json_object_get(settings, "hash"));
    if (!hash) hash = json_string_value(json_object_get(settings, "program_hash"));
    entrant->hash = hash ? strtoull(hash, NULL, 16) : 0;
    entrant->budget =
        (ff_budget){.depth = (int)json_integer_value(json_object_get(settings, "depth")),
                    .nodes = (uint64_t)json_integer_value(json_object_get(settings, "nodes")),
                    .movetime = number_of(settings, "movetime") / 1000,
                    .clock = number_of(settings, "clock"),
                    .increment = number_of(settings, "increment")};
    return hash_identity(settings, &entrant->identity);
}

ff_error *ff_entrant_from_player(const ff_player *player, ff_entrant *entrant) {
    return ff_entrant_from_settings(ff_player_settings_json(player), entrant);
}

ff_entrant ff_entrant_copy(const ff_entrant *entrant) {
    json_incref(entrant->settings);
    return *entrant;
}

void ff_entrant_free(ff_entrant *entrant) {
    json_decref(entrant->settings);
    *entrant = (ff_entrant){0};
}
