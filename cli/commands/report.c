#include "report/report.h"
#include "base/file.h"
#include "cli/commands.h"
#include "cli/options.h"
#include <limits.h>

ff_error *ff_cli_report(int argc, const char **argv) {
    static const ff_usage usage = {
        .usage = "report DIR...",
        .about = "Draws runs and results as one web page that works offline, and prints its path.\n"
                 "Each DIR is the folder of a run, match, tuning or sweep, or a JSON result.\n"
                 "Runs are overlaid.",
        .example = "flipforge report runs/first runs/second --out compare.html",
        .min_arguments = 1,
        .max_arguments = INT_MAX};
    const char *out = NULL;
    bool force = false;
    const ff_option options[] = {
        {.name = "out",
         .type = FF_TEXT,
         .value = &out,
         .argument = "FILE",
         .help = "the page (default: report.html, inside DIR if there is one)"},
        FF_FORCE_OPTION(&force),
        {0}};
    ff_texts sources;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &sources));
    const bool inside = sources.count == 1 && ff_path_is_folder(sources.items[0]);
    char usual[FF_PATH_MAX];
    FF_TRY(ff_path_join(usual, inside ? sources.items[0] : "", FF_REPORT_FILE));
    FF_TRY(ff_report_compose(sources.items, sources.count, out ? out : usual, force));
    puts(out ? out : usual);
    return NULL;
}
