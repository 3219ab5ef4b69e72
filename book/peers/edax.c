/* Edax's book.dat. Its squares, its pass, its "no move" and its canonical boards are ours. */
#include "base/memory.h"
#include "book/peers/peers.h"
#include "search/arithmetic.h"
#include <string.h>

#define EDAX_MAGIC "XADEKOOB"
enum {
    MAGIC_BYTES = 8,
    EDAX_VERSION = 4,
    EDAX_RELEASE = 4,
    NO_SCORE = -127,
    /* The margins that Edax gives a new book, from which it bounds each value. */
    MIDGAME_ERROR = 2,
    ENDGAME_ERROR = 1
};

typedef struct __attribute__((packed)) {
    char magic[MAGIC_BYTES];
    uint8_t version, release;
    uint8_t date[8];
    int32_t level, empties, midgame_error, endgame_error, verbosity;
    int32_t count;
} edax_header;

/* Its links follow, and then its leaf. */
typedef struct __attribute__((packed)) {
    uint64_t mover, opponent;
    uint32_t wins, draws, losses, lines;
    int16_t value, lower, upper;
    uint8_t link_count, level;
} edax_position;

typedef struct {
    int8_t score;
    uint8_t move;
} edax_move;

typedef struct {
    const char *at, *end;
} cursor;

static bool take(cursor *file, void *into, size_t size) {
    if (size > (size_t)(file->end - file->at)) return false;
    memcpy(into, file->at, size);
    file->at += size;
    return true;
}

bool ff_is_edax_book(const void *data, size_t size) {
    return size >= MAGIC_BYTES && memcmp(data, EDAX_MAGIC, MAGIC_BYTES) == 0;
}

/* A position as the file has it. The move after the links is the leaf. */
typedef struct {
    edax_position head;
    edax_move moves[UINT8_MAX + 1];
} edax_record;

static ff_board board_of(const edax_record *record) {
    return (ff_board){.mover = record->head.mover, .opponent = record->head.opponent};
}

/* Edax gives a finished game a leaf too, which is a pass or no move. */
static bool has_leaf(const edax_record *record) {
    return record->moves[record->head.link_count].move != FF_NO_MOVE &&
           !ff_board_is_over(board_of(record));
}

static ff_error *take_record(cursor *file, edax_record *record) {
    const edax_position *head = &record->head;
    if (!take(file, &record->head, sizeof record->head) ||
        !take(file, record->moves, (head->link_count + 1U) * sizeof(edax_move)))
        return FF_FAIL("the file ends early");
    if (!ff_is_peer_board(board_of(record))) return FF_FAIL("its board is impossible");
    if (head->level > FF_SQUARES) return FF_FAIL("its level is %d", head->level);
    if (!ff_is_margin(head->value) && head->value != NO_SCORE)
        return FF_FAIL("its value is %d", head->value);
    for (int i = 0; i < head->link_count + has_leaf(record); i++) {
        const edax_move *move = &record->moves[i];
        if (!ff_board_is_legal(board_of(record), move->move))
            return FF_FAIL("it has an illegal move");
        if (!ff_is_margin(move->score) && abs(move->score) != -NO_SCORE)
            return FF_FAIL("a move's score is %d", move->score);
    }
    return NULL;
}

/* A position that Edax has not yet valued has its best move's score, or else is left out. */
static ff_error *add_position(const edax_record *record, ff_book_additions *additions) {
    const edax_position *head = &record->head;
    int value = head->value;
    for (int i = 0; head->value == NO_SCORE && i < head->link_count + has_leaf(record); i++)
        if (ff_is_margin(record->moves[i].score) && record->moves[i].score > value)
            value = (int)record->moves[i].score;
    if (value == NO_SCORE) return NULL;
    ff_book_entry entry = ff_book_bare_entry(board_of(record), value * FF_DISC, head->level);
    const edax_move *leaf = &record->moves[head->link_count];
    if (has_leaf(record) && ff_is_margin(leaf->score)) {
        entry.leaf_move = leaf->move;
        entry.leaf_score = (int16_t)(leaf->score * FF_DISC);
    }
    return ff_book_additions_push(additions, entry);
}

/* Edax plays a link even if the position after it was cut out of the book. */
static ff_error *add_missing_targets(const ff_book *book, const edax_record *record,
                                     ff_book_additions *additions) {
    for (const edax_move *link = record->moves; link < record->moves + record->head.link_count;
         link++) {
        const ff_board target = ff_board_play(board_of(record), link->move);
        if (ff_is_margin(link->score) && !ff_book_find(book, target))
            FF_TRY(ff_book_additions_push(
                additions, ff_book_bare_entry(target, -link->score * FF_DISC, record->head.level)));
    }
    return NULL;
}

