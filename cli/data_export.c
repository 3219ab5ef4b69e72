#include "base/destination.h"
#include "cli/data.h"
#include "cli/output.h"
#include "datasets/records/writer.h"
#include <inttypes.h>
#include <string.h>

static ff_error *write_file(ff_data_job *job, const ff_text_format *format, ff_written *written) {
    ff_atomic_file file;
    FF_TRY(ff_atomic_open(&file, job->out));
    ff_error *error = ff_write_records(&job->stream, format, file.stream, written);
    if (!error && !written->records) error = FF_FAIL("there are no positions to write");
    if (!error) return ff_export_commit(&file);
    ff_atomic_abandon(&file);
    return FF_WRAP(error, "nothing was written");
}

ff_error *ff_data_export(int argc, const char **argv) {
    FF_DATA_JOB job = {0};
    const ff_usage usage = {
        .usage = "data export DATA... --to FORMAT [--out FILE]",
        .about = "Writes positions (csv, obf, board-score) or games (transcript, ggf).",
        .example = "flipforge data export data/games --to csv --out games.csv",
        FF_DATA_ANY_NUMBER};
    const char *name = NULL;
    const ff_option options[] = {{.name = "to",
                                  .type = FF_TEXT,
                                  .value = &name,
                                  .argument = "FORMAT",
                                  .help = FF_TEXT_FORMAT_NAMES},
                                 {.name = "out",
                                  .type = FF_TEXT,
                                  .value = &job.out,
                                  .argument = "FILE",
                                  .help = "where to write (default: standard output)"},
                                 FF_FORCE_OPTION(&job.force),
                                 {0}};
    FF_TRY(ff_data_begin(&job, argc, argv, &usage, options, FF_DATA_READS));
    const ff_text_format *format = ff_text_format_find(name, job.out);
    if (!format) return FF_USAGE("--to must be " FF_TEXT_FORMAT_NAMES);
    const bool to_file = job.out && strcmp(job.out, "-") != 0;
    if (job.json && !to_file) return FF_USAGE("--json needs --out");
    if (to_file) FF_TRY(ff_dataset_check_output(job.stream.dataset, job.out, job.force));
    ff_written written = {0};
    FF_TRY(to_file ? write_file(&job, format, &written)
                   : ff_write_records(&job.stream, format, stdout, &written));
    ff_terminal_clear();
    if (written.left_out)
        fprintf(stderr, "left out %" PRIu64 " positions with no label\n", written.left_out);
    if (job.json)
        ff_data_print_json(&job, json_pack("{sI}", "records", (json_int_t)written.records));
    else if (to_file)
        printf("wrote %" PRIu64 " %s to %s\n", written.records,
               format->write_game ? "games" : "positions", job.out);
    return NULL;
}
