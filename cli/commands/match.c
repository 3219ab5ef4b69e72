#include "arena/saved/result.h"
#include "arena/try_out.h"
#include "base/memory.h"
#include "base/number.h"
#include "cli/commands.h"
#include "cli/match_print.h"
#include "cli/options_games.h"
#include "cli/output.h"
#include "report/report.h"
#include <string.h>
#include <strings.h>

enum { MOST_FOR_A_ROUND_ROBIN = 10 /* players, without a word on --opponents */ };
#define DEFAULT_ERROR_RATE 0.05
#define LEAST_ERROR_RATE 1e-9
#define MOST_ERROR_RATE 0.49

typedef struct {
    const char *bounds, *model, *require;
    bool adjusted; /* by a flag that needs --sprt */
    ff_sprt test;
    ff_verdict required; /* FF_UNDECIDED: none */
} sprt_flags;

typedef struct {
    ff_texts descriptions;
    int pairs;
    bool repeat;
    sprt_flags sprt;
    ff_game_flags games;
    ff_player players[FF_MAX_PLAYERS];
} request;

static void sprt_options(void *target, ff_option_list *list) {
    sprt_flags *flags = target;
    const ff_option options[] = {{.name = "sprt",
                                  .type = FF_TEXT,
                                  .value = &flags->bounds,
                                  .argument = "E0,E1",
                                  .help = "stop once A's lead is shown to be E0 or E1 Elo"},
                                 FF_MORE_OPTIONS,
                                 {.name = "require",
                                  .type = FF_TEXT,
                                  .value = &flags->require,
                                  .argument = "h1|h0",
                                  .help = "exit with status 3 unless that is the SPRT's verdict",
                                  .given = &flags->adjusted},
                                 {.name = "sprt-model",
                                  .type = FF_TEXT,
                                  .value = &flags->model,
                                  .argument = "MODEL",
                                  .help = "logistic (default) or normalized Elo",
                                  .given = &flags->adjusted},
                                 {.name = "alpha",
                                  .type = FF_REAL,
                                  .value = &flags->test.alpha,
                                  .argument = "P",
                                  .help = "the SPRT's risk of wrongly accepting E1 (default: 0.05)",
                                  .low = LEAST_ERROR_RATE,
                                  .high = MOST_ERROR_RATE,
                                  .given = &flags->adjusted},
                                 {.name = "beta",
                                  .type = FF_REAL,
                                  .value = &flags->test.beta,
                                  .argument = "P",
                                  .help = "the SPRT's risk of wrongly accepting E0 (default: 0.05)",
                                  .low = LEAST_ERROR_RATE,
                                  .high = MOST_ERROR_RATE,
                                  .given = &flags->adjusted},
                                 {0}};
    ff_option_list_add(list, options);
}

static ff_error *parse_arguments(int argc, const char **argv, request *self) {
    static const ff_usage usage = {
        .usage = "match A B [C...] [OPTIONS]",
        .about =
            "Plays each opening with both colours, and reports the result for A. Three or more\n"
            "players play a round robin. A player is weights, nboard:COMMAND or gtp:COMMAND,\n"
            "followed by any of ,name= ,dir= ,depth= ,nodes= ,movetime= ,clock= ,exact=\n"
            ",probcut= ,book= ,book-loss= ,option.NAME= ,init= and ,log=.\n"
            "A player with a limit of its own ignores the common limits. New players join a\n"
            "saved match, and only the missing games are played. Runs under mpirun too.",
        .example =
            "flipforge match runs/first 'nboard:./edax -nboard -n 1,dir=edax,depth=2' --depth 6",
        .min_arguments = 2,
        .max_arguments = FF_MAX_PLAYERS};
    const ff_option options[] = {
        {.name = "pairs",
         .type = FF_INT,
         .value = &self->pairs,
         .argument = "N",
         .help = "openings for each pairing (default: 500; with --sprt, all)",
         .low = 1,
         .high = FF_MAX_PAIRS},
        {.name = "out",
         .type = FF_TEXT,
         .value = &self->games.match.folder,
         .argument = "DIR",
         .help = "save the games and the result here, and resume from here"},
        FF_OPTION_GROUP(sprt_options, &self->sprt),
        FF_GAME_OPTIONS(&self->games),
        FF_MORE_OPTIONS,
        {.name = "opponents",
         .type = FF_INT,
         .value = &self->games.match.opponents,
         .argument = "N",
         .help = "each player meets only N others: those that tell most",
         .low = 2,
         .high = FF_MAX_PLAYERS},
        {.name = "gauntlet",
         .type = FF_FLAG,
         .value = &self->games.match.gauntlet,
         .help = "A meets each of the others, who do not meet"},
        {.name = "repeat",
         .type = FF_FLAG,
         .value = &self->repeat,
         .help = "use the openings again when they run out"},
        FF_OUTSIDE_ENGINE_OPTIONS(&self->games),
        {0}};
    return ff_options_parse(argc, argv, &usage, options, &self->descriptions);
}

static ff_error *read_bounds(const char *bounds, ff_sprt *test) {
    const char *comma = strchr(bounds, ',');
    if (!comma) return FF_USAGE("--sprt needs two Elo differences, such as 0,10");
    FF_SCOPED char *first = FF_OWN(strndup(bounds, (size_t)(comma - bounds)));
    if (!first) return FF_NO_MEMORY();
    const double most = test->normalized ? FF_SPRT_MAX_NORMALIZED : FF_SPRT_MAX_LOGISTIC;
    FF_TRY(ff_parse_real("--sprt", first, -most, most, &test->elo0));
    FF_TRY(ff_parse_real("--sprt", comma + 1 + strspn(comma + 1, " "), -most, most, &test->elo1));
    return test->elo0 < test->elo1 ? NULL : FF_USAGE("--sprt needs E0 below E1, such as 0,10");
}

