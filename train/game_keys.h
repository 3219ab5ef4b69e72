/* Reading a dataset with each game's number replaced by a key that comes from its positions. So
 * copies of a game have one key, in whichever files, formats and symmetries they come. */
#pragma once
#include "datasets/dataset.h"

enum { FF_KEYED_ROWS = 1 << 14 };

/* Set the first group, and leave the rest zero. */
typedef struct {
    ff_dataset *dataset;
    bool keep_numbers; /* gives the rows as they are */

    size_t given, keyed, filled; /* rows[keyed .. filled) begin a game whose end is not yet read */
    ff_position rows[FF_KEYED_ROWS];
} ff_keyed_reader;

/* Up to `most` rows, which are valid until the next call. A count of 0 is the end. */
FF_CHECKED ff_error *ff_keyed_read(ff_keyed_reader *reader, size_t most, const ff_position **rows,
                                   size_t *count);
FF_CHECKED ff_error *ff_keyed_rewind(ff_keyed_reader *reader);
