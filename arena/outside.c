#include "arena/outside.h"
#include "arena/drivers/seat.h"
#include "arena/entrant.h"
#include "arena/try_out.h"
#include "base/memory.h"
#include "core/notation.h"
#include <string.h>
#include <xxhash.h>

enum {
    TRIAL_EMPTIES = 8,           /* so few that the trial is quick at any depth */
    SECONDS_FOR_A_MOVE = 1000000 /* nothing is lost by a slow answer, and Ctrl-C ends the wait */
};

/* One thread's copy of the program. */
typedef struct {
    ff_seat seat;
    bool has_game;
    ff_game known; /* the game as the program has it */
} copy;

typedef struct {
    ff_outside_engine engine;
    ff_player player;
    const atomic_bool *stop;
    int threads;
    copy copies[];
} outside;

static bool continues(const ff_game *game, const ff_game *earlier) {
    return ff_board_equal(game->start, earlier->start) &&
           game->start_colour == earlier->start_colour && game->count >= earlier->count &&
           memcmp(game->moves, earlier->moves, (size_t)earlier->count) == 0;
}

/* A game that goes on is not set up again, since that would clear the engine's hash table. */
static ff_fault ask(copy *own, const ff_game *game, ff_turn *turn) {
    const ff_player *player = own->seat.player;
    ff_played_game record;
    ff_record_begin(&record, game);
    if (!own->has_game || !continues(game, &own->known))
        FF_TRY_ENGINE(ff_seat_begin(&own->seat, &record));
    FF_TRY_ENGINE(ff_seat_choose(&own->seat, &record, turn));
    own->known = *game;
    if (player->kind == FF_PLAYER_GTP) ff_error_free(ff_game_play(&own->known, turn->move));
    return FF_NO_FAULT;
}

static ff_error *advise(void *context, int thread, const ff_game *game, ff_advice *out) {
    outside *self = context;
    copy *own = &self->copies[thread];
    if (!ff_player_can_set_up(&self->player, game))
        return FF_FAIL("%s speaks GTP, which cannot set up a board; give moves from the standard "
                       "start, or use an nboard: engine",
                       self->player.name);
    ff_turn turn = {.allowed = SECONDS_FOR_A_MOVE};
    const ff_fault fault = ask(own, game, &turn);
    own->has_game = !fault;
    if (self->stop && atomic_load(self->stop)) return FF_STOPPED();
    char board[FF_BOARD_TEXT];
    if (fault)
        return FF_FAIL("%s failed (%s) in %s: %s", self->player.name, ff_fault_name(fault),
                       ff_board_format(game->board, game->colour, board),
                       own->seat.process->detail);
    if (*turn.bad_score)
        return FF_FAIL("%s gave the score '%s' in %s, so its scores cannot be trusted; it must "
                       "give discs from -64 to 64, with a decimal point",
                       self->player.name, turn.bad_score,
                       ff_board_format(game->board, game->colour, board));
    *out = (ff_advice){.move = turn.move,
                       .score = turn.score,
                       .nodes = (uint64_t)turn.nodes,
                       .seconds = turn.seconds};
    return NULL;
}

/* The first legal move, again and again, leads to an endgame. There has to be a choice in it, since
 * an engine may give a forced move no score. */
static ff_game trial_game(void) {
    ff_game game = ff_game_from(FF_START, FF_BLACK);
    while (ff_board_empties(game.board) > TRIAL_EMPTIES ||
           __builtin_popcountll(ff_board_moves(game.board)) == 1) {
        const uint64_t moves = ff_board_moves(game.board);
        ff_error_free(ff_game_play(&game, moves ? __builtin_ctzll(moves) : FF_PASS));
    }
    return game;
}

/* Shards store this hash, and a folder of them resumes only with the same. */
static ff_error *hash_settings(const ff_player *player, uint64_t *hash) {
    json_auto_t *settings = ff_player_settings_json(player);
    static const char *const left_out[] = {"name", "program_hash", "book", "book_hash",
                                           "book_loss"};
    for (size_t i = 0; i < FF_COUNT(left_out); i++) json_object_del(settings, left_out[i]);
    FF_SCOPED char *text = FF_OWN(json_dumps(settings, JSON_COMPACT | JSON_SORT_KEYS));
    if (!text) return FF_NO_MEMORY();
    *hash = XXH3_64bits_withSeed(text, strlen(text), player->program.hash);
    return NULL;
}

static ff_error *read_player(const char *description, const ff_budget *budget, ff_player *player) {
    FF_TRY(ff_player_parse(description, player));
    /* With one player, no limit is unfair. Commands have a default depth, which GTP cannot take. */
    if (!ff_budget_is_set(&player->budget)) {
        player->budget = *budget;
        if (player->kind == FF_PLAYER_GTP) player->budget.depth = 0;
    }
    FF_TRY(ff_player_settle(player, &FF_UNSET_PLAYER));
    if (player->budget.clock > 0) return FF_USAGE("a clock is for matches; give a movetime");
    return ff_player_open(player, 1);
}

static ff_error *set_up(outside *self, const char *description, const ff_budget *common,
                        const ff_progress *progress) {
    ff_player *player = &self->player;
    ff_error *error = read_player(description, common, player);
    if (error) return FF_WRAP(error, "player '%.200s'", description);
    if (player->kind == FF_PLAYER_GTP && common->depth)
        ff_progress_notef(progress, "GTP has no depth limit: %s plays as its command says",
                          player->name);
    self->engine = (ff_outside_engine){
        .name = player->name, .depth = player->budget.depth, .advise = advise, .context = self};
    const ff_game trial = trial_game();
    FF_TRY(ff_player_try_out(player, &trial, FF_DEFAULT_TIMEOUT, progress,
                             &self->engine.gives_scores));
    for (int i = 0; i < self->threads; i++) {
        FF_TRY(ff_seat_open(&self->copies[i].seat, player, FF_DEFAULT_TIMEOUT, self->stop));
        self->copies[i].seat.wants_labels = true;
    }
    return hash_settings(player, &self->engine.hash);
}

static void release(outside *self) {
    for (int i = 0; i < self->threads; i++) ff_seat_close(&self->copies[i].seat);
    ff_player_free(&self->player);
    free(self);
}

ff_error *ff_outside_open(const char *description, const ff_budget *common, int threads,
                          const ff_progress *progress, ff_outside_engine **out) {
    *out = NULL;
    if (ff_player_kind_of(description) == FF_PLAYER_WEIGHTS) return NULL;
    outside *self = calloc(1, sizeof *self + (size_t)threads * sizeof(copy));
    if (!self) return FF_NO_MEMORY();
    self->threads = threads;
    self->stop = progress ? progress->stop : NULL;
    ff_error *error = set_up(self, description, common, progress);
    if (error)
        release(self);
    else
        *out = &self->engine;
    return error;
}

void ff_outside_close(ff_outside_engine *engine) {
    if (engine) release(engine->context);
}
