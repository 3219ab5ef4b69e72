/* The commands that copy rows, or some of them, to new shards. */
#include "cli/data.h"
#include "datasets/duplicates.h"
#include "datasets/sample.h"

ff_error *ff_data_import(int argc, const char **argv) {
    FF_DATA_JOB job = {0};
    const ff_usage usage = {
        .usage = "data import DATA... --out DIR",
        .about = "Makes shards of game records. Each position is labelled with the score that the\n"
                 "record gives it or else with the game's result.",
        .example = "flipforge data import WTH_2001.wtb games.ggf.gz --out data/games",
        FF_DATA_ANY_NUMBER};
    FF_TRY(ff_data_begin(&job, argc, argv, &usage, NULL, FF_DATA_STORES));
    job.plain_boards = true; /* compressing them would take longer than all the rest */
    return ff_data_store(&job);
}

ff_error *ff_data_merge(int argc, const char **argv) {
    FF_DATA_JOB job = {0};
    const ff_usage usage = {.usage = "data merge DATA... --out DIR",
                            .about =
                                "Joins datasets in the order given, and numbers their games anew.",
                            .example = "flipforge data merge data/a data/b --out data/both",
                            FF_DATA_ANY_NUMBER};
    FF_TRY(ff_data_begin(&job, argc, argv, &usage, NULL, FF_DATA_STORES));
    return ff_data_store(&job);
}

ff_error *ff_data_filter(int argc, const char **argv) {
    FF_DATA_JOB job = {0};
    const ff_usage usage = {
        .usage = "data filter DATA... --out DIR [--empties A-B] [--exact-only]",
        .about = "Keeps the positions with given empties, or with exact labels.",
        .example = "flipforge data filter data/games --empties 20-30 --out data/middle",
        FF_DATA_ANY_NUMBER};
    FF_TRY(ff_data_begin(&job, argc, argv, &usage, NULL, FF_DATA_STORES));
    if (!job.empties && !job.exact_only) return FF_USAGE("give --empties or --exact-only");
    return ff_data_store(&job);
}

static ff_error *store_distinct(ff_data_job *job, ff_duplicates *duplicates) {
    FF_TRY(ff_stream_each(&job->stream, ff_duplicates_add, duplicates));
    FF_TRY(ff_duplicates_finish(duplicates, &job->stream));
    FF_TRY(ff_stream_rewind(&job->stream));
    job->stream.step = ff_duplicates_drop;
    job->stream.context = duplicates;
    return ff_data_store(job);
}

ff_error *ff_data_dedupe(int argc, const char **argv) {
    FF_DATA_JOB job = {0};
    const ff_usage usage = {.usage = "data dedupe DATA... --out DIR",
                            .about =
                                "Keeps the first row of each position, under the 8 symmetries.",
                            .example = "flipforge data dedupe data/games --out data/distinct",
                            FF_DATA_ANY_NUMBER};
    job.reading.memory = FF_DATA_MEMORY;
    const ff_option options[] = {FF_DATA_MEMORY_OPTION(&job.reading.memory), {0}};
    FF_TRY(ff_data_begin(&job, argc, argv, &usage, options, FF_DATA_STORES));
    ff_duplicates *duplicates = NULL;
    FF_TRY(ff_duplicates_new(job.reading.memory, &duplicates));
    ff_error *error = store_distinct(&job, duplicates);
    ff_duplicates_free(duplicates);
    return error;
}

ff_error *ff_data_sample(int argc, const char **argv) {
    FF_DATA_JOB job = {0};
    const ff_usage usage = {
        .usage = "data sample DATA... --out DIR --positions N | --games N",
        .about = "Keeps a random choice of positions or of whole games, in order.",
        .example = "flipforge data sample data/games --games 1000 --out data/few",
        FF_DATA_ANY_NUMBER};
    uint64_t positions = 0, games = 0;
    const ff_option options[] = {{.name = "positions",
                                  .type = FF_U64,
                                  .value = &positions,
                                  .argument = "N",
                                  .help = "keep this many positions",
                                  .low = 1},
                                 {.name = "games",
                                  .type = FF_U64,
                                  .value = &games,
                                  .argument = "N",
                                  .help = "keep this many games",
                                  .low = 1},
                                 FF_SEED_OPTION(&job.seed),
                                 {0}};
    FF_TRY(ff_data_begin(&job, argc, argv, &usage, options, FF_DATA_STORES));
    if (!positions == !games) return FF_USAGE("give either --positions or --games");
    ff_sample sample = {.wanted = positions + games,
                        .whole_games = games > 0,
                        .random = ff_random_stream(job.seed, 0)};
    FF_TRY(ff_sample_attach(&sample, &job.stream));
    json_object_set_new(job.settings, games ? "games" : "positions",
                        json_integer((json_int_t)sample.wanted));
    return ff_data_store(&job);
}
