#include "arena/review/review.h"
#include "arena/saved/games.h"
#include "arena/saved/result.h"
#include "arena/saved/state.h"
#include "base/destination.h"
#include "base/jobs.h"
#include "base/json/json.h"
#include "base/memory.h"
#include "core/notation.h"
#include "exchange/weights_file.h"
#include "search/player.h"
#include <string.h>

enum { USUAL_DEPTH = 10, LEAST_LEAD_IN_DEPTH = 2, MOST_CHOSEN_DEPTH = 16 };

typedef struct {
    const ff_match_review *review;
    const ff_progress *progress;
    int depth;
    ff_saved_games saved;
    ff_losses *losses; /* by player */
} reviewing;

typedef struct {
    ff_search_player player;
    int opening_moves;
    const atomic_bool *stop;
} judge;

/* The first side is Black in the pair's first game. */
typedef struct {
    ff_judged_moves sides[2];
} judged_pair;

static ff_error *open_judge(void *context, void *worker, const atomic_bool *stop) {
    const reviewing *self = context;
    const ff_match_review *review = self->review;
    judge *own = worker;
    own->opening_moves = review->opening_moves;
    own->stop = stop;
    const ff_search_player_settings settings = {.budget = {.depth = self->depth},
                                                .exact_empties = review->exact_empties,
                                                .selective = true};
    return ff_search_player_open(&own->player, review->weights, &settings);
}

static void close_judge(void *worker) {
    ff_search_player_close(&((judge *)worker)->player);
}

static void judge_game(judge *own, const ff_saved_game *saved, int64_t number, judged_pair *pair) {
    for (int ply = saved->first_ply; ply < saved->end_ply && !atomic_load(own->stop); ply++) {
        const int move = saved->game.moves[ply];
        if (move == FF_PASS) continue;
        const ff_game before = ff_game_prefix(&saved->game, ply);
        const int made = ff_board_empties(before.start) - ff_board_empties(before.board);
        if (made < own->opening_moves) continue;
        ff_search_limits limits = ff_search_player_limits(&own->player, before.board, NULL);
        limits.stop = own->stop;
        ff_search_player_forget(&own->player);
        ff_judged_move judged = {
            .board = before.board,
            .game = number,
            .review = ff_review_move(own->player.search, before.board, move, &limits)};
        judged.review.colour = before.colour;
        const bool by_first = saved->players[before.colour] == pair->sides[0].player;
        ff_judged_moves *side = &pair->sides[by_first ? 0 : 1];
        side->moves[side->count++] = judged;
    }
}

static ff_error *judge_pair(void *context, void *worker, int64_t number, void *result) {
    const ff_saved_game *games = &((const reviewing *)context)->saved.games[2 * number];
    judged_pair *pair = result;
    pair->sides[0].player = games[0].players[FF_BLACK];
    pair->sides[1].player = games[0].players[FF_WHITE];
    for (int i = 0; i < 2; i++) judge_game(worker, &games[i], 2 * number + i + 1, pair);
    return NULL;
}

static ff_error *count_pair(void *context, int64_t number, const void *result, bool *done) {
    (void)done;
    const reviewing *self = context;
    const ff_judged_moves *sides = ((const judged_pair *)result)->sides;
    ff_losses_add_pair(&self->losses[sides[0].player], &sides[0], &sides[1]);
    ff_losses_add_pair(&self->losses[sides[1].player], &sides[1], &sides[0]);
    ff_progress_report(self->progress, "games", 2 * (double)(number + 1),
                       2 * (double)self->saved.pairs);
    return NULL;
}

static double in_discs(double score) {
    return score / FF_DISC;
}

/* Its range of empties, such as "50-41". */
static json_t *phase_name(int phase) {
    if (phase < 0) return json_null();
    const int most = (FF_LOSS_PHASES - phase) * FF_EMPTIES_PER_LOSS_PHASE;
    return json_sprintf("%d-%d", most, most - FF_EMPTIES_PER_LOSS_PHASE + 1);
}

