/* A book's flat form, and the books of Edax and Egaroucid. */
#include "book/formats.h"
#include "book/peers/peers.h"
#include "fuzz.h"

bool fuzz_input(const char *data, size_t size) {
    ff_book book;
    if (!succeeds(ff_book_open(as_file(data, size), &book))) return false;
    REQUIRE(succeeds(ff_book_check(&book)));
    for (const ff_book_entry *entry = book.entries; entry < book.entries + book.count; entry++) {
        ff_book_move move;
        uint8_t line[FF_MAX_PLIES];
        if (!ff_book_choose(&book, entry->board, 0, NULL, &move)) continue;
        REQUIRE(ff_board_is_legal(entry->board, move.move));
        REQUIRE(ff_book_line(&book, entry->board, move.move, line) <= FF_MAX_PLIES);
    }
    REQUIRE(succeeds(ff_edax_book_write(&book, nowhere())));
    REQUIRE(succeeds(ff_transcript_book_write(&book, nowhere())));
    REQUIRE(succeeds(ff_book_back_up(&book, NULL)));
    REQUIRE(succeeds(ff_egaroucid_book_write(&book, nowhere())));
    REQUIRE(succeeds(ff_book_check(&book)));
    ff_book_free(&book);
    return true;
}
