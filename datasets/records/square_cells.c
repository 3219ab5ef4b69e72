#include "datasets/records/square_cells.h"
#include "datasets/records/boards.h"
#include "datasets/records/columns.h"
#include <string.h>

#define NUMBER_SQUARES "n012" /* -1 to 2 */

char ff_square_of_cell(const char *cell) {
    if (!*cell) return '-';
    if (!cell[1] && strchr("XxOoBbWw*-._", *cell)) return *cell;
    float number = 0;
    const bool small = ff_parse_score(cell, &number) && number >= -1 && number <= 2;
    return small && number == (float)(int)number ? NUMBER_SQUARES[(int)number + 1] : '?';
}

/* As a1 and b1 are, or cell_0 and cell_63. */
static bool are_squares_names(const char *a, const char *b) {
    const size_t stem = strcspn(a, "0123456789");
    if (!a[stem] || stem != strcspn(b, "0123456789") || !b[stem]) return false;
    return stem == 1 || strncmp(a, b, stem) == 0;
}

/* An id or a side to move beside the squares may look like one, so the run must be exactly 64. */
int ff_find_square_columns(const ff_row *header, const ff_row *first) {
    const bool by_name = header->count == first->count;
    for (int start = 0, end = 0; start + FF_SQUARES <= first->count; start = end + (end == start)) {
        int filled = 0;
        for (end = start; end < first->count && ff_square_of_cell(first->cells[end]) != '?';
             end++) {
            if (by_name && !are_squares_names(header->cells[start], header->cells[end])) break;
            filled += *first->cells[end] != '\0';
        }
        if (end - start == FF_SQUARES && filled) return start;
    }
    return FF_ABSENT;
}

void ff_join_square_cells(ff_row *row, int column, bool is_header) {
    if (column == FF_ABSENT || column + FF_SQUARES > row->count) return;
    char board[FF_SQUARES + 1] = "board";
    for (int i = 0; i < FF_SQUARES && !is_header; i++)
        board[i] = ff_square_of_cell(row->cells[column + i]);
    const int after = row->count - column - FF_SQUARES;
    memmove(&row->cells[column + 1], &row->cells[column + FF_SQUARES],
            (size_t)after * sizeof *row->cells);
    row->count = column + 1 + after;
    ff_row_set(row, column, board);
}

/* Zero is an empty square, unless it is Black; then White is 1. */
static char spell(char square, char black) {
    if (square == black) return 'X';
    const bool white = black == '0' ? square == '1' : square != '0';
    return white ? 'O' : '-';
}

/* Without two kinds of square, it is some other long number. */
static bool is_number_board(const char *cell) {
    const char first[] = {*cell, '\0'};
    return strspn(cell, NUMBER_SQUARES) == FF_SQUARES && !cell[FF_SQUARES] &&
           cell[strspn(cell, first)];
}

bool ff_spell_number_boards(ff_row *row, const ff_reading *reading) {
    bool any = false;
    for (int i = 0; i < row->count; i++) {
        if (!is_number_board(row->cells[i])) continue;
        any = true;
        const char black = reading->black_is ? ff_square_of_cell(reading->black_is) : '1';
        for (char *square = row->cells[i]; *square; square++) *square = spell(*square, black);
    }
    return any;
}

ff_error *ff_check_number_boards(ff_source *source) {
    const char *black = source->reading->black_is;
    if (black && strchr(NUMBER_SQUARES, ff_square_of_cell(black))) return NULL;
    return ff_source_fail(
        source, FF_FAIL("the board's squares are numbers: which means Black (or the "
                        "side to move, if the file names none)? Say with --black-is NUMBER"));
}
