#include "cli/match_print.h"
#include "arena/stats/elo_text.h"
#include "base/clock.h"
#include "cli/output.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    LIVE_PLAYERS = 16,
    PAIRING_LINES = 8,
    MOST_LISTED_PAIRINGS = 10,
    MOST_IN_A_CROSSTABLE = 16, /* players */
    TELLING_TIES = 5           /* so many pairs tied to the disc are no accident */
};
#define SECONDS_BETWEEN_DRAWINGS 0.25
#define TOLERATED_OVERRUN 1.5 /* of a movetime, on average */

typedef struct {
    char text[96];
} figure;

static figure number(const char *format, double value) {
    figure out = {"n/a"};
    if (isfinite(value)) snprintf(out.text, sizeof out.text, format, value);
    return out;
}

static figure estimate(const char *format, ff_estimate range, double scale) {
    figure out = number(format, scale * range.value);
    const size_t used = strlen(out.text);
    if (isfinite(range.value))
        snprintf(out.text + used, sizeof out.text - used,
                 isnan(range.low) ? " (n/a)" : " (%s to %s)",
                 number(format, scale * range.low).text, number(format, scale * range.high).text);
    return out;
}

static const char *name_of(const ff_standings *standings, int player) {
    return standings->standings[player].player.name;
}

/* Each function that prints standings returns the number of lines. */
static int print_pairing(FILE *stream, const ff_standings *standings, const ff_pairing *pairing) {
    const ff_tally *tally = &pairing->tally;
    const ff_tally_figures summary = ff_tally_figures_of(tally);
    const int64_t forfeited = ff_tally_pairs(tally) - tally->margin_pairs;
    fprintf(stream, "%s against %s\n", name_of(standings, pairing->first),
            name_of(standings, pairing->second));
    fprintf(stream, "  Games  %" PRId64 ": %" PRId64 " won, %" PRId64 " drawn, %" PRId64 " lost\n",
            2 * ff_tally_pairs(tally), tally->wins, tally->draws, tally->losses);
    fputs("  Pairs ", stream);
    for (int i = 0; i < FF_PAIR_RESULTS; i++) fprintf(stream, " %" PRId64, tally->pentanomial[i]);
    fprintf(stream, " (with 0, 0.5, 1, 1.5, 2 points)\n  Score  %s\n",
            estimate("%.1f%%", summary.score, 100).text);
    fprintf(stream, "  Elo    %s\n", ff_elo_text(summary.elo, 1).text);
    fprintf(stream, "  nElo   %s\n", estimate("%+.1f", summary.normalized_elo, 1).text);
    fprintf(stream, "  Discs  %s", estimate("%+.2f", summary.discs, 1).text);
    if (forfeited) fprintf(stream, ", without %" PRId64 " pairs that had a forfeit", forfeited);
    fprintf(stream, "\n  LOS    %s\n", number("%.1f%%", 100 * summary.los).text);
    return PAIRING_LINES;
}

static int print_sprt(FILE *stream, const ff_sprt *sprt, const ff_sprt_state *state) {
    if (!sprt) return 0;
    fprintf(stream, "  SPRT   %s%s: LLR %.2f (%.2f to %.2f), H0 %+g and H1 %+g %s Elo\n",
            ff_verdict_name(state->verdict), state->verdict ? " accepted" : "", state->llr,
            state->lower, state->upper, sprt->elo0, sprt->elo1,
            sprt->normalized ? "normalized" : "logistic");
    return 1;
}

/* By rating once there are any, and until then by score. Those without either come last. */
static double rank_key(const ff_standing *standing, bool rated) {
    const double key =
        rated ? standing->rating.value : ff_tally_figures_of(&standing->tally).score.value;
    return isnan(key) ? -INFINITY : key;
}

typedef struct {
    int players[FF_MAX_PLAYERS]; /* the best first */
    int width;                   /* of the longest name */
    bool rated;
} ranking;

static ranking rank_players(const ff_standings *standings, bool rated) {
    const ff_standing *all = standings->standings;
    ranking out = {.width = (int)strlen("Player"), .rated = rated};
    for (int i = 0; i < standings->player_count; i++) {
        int place = i;
        for (; place && rank_key(&all[out.players[place - 1]], rated) < rank_key(&all[i], rated);
             place--)
            out.players[place] = out.players[place - 1];
        out.players[place] = i;
        out.width = (int)fmax(out.width, (double)strlen(name_of(standings, i)));
    }
    return out;
}

