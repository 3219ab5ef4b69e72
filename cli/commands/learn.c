#include "learn/learn.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/output.h"
#include "learn/config.h"
#include "report/report.h"
#include <inttypes.h>

static const ff_usage usage = {
    "learn DIR [--minutes M | --rounds N]",
    "Learns an evaluator by playing itself, and leaves best.h5 and report.html in DIR.\n"
    "Ctrl-C saves. The same command resumes, and a larger budget extends a finished run.",
    "flipforge learn runs/first --minutes 2", 1, 1};

typedef struct {
    const char *folder, *config, *values[FF_SET_COUNT];
    bool json;
} flags;

static ff_error *parse_flags(int argc, const char **argv, flags *out) {
    ff_option options[FF_SET_COUNT + 3] = {
        [FF_SET_COUNT] = {.name = "config",
                          .type = FF_TEXT,
                          .value = &out->config,
                          .argument = "FILE",
                          .help = "read settings from a file, such as a run's settings.ini"},
        FF_JSON_OPTION(&out->json)};
    for (ff_setting i = 0; i < FF_SET_COUNT; i++) {
        const ff_setting_info *about = ff_setting_about(i);
        options[i] = (ff_option){.name = about->name,
                                 .type = FF_TEXT,
                                 .value = &out->values[i],
                                 .argument = about->argument,
                                 .help = about->help};
    }
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    out->folder = arguments.items[0];
    if (out->values[FF_SET_MINUTES] && out->values[FF_SET_ROUNDS])
        return FF_USAGE("give --minutes or --rounds, not both");
    return NULL;
}

/* Flags win over the file, and so over any plans in it that they would contradict. */
static ff_error *gather_settings(const flags *given, ff_settings *settings) {
    if (given->config) FF_TRY(ff_config_read(given->config, settings));
    for (ff_setting i = 0; i < FF_SET_COUNT; i++) {
        if (!given->values[i]) continue;
        char label[32];
        snprintf(label, sizeof label, "--%s", ff_setting_about(i)->name);
        FF_TRY(ff_settings_set(settings, i, label, given->values[i]));
        const bool replans = i == FF_SET_MINUTES || (i >= FF_SET_GAMES && i <= FF_SET_RATE);
        if (!replans || !settings->plans.count) continue;
        fprintf(stderr, "%s replaces the plans in the settings file\n", label);
        ff_settings_free(settings);
    }
    return NULL;
}

static void print_result(const ff_learn_result *result, bool json) {
    const ff_round_metrics *last = &result->last;
    ff_terminal_clear();
    if (result->already_finished)
        fputs("the run had already finished; a larger --minutes or --rounds extends it\n", stderr);
    if (json) {
        json_t *object = ff_metrics_to_json(last);
        static const char *const of_one_round[] = {
            "round",     "time",     "plan",        "games_per_second", "positions_per_second",
            "data_hash", "snapshot", "ends_budget", "check_pairs",      NULL};
        for (const char *const *key = of_one_round; *key; key++) json_object_del(object, *key);
        json_object_set_new(object, "rounds", json_integer(last->round));
        json_object_set_new(object, "weights", json_string(result->best));
        ff_print_json(object);
        return;
    }
    printf("%d rounds, %" PRIu64 " games, %" PRIu64 " positions in %.1f s (%.1f s of CPU)\n",
           last->round, last->games, last->positions, last->seconds, last->cpu_seconds);
    if (last->check_pairs)
        printf("Elo %+.0f (%+.0f to %+.0f) over the first weights\n", last->elo, last->elo_low,
               last->elo_high);
    printf("weights: %s (hash %016" PRIx64 ")\n", result->best, last->weights_hash);
}

static ff_error *run(const flags *given, const ff_settings *settings) {
    ff_ranks ranks;
    FF_TRY(ff_ranks_open(&ranks, settings->threads));
    const ff_learn_request request = {.folder = given->folder,
                                      .settings = settings,
                                      .ranks = &ranks,
                                      .progress = ff_terminal_progress(),
                                      .draw = ff_report_write};
    const bool leads = ranks.link.rank == 0;
    ff_learn_result result = {0};
    ff_error *error =
        leads ? ff_learn(&request, &result) : ff_ranks_serve(&ranks, request.progress);
    if (leads && !error) print_result(&result, given->json);
    ff_ranks_close(&ranks);
    return error;
}

ff_error *ff_cli_learn(int argc, const char **argv) {
    flags given = {0};
    FF_TRY(parse_flags(argc, argv, &given));
    ff_settings settings = {0};
    ff_error *error = gather_settings(&given, &settings);
    if (!error) error = run(&given, &settings);
    ff_settings_free(&settings);
    return error;
}
