#include "datasets/records/writer.h"
#include "base/memory.h"
#include "core/ggf.h"
#include "core/notation.h"
#include <math.h>
#include <string.h>

static float margin(float label) {
    return fmaxf(-FF_SQUARES, fminf(FF_SQUARES, label));
}

static void replace(char *text, char from, char to) {
    for (; (text = strchr(text, from)); text++) *text = to;
}

static bool write_csv(FILE *stream, const ff_position *row) {
    char board[FF_BOARD_TEXT];
    ff_board_format(row->board, ff_position_colour(row), board);
    replace(board, '-', '.'); /* a spreadsheet takes a leading minus for a formula */
    board[FF_SQUARES] = ',';
    fprintf(stream, "%llu,%s,%d,", (unsigned long long)row->game, board,
            ff_board_empties(row->board));
    if (!isnan(row->label)) fprintf(stream, "%.9g", margin(row->label));
    fprintf(stream, ",%d,", (row->flags & FF_EXACT) != 0);
    if (!isnan(row->score)) fprintf(stream, "%.9g", row->score);
    fprintf(stream, ",%d,%s,%d,", row->depth, row->move <= FF_PASS ? ff_move_name(row->move) : "",
            (row->flags & FF_EXPLORATORY) != 0);
    if (row->result != FF_NO_RESULT) fprintf(stream, "%d", row->result);
    fputc('\n', stream);
    return true;
}

/* OBF's scores are exact by definition, so other labels are not written. */
static bool write_obf(FILE *stream, const ff_position *row) {
    char board[FF_BOARD_TEXT];
    fprintf(stream, "%s;", ff_board_format(row->board, ff_position_colour(row), board));
    if (row->flags & FF_EXACT && !isnan(row->label))
        fprintf(stream, " %+ld;", lroundf(margin(row->label)));
    fputc('\n', stream);
    return true;
}

static bool write_board_score(FILE *stream, const ff_position *row) {
    if (isnan(row->label)) return false;
    char board[FF_BOARD_TEXT];
    fprintf(stream, "%.64s %ld\n", ff_board_format(row->board, FF_BLACK, board),
            lroundf(margin(row->label)));
    return true;
}

static void write_transcript(FILE *stream, const ff_game *game) {
    char board[FF_BOARD_TEXT], moves[FF_TRANSCRIPT_TEXT];
    if (!game->count || game->start_colour != FF_BLACK || !ff_board_equal(game->start, FF_START))
        fprintf(stream, "%s;", ff_board_format(game->start, game->start_colour, board));
    fprintf(stream, "%s\n", ff_game_format(game, moves));
}

static void write_ggf(FILE *stream, const ff_game *game) {
    const ff_ggf_details details = {.names = {"", ""},
                                    .untimed = true,
                                    .ending = ff_board_is_over(game->board) ? FF_GGF_PLAYED_OUT
                                                                            : FF_GGF_UNFINISHED,
                                    .margin = ff_game_black_margin(game),
                                    .lower_case = true};
    char text[FF_GGF_TEXT];
    fprintf(stream, "%s\n", ff_ggf_format(game, &details, text));
}

static const ff_text_format formats[] = {
    {.name = "csv",
     .extension = ".csv",
     .header = "game,board,to_move,empties,label,exact,score,depth,move,exploratory,result\n",
     .write_position = write_csv},
    {.name = "transcript", .write_game = write_transcript},
    {.name = "ggf", .extension = ".ggf", .write_game = write_ggf},
    {.name = "obf", .extension = ".obf", .write_position = write_obf},
    {.name = "board-score", .write_position = write_board_score},
};

const ff_text_format *ff_text_format_find(const char *name, const char *path) {
    const char *extension = path ? strrchr(path, '.') : NULL;
    const char *wanted = name ? name : extension;
    for (size_t i = 0; wanted && i < FF_COUNT(formats); i++) {
        const char *own = name ? formats[i].name : formats[i].extension;
        if (own && strcasecmp(own, wanted) == 0) return &formats[i];
    }
    return NULL;
}

typedef struct {
    const ff_text_format *format;
    FILE *stream;
    ff_written *written;
    ff_row_count counted;
    ff_game game; /* up to the last row */
    int move;     /* that row's */
} writer;

static bool try_move(ff_game *game, int move) {
    if (!ff_board_is_legal(game->board, move)) return false;
    ff_error_free(ff_game_play(game, move));
    return true;
}

/* Plays on to `board`, if one move leads there. */
static bool extend(ff_game *game, ff_board board) {
    ff_game next = *game;
    const uint64_t added =
        (board.mover | board.opponent) & ~(next.board.mover | next.board.opponent);
    try_move(&next, FF_PASS);
    if (added && !ff_board_equal(next.board, board)) try_move(&next, __builtin_ctzll(added));
    if (!ff_board_equal(next.board, board)) try_move(&next, FF_PASS);
    if (!ff_board_equal(next.board, board)) return false;
    *game = next;
    return true;
}

static void finish_game(writer *out) {
    try_move(&out->game, out->move);
    out->format->write_game(out->stream, &out->game);
    out->written->records++;
}

static void add_to_game(writer *out, const ff_position *row) {
    const bool first = !out->counted.positions;
    if (ff_row_count_add(&out->counted, row) || !extend(&out->game, row->board)) {
        if (!first) finish_game(out);
        out->game = ff_game_from(row->board, ff_position_colour(row));
    }
    out->move = row->move;
}

static ff_error *write_rows(void *context, const ff_position *rows, size_t count) {
    writer *out = context;
    for (const ff_position *row = rows; row < rows + count; row++) {
        if (out->format->write_game)
            add_to_game(out, row);
        else if (out->format->write_position(out->stream, row))
            out->written->records++;
        else
            out->written->left_out++;
    }
    return ferror(out->stream) ? FF_ERRNO("cannot write the records") : NULL;
}

ff_error *ff_write_records(ff_stream *rows, const ff_text_format *format, FILE *stream,
                           ff_written *written) {
    *written = (ff_written){0};
    writer out = {.format = format, .stream = stream, .written = written};
    if (format->header) fputs(format->header, stream);
    FF_TRY(ff_stream_each(rows, write_rows, &out));
    if (out.counted.positions) finish_game(&out);
    return NULL;
}
