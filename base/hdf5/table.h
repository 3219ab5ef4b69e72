/* Reading a table in an HDF5 file, in either form that tools write: a group with an array for each
 * column, or one array of compound rows. */
#pragma once
#include "base/hdf5/hdf5.h"

enum { FF_H5_MAX_COLUMNS = 128, FF_H5_COLUMN_NAME = 60 };

typedef struct {
    ff_h5 *file;
    char place[FF_H5_COLUMN_NAME]; /* the group or the array; "" is the root */
    bool compound;
    int count; /* columns past the limits are not listed */
    char names[FF_H5_MAX_COLUMNS][FF_H5_COLUMN_NAME];
} ff_h5_table;

typedef struct {
    uint64_t rows;
    bool is_real, is_signed, is_bool;
    size_t bytes; /* of one value */
} ff_h5_column;

/* The table called `usual`; else the file's only member, if that is a table; else the root. */
FF_CHECKED ff_error *ff_h5_table_open(ff_h5 *file, const char *usual, ff_h5_table *table);
bool ff_h5_table_has(const ff_h5_table *table, const char *name);
/* Refuses all but numbers, in the shape (N) or (N, 1). */
FF_CHECKED ff_error *ff_h5_column_of(const ff_h5_table *table, const char *name,
                                     ff_h5_column *column);
/* Some rows of a column that ff_h5_column_of has passed. Numbers of another type are converted, if
 * they fit. Cheapest in multiples of FF_H5_CHUNK_ROWS. */
FF_CHECKED ff_error *ff_h5_column_read(const ff_h5_table *table, const char *name, ff_h5_type type,
                                       uint64_t first, size_t count, void *data);
