#include "learn/learn.h"
#include "arena/stats/elo_text.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/options_data.h"
#include "cli/output.h"
#include "cli/restart.h"
#include "learn/settings/config.h"
#include "learn/settings/kernel.h"
#include "report/report.h"
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

static const ff_usage usage = {
    .usage = "learn DIR [--minutes M | --rounds N]",
    .about = "Learns an evaluator by playing itself, and leaves best.h5 and report.html in DIR.\n"
             "Ctrl-C saves. The same command resumes, and a larger budget extends a finished run.",
    .example = "flipforge learn runs/first --minutes 2",
    .min_arguments = 1,
    .max_arguments = 1};

typedef struct {
    const char *folder, *config, *values[FF_SET_COUNT];
    ff_opening_file opening_file;
    bool json, force;
} flags;

/* Either the settings that most people need, or the others. */
static void list_settings(bool main, flags *out, ff_option list[FF_SET_COUNT + 1]) {
    for (ff_setting i = 0; i < FF_SET_COUNT; i++) {
        const ff_setting_info *about = ff_setting_about(i);
        if (!about->help || about->main != main) continue;
        *list++ = (ff_option){.name = about->name,
                              .type = FF_TEXT,
                              .value = &out->values[i],
                              .argument = about->argument,
                              .help = about->help};
    }
    *list = (ff_option){0};
}

static ff_error *parse_flags(int argc, const char **argv, flags *out) {
    ff_option main_settings[FF_SET_COUNT + 1];
    ff_option other_settings[FF_SET_COUNT + 1];
    list_settings(true, out, main_settings);
    list_settings(false, out, other_settings);
    const ff_option options[] = {
        FF_OPTION_TABLE(main_settings),
        {.name = "config",
         .type = FF_TEXT,
         .value = &out->config,
         .argument = "FILE",
         .help = "read settings from a file, such as a run's settings.ini"},
        FF_JSON_OPTION(&out->json),
        FF_MORE_OPTIONS,
        FF_OPTION_TABLE(other_settings),
        FF_FORCE_OPTION(&out->force),
        FF_OPENING_FILE_OPTIONS(&out->opening_file),
        {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    out->folder = arguments.items[0];
    if (out->values[FF_SET_MINUTES] && out->values[FF_SET_ROUNDS])
        return FF_USAGE("give --minutes or --rounds, not both");
    return NULL;
}

static ff_error *gather_settings(const flags *given, ff_settings *settings) {
    if (given->config) FF_TRY(ff_config_read(given->config, settings));
    for (ff_setting i = 0; i < FF_SET_COUNT; i++)
        if (given->values[i])
            FF_TRY(ff_settings_set_flag(settings, i, given->values[i], ff_terminal_progress()));
    return NULL;
}

/* Settings that came through a pipe cannot be read a second time. */
static bool can_read_again(const char *path) {
    struct stat status;
    return !path || (stat(path, &status) == 0 && S_ISREG(status.st_mode));
}

static void print_json(const ff_learn_result *result) {
    static const char *const of_one_round[] = {
        "round",     "time",     "plan",        "games_per_second", "positions_per_second",
        "data_hash", "snapshot", "ends_budget", "check_pairs"};
    json_t *object = ff_metrics_to_json(&result->last);
    for (size_t i = 0; i < FF_COUNT(of_one_round); i++) json_object_del(object, of_one_round[i]);
    const bool has_reference = result->last.over_reference.pairs;
    json_object_set_new(object, "reference",
                        has_reference ? json_string(FF_REFERENCE_NAME) : json_null());
    json_object_set_new(object, "rounds", json_integer(result->last.round));
    json_object_set_new(object, "weights", json_string(result->best_path.text));
    json_object_set_new(object, "best_round", json_integer(result->best.round));
    json_object_set_new(object, "best_hash", ff_hash_to_json(result->best.weights_hash));
    json_object_set_new(object, "last_weights", json_string(result->last_path.text));
    json_object_set_new(object, "beat_start", json_boolean(result->beat_start));
    ff_print_json(object);
}

static void print_elo(const ff_measured_elo *measured, const char *opponent) {
    if (!measured->pairs) return;
    printf("Elo %s %s\n", ff_elo_text(measured->elo, 0).text, opponent);
}

static void print_text(const ff_learn_result *result) {
    const ff_round_metrics *last = &result->last;
    print_elo(&last->over_reference, "against the reference " FF_REFERENCE_NAME ", at depth 2");
    if (!result->from_init) print_elo(&last->over_start, "over the first weights");
    printf("%d rounds, %" PRIu64 " games, %" PRIu64 " positions in %.1f s (%.1f s of CPU)\n",
           last->round, last->games, last->positions, last->seconds, last->cpu_seconds);
    if (result->best.round != last->round)
        printf("last weights: %s (hash %016" PRIx64 ")\n", result->last_path.text,
               last->weights_hash);
    printf("weights: %s (hash %016" PRIx64 ")\n", result->best_path.text,
           result->best.weights_hash);
    if (result->from_init && last->over_start.pairs)
        printf("Elo %s of the last weights against the start, in %d pairs of games\n",
               ff_elo_text(last->over_start.elo, 0).text, last->over_start.pairs);
}

static void print_warnings(const ff_learn_result *result) {
    const char *best = result->best_path.text;
    const int round = result->best.round;
    if (result->already_finished)
        fputs("the run had already finished; a larger --minutes or --rounds extends it\n", stderr);
    if (result->from_init && !round)
        fprintf(stderr, "nothing beat the start, so '%s' holds the --init weights\n", best);
    else if (round != result->last.round)
        fprintf(stderr, "the last weights did not beat those of round %d, which '%s' holds\n",
                round, best);
    if (result->from_init && round && !result->beat_start)
        fprintf(stderr, "no match has shown '%s' to be surely stronger than the --init weights\n",
                best);
    if (result->disk_is_full) fputs("the last games were not stored; see --disk\n", stderr);
}

static ff_error *lead(const flags *given, const ff_settings *settings, ff_ranks *ranks) {
    const ff_learn_request request = {.folder = given->folder,
                                      .settings = settings,
                                      .opening_file = given->opening_file,
                                      .force = given->force,
                                      .ranks = ranks,
                                      .progress = ff_terminal_progress(),
                                      .draw = ff_report_write};
    ff_learn_result result = {0};
    FF_TRY(ff_report_check(given->folder));
    FF_TRY(ff_learn(&request, &result));
    ff_terminal_clear();
    print_warnings(&result);
    if (given->json)
        print_json(&result);
    else
        print_text(&result);
    return NULL;
}

static ff_error *run(const flags *given, const ff_settings *settings) {
    ff_ranks ranks;
    FF_TRY(ff_ranks_open(&ranks, settings->threads));
    ff_error *error = ff_cluster_leads(&ranks.cluster)
                          ? lead(given, settings, &ranks)
                          : ff_ranks_serve(&ranks, ff_terminal_progress());
    ff_ranks_close(&ranks);
    return error;
}

ff_error *ff_cli_learn(int argc, const char **argv) {
    ff_restart_if_kernel_is_slow(argc, argv);
    flags given = {0};
    FF_TRY(parse_flags(argc, argv, &given));
    ff_settings settings = {0};
    ff_error *error = gather_settings(&given, &settings);
    const char *kernel = error ? NULL : ff_kernel_to_switch_to(given.folder, &settings);
    if (kernel && can_read_again(given.config)) ff_restart_with_kernel(kernel, argc, argv);
    if (!error) error = run(&given, &settings);
    ff_settings_free(&settings);
    return error;
}
