/* The values of a JSON file, one at a time and in bounded memory. A list at the top is given item
 * by item, so that it may be of any size.
 *
 * Every number, true, false and null arrives as a string. So a bitboard keeps all 64 bits, where
 * Jansson's integers have 63. */
#pragma once
#include "datasets/records/lines.h"
#include <jansson.h>

/* All zero is the start of the file. */
typedef struct {
    const char *at; /* within the current line; NULL before the first */
    bool in_list;   /* the last value was an item of a list at the top */
    bool is_first;  /* and the first one */
    uint64_t line;  /* where it began */
    uint64_t bytes; /* of memory taken by the values since the caller last set this to 0 */
} ff_json_values;

/* The next value, which the caller owns; NULL at the end of the file. With `same_list`, also NULL
 * at the end of the list in hand. After an error, no more can be read. */
FF_CHECKED ff_error *ff_json_values_next(ff_lines *lines, ff_json_values *values, bool same_list,
                                         json_t **value);
