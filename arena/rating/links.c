/* Which players the games let us compare, and from which side. */
#include "arena/rating/fit.h"
#include "base/memory.h"

enum { WORD_BITS = 64 };

/* For each player, the set of those that it is linked to. */
typedef struct {
    int count;
    size_t words; /* of a set */
    uint64_t *bits;
} relation;

static uint64_t *set_of(const relation *links, int player) {
    return links->bits + (size_t)player * links->words;
}

static void add_link(relation *links, int from, int to) {
    set_of(links, from)[to / WORD_BITS] |= (uint64_t)1 << to % WORD_BITS;
}

static bool leads_to(const relation *links, int from, int to) {
    return set_of(links, from)[to / WORD_BITS] >> to % WORD_BITS & 1;
}

/* Warshall's algorithm: afterwards, a chain of links is a link. */
static void follow_chains(relation *links) {
    for (int player = 0; player < links->count; player++) add_link(links, player, player);
    for (int via = 0; via < links->count; via++)
        for (int from = 0; from < links->count; from++) {
            if (!leads_to(links, from, via)) continue;
            uint64_t *own = set_of(links, from);
            const uint64_t *further = set_of(links, via);
            for (size_t word = 0; word < links->words; word++) own[word] |= further[word];
        }
}

static int lowest_linked_both_ways(const relation *links, int player) {
    int other = 0;
    while (!leads_to(links, player, other) || !leads_to(links, other, player)) other++;
    return other;
}

static int component_size(const ff_fit *fit, int component) {
    int size = 0;
    for (int i = component; i < fit->player_count; i++)
        size += fit->players[i].component == component;
    return size;
}

/* Of equals, the last: a match puts its baseline there. */
static int largest_component(const ff_fit *fit, int group) {
    int largest = group, most = 0;
    for (int i = group; i < fit->player_count; i++) {
        if (fit->players[i].group != group || fit->players[i].component != i) continue;
        const int size = component_size(fit, i);
        if (size < most) continue;
        largest = i;
        most = size;
    }
    return largest;
}

/* Returns one of the players that make up the group's 0. */
static int choose_reference(ff_fit *fit, int group, const int *anchors, int anchor_count) {
    for (int i = 0; i < anchor_count; i++) {
        if (fit->players[anchors[i]].group != group) continue;
        fit->players[anchors[i]].reference_share = 1;
        return anchors[i];
    }
    const int component = largest_component(fit, group);
    const double share = 1.0 / component_size(fit, component);
    for (int i = component; i < fit->player_count; i++)
        if (fit->players[i].component == component) fit->players[i].reference_share = share;
    return component;
}

static void find_bounds(ff_fit *fit, const relation *took_points, int reference) {
    for (int i = 0; i < fit->player_count; i++) {
        ff_fitted_player *player = &fit->players[i];
        if (player->group != fit->players[reference].group) continue;
        player->bounded_below = leads_to(took_points, i, reference);
        player->bounded_above = leads_to(took_points, reference, i);
    }
}

ff_error *ff_fit_link(ff_fit *fit, const int *anchors, int anchor_count) {
    const int count = fit->player_count;
    const size_t words = (size_t)count / WORD_BITS + 1, size = (size_t)count * words;
    FF_SCOPED uint64_t *bits = FF_OWN(calloc(2 * size, sizeof *bits));
    if (!bits) return FF_NO_MEMORY();
    relation met = {.count = count, .words = words, .bits = bits};
    relation took_points = {.count = count, .words = words, .bits = bits + size};
    for (size_t i = 0; i < fit->pairing_count; i++) {
        const ff_fitted_pairing *pairing = &fit->pairings[i];
        add_link(&met, pairing->first, pairing->second);
        add_link(&met, pairing->second, pairing->first);
        if (pairing->points > 0) add_link(&took_points, pairing->first, pairing->second);
        if (pairing->points < pairing->games)
            add_link(&took_points, pairing->second, pairing->first);
    }
    follow_chains(&met);
    follow_chains(&took_points);
    for (int i = 0; i < count; i++) {
        fit->players[i].group = lowest_linked_both_ways(&met, i);
        fit->players[i].component = lowest_linked_both_ways(&took_points, i);
    }
    for (int group = 0; group < count; group++)
        if (fit->players[group].group == group)
            find_bounds(fit, &took_points, choose_reference(fit, group, anchors, anchor_count));
    return NULL;
}
