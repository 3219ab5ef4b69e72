/* The groups and crosstables of a list or a match, from its JSON, which may lack anything. */
#pragma once
#include <jansson.h>

enum { FF_CROSSTABLE_PLAYERS = 20 }; /* more cannot be read at a glance */

/* The players of the group with this number, from 1, best first. Those that name no group are of
 * the first. The caller owns the array. */
json_t *ff_ranked_group(const json_t *players, int group);

typedef struct {
    double wins, draws, losses;
} ff_crosstable_cell;

typedef struct {
    int count;
    int ranks[FF_CROSSTABLE_PLAYERS]; /* from 1 */
    const char *names[FF_CROSSTABLE_PLAYERS];
    ff_crosstable_cell cells[FF_CROSSTABLE_PLAYERS][FF_CROSSTABLE_PLAYERS]; /* the row's results */
} ff_crosstable;

/* Of too many `ranked` players, it takes those with the most games. The names are borrowed. */
void ff_crosstable_fill(ff_crosstable *table, const json_t *ranked, const json_t *pairings);
/* From 0 to 1; NAN for those who did not meet. */
double ff_crosstable_score(const ff_crosstable_cell *cell);
