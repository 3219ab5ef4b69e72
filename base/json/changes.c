#include "base/json/changes.h"
#include "base/json/json.h"
#include "base/memory.h"
#include <stdbool.h>
#include <string.h>

/* In bytes. The list is cut so that the remedy always fits an error's message. */
enum { VALUE_SIZE = 128, LIST_SIZE = 768 };

json_t *ff_file_setting(const char *name, uint64_t contents) {
    /* A name that is not UTF-8 is left out, since only messages need it. */
    return json_pack("{so* so}", "name", json_string(name), "contents", ff_hash_to_json(contents));
}

/* The part of a value that is compared. */
static const json_t *identity(const json_t *value) {
    if (!value) return json_null();
    const json_t *contents = json_object_get(value, "contents");
    return contents ? contents : value;
}

static void describe(const json_t *value, char text[VALUE_SIZE]) {
    const json_t *name = json_object_get(value, "name");
    if (name) value = name;
    FF_SCOPED char *dumped = FF_OWN(json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)));
    const char *shown = json_is_string(value) ? json_string_value(value) : dumped;
    snprintf(text, VALUE_SIZE, "%s", shown && *shown && !json_is_null(value) ? shown : "not set");
}

ff_error *ff_refuse_changed_settings(const json_t *saved, const json_t *wanted,
                                     const char *remedy) {
    char list[LIST_SIZE] = "";
    const char *key = NULL;
    const json_t *now = NULL;
    json_object_foreach((json_t *)wanted, key, now) {
        const json_t *before = json_object_get(saved, key);
        if (json_equal(identity(before), identity(now))) continue;
        char old_text[VALUE_SIZE], new_text[VALUE_SIZE];
        describe(before, old_text);
        describe(now, new_text);
        const bool same_name = strcmp(old_text, new_text) == 0;
        const size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s was %s and is now %s%s", used ? ", " : "",
                 key, old_text, new_text, same_name ? " with other contents" : "");
    }
    return *list ? FF_USAGE("the settings have changed: %s; %s", list, remedy) : NULL;
}
