/* The part of ffengine.h that puts our search in an author's program. */
#include "base/system/c_locale.h"
#include "engine/player.h"
#include "ffengine.h"
#include <stdlib.h>
#include <string.h>

_Static_assert(FFENGINE_PASS == FF_PASS && FFENGINE_NO_MOVE == FF_NO_MOVE &&
                   FFENGINE_MAX_DEPTH == FF_MAX_DEPTH && FFENGINE_MAX_LINE == FF_MAX_PLIES,
               "ffengine.h restates these");

struct ffengine {
    ff_engine_options options;
    ff_book book;
    ff_engine_player player;
    atomic_bool stop;
};

/* Takes over `failure`, which may be NULL. */
static bool went_well(ff_error *failure, ffengine_error *error) {
    const bool well = !failure;
    if (failure && error) ff_error_text(failure, error->message, sizeof error->message);
    ff_error_free(failure);
    return well;
}

static ff_error *open_engine(ffengine *engine, const ffeval_weights *weights,
                             const char *const *flags) {
    ff_engine_options *options = &engine->options;
    ff_engine_options_init(options);
    if (!weights) return FF_USAGE("the weights are NULL; get them from ffeval_open or ffeval_load");
    if (flags) FF_TRY(ff_engine_options_parse(options, flags));
    if (options->weights || options->settings.ponder || options->settings.protocol)
        return FF_USAGE("--weights, --ponder and --protocol are for ffengine_main alone");
    if (options->book) FF_TRY(ff_book_load_flat(options->book, &engine->book));
    options->settings.book = &engine->book;
    return ff_engine_player_open(&engine->player, (const ff_weights *)weights, &options->settings);
}

ffengine *ffengine_new(const ffeval_weights *weights, const char *const *flags,
                       ffengine_error *error) {
    FF_IN_C_LOCALE;
    ffengine *engine = calloc(1, sizeof *engine);
    if (went_well(engine ? open_engine(engine, weights, flags) : FF_NO_MEMORY(), error))
        return engine;
    ffengine_free(engine);
    return NULL;
}

int ffengine_load_book(ffengine *engine, const void *data, size_t size, ffengine_error *error) {
    ff_book book;
    if (!went_well(ff_book_read_flat(data, size, &book), error)) return false;
    ff_book_free(&engine->book);
    engine->book = book;
    return true;
}

void ffengine_free(ffengine *engine) {
    if (!engine) return;
    ff_engine_player_close(&engine->player);
    ff_book_free(&engine->book);
    free(engine);
}

ffengine_result ffengine_search(ffengine *engine, uint64_t mover, uint64_t opponent,
                                const ffengine_limits *limits) {
    const ffengine_limits given = limits ? *limits : (ffengine_limits){0};
    ff_budget *budget = &engine->player.settings.player.budget;
    *budget = engine->options.settings.player.budget;
    if (given.depth > 0) budget->depth = given.depth;
    if (given.nodes) budget->nodes = given.nodes;
    if (given.seconds > 0) budget->movetime = given.seconds;
    const ff_game_clock clock = {.running = given.clock != 0 || given.increment > 0,
                                 .left = given.clock,
                                 .increment = given.increment};
    atomic_store(&engine->stop, false);
    const ff_search_result found = ff_engine_player_move(
        &engine->player, (ff_board){.mover = mover, .opponent = opponent}, &clock, &engine->stop);
    ffengine_result result = {.move = found.move,
                              .score = found.score,
                              .depth = found.depth,
                              .exact = found.exact,
                              .nodes = found.nodes,
                              .line_length = found.line_length};
    memcpy(result.line, found.line, sizeof result.line);
    return result;
}

void ffengine_stop(ffengine *engine) {
    atomic_store(&engine->stop, true);
}

void ffengine_new_game(ffengine *engine) {
    ff_engine_player_forget(&engine->player);
}
