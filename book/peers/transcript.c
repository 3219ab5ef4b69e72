/* A book as lines of moves that pass through all its positions, the best line first. */
#include "base/memory.h"
#include "book/peers/peers.h"
#include "core/notation.h"

enum { F5 = 37 }; /* the first move, by custom */

typedef struct {
    const ff_book *book;
    bool *visited; /* for each entry */
    FILE *stream;
} line_writer;

static bool *visited_flag(const line_writer *writer, const ff_book_entry *entry) {
    return &writer->visited[entry - writer->book->entries];
}

static void write_line(const ff_game *game, FILE *stream) {
    char board[FF_BOARD_TEXT];
    char moves[FF_TRANSCRIPT_TEXT];
    if (!ff_board_equal(game->start, FF_START) || !game->count)
        fprintf(stream, "%s%s", ff_board_format(game->start, game->start_colour, board),
                game->count ? " " : "");
    fprintf(stream, "%s\n", ff_game_format(game, moves));
}

static void write_lines_after(const line_writer *writer, const ff_game *game) {
    *visited_flag(writer, ff_book_find(writer->book, game->board)) = true;
    ff_book_moves known;
    ff_book_lookup(writer->book, game->board, &known);
    bool went_on = false;
    for (const ff_book_move *move = known.moves; move < known.moves + known.count; move++) {
        if (!move->link || *visited_flag(writer, move->link)) continue;
        ff_game next = *game;
        ff_error_free(ff_game_play(&next, ff_board_equal(game->board, FF_START) ? F5 : move->move));
        write_lines_after(writer, &next);
        went_on = true;
    }
    if (!went_on) write_line(game, writer->stream);
}

/* What the start does not lead to gets lines that begin with a board, the earliest first. A book
 * has no colours, so they go by the number of discs. */
ff_error *ff_transcript_book_write(const ff_book *book, FILE *stream) {
    FF_SCOPED bool *visited = FF_OWN(calloc(book->count + 1, sizeof *visited));
    if (!visited) return FF_NO_MEMORY();
    const line_writer writer = {.book = book, .visited = visited, .stream = stream};
    const ff_game start = ff_game_from(FF_START, FF_BLACK);
    if (ff_book_find(book, FF_START)) write_lines_after(&writer, &start);
    for (int empties = FF_SQUARES; empties >= 0; empties--)
        for (size_t i = 0; i < book->count; i++) {
            if (visited[i] || ff_board_empties(book->entries[i].board) != empties) continue;
            const ff_game root =
                ff_game_from(book->entries[i].board, empties % 2 ? FF_WHITE : FF_BLACK);
            write_lines_after(&writer, &root);
        }
    return NULL;
}
