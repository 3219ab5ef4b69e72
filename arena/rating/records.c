#include "arena/rating/records.h"
#include "base/memory.h"
#include "base/mix.h"
#include <xxhash.h>

enum { FIRST_CAPACITY = 1024 };

ff_rated_record ff_rated_record_of(const ff_game *game, int opening_plies, double black_margin) {
    const ff_board opening = ff_game_prefix(game, (int)fmin(opening_plies, game->count)).board;
    return (ff_rated_record){
        .half_points = (black_margin > 0) + (black_margin >= 0),
        .has_moves = game->count > 0,
        .moves = XXH3_64bits_withSeed(game->moves, (size_t)game->count, ff_board_hash(game->start)),
        .opening = ff_board_hash(ff_board_canonical(opening))};
}

ff_error *ff_rated_records_add(ff_rated_records *records, const ff_rated_record *record) {
    if (records->count == records->capacity) {
        const size_t capacity = records->capacity ? 2 * records->capacity : FIRST_CAPACITY;
        FF_TRY(ff_memory_check("the games", capacity * sizeof *record, "rate fewer sources"));
        ff_rated_record *items = realloc(records->items, capacity * sizeof *record);
        if (!items) return FF_NO_MEMORY();
        records->items = items;
        records->capacity = capacity;
    }
    records->items[records->count++] = *record;
    return NULL;
}

static int compare_hashes(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int by_content(const void *a, const void *b) {
    const ff_rated_record *x = a, *y = b;
    if (x->moves != y->moves) return compare_hashes(x->moves, y->moves);
    for (ff_colour colour = FF_BLACK; colour <= FF_WHITE; colour++)
        if (x->players[colour] != y->players[colour])
            return x->players[colour] - y->players[colour];
    return x->half_points - y->half_points;
}

/* One way to tell records apart: marks can be compared only within a class. */
typedef struct {
    int class;
    uint64_t mark;
} evidence;

static int by_evidence(const void *a, const void *b) {
    const evidence *x = a, *y = b;
    return x->class != y->class ? x->class - y->class : compare_hashes(x->mark, y->mark);
}

/* The most marks that differ within one class. There were at least that many games. */
static int most_distinct(evidence *all, size_t count) {
    qsort(all, count, sizeof *all, by_evidence);
    int most = 1, distinct = 1;
    for (size_t i = 1; i < count; i++) {
        if (all[i].class != all[i - 1].class)
            distinct = 1;
        else if (all[i].mark != all[i - 1].mark)
            distinct++;
        if (distinct > most) most = distinct;
    }
    return most;
}

/* Of records with equal content. `scratch` has room for them. */
static int count_games(const ff_rated_record *alike, size_t count, evidence *scratch) {
    for (size_t i = 0; i < count; i++)
        scratch[i] = (evidence){.class = alike[i].source, .mark = alike[i].label};
    const int by_label = most_distinct(scratch, count);
    for (size_t i = 0; i < count; i++)
        scratch[i] = (evidence){.class = alike[i].date_precision, .mark = alike[i].date};
    const int by_date = most_distinct(scratch, count);
    return by_label > by_date ? by_label : by_date;
}

/* Of records with equal content, the same one whatever the order of the sources. */
static const ff_rated_record *representative(const ff_rated_record *alike, size_t count) {
    const ff_rated_record *chosen = alike;
    for (size_t i = 1; i < count; i++)
        if (alike[i].opening < chosen->opening) chosen = &alike[i];
    return chosen;
}

/* Nothing says that games without moves were alike, or shared an opening. */
static ff_rated_result result_of(const ff_rated_record *record, int copies, size_t number) {
    return (ff_rated_result){.first = record->players[FF_BLACK],
                             .second = record->players[FF_WHITE],
                             .opening = record->has_moves ? record->opening : ff_mix(number),
                             .games = 1,
                             .copies = record->has_moves ? copies : 1,
                             .points = record->half_points / 2.0};
}

ff_error *ff_rated_records_merge(ff_rated_records *records, ff_rated_result **results,
                                 size_t *count) {
    *count = 0;
    *results = calloc(records->count + 1, sizeof **results);
    FF_SCOPED evidence *scratch = FF_OWN(calloc(records->count + 1, sizeof *scratch));
    if (!*results || !scratch) return FF_NO_MEMORY();
    if (records->count) qsort(records->items, records->count, sizeof *records->items, by_content);
    for (size_t first = 0, alike = 0; first < records->count; first += alike) {
        const ff_rated_record *record = &records->items[first];
        alike = 1;
        while (first + alike < records->count && by_content(record, record + alike) == 0) alike++;
        const int games = count_games(record, alike, scratch);
        record = representative(record, alike);
        for (int i = 0; i < games; i++, ++*count)
            (*results)[*count] = result_of(record, games, *count);
    }
    return NULL;
}
