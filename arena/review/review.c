#include "arena/review/review.h"
#include "arena/saved/games.h"
#include "arena/saved/result.h"
#include "arena/saved/state.h"
#include "base/jobs.h"
#include "base/json/json.h"
#include "base/memory.h"
#include "core/notation.h"
#include "exchange/weights_file.h"
#include "search/player.h"

typedef struct {
    const ff_match_review *review;
    const ff_progress *progress;
    ff_saved_games saved;
    ff_losses *losses; /* by player */
} reviewing;

typedef struct {
    ff_search_player player;
    const atomic_bool *stop;
} judge;

/* The first side is Black in the pair's first game. */
typedef struct {
    ff_judged_moves sides[2];
} judged_pair;

static ff_error *open_judge(void *context, void *worker, const atomic_bool *stop) {
    const ff_match_review *review = ((const reviewing *)context)->review;
    judge *own = worker;
    own->stop = stop;
    const ff_search_player_settings settings = {.budget = {.depth = review->depth},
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
                     "depth", self->review->depth,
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
    return ff_atomic_commit(&file);
}

static ff_error *run(reviewing *self, json_t **result) {
    const ff_match_review *review = self->review;
    ff_saved_games *saved = &self->saved;
    FF_TRY(ff_saved_games_read(review->folder, review->pairs, saved));
    if (!saved->pairs) return FF_FAIL("the match in '%s' has no games yet", review->folder);
    self->losses = calloc((size_t)saved->player_count, sizeof *self->losses);
    if (!self->losses) return FF_NO_MEMORY();
    for (int i = 0; i < saved->player_count; i++) {
        self->losses[i].worst_wanted = review->worst;
        if (saved->players[i].budget.depth >= review->depth)
            ff_progress_notef(self->progress,
                              "warning: %s searched as deep as its judge does; raise --depth",
                              saved->players[i].name);
    }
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