static void print_player(FILE *stream, const ff_standings *standings, const ranking *ranks,
                         int place) {
    const int player = ranks->players[place];
    const ff_standing *standing = &standings->standings[player];
    const ff_effort *effort = &standing->effort;
    const double moves = effort->moves ? (double)effort->moves : NAN;
    if (ranks->rated) fprintf(stream, "%2d ", place + 1);
    fprintf(stream, "%-*s", ranks->width, standing->player.name);
    if (ranks->rated)
        fprintf(stream, "  %-24s",
                player == standings->anchor ? "0" : ff_elo_text(standing->rating, 0).text);
    fprintf(stream, " %7" PRId64 " %7s %10s %11s", 2 * ff_tally_pairs(&standing->tally),
            number("%.1f%%", 100 * ff_tally_figures_of(&standing->tally).score.value).text,
            number("%.3f", 1000 * effort->seconds / moves).text,
            number("%.0f", effort->nodes ? (double)effort->nodes / moves : NAN).text);
    if (standing->absent) fputs("  [absent]", stream);
    for (ff_fault fault = FF_NO_FAULT + 1; fault < FF_FAULTS; fault++)
        if (standing->forfeits[fault])
            fprintf(stream, "  [%" PRId64 " forfeited: %s]", standing->forfeits[fault],
                    ff_fault_name(fault));
    fputc('\n', stream);
}

static int print_list(FILE *stream, const ff_standings *standings, const ranking *ranks, int most) {
    const int shown = standings->player_count < most ? standings->player_count : most;
    if (ranks->rated)
        fprintf(stream, " # %-*s  %-24s", ranks->width, "Player", "Rating");
    else
        fprintf(stream, "%-*s", ranks->width, "Player");
    fputs("   Games   Score    ms/move  nodes/move\n", stream);
    for (int place = 0; place < shown; place++) print_player(stream, standings, ranks, place);
    return shown + 1;
}

static void print_pairing_lines(const ff_standings *standings) {
    putchar('\n');
    for (int i = 0; i < standings->pairing_count; i++) {
        const ff_pairing *pairing = &standings->pairings[i];
        if (!ff_tally_pairs(&pairing->tally)) continue;
        const ff_tally_figures figures = ff_tally_figures_of(&pairing->tally);
        printf("%s against %s: %.1f%%, Elo %s\n", name_of(standings, pairing->first),
               name_of(standings, pairing->second), 100 * figures.score.value,
               ff_elo_text(figures.elo, 0).text);
    }
}

static figure percent_against(const ff_standings *standings, int player, int opponent) {
    const ff_pairing *pairing = ff_standings_pairing(standings, player, opponent);
    if (!pairing || !ff_tally_pairs(&pairing->tally)) return (figure){"."};
    const double score = ff_tally_figures_of(&pairing->tally).score.value;
    return number("%.0f", 100 * (pairing->first == player ? score : 1 - score));
}

static void print_crosstable(const ff_standings *standings, const ranking *ranks) {
    printf("\n # %-*s", ranks->width, "Score%");
    for (int column = 0; column < standings->player_count; column++) printf(" %3d", column + 1);
    for (int row = 0; row < standings->player_count; row++) {
        const int player = ranks->players[row];
        printf("\n%2d %-*s", row + 1, ranks->width, name_of(standings, player));
        for (int column = 0; column < standings->player_count; column++)
            printf(" %3s", percent_against(standings, player, ranks->players[column]).text);
    }
    putchar('\n');
}

/* The list, and as much of the pairings as can be taken in. --json has them all. */
static void print_tournament(const ff_standings *standings) {
    const ranking ranks = rank_players(standings, true);
    print_list(stdout, standings, &ranks, FF_MAX_PLAYERS);
    if (standings->virtual_draws)
        puts("To keep the ratings finite, a virtual draw was added to each one-sided pairing.");
    if (standings->pairing_count <= MOST_LISTED_PAIRINGS)
        print_pairing_lines(standings);
    else if (standings->player_count <= MOST_IN_A_CROSSTABLE)
        print_crosstable(standings, &ranks);
}

static void print_two_players(const ff_match *match, const ff_standings *standings) {
    if (standings->pairing_count) print_pairing(stdout, standings, &standings->pairings[0]);
    print_sprt(stdout, match->sprt, &standings->sprt);
    putchar('\n');
    const ranking ranks = rank_players(standings, false);
    print_list(stdout, standings, &ranks, FF_MAX_PLAYERS);
}

