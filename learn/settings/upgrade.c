#include "learn/settings/upgrade.h"
#include <ctype.h>
#include <string.h>
#include <strings.h>

const char *ff_release_of_version(int version) {
    if (version == 1) return "0.1.0";
    return version == FF_LAST_OLD_VERSION ? "0.2.0" : NULL;
}

static bool same(const char *a, const char *b) {
    return strcasecmp(a, b) == 0;
}

static bool is_bare_size(const char *name, const char *value) {
    const bool is_size = same(name, "memory") || same(name, "disk") || same(name, "max-size");
    return is_size && *value && isdigit((unsigned char)value[strlen(value) - 1]);
}

ff_upgraded_setting ff_upgrade_setting(int version, const char *name, const char *value) {
    const bool old = ff_release_of_version(version);
    ff_upgraded_setting setting = {.name = name};
    if (same(name, "patterns")) {
        setting.name = "features";
        if (same(value, "default")) value = "network";
    }
    if (old && same(name, "model") && same(value, "default")) value = "standard";
    /* Every run wrote this, asked or not, so it is no leave to delete games. */
    setting.dropped = old && same(name, "disk") && same(value, "8G");
    const char *unit = old && is_bare_size(name, value) ? "M" : "";
    snprintf(setting.value, sizeof setting.value, "%s%s", value, unit);
    return setting;
}

static void append(char plan[FF_PLAN_TEXT], const char *name, const char *value) {
    const size_t used = strlen(plan);
    snprintf(plan + used, FF_PLAN_TEXT - used, "%s=%s ", name, value);
}

static bool is_retired(const char *name) {
    return same(name, "window") || same(name, "replay") || same(name, "clip") ||
           same(name, "lookahead");
}

bool ff_upgrade_plan(const char *text, char out[FF_PLAN_TEXT]) {
    char copy[FF_PLAN_TEXT];
    /* Every old plan has a window. */
    if (!strcasestr(text, "window") || snprintf(copy, sizeof copy, "%s", text) >= FF_PLAN_TEXT)
        return false;
    *out = '\0';
    for (int i = 0; i < FF_PLAY_SETTINGS; i++) /* what it left out was 0 */
        if (!strcasestr(text, ff_play_settings[i].name) && !ff_play_settings[i].since_0_1)
            append(out, ff_play_settings[i].name, "0");
    char *rest = NULL;
    for (const char *name = strtok_r(copy, FF_PLAN_SEPARATORS, &rest); name;
         name = strtok_r(NULL, FF_PLAN_SEPARATORS, &rest)) {
        const char *value = strtok_r(NULL, FF_PLAN_SEPARATORS, &rest);
        if (!is_retired(name)) append(out, name, value ? value : "");
    }
    return true;
}
