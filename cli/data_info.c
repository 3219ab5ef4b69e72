/* The commands that only read: info and check. */
#include "base/json/json.h"
#include "cli/data.h"
#include "cli/data_files.h"
#include "cli/output.h"
#include "datasets/summary.h"
#include <inttypes.h>

enum { MAX_DAMAGED = 100000 };

static int first_empties(int phase) {
    return phase ? FF_SUMMARY_PHASE_EMPTIES * phase + 1 : 0;
}

static int last_empties(int phase) {
    return phase + 1 < FF_SUMMARY_PHASES ? FF_SUMMARY_PHASE_EMPTIES * (phase + 1) : FF_SQUARES;
}

static json_t *counts_json(const ff_label_counts *counts) {
    json_t *labels = !counts->labelled ? json_null()
                                       : json_pack("{sf sf sf sf}", "mean", ff_label_mean(counts),
                                                   "deviation", ff_label_deviation(counts), "min",
                                                   counts->least, "max", counts->most);
    return json_pack("{sI sI sI so}", "positions", (json_int_t)counts->positions, "exact",
                     (json_int_t)counts->exact, "unlabelled",
                     (json_int_t)(counts->positions - counts->labelled), "labels", labels);
}

static json_t *summary_json(const ff_data_summary *summary) {
    json_t *object = counts_json(&summary->all), *phases = json_array();
    for (int i = FF_SUMMARY_PHASES - 1; i >= 0; i--) {
        if (!summary->phases[i].positions) continue;
        json_t *phase = json_pack("{s[ii]}", "empties", first_empties(i), last_empties(i));
        json_object_update_new(phase, counts_json(&summary->phases[i]));
        json_array_append_new(phases, phase);
    }
    json_object_update_new(object,
                           json_pack("{sI so sI so}", "games", (json_int_t)summary->counted.games,
                                     "hash", ff_hash_to_json(summary->hash), "duplicates",
                                     (json_int_t)summary->duplicates, "phases", phases));
    return object;
}

static void print_counts(const char *name, const ff_label_counts *counts) {
    printf("%7s %11" PRIu64 " %11" PRIu64 " %11" PRIu64, name, counts->positions, counts->exact,
           counts->positions - counts->labelled);
    if (counts->labelled)
        printf(" %+7.2f %9.2f %+6.1f %+6.1f", ff_label_mean(counts), ff_label_deviation(counts),
               counts->least, counts->most);
    putchar('\n');
}

static void print_summary(const ff_data_summary *summary) {
    printf("positions   %" PRIu64 "\ngames       %" PRIu64 "\nduplicates  %" PRIu64
           " (under symmetry)\nhash        %016" PRIx64 "\n\n",
           summary->counted.positions, summary->counted.games, summary->duplicates, summary->hash);
    puts("empties   positions       exact  unlabelled    mean deviation    min    max");
    for (int i = FF_SUMMARY_PHASES - 1; i >= 0; i--) {
        char name[32];
        snprintf(name, sizeof name, "%d-%d", first_empties(i), last_empties(i));
        if (summary->phases[i].positions) print_counts(name, &summary->phases[i]);
    }
    print_counts("all", &summary->all);
}

static ff_error *summarise(ff_data_job *job, const ff_file_reports *files) {
    ff_data_summary summary;
    FF_TRY(ff_data_summarise(&job->stream, job->reading.memory, &summary));
    ff_terminal_clear();
    if (!job->json) {
        ff_file_reports_print(files);
        print_summary(&summary);
        return NULL;
    }
    json_t *object = summary_json(&summary);
    if (files->all) json_object_set_new(object, "files", ff_file_reports_json(files));
    ff_data_print_json(job, object);
    return NULL;
}

ff_error *ff_data_info(int argc, const char **argv) {
    FF_DATA_JOB job = {0};
    const ff_usage usage = {
        .usage = "data info DATA...",
        .about =
            "Shows how the files were read, counts positions, games and duplicates, shows the\n"
            "labels by phase, and prints a hash of the rows.",
        .example = "flipforge data info data/games",
        FF_DATA_ANY_NUMBER};
    job.reading = (ff_reading){.memory = FF_DATA_MEMORY, .only_warn = true};
    ff_file_reports files = {0};
    const ff_option options[] = {{.name = "files",
                                  .type = FF_FLAG,
                                  .value = &files.all,
                                  .help = "show how every file was read, in JSON too"},
                                 FF_DATA_MEMORY_OPTION(&job.reading.memory),
                                 {0}};
    job.on_file = ff_file_reports_add;
    job.context = &files;
    ff_error *error = ff_data_begin(&job, argc, argv, &usage, options, FF_DATA_READS);
    if (!error) error = summarise(&job, &files);
    ff_file_reports_free(&files);
    return error;
}

ff_error *ff_data_check(int argc, const char **argv) {
    FF_DATA_JOB job = {0};
    const ff_usage usage = {
        .usage = "data check DATA...",
        .about = "Reads every row, checks shards against their checksums and replays\n"
                 "games. Names each damaged file, and fails if there is one.",
        .example = "flipforge data check runs/first",
        FF_DATA_ANY_NUMBER};
    FF_TRY(ff_data_begin(&job, argc, argv, &usage, NULL, FF_DATA_READS));
    const ff_progress *progress = job.stream.progress;
    ff_row_count counted = {0};
    uint64_t damaged = 0;
    for (ff_error *error = NULL; (error = ff_stream_each(&job.stream, ff_count_rows, &counted));) {
        if (error->kind == FF_INTERRUPTED || ++damaged == MAX_DAMAGED) return error;
        char text[4096];
        ff_progress_note(progress, ff_error_text(error, text, sizeof text));
        ff_error_free(error);
    }
    json_t *result = json_pack("{sb sI}", "ok", !damaged, "damaged", (json_int_t)damaged);
    if (!damaged)
        json_object_update_new(result,
                               json_pack("{sI sI}", "positions", (json_int_t)counted.positions,
                                         "games", (json_int_t)counted.games));
    if (job.json)
        ff_data_print_json(&job, result);
    else
        json_decref(result);
    if (damaged) return FF_FAIL("damaged files: %" PRIu64, damaged);
    ff_terminal_clear();
    if (!job.json)
        printf("ok: %" PRIu64 " positions of %" PRIu64 " games\n", counted.positions,
               counted.games);
    return NULL;
}
