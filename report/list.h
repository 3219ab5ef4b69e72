/* A rating list: its parts on a page, and the words that the page shares with the terminal. */
#pragma once
#include "report/page.h"
#include <jansson.h>

/* After their number. */
#define FF_GROUPS_NEVER_MET                                                                        \
    "groups of players never met each other, so each has a scale of its own. Ratings of "          \
    "different groups cannot be compared."
#define FF_OPEN_INTERVAL_NOTE                                                                      \
    "After a perfect score the games bound a rating on one side at most. Trust only that bound: "  \
    "the Elo beside it comes from adding a virtual draw."

/* Its size, and what its ratings are measured from. */
ff_sentence ff_describe_group(const json_t *group);
/* Empty if every game was rated. */
ff_sentence ff_describe_left_out(const json_t *list);
bool ff_has_open_interval(const json_t *players);

/* In what follows, `ranked` is players of one scale, best first (arena/rating/crosstable.h). */

/* Who leads, and whether the intervals set it apart from the next. */
ff_sentence ff_describe_leader(const json_t *ranked);
/* These are cards. */
void ff_draw_ratings(FILE *page, const char *title, const char *note, const json_t *ranked);
void ff_draw_crosstable(FILE *page, const json_t *ranked, const json_t *pairings);
/* Nothing unless two of them are versions: ours, or named alike but for a number. Namesakes keep
 * the order of their "number", or else of `players`. */
void ff_draw_versions(FILE *page, const json_t *players);