/* What a player with a time limit really took, beside that limit. */
static void print_time_use(const ff_standing *standing) {
    const ff_entrant *player = &standing->player;
    const ff_budget *budget = &player->budget;
    const ff_effort *effort = &standing->effort;
    if (!ff_budget_is_timed(budget) || !effort->moves) return;
    const double games = 2 * (double)ff_tally_pairs(&standing->tally);
    if (budget->clock > 0)
        printf("%s had a clock of %g+%g s, and took %.3f s a game", player->name, budget->clock,
               budget->increment, effort->seconds / games);
    else
        printf("%s had %g ms a move, and took %.1f ms", player->name, 1000 * budget->movetime,
               1000 * effort->seconds / (double)effort->moves);
    printf("; its longest move took %.1f ms.\n", 1000 * effort->longest_seconds);
}

void ff_match_print(const ff_match *match, const ff_standings *standings) {
    if (standings->player_count == 2)
        print_two_players(match, standings);
    else
        print_tournament(standings);
    for (int i = 0; i < match->player_count; i++) print_time_use(&standings->standings[i]);
    printf("\nRanges are 95%% intervals%s. %zu of %" PRId64 " games are distinct.\n",
           standings->sprt.verdict ? ", biased by the SPRT's stop" : "", standings->games.count,
           2 * standings->pairs);
    printf("Time: %.2f s; over all threads, %.2f s of search and %.2f s of adjudication.\n",
           standings->wall_seconds, ff_standings_search_seconds(standings),
           standings->adjudication_seconds);
}

static bool are_meant_to_differ(const ff_player *a, const ff_player *b) {
    if (strcmp(a->source, b->source) != 0 || a->option_count != b->option_count) return true;
    for (int i = 0; i < a->option_count; i++)
        if (strcmp(a->options[i].name, b->options[i].name) != 0 ||
            strcmp(a->options[i].value, b->options[i].value) != 0)
            return true;
    return false;
}

void ff_match_print_warnings(const ff_match *match, const ff_standings *standings) {
    for (int i = 0; i < standings->pairing_count; i++) {
        const ff_pairing *pairing = &standings->pairings[i];
        if (!pairing->allowed) continue;
        const ff_player *a = &match->players[pairing->first];
        const ff_player *b = &match->players[pairing->second];
        if (pairing->tally.margin_pairs >= TELLING_TIES && !pairing->tally.margin_squares &&
            are_meant_to_differ(a, b))
            fprintf(stderr,
                    "warning: %s and %s tied every pair to the disc; check that they differ\n",
                    name_of(standings, pairing->first), name_of(standings, pairing->second));
    }
    for (int i = 0; i < match->player_count; i++) {
        const ff_effort *effort = &standings->standings[i].effort;
        const double movetime = match->players[i].budget.movetime;
        if (movetime > 0 && effort->seconds > TOLERATED_OVERRUN * movetime * (double)effort->moves)
            fprintf(stderr, "warning: %s took far longer than its movetime\n",
                    name_of(standings, i));
    }
}

void ff_match_display_clear(ff_match_display *display) {
    ff_terminal_clear();
    if (display->lines) fprintf(stderr, "\033[%dA\033[J", display->lines);
    display->lines = 0;
}

static void note(void *context, const char *line) {
    ff_match_display *display = context;
    ff_match_display_clear(display);
    ff_progress_note(display->terminal, line);
}

static void update(void *context, const ff_standings *standings) {
    ff_match_display *display = context;
    const ff_match *match = display->match;
    if (display->live && ff_now() > display->drawn + SECONDS_BETWEEN_DRAWINGS) {
        display->drawn = ff_now();
        ff_match_display_clear(display);
        fputs("\033[?7l", stderr); /* a line that wrapped would spoil the count */
        if (match->player_count == 2) {
            display->lines += print_pairing(stderr, standings, &standings->pairings[0]);
            display->lines += print_sprt(stderr, match->sprt, &standings->sprt);
        }
        const ranking ranks = rank_players(standings, false);
        display->lines += print_list(stderr, standings, &ranks, LIVE_PLAYERS);
        fputs("\033[?7h", stderr);
    }
    ff_progress_report(display->terminal, "games", 2 * (double)standings->pairs,
                       2 * (double)standings->scheduled);
}

void ff_match_display_start(ff_match_display *display, const ff_match *match) {
    const ff_progress *terminal = ff_terminal_progress();
    *display = (ff_match_display){
        .match = match,
        .terminal = terminal,
        .live = isatty(STDERR_FILENO),
        .progress = {.note = note, .context = display, .stop = terminal->stop},
        .watcher = {.update = update, .context = display},
    };
}