static json_t *phases_json(const ff_losses *losses) {
    json_t *phases = json_array();
    for (int phase = 0; phase < FF_LOSS_PHASES; phase++) {
        const ff_phase_loss *loss = &losses->phases[phase];
        if (!loss->moves) continue;
        const double lost = in_discs((double)loss->lost) / (2 * (double)losses->pairs);
        json_t *object = json_pack("{so sI sI sf}", "empties", phase_name(phase), "moves",
                                   loss->moves, "mistakes", loss->mistakes, "lost", lost);
        ff_json_set_estimate(object, "excess", ff_losses_excess(losses, phase));
        json_array_append_new(phases, object);
    }
    return phases;
}

static json_t *move_json(const ff_judged_move *move) {
    const ff_move_review *review = &move->review;
    char board[FF_BOARD_TEXT];
    // clang-format off
    return json_pack("{sI ss si ss ss sf sf sf sb}",
                     "game", move->game,
                     "board", ff_board_format(move->board, review->colour, board),
                     "empties", ff_board_empties(move->board),
                     "move", ff_move_name(review->move),
                     "best_move", ff_move_name(review->best_move),
                     "score", in_discs(review->played_score),
                     "best_score", in_discs(review->best_score),
                     "loss", in_discs(ff_review_loss(review)),
                     "exact", review->exact);
    // clang-format on
}

static json_t *player_json(const char *name, const ff_losses *losses) {
    json_t *worst = json_array();
    for (int i = 0; i < losses->worst_count; i++)
        json_array_append_new(worst, move_json(&losses->worst[i]));
    // clang-format off
    return json_pack("{ss sI so so so}",
                     "name", name,
                     "games", 2 * losses->pairs,
                     "weakest_phase", phase_name(ff_losses_weakest_phase(losses)),
                     "phases", phases_json(losses),
                     "worst", worst);
    // clang-format on
}

static json_t *result_json(const reviewing *self) {
    json_t *players = json_array();
    for (int i = 0; i < self->saved.player_count; i++)
        json_array_append_new(players, player_json(self->saved.players[i].name, &self->losses[i]));
    // clang-format off
    return json_pack("{ss si sI si si so so}",
                     "format", FF_REVIEW_FORMAT,
                     "version", FF_REVIEW_VERSION,
                     "games", 2 * self->saved.pairs,
                     "depth", self->depth,
                     "exact", self->review->exact_empties,
                     "weights_hash", ff_hash_to_json(ff_weights_hash(self->review->weights)),
                     "players", players);
    // clang-format on
}

/* Whoever reads OBF takes its scores for the truth, so only solved positions get any. */
static void write_problem(FILE *stream, const ff_judged_move *move) {
    const ff_move_review *review = &move->review;
    char board[FF_BOARD_TEXT], best[FF_GGF_MOVE_TEXT], played[FF_GGF_MOVE_TEXT];
    fprintf(stream, "%s;", ff_board_format(move->board, review->colour, board));
    if (review->exact)
        fprintf(stream, " %s:%+d; %s:%+d;", ff_ggf_format_move(review->best_move, NAN, NAN, best),
                review->best_score / FF_DISC, ff_ggf_format_move(review->move, NAN, NAN, played),
                review->played_score / FF_DISC);
    fputc('\n', stream);
}

static ff_error *write_problems(const reviewing *self) {
    ff_atomic_file file;
    FF_TRY(ff_atomic_open(&file, self->review->obf_path));
    for (int player = 0; player < self->saved.player_count; player++)
        for (int i = 0; i < self->losses[player].worst_count; i++)
            write_problem(file.stream, &self->losses[player].worst[i]);
    return ff_export_commit(&file);
}

/* The match's own files are never replaced, and neither are those that it has yet to write. */
static ff_error *refuse_match_files(const ff_match_review *review) {
    static const char *const names[] = {"match.state", "games.ggf", FF_RESULT_FILE, FF_REVIEW_FILE,
                                        "report.html"};
    const char *slash = strrchr(review->obf_path, '/');
    const char *name = slash ? slash + 1 : review->obf_path;
    for (size_t i = 0; i < FF_COUNT(names); i++)
        if (strcmp(name, names[i]) == 0)
            return FF_USAGE("'%s' has the name of a match's own file, and is never replaced; name "
                            "another file",
                            review->obf_path);
    return NULL;
}

