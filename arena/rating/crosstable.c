#include "arena/rating/crosstable.h"
#include <math.h>
#include <stdbool.h>
#include <string.h>

static double number_of(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static double rating_of(const json_t *player) {
    const json_t *rating = json_object_get(player, "rating");
    return json_is_number(rating) ? json_number_value(rating) : -INFINITY;
}

json_t *ff_ranked_group(const json_t *players, int group) {
    json_t *ranked = json_array();
    for (size_t i = 0; i < json_array_size(players); i++) {
        json_t *player = json_array_get(players, i);
        if (fmax(1, number_of(player, "group")) != group) continue;
        size_t place = json_array_size(ranked);
        while (place && rating_of(json_array_get(ranked, place - 1)) < rating_of(player)) place--;
        json_array_insert(ranked, place, player);
    }
    return ranked;
}

static bool is_among_the_busiest(const json_t *ranked, size_t player) {
    const double games = number_of(json_array_get(ranked, player), "games");
    int busier = 0;
    for (size_t i = 0; i < json_array_size(ranked) && busier < FF_CROSSTABLE_PLAYERS; i++) {
        const double other = number_of(json_array_get(ranked, i), "games");
        busier += other > games || (other == games && i < player);
    }
    return busier < FF_CROSSTABLE_PLAYERS;
}

/* The count, if it is not in the table. */
static int row_of(const ff_crosstable *table, const char *name) {
    int row = 0;
    while (row < table->count && strcmp(table->names[row], name) != 0) row++;
    return row;
}

void ff_crosstable_fill(ff_crosstable *table, const json_t *ranked, const json_t *pairings) {
    *table = (ff_crosstable){0};
    for (size_t i = 0; i < json_array_size(ranked); i++) {
        if (!is_among_the_busiest(ranked, i)) continue;
        table->ranks[table->count] = (int)i + 1;
        table->names[table->count++] = text_of(json_array_get(ranked, i), "name");
    }
    for (size_t i = 0; i < json_array_size(pairings); i++) {
        const json_t *pairing = json_array_get(pairings, i);
        const int first = row_of(table, text_of(pairing, "first"));
        const int second = row_of(table, text_of(pairing, "second"));
        if (first == table->count || second == table->count) continue;
        const ff_crosstable_cell cell = {.wins = number_of(pairing, "wins"),
                                         .draws = number_of(pairing, "draws"),
                                         .losses = number_of(pairing, "losses")};
        table->cells[first][second] = cell;
        table->cells[second][first] =
            (ff_crosstable_cell){.wins = cell.losses, .draws = cell.draws, .losses = cell.wins};
    }
}

double ff_crosstable_score(const ff_crosstable_cell *cell) {
    const double games = cell->wins + cell->draws + cell->losses;
    return games > 0 ? (cell->wins + cell->draws / 2) / games : NAN;
}
