/* GGF and SGF share one syntax, "(;NAME[value]...)"; the value of GM tells them apart. */
#pragma once
#include "datasets/records/record.h"

enum { FF_TREE_VALUE_MAX = 160, FF_TREE_PROPERTIES_MAX = 320 };

typedef struct {
    char name[3], value[FF_TREE_VALUE_MAX]; /* in upper case; trimmed, and cut if longer */
    uint64_t line;
} ff_property;

/* The main line of one game: only the properties that bear on play, one for each value. */
typedef struct {
    ff_property items[FF_TREE_PROPERTIES_MAX];
    int count;
} ff_tree;

static inline bool ff_property_is_move(const ff_property *property) {
    return property->name[1] == '\0'; /* B and W are the only names of one letter that are kept */
}

/* Of a move. */
static inline ff_colour ff_property_colour(const ff_property *property) {
    return property->name[0] == 'B' ? FF_BLACK : FF_WHITE;
}

/* The first value of that name, or NULL. */
const char *ff_tree_value(const ff_tree *tree, const char *name);

/* Whether it is of another size. */
bool ff_sgf_is_other(const ff_tree *tree);
FF_CHECKED ff_error *ff_sgf_apply(const ff_property *property, ff_game *game);
/* Sets the start that the tree's set-up properties give. */
FF_CHECKED ff_error *ff_sgf_start(const ff_tree *tree, ff_game *game);