static ff_error *check_obf_path(const ff_match_review *review) {
    FF_TRY(refuse_match_files(review));
    char state[FF_PATH_MAX], games[FF_PATH_MAX], weights[FF_PATH_MAX] = "";
    FF_TRY(ff_path_join(state, review->folder, "match.state"));
    FF_TRY(ff_path_join(games, review->folder, "games.ggf"));
    ff_error_free(ff_weights_locate(review->weights_name, weights));
    const char *const inputs[] = {state, games, weights};
    const ff_overwrite overwrite = {
        .force = review->force, .inputs = inputs, .input_count = FF_COUNT(inputs)};
    return ff_destination_check(review->obf_path, overwrite);
}

/* A review's mark is its format. */
static ff_error *check_result_path(const ff_match_review *review) {
    char path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, review->folder, FF_REVIEW_FILE));
    json_auto_t *earlier = json_load_file(path, 0, NULL);
    const char *format = json_string_value(json_object_get(earlier, "format"));
    if (format && strcmp(format, FF_REVIEW_FORMAT) == 0) return NULL;
    return ff_destination_check(path, (ff_overwrite){.force = review->force});
}

/* A judge that sees no further than a player would blame it for being right. */
static ff_error *choose_depth(reviewing *self) {
    const ff_entrant *deepest = self->saved.players;
    for (int i = 1; i < self->saved.player_count; i++)
        if (self->saved.players[i].budget.depth > deepest->budget.depth)
            deepest = &self->saved.players[i];
    const int depth = deepest->budget.depth;
    self->depth = self->review->depth;
    if (self->depth && depth >= self->depth)
        ff_progress_notef(self->progress,
                          "warning: %s searched as deep as its judge does; raise --depth",
                          deepest->name);
    if (self->depth) return NULL;
    self->depth = (int)fmax(USUAL_DEPTH, depth + LEAST_LEAD_IN_DEPTH);
    if (self->depth <= MOST_CHOSEN_DEPTH) return NULL;
    return FF_USAGE("%s searched to depth %d, and a judge that sees further would be slow; say "
                    "how deep it is to search, with --depth",
                    deepest->name, depth);
}

static ff_error *run(reviewing *self, json_t **result) {
    const ff_match_review *review = self->review;
    ff_saved_games *saved = &self->saved;
    if (review->obf_path) FF_TRY(check_obf_path(review));
    FF_TRY(check_result_path(review));
    FF_TRY(ff_saved_games_read(review->folder, review->pairs, saved));
    if (!saved->pairs) return FF_FAIL("the match in '%s' has no games yet", review->folder);
    self->losses = calloc((size_t)saved->player_count, sizeof *self->losses);
    if (!self->losses) return FF_NO_MEMORY();
    for (int i = 0; i < saved->player_count; i++) self->losses[i].worst_wanted = review->worst;
    FF_TRY(choose_depth(self));
    const ff_jobs jobs = {.end = saved->pairs,
                          .threads = review->threads,
                          .context = self,
                          .worker_size = sizeof(judge),
                          .result_size = sizeof(judged_pair),
                          .open = open_judge,
                          .close = close_judge,
                          .run = judge_pair,
                          .count = count_pair};
    FF_TRY(ff_jobs_run(&jobs, self->progress));
    if (ff_progress_stopped(self->progress)) return FF_STOPPED();
    *result = result_json(self);
    FF_TRY(ff_save_json(review->folder, FF_REVIEW_FILE, *result));
    return review->obf_path ? write_problems(self) : NULL;
}

ff_error *ff_match_review_run(const ff_match_review *review, const ff_progress *progress,
                              json_t **result) {
    *result = NULL;
    reviewing self = {.review = review, .progress = progress};
    ff_error *error = run(&self, result);
    free(self.losses);
    ff_saved_games_free(&self.saved);
    return error;
}
