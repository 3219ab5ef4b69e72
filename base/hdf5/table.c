#include "base/hdf5/table.h"
#include "base/hdf5/private.h"
#include <string.h>

static void add_name(ff_h5_table *table, const char *name) {
    if (name && table->count < FF_H5_MAX_COLUMNS && strlen(name) < FF_H5_COLUMN_NAME)
        strcpy(table->names[table->count++], name);
}

static herr_t add_link(hid_t group, const char *name, const H5L_info_t *link, void *table) {
    (void)group;
    (void)link;
    add_name(table, name);
    return 0;
}

/* Lists the columns at the table's place. An array of plain numbers has none. */
static ff_error *list_columns(ff_h5_table *table) {
    const hid_t file = table->file->id;
    table->count = 0;
    if (ff_h5_follow(file, table->place) != FF_H5_PRESENT)
        return FF_FAIL("it is a link, or unreadable");
    FF_HID object = H5Oopen(file, *table->place ? table->place : "/", H5P_DEFAULT);
    FF_H5_TRY(object);
    table->compound = H5Iget_type(object) == H5I_DATASET;
    if (!table->compound) {
        FF_H5_TRY(H5Literate(object, H5_INDEX_NAME, H5_ITER_INC, NULL, add_link, table));
        return NULL;
    }
    FF_HID type = H5Dget_type(object);
    for (int i = 0; H5Tget_class(type) == H5T_COMPOUND && i < H5Tget_nmembers(type); i++) {
        char *name = H5Tget_member_name(type, (unsigned)i);
        add_name(table, name);
        H5free_memory(name);
    }
    return NULL;
}

static ff_error *list_at(ff_h5_table *table, const char *place) {
    snprintf(table->place, sizeof table->place, "%s", place);
    ff_error *error = list_columns(table);
    return error ? FF_WRAP(error, "'%s' is damaged: /%s", table->file->path, table->place) : NULL;
}

ff_error *ff_h5_table_open(ff_h5 *file, const char *usual, ff_h5_table *table) {
    FF_H5_LOCKED;
    table->file = file;
    if (ff_h5_has_array(file, usual)) return list_at(table, usual);
    FF_TRY(list_at(table, ""));
    if (table->count != 1) return NULL;
    FF_TRY(list_at(table, table->names[0]));
    return table->count ? NULL : list_at(table, "");
}

bool ff_h5_table_has(const ff_h5_table *table, const char *name) {
    for (int i = 0; i < table->count; i++)
        if (strcmp(table->names[i], name) == 0) return true;
    return false;
}

static ff_error *open_array_of(const ff_h5_table *table, const char *name, ff_h5_array *array) {
    if (table->compound) return ff_h5_open_array(table->file, table->place, array);
    char path[FF_H5_NAME_MAX];
    snprintf(path, sizeof path, "%s%s%s", table->place, *table->place ? "/" : "", name);
    return ff_h5_open_array(table->file, path, array);
}

ff_error *ff_h5_column_of(const ff_h5_table *table, const char *name, ff_h5_column *column) {
    FF_H5_LOCKED;
    const char *path = table->file->path;
    ff_h5_array array;
    FF_TRY(open_array_of(table, name, &array));
    FF_HID stored = H5Dget_type(array.id);
    FF_HID type = table->compound
                      ? H5Tget_member_type(stored, (unsigned)H5Tget_member_index(stored, name))
                      : H5Tcopy(stored);
    if (!ff_h5_is_number(type))
        return FF_FAIL("'%s': the column '%s' does not hold numbers", path, name);
    for (int i = 1; i < array.shape.rank; i++)
        if (array.shape.size[i] != 1)
            return FF_FAIL("'%s': '%s' is not a column: it must have one number for each row", path,
                           name);
    const H5T_class_t kind = H5Tget_class(type);
    *column = (ff_h5_column){.rows = array.shape.size[0],
                             .is_real = kind == H5T_FLOAT,
                             .is_signed = kind == H5T_INTEGER && H5Tget_sign(type) == H5T_SGN_2,
                             .is_bool = kind == H5T_ENUM,
                             .bytes = H5Tget_size(type)};
    return NULL;
}

/* HDF5 picks a compound's field by reading into a compound of just that one. */
static hid_t memory_type(const ff_h5_table *table, const char *name, ff_h5_type type) {
    if (!table->compound) return H5Tcopy(ff_h5_native(type));
    const hid_t single = H5Tcreate(H5T_COMPOUND, ff_h5_type_size(type));
    H5Tinsert(single, name, 0, ff_h5_native(type));
    return single;
}

static ff_error *read_rows(const ff_h5_array *array, hid_t type, hsize_t first, hsize_t count,
                           void *data, bool *all_fit) {
    if (first + count > array->shape.size[0]) return FF_FAIL("it does not have the expected shape");
    const hsize_t start[FF_H5_MAX_RANK] = {first}, size[FF_H5_MAX_RANK] = {count, 1, 1, 1};
    FF_HID memory = H5Screate_simple(array->shape.rank, size, NULL);
    FF_HID part = H5Dget_space(array->id);
    FF_H5_TRY(H5Sselect_hyperslab(part, H5S_SELECT_SET, start, NULL, size, NULL));
    return ff_h5_transfer(array->id, type, memory, part, data, all_fit);
}

ff_error *ff_h5_column_read(const ff_h5_table *table, const char *name, ff_h5_type type,
                            uint64_t first, size_t count, void *data) {
    FF_H5_LOCKED;
    ff_h5_array array;
    FF_TRY(open_array_of(table, name, &array));
    FF_HID wanted = memory_type(table, name, type);
    bool all_fit = true;
    FF_TRY(ff_h5_damaged(read_rows(&array, wanted, first, count, data, &all_fit), table->file,
                         array.name));
    if (all_fit) return NULL;
    return FF_FAIL("'%s': the column '%s' holds a number that does not fit its expected type",
                   table->file->path, name);
}
