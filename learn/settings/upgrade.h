/* Settings as versions 1 and 2 of settings.ini and run.json hold them, put into today's words. */
#pragma once
#include "learn/settings/settings.h"

enum { FF_LAST_OLD_VERSION = 2 };

/* The release that wrote files of an earlier version; NULL for today's, or for none. */
const char *ff_release_of_version(int version);

typedef struct {
    const char *name;
    char value[FF_PATH_MAX];
    bool dropped; /* it is to count as not given */
} ff_upgraded_setting;

/* `version` is that which the file states, or 0. */
ff_upgraded_setting ff_upgrade_setting(int version, const char *name, const char *value);
/* Whether `text` is a plan of those versions. If so, `out` gets what is left of it today. */
bool ff_upgrade_plan(const char *text, char out[FF_PLAN_TEXT]);
