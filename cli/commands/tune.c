#include "arena/tune/tune.h"
#include "arena/stats/elo_text.h"
#include "cli/commands.h"
#include "cli/options_games.h"
#include "cli/output.h"
#include "report/report.h"
#include "report/values.h"

enum { DEFAULT_PAIRS = 4000, DEFAULT_CONFIRMING_PAIRS = 1000 };

typedef struct {
    ff_texts players, parameters;
    int pairs, confirming_pairs;
    ff_game_flags games;
    ff_player player;
    ff_tuning tuning;
} request;

static ff_error *parse_arguments(int argc, const char **argv, request *self) {
    static const ff_usage usage = {
        .usage = "tune PLAYER --param NAME=START,MIN,MAX... --out DIR",
        .about =
            "Tunes the options of our search or of an outside engine by games against itself,\n"
            "then plays the outcome against the start, on fresh openings. PLAYER is as in\n"
            "match. Leaves a chart of each parameter in DIR; the same command resumes.",
        .example = "flipforge tune default --param probcut_margin=120,0,400 --nodes 2000 --out t",
        .min_arguments = 1,
        .max_arguments = 1};
    const ff_option options[] = {
        {.name = "param",
         .type = FF_TEXTS,
         .value = &self->parameters,
         .argument = "NAME=START,MIN,MAX",
         .help = "an option to tune; a whole number unless there is a decimal point"},
        {.name = "out",
         .type = FF_TEXT,
         .value = &self->tuning.folder,
         .argument = "DIR",
         .help = "save the tuning here, and resume from here"},
        {.name = "pairs",
         .type = FF_INT,
         .value = &self->pairs,
         .argument = "N",
         .help = "pairs of games to tune by (default: 4000)",
         .low = 1,
         .high = FF_MAX_PAIRS},
        {.name = "confirm",
         .type = FF_INT,
         .value = &self->confirming_pairs,
         .argument = "N",
         .help = "pairs in the confirming match (default: 1000)",
         .high = FF_MAX_PAIRS},
        FF_OUTSIDE_ENGINE_OPTIONS(&self->games),
        FF_GAME_OPTIONS(&self->games),
        {0}};
    return ff_options_parse(argc, argv, &usage, options, &self->players);
}

static ff_error *read_parameters(const ff_texts *texts, ff_tuning *tuning) {
    if (texts->count < 1 || texts->count > FF_MAX_TUNED)
        return FF_USAGE("give --param NAME=START,MIN,MAX from 1 to %d times", FF_MAX_TUNED);
    for (int i = 0; i < texts->count; i++) {
        ff_error *error = ff_tuned_parameter_parse(texts->items[i], &tuning->parameters[i]);
        if (error) return FF_WRAP(error, "--param %.200s", texts->items[i]);
    }
    tuning->parameter_count = texts->count;
    return NULL;
}

static void print_result(const json_t *result) {
    printf("%-24s %12s %12s\n", "Parameter", "Start", "Tuned");
    size_t i = 0;
    const json_t *parameter = NULL;
    json_array_foreach(json_object_get(result, "parameters"), i, parameter) {
        printf("%-24s %12g %12g\n", ff_json_text(parameter, "name"),
               ff_json_number(parameter, "start"), ff_json_number(parameter, "value"));
    }
    const json_t *match = json_object_get(result, "match");
    const ff_estimate elo = {.value = ff_json_number(match, "elo"),
                             .low = ff_json_number(match, "elo_low"),
                             .high = ff_json_number(match, "elo_high")};
    if (json_is_object(match))
        printf("\nTuned against start, in %.0f games from fresh openings, in Elo: %s\n",
               ff_json_number(match, "games"), ff_elo_text(elo, 1).text);
    if (json_is_true(json_object_get(result, "confirmed")))
        printf("The gain is confirmed. Add to the player: %s\n", ff_json_text(result, "options"));
    else
        puts("No gain is confirmed: keep the starting values, or play more with --confirm.");
}

static ff_error *tune(const request *self) {
    json_auto_t *result = NULL;
    ff_error *error = ff_tune(&self->tuning, ff_terminal_progress(), &result);
    ff_terminal_clear();
    if (!result) return error;
    if (self->games.json) ff_print_json(json_incref(result));
    if (!self->games.json && !error) print_result(result);
    ff_error *drawing = ff_report_refresh(self->tuning.folder);
    if (error) ff_error_free(drawing);
    return error ? error : drawing;
}

static ff_error *run(void *context) {
    request *self = context;
    ff_tuning *tuning = &self->tuning;
    if (!tuning->folder) return FF_USAGE("say where to save the tuning, with --out DIR");
    FF_TRY(ff_report_check(tuning->folder));
    FF_TRY(read_parameters(&self->parameters, tuning));
    FF_TRY(ff_game_flags_read(&self->games));
    FF_TRY(ff_game_flags_open_player(&self->games, self->players.items[0], &self->player));
    tuning->player = &self->player;
    tuning->pairs = self->pairs;
    tuning->confirming_pairs = self->confirming_pairs;
    tuning->seed = self->games.seed;
    tuning->conditions = &self->games.match;
    return tune(self);
}

ff_error *ff_cli_tune(int argc, const char **argv) {
    request self = {.pairs = DEFAULT_PAIRS, .confirming_pairs = DEFAULT_CONFIRMING_PAIRS};
    ff_game_flags_init(&self.games);
    ff_error *error = parse_arguments(argc, argv, &self);
    if (!error) error = ff_game_flags_lead(&self.games, run, &self);
    ff_player_free(&self.player);
    ff_game_flags_free(&self.games);
    return error;
}
