/* The settings that a sweep tries: every combination of the values of its axes. */
#pragma once
#include "arena/match.h"
#include "learn/settings/settings.h"

enum { FF_MAX_SWEEP_AXES = 32, FF_MAX_AXIS_VALUES = FF_MAX_PLAYERS };

/* A flag of `learn`. With one value, it is the same for all runs. */
typedef struct {
    char *name; /* owns the text of the values too */
    ff_setting setting;
    const char *values[FF_MAX_AXIS_VALUES];
    int count;
} ff_sweep_axis;

/* A zeroed one is empty. */
typedef struct {
    ff_sweep_axis axes[FF_MAX_SWEEP_AXES];
    int count;
} ff_sweep_grid;

/* Reads "NAME=A,B,C", or without `varies` "NAME=VALUE". Refuses what learn would, since that is
 * better found now than hours into the sweep. */
FF_CHECKED ff_error *ff_sweep_grid_add(ff_sweep_grid *grid, const char *text, bool varies);
void ff_sweep_grid_free(ff_sweep_grid *grid);

/* The number of combinations, or FF_MAX_PLAYERS + 1 if there are more than FF_MAX_PLAYERS. */
int ff_sweep_grid_size(const ff_sweep_grid *grid);
/* The value of one axis in a combination. The last axis changes fastest. */
const char *ff_sweep_grid_value(const ff_sweep_grid *grid, int combination, int axis);
/* Such as "width=32,depth=2", of the axes that vary; fit to be a folder's name. */
void ff_sweep_grid_name(const ff_sweep_grid *grid, int combination, char name[FF_PATH_MAX]);