static ff_error *read_sprt(sprt_flags *flags, int player_count) {
    if (!flags->bounds && flags->adjusted)
        return FF_USAGE("--require, --alpha, --beta and --sprt-model need --sprt");
    if (!flags->bounds) return NULL;
    if (player_count > 2) return FF_USAGE("--sprt compares two players, not more");
    flags->test.normalized = strcmp(flags->model, "normalized") == 0;
    if (!flags->test.normalized && strcmp(flags->model, "logistic") != 0)
        return FF_USAGE("--sprt-model must be logistic or normalized, not '%s'", flags->model);
    for (ff_verdict verdict = FF_H0; flags->require && verdict <= FF_H1; verdict++)
        if (strcasecmp(flags->require, ff_verdict_name(verdict)) == 0) flags->required = verdict;
    if (flags->require && !flags->required)
        return FF_USAGE("--require must be h1 or h0, not '%s'", flags->require);
    return read_bounds(flags->bounds, &flags->test);
}

static ff_error *print_result(const request *self, const ff_standings *standings) {
    const ff_match *match = &self->games.match;
    if (self->games.json)
        ff_print_json(ff_match_result_json(match, standings));
    else if (!standings->has_faulty_player)
        ff_match_print(match, standings);
    fflush(stdout);
    ff_match_print_warnings(match, standings);
    FF_TRY(ff_match_require_result(match, standings));
    const ff_verdict verdict = standings->sprt.verdict;
    if (!self->sprt.required || verdict == self->sprt.required) return NULL;
    return ff_error_new(FF_NOT_MET, NULL, "%s was required, and the verdict is %s",
                        ff_verdict_name(self->sprt.required), ff_verdict_name(verdict));
}

static ff_error *play(const request *self) {
    ff_match_display display;
    ff_match_display_start(&display, &self->games.match);
    ff_standings *standings = NULL;
    ff_error *error =
        ff_match_run(&self->games.match, &display.progress, &display.watcher, &standings);
    ff_match_display_clear(&display);
    if (error) return error;
    const char *folder = self->games.match.folder;
    ff_error *drawing = folder ? ff_report_refresh(folder) : NULL;
    error = print_result(self, standings);
    ff_standings_free(standings);
    if (error) ff_error_free(drawing);
    return error ? error : drawing;
}

/* A test would take each copy of a game for new evidence. */
static ff_error *refuse_copied_games(const ff_match *match) {
    if (!match->sprt || match->pairs <= (int64_t)match->openings->count) return NULL;
    for (int i = 0; i < match->player_count; i++) {
        const ff_player *player = &match->players[i];
        if (player->kind != FF_PLAYER_WEIGHTS || ff_budget_is_timed(&player->budget) ||
            player->book.path)
            return NULL;
    }
    return FF_USAGE("without a limit of time these players repeat their games, so --sprt cannot "
                    "use an opening twice; drop --repeat, and give more --openings");
}

/* With no limit at all, only some players get the usual depth. */
static void state_unequal_limits(const request *self, const ff_progress *progress) {
    if (ff_budget_is_set(&self->games.common.budget)) return;
    for (int i = 0; i < self->games.match.player_count; i++)
        if (!ff_budget_is_set(&self->players[i].budget))
            ff_progress_notef(progress,
                              "%s plays at the level that its command sets; weights with no limit "
                              "search to depth %d",
                              self->players[i].name, FF_DEFAULT_MATCH_DEPTH);
}

static ff_error *run(void *context) {
    request *self = context;
    ff_match *match = &self->games.match;
    if (match->folder) FF_TRY(ff_report_check(match->folder));
    FF_TRY(read_sprt(&self->sprt, self->descriptions.count));
    if (self->sprt.bounds) match->sprt = &self->sprt.test;
    FF_TRY(ff_game_flags_read(&self->games));
    match->players = self->players;
    for (int i = 0; i < self->descriptions.count; i++)
        FF_TRY(ff_game_flags_open_player(&self->games, self->descriptions.items[i],
                                         &self->players[match->player_count++]));
    ff_players_rename_twins(self->players, match->player_count);
    const ff_progress *progress = ff_terminal_progress();
    ff_match_plan_pairs(match, self->pairs, self->repeat, progress);
    FF_TRY(refuse_copied_games(match));
    state_unequal_limits(self, progress);
    if (match->player_count > MOST_FOR_A_ROUND_ROBIN && !match->opponents && !match->gauntlet)
        ff_progress_note(progress, "all meet all; --opponents 4 would play only the pairings "
                                   "that tell most");
    FF_TRY(ff_players_try_out(self->players, match->player_count, match->openings, match->timeout,
                              progress));
    return play(self);
}

ff_error *ff_cli_match(int argc, const char **argv) {
    request self = {.sprt = {.model = "logistic",
                             .test = {.alpha = DEFAULT_ERROR_RATE, .beta = DEFAULT_ERROR_RATE}}};
    ff_game_flags_init(&self.games);
    ff_error *error = parse_arguments(argc, argv, &self);
    if (!error) error = ff_game_flags_lead(&self.games, run, &self);
    for (int i = 0; i < self.games.match.player_count; i++) ff_player_free(&self.players[i]);
    ff_game_flags_free(&self.games);
    return error;
}
