#include "cli/data.h"
#include "base/memory.h"
#include "base/number.h"
#include "cli/command_group.h"
#include "cli/commands.h"
#include "cli/options_data.h"
#include "cli/output.h"
#include "datasets/save.h"
#include <inttypes.h>
#include <string.h>

static const ff_command commands[] = {
    {.name = "info",
     .summary = "count positions, games, labels and duplicates",
     .run = ff_data_info},
    {.name = "check",
     .summary = "read everything, and name each damaged file",
     .run = ff_data_check},
    {.name = "import", .summary = "make shards of game records", .run = ff_data_import},
    {.name = "export", .summary = "write positions or games as text", .run = ff_data_export},
    {.name = "relabel",
     .summary = "score positions again, by search or exactly",
     .run = ff_data_relabel},
    {.name = "filter",
     .summary = "keep the positions with given empties or exact labels",
     .run = ff_data_filter},
    {.name = "dedupe",
     .summary = "keep one of each position, under symmetry",
     .run = ff_data_dedupe},
    {.name = "sample",
     .summary = "keep a random choice of positions or games",
     .run = ff_data_sample},
    {.name = "merge", .summary = "join datasets into one", .run = ff_data_merge},
};

/* "24", "10-30", "10-" or "-30". */
static ff_error *parse_empties(const char *text, ff_stream *stream) {
    char low[32];
    const size_t length = strcspn(text, "-:,.");
    const char *high = text[length] ? text + length + strspn(text + length, "-:,.") : text;
    snprintf(low, sizeof low, "%.*s", (int)length, text);
    if (length) FF_TRY(ff_parse_int("--empties", low, 0, FF_SQUARES, &stream->min_empties));
    if (*high || !length)
        FF_TRY(ff_parse_int("--empties", high, 0, FF_SQUARES, &stream->max_empties));
    if (stream->min_empties <= stream->max_empties) return NULL;
    return FF_USAGE("--empties %s is backwards; write the smaller number first", text);
}

static ff_error *parse(ff_data_job *job, int argc, const char **argv, const ff_usage *usage,
                       const ff_option *own, ff_data_role role, ff_texts *paths) {
    const ff_option storing[] = {{.name = "out",
                                  .type = FF_TEXT,
                                  .value = &job->out,
                                  .argument = "DIR",
                                  .help = "a new folder, or one shard named *.h5"},
                                 {.name = "uncompressed",
                                  .type = FF_FLAG,
                                  .value = &job->uncompressed,
                                  .help = "larger shards, faster to read",
                                  .section = FF_MORE_SECTION},
                                 FF_FORCE_OPTION(&job->force),
                                 {0}};
    const ff_option options[] = {FF_OPTION_TABLE(own),
                                 FF_OPTION_TABLE(role == FF_DATA_STORES ? storing : NULL),
                                 {.name = "empties",
                                  .type = FF_TEXT,
                                  .value = &job->empties,
                                  .argument = "A-B",
                                  .help = "only positions with so many empties"},
                                 {.name = "exact-only",
                                  .type = FF_FLAG,
                                  .value = &job->exact_only,
                                  .help = "only positions with exact labels"},
                                 FF_THREADS_OPTION(&job->threads),
                                 FF_JSON_OPTION(&job->json),
                                 FF_READING_OPTIONS(&job->reading),
                                 {0}};
    return ff_options_parse(argc, argv, usage, options, paths);
}

ff_error *ff_data_begin(ff_data_job *job, int argc, const char **argv, const ff_usage *usage,
                        const ff_option *own, ff_data_role role) {
    ff_texts paths;
    job->threads = ff_cpu_count();
    FF_TRY(parse(job, argc, argv, usage, own, role, &paths));
    if (role == FF_DATA_STORES && !job->out)
        return FF_USAGE("--out is missing; usage: flipforge %s", usage->usage);
    if (job->check_flags) FF_TRY(job->check_flags(job));
    ff_stream *stream = &job->stream;
    *stream = (ff_stream){.max_empties = FF_SQUARES,
                          .exact_only = job->exact_only,
                          .progress = ff_terminal_progress()};
    if (job->empties) FF_TRY(parse_empties(job->empties, stream));
    job->settings =
        json_pack("{ss s[ii] sb sb}", "command", argv[0], "empties", stream->min_empties,
                  stream->max_empties, "exact_only", (int)job->exact_only, "checked", true);
    const ff_dataset_options options = {.reading = job->reading,
                                        .progress = stream->progress,
                                        .unlabelled = true,
                                        .on_file = job->on_file,
                                        .context = job->context};
    FF_TRY(ff_dataset_open(paths.items, paths.count, &options, &stream->dataset));
    if (role != FF_DATA_STORES) return NULL;
    return ff_data_check_destination(stream->dataset, job->out, job->force);
}

void ff_data_print_json(const ff_data_job *job, json_t *object) {
    const ff_dataset_counts counts = ff_dataset_count(job->stream.dataset);
    json_object_set_new(object, "skipped_bad", json_integer((json_int_t)counts.bad_records));
    json_object_set_new(object, "skipped_other", json_integer((json_int_t)counts.other_games));
    json_object_set_new(object, "skipped_files", json_integer((json_int_t)counts.files_left_out));
    ff_print_json(object);
}

ff_error *ff_data_store(ff_data_job *job) {
    FF_SCOPED char *settings = FF_OWN(json_dumps(job->settings, JSON_SORT_KEYS));
    const ff_shard_origin origin = {.seed = job->seed,
                                    .weights_hash = job->weights_hash,
                                    .settings = settings,
                                    .uncompressed = job->uncompressed,
                                    .plain_boards = job->plain_boards};
    ff_saved_data stored;
    ff_error *error =
        ff_data_save(&job->stream, job->out, job->force, &origin, job->threads, &stored);
    if (error) return FF_WRAP(error, "nothing was written");
    if (job->json) {
        ff_data_print_json(
            job, json_pack("{sI sI sI sI}", "positions", (json_int_t)stored.positions, "games",
                           (json_int_t)stored.games, "unlabelled", (json_int_t)stored.unlabelled,
                           "shards", (json_int_t)stored.shards));
        return NULL;
    }
    ff_terminal_clear();
    printf("wrote %" PRIu64 " positions of %" PRIu64 " games to %s\n", stored.positions,
           stored.games, job->out);
    if (stored.unlabelled)
        printf("%" PRIu64 " have no label, so training ignores them; see 'data relabel'\n",
               stored.unlabelled);
    return NULL;
}

void ff_data_end(ff_data_job *job) {
    ff_dataset_close(job->stream.dataset);
    json_decref(job->settings);
}

ff_error *ff_cli_data(int argc, const char **argv) {
    const ff_command_group group = {
        .usage = "data COMMAND DATA... [OPTIONS]",
        .about =
            "DATA is shards, folders, or game records: WTHOR, GGF, PGN, SGF, JSON, CSV, OBF, or\n"
            "text with moves or boards, as they are or in an archive. A - is standard input.",
        .example = "flipforge data import WTH_2001.wtb --out data/wthor",
        .commands = commands,
        .count = FF_COUNT(commands)};
    return ff_command_group_run(&group, argc, argv);
}