typedef enum { POSITIONS, MISSING_TARGETS } reading_pass;

static ff_error *read_records(cursor file, int count, reading_pass pass, ff_book *book) {
    ff_book_additions additions = {0};
    ff_error *error = NULL;
    for (int i = 0; i < count && !error; i++) {
        edax_record record = {0};
        ff_error *fault = take_record(&file, &record);
        if (fault)
            error = FF_WRAP(fault, "Edax's book is damaged at position %d of %d", i + 1, count);
        else if (pass == POSITIONS)
            error = add_position(&record, &additions);
        else
            error = add_missing_targets(book, &record, &additions);
    }
    if (!error && file.at != file.end)
        error = FF_FAIL("Edax's book is damaged: it goes on after its %d positions", count);
    if (!error) error = ff_book_merge(book, &additions);
    free(additions.entries);
    return error;
}

ff_error *ff_edax_book_read(const void *data, size_t size, ff_book *book) {
    cursor file = {.at = data, .end = (const char *)data + size};
    edax_header header;
    if (!take(&file, &header, sizeof header))
        return FF_FAIL("Edax's book is damaged: the file ends early");
    if (header.version != EDAX_VERSION)
        return FF_FAIL("it is a book of Edax %d, and only those of Edax 4 can be read",
                       header.version);
    FF_TRY(read_records(file, header.count, POSITIONS, book));
    return read_records(file, header.count, MISSING_TARGETS, book);
}

typedef struct {
    const ff_book *book;
    bool *written; /* for each entry */
    FILE *stream;
} edax_writer;

/* Edax never searches a position that is in its book, so it gets only those that we would play
 * from. The best move to one of the others may become a leaf. */
static bool is_for_edax(const ff_book *book, const ff_book_entry *entry) {
    ff_book_move move;
    return ff_book_choose(book, entry->board, 0, NULL, &move) || ff_board_is_over(entry->board);
}

/* The counts of games are left for Edax's `book fix`. */
static void write_position(const edax_writer *writer, const ff_book_entry *entry) {
    ff_book_moves known;
    ff_book_lookup(writer->book, entry->board, &known);
    /* Edax plays only the moves that reach the value, so one must. */
    const int8_t value = ff_whole_discs(known.count ? known.moves[0].score : entry->value);
    edax_move leaf = {.score = (int8_t)(known.count ? NO_SCORE : value), .move = FF_NO_MOVE};
    edax_record record;
    uint8_t links = 0;
    for (const ff_book_move *move = known.moves; move < known.moves + known.count; move++) {
        const edax_move own = {ff_whole_discs(move->score), (uint8_t)move->move};
        if (move->link && writer->written[move->link - writer->book->entries])
            record.moves[links++] = own;
        else if (leaf.move == FF_NO_MOVE)
            leaf = own;
    }
    record.moves[links] = leaf;
    record.head = (edax_position){.mover = entry->board.mover,
                                  .opponent = entry->board.opponent,
                                  .lines = 1,
                                  .value = value,
                                  .lower = (int16_t)(value - MIDGAME_ERROR),
                                  .upper = (int16_t)(value + MIDGAME_ERROR),
                                  .link_count = links,
                                  .level = ff_peer_level(entry)};
    fwrite(&record, sizeof record.head + (links + 1U) * sizeof(edax_move), 1, writer->stream);
}

ff_error *ff_edax_book_write(const ff_book *book, FILE *stream) {
    FF_SCOPED bool *written = FF_OWN(calloc(book->count + 1, sizeof *written));
    if (!written) return FF_NO_MEMORY();
    edax_header header = {.version = EDAX_VERSION,
                          .release = EDAX_RELEASE,
                          .empties = FF_SQUARES,
                          .midgame_error = MIDGAME_ERROR,
                          .endgame_error = ENDGAME_ERROR};
    memcpy(header.magic, EDAX_MAGIC, MAGIC_BYTES);
    for (size_t i = 0; i < book->count; i++) {
        const ff_book_entry *entry = &book->entries[i];
        written[i] = is_for_edax(book, entry);
        if (!written[i]) continue;
        header.count++;
        header.empties = ff_min(header.empties, ff_board_empties(entry->board));
        header.level = ff_max(header.level, ff_peer_level(entry));
    }
    fwrite(&header, sizeof header, 1, stream);
    const edax_writer writer = {.book = book, .written = written, .stream = stream};
    for (size_t i = 0; i < book->count; i++)
        if (written[i]) write_position(&writer, &book->entries[i]);
    return NULL;
}
