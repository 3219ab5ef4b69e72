/* The placements of a table cover its images evenly. So a small table can be added into a larger
 * one that holds it: averaged over the ways in which it fits, which keeps the larger one's mirror,
 * and scaled by the ratio of their placements. */
#include "exchange/engines/convert.h"
#include "base/memory.h"
#include "eval/features/squares.h"
#include <string.h>

/* Every share is a whole number of 1 / WHOLE, so that mirrored entries round alike. */
enum { WHOLE = FF_SYMMETRIES * 840 }; /* 840 divides by each count from 1 to 8 */
enum { DISC_COUNTS = FF_SQUARES + 1 };

typedef struct {
    uint32_t first, size; /* entries of the target */
    uint32_t *from;       /* the source's entry for each; NULL if they run on from `start` */
    uint32_t start;
    int share;
} part;

typedef struct {
    int count;
    part parts[FF_MAX_FEATURES * FF_SYMMETRIES + 2];
} plan;

/* One bit for each symmetry that moves `table` into `host`. */
static unsigned fits(const ff_feature *table, const ff_feature *host) {
    unsigned symmetries = 0;
    for (int symmetry = 0; symmetry < FF_SYMMETRIES; symmetry++)
        if (!(ff_squares_image(table, symmetry) & ~ff_squares_image(host, 0)))
            symmetries |= 1U << symmetry;
    return symmetries;
}

/* The smallest table of `set` that holds this one, or NULL. */
static const ff_feature *host_of(const ff_feature *table, const ff_feature_set *set) {
    const ff_feature *best = NULL;
    for (const ff_feature *host = set->features.items;
         host < set->features.items + set->pattern_count; host++)
        if (fits(table, host) && (!best || host->length < best->length)) best = host;
    return best;
}

static bool has_a_place(const ff_feature *feature, const ff_feature_set *set) {
    if (feature->incremental) return host_of(feature, set);
    return !feature->length && ff_feature_set_find(set, feature->kind);
}

bool ff_weights_nest(const ff_weights *source, const ff_feature_set *set) {
    const ff_feature_list *own = &source->set->features;
    for (int i = 0; i < own->count; i++)
        if (!has_a_place(&own->items[i], set)) return false;
    return !source->network;
}

/* For each configuration of `host`, the entry of `table` placed by `symmetry` within it. */
static uint32_t *project(const ff_feature *table, int symmetry, const ff_feature *host) {
    uint32_t value_at[FF_SQUARES];
    ff_squares_place_values(table, symmetry, 3, value_at);
    uint32_t *from = calloc(host->size, sizeof *from);
    for (uint32_t index = 0; from && index < host->size; index++) {
        from[index] = table->offset;
        uint32_t rest = index;
        for (int i = host->length - 1; i >= 0; i--, rest /= 3)
            from[index] += rest % 3 * value_at[host->squares[i]];
    }
    return from;
}

static ff_error *plan_table(plan *out, const ff_feature *table, const ff_feature_set *set) {
    const ff_feature *host = host_of(table, set);
    const unsigned symmetries = fits(table, host);
    const int share = WHOLE * table->placements / host->placements / __builtin_popcount(symmetries);
    for (int symmetry = 0; symmetry < FF_SYMMETRIES; symmetry++) {
        if (!(symmetries >> symmetry & 1)) continue;
        uint32_t *from = project(table, symmetry, host);
        if (!from) return FF_NO_MEMORY();
        out->parts[out->count++] =
            (part){.first = host->offset, .size = host->size, .from = from, .share = share};
    }
    return NULL;
}

static void plan_copy(plan *out, uint32_t first, uint32_t size, uint32_t start) {
    out->parts[out->count++] = (part){.first = first, .size = size, .start = start, .share = WHOLE};
}

static ff_error *make_plan(plan *out, const ff_weights *source, const ff_weights *target) {
    const ff_feature_set *own = source->set;
    const ff_feature_set *set = target->set;
    /* The same features are copied as they are, even if mirrored entries differ. */
    if (strcmp(source->model.features, target->model.features) == 0) {
        plan_copy(out, 0, set->entries, 0);
        return NULL;
    }
    for (int t = 0; t < own->pattern_count; t++)
        FF_TRY(plan_table(out, &own->features.items[t], set));
    plan_copy(out, set->bias_offset, 1, own->bias_offset);
    const uint32_t own_discs = ff_offset_of(own, FF_KIND_discs);
    if (own_discs) plan_copy(out, ff_offset_of(set, FF_KIND_discs), DISC_COUNTS, own_discs);
    return NULL;
}

static void add_parts(const plan *all, const int16_t *table, int64_t *sums) {
    for (const part *next = all->parts; next < all->parts + all->count; next++)
        for (uint32_t i = 0; i < next->size; i++)
            sums[next->first + i] +=
                (int64_t)next->share * table[next->from ? next->from[i] : next->start + i];
}

/* Returns how many were clamped. */
static uint64_t round_sums(const ff_engine_format *engine, const ff_feature_set *set, int64_t *sums,
                           int16_t *table) {
    if (engine->bias_in_discs) {
        for (int discs = 0; discs < DISC_COUNTS; discs++)
            sums[ff_offset_of(set, FF_KIND_discs) + discs] += sums[set->bias_offset];
        sums[set->bias_offset] = 0;
    }
    uint64_t clamped = 0;
    const int64_t unit = (int64_t)WHOLE * engine->step;
    for (uint32_t entry = 0; entry < set->entries; entry++) {
        const int64_t value =
            (sums[entry] + (sums[entry] < 0 ? -unit : unit) / 2) / unit * engine->step;
        const int64_t raised = value < engine->low ? engine->low : value;
        table[entry] = (int16_t)(raised > engine->high ? engine->high : raised);
        clamped += table[entry] != value;
    }
    return clamped;
}

static ff_error *fill(const ff_engine_format *engine, const ff_weights *source, plan *all,
                      ff_weights *target, uint64_t *clamped) {
    const ff_feature_set *set = target->set;
    if (!ff_weights_nest(source, set))
        return FF_FAIL("these weights do not fit %s's patterns without a refit", engine->name);
    FF_TRY(make_plan(all, source, target));
    FF_SCOPED int64_t *sums = FF_OWN(malloc(set->entries * sizeof *sums));
    if (!sums) return FF_NO_MEMORY();
    for (int ply = 0; ply < engine->plies; ply++) {
        memset(sums, 0, set->entries * sizeof *sums);
        add_parts(all, ff_ply_table(source, ply), sums);
        *clamped += round_sums(engine, set, sums, ff_ply_table(target, ply));
    }
    if (source->scoring != engine->scoring || !source->source_size) return NULL;
    return ff_engine_keep_source(target, source->source, source->source_size);
}

ff_error *ff_engine_convert(const ff_engine_format *engine, const ff_weights *source,
                            ff_weights **out, uint64_t *clamped) {
    *clamped = 0;
    FF_TRY(ff_engine_weights_new(engine, out));
    plan all = {0};
    ff_error *error = fill(engine, source, &all, *out, clamped);
    for (int i = 0; i < all.count; i++) free(all.parts[i].from);
    if (!error) return NULL;
    ff_weights_free(*out);
    *out = NULL;
    return error;
}
