#include "sweep/grid.h"
#include "base/memory.h"
#include <string.h>

static ff_error *find_setting(const ff_sweep_grid *grid, ff_sweep_axis *axis) {
    static const ff_setting reserved[] = {FF_SET_MINUTES, FF_SET_ROUNDS, FF_SET_SEED,
                                          FF_SET_THREADS};
    /* A sweep of 0.2.0 has the earlier name in its state and in the names of its folders. */
    const bool renamed = strcmp(axis->name, "patterns") == 0;
    axis->setting = renamed ? FF_SET_FEATURES : ff_setting_find(axis->name);
    if (axis->setting == FF_SET_COUNT || !ff_setting_about(axis->setting)->help)
        return FF_USAGE("learn has no setting '%s'; see learn --help", axis->name);
    for (size_t i = 0; i < FF_COUNT(reserved); i++)
        if (axis->setting == reserved[i])
            return FF_USAGE("the sweep sets %s itself; see its --minutes, --rounds and --seeds",
                            axis->name);
    for (const ff_sweep_axis *earlier = grid->axes; earlier < axis; earlier++)
        if (earlier->setting == axis->setting) return FF_USAGE("%s is given twice", axis->name);
    return NULL;
}

static ff_error *add_value(ff_sweep_axis *axis, const char *value) {
    if (!*value) return FF_USAGE("a value of %s is empty", axis->name);
    if (axis->count == FF_MAX_AXIS_VALUES)
        return FF_USAGE("%s has more than %d values", axis->name, FF_MAX_AXIS_VALUES);
    for (int i = 0; i < axis->count; i++)
        if (strcmp(value, axis->values[i]) == 0)
            return FF_USAGE("%s has the value %s twice", axis->name, value);
    axis->values[axis->count++] = value;
    return ff_settings_set(&(ff_settings){0}, axis->setting, axis->name, value);
}

ff_error *ff_sweep_grid_add(ff_sweep_grid *grid, const char *text, bool varies) {
    if (grid->count == FF_MAX_SWEEP_AXES)
        return FF_USAGE("a sweep has at most %d settings", FF_MAX_SWEEP_AXES);
    char *rest = strdup(text);
    if (!rest) return FF_NO_MEMORY();
    ff_sweep_axis *axis = &grid->axes[grid->count++];
    axis->name = strsep(&rest, "=");
    FF_TRY(find_setting(grid, axis));
    while (rest) FF_TRY(add_value(axis, strsep(&rest, varies ? "," : "")));
    if (varies && axis->count < 2) return FF_USAGE("write NAME=A,B with two values or more");
    return axis->count ? NULL : FF_USAGE("write NAME=VALUE");
}

void ff_sweep_grid_free(ff_sweep_grid *grid) {
    for (int i = 0; i < grid->count; i++) free(grid->axes[i].name);
    grid->count = 0;
}

int ff_sweep_grid_size(const ff_sweep_grid *grid) {
    int size = 1;
    for (int i = 0; i < grid->count; i++) {
        size *= grid->axes[i].count;
        if (size > FF_MAX_PLAYERS) return FF_MAX_PLAYERS + 1;
    }
    return size;
}

const char *ff_sweep_grid_value(const ff_sweep_grid *grid, int combination, int axis) {
    for (int later = grid->count - 1; later > axis; later--) combination /= grid->axes[later].count;
    return grid->axes[axis].values[combination % grid->axes[axis].count];
}

/* A value may be a path, so its slashes are written as in a URL. */
static void write_value(FILE *name, const char *value) {
    for (; *value; value++) {
        if (*value == '/' || *value == '%')
            fprintf(name, "%%%02X", *value);
        else
            fputc(*value, name);
    }
}

void ff_sweep_grid_name(const ff_sweep_grid *grid, int combination, char name[FF_PATH_MAX]) {
    name[0] = '\0';
    FILE *stream = fmemopen(name, FF_PATH_MAX, "w");
    if (!stream) return;
    for (int axis = 0; axis < grid->count; axis++) {
        if (grid->axes[axis].count == 1) continue;
        fprintf(stream, "%s%s=", ftell(stream) ? "," : "", grid->axes[axis].name);
        write_value(stream, ff_sweep_grid_value(grid, combination, axis));
    }
    fclose(stream);
}
