#include "book/formats.h"
#include "book/frontier.h"
#include "cli/book.h"
#include "cli/options.h"
#include "cli/output.h"
#include "core/notation.h"
#include "search/search.h"
#include <inttypes.h>

enum { SECONDS_PER_MINUTE = 60, MOST_WORDS = 1000, MOVES_TEXT = 4096 };

static int deepest_ply(const ff_book *book) {
    int deepest = 0;
    for (size_t i = 0; i < book->count; i++) {
        const int plies = ff_book_plies(book->entries[i].board);
        if (plies > deepest) deepest = plies;
    }
    return deepest;
}

/* The move and the book's best play after it. Passes are implied, as in any transcript. */
static char *line_text(const ff_book *book, const ff_game *game, int move,
                       char text[FF_TRANSCRIPT_TEXT]) {
    ff_game line = ff_game_from(game->board, game->colour);
    line.count = ff_book_line(book, game->board, move, line.moves);
    return ff_game_format(&line, text);
}

static void print_json(const ff_book *book, const ff_book_history *history, const ff_game *game) {
    ff_book_moves known;
    ff_book_lookup(book, game->board, &known);
    json_t *moves = json_array();
    char line[FF_TRANSCRIPT_TEXT];
    for (const ff_book_move *move = known.moves; move < known.moves + known.count; move++)
        json_array_append_new(moves, json_pack("{ss sf si sb ss}", "move", ff_move_name(move->move),
                                               "score", ff_discs(move->score), "depth", move->depth,
                                               "leaf", !move->link, "line",
                                               line_text(book, game, move->move, line)));
    const ff_book_entry *entry = ff_book_find(book, game->board);
    char board[FF_BOARD_TEXT];
    ff_print_json(json_pack(
        "{sI si si sf so ss sb so so}", "positions", (json_int_t)book->count, "plies",
        deepest_ply(book), "depth", history->depth, "processor_seconds", history->processor_seconds,
        "hash", json_sprintf("%016" PRIx64, ff_book_hash(book)), "board",
        ff_board_format(game->board, game->colour, board), "in_book", entry != NULL, "score",
        entry ? json_real(ff_discs(entry->value)) : json_null(), "moves", moves));
}

static void print_text(const ff_book *book, const ff_book_history *history, const ff_game *game) {
    printf("%zu positions, to ply %d", book->count, deepest_ply(book));
    if (history->depth)
        printf("; grown at depth %d, for %.1f processor minutes", history->depth,
               history->processor_seconds / SECONDS_PER_MINUTE);
    const ff_book_entry *entry = ff_book_find(book, game->board);
    if (!entry) {
        puts("\nThis position is not in the book.");
        return;
    }
    printf("\n%s to move: %+.2f\n", ff_colour_name(game->colour), ff_discs(entry->value));
    ff_book_moves known;
    ff_book_lookup(book, game->board, &known);
    if (known.count) puts("move   score  depth  line");
    char line[FF_TRANSCRIPT_TEXT];
    for (const ff_book_move *move = known.moves; move < known.moves + known.count; move++)
        printf("%-4s  %+6.2f  %5d  %s\n", ff_move_name(move->move), ff_discs(move->score),
               move->depth, move->link ? line_text(book, game, move->move, line) : "(leaf)");
}

/* The moves may come as one word or as many. Without any, `game` stays as it is. */
static ff_error *parse_game(const ff_texts *arguments, ff_game *game) {
    char text[MOVES_TEXT] = "";
    size_t used = 0;
    for (int i = 1; i < arguments->count; i++) {
        used += (size_t)snprintf(text + used, sizeof text - used, "%s ", arguments->items[i]);
        if (used >= sizeof text) return FF_USAGE("the moves are longer than any game");
    }
    return text[strspn(text, " ")] ? ff_game_parse(text, game) : NULL;
}

ff_error *ff_cli_book_show(int argc, const char **argv) {
    static const ff_usage usage = {
        .usage = "book show BOOK [MOVES] [OPTIONS]",
        .about = "Shows the book's size, and its moves after MOVES, which may also be a board.\n"
                 "Scores are discs for the side to move. A leaf is the best of the moves that\n"
                 "leave the book.",
        .example = "flipforge book show book.h5 f5d6c3",
        .min_arguments = 1,
        .max_arguments = MOST_WORDS};
    bool json = false;
    const ff_option options[] = {FF_JSON_OPTION(&json), {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    ff_game game = ff_game_from(FF_START, FF_BLACK);
    FF_TRY(parse_game(&arguments, &game));
    ff_book book;
    ff_book_history history;
    FF_TRY(ff_book_import(arguments.items[0], &book, &history));
    (json ? print_json : print_text)(&book, &history, &game);
    ff_book_free(&book);
    return NULL;
}
