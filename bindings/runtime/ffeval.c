/* The functions of ffeval.h. */
#include "ffeval.h"
#include "core/moves.h"
#include "eval/flat.h"
#include "eval/scorer.h"
#include <stdio.h>
#include <stdlib.h>

/* C99 has no static assertion; an array of negative size serves. */
typedef char ffeval_state_fits[sizeof((ffeval_state *)0)->indices / 2 >= FF_STATE_WORDS ? 1 : -1];

static const ff_weights *inner(const ffeval_weights *weights) {
    return (const ff_weights *)weights;
}

static ff_board board_of(uint64_t mover, uint64_t opponent) {
    return (ff_board){.mover = mover, .opponent = opponent};
}

ffeval_status ffeval_load(const void *data, size_t size, ffeval_weights **weights) {
    static const ffeval_status statuses[] = {[FF_FLAT_OK] = FFEVAL_OK,
                                             [FF_FLAT_FOREIGN] = FFEVAL_NOT_WEIGHTS,
                                             [FF_FLAT_NEWER] = FFEVAL_NEWER,
                                             [FF_FLAT_DAMAGED] = FFEVAL_DAMAGED,
                                             [FF_FLAT_NO_MEMORY] = FFEVAL_NO_MEMORY};
    ff_weights *loaded = NULL;
    const ff_flat_status status = ff_flat_read(data, size, &loaded);
    *weights = (ffeval_weights *)loaded;
    return statuses[status];
}

static ffeval_status load_stream(FILE *stream, ffeval_weights **weights) {
    char magic[FF_FLAT_MAGIC_BYTES];
    const size_t start = fread(magic, 1, sizeof magic, stream);
    if (ferror(stream)) return FFEVAL_UNREADABLE;
    if (!ff_flat_has_magic(magic, start)) return FFEVAL_NOT_WEIGHTS;
    const long size = fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
    if (size <= 0 || fseek(stream, 0, SEEK_SET) != 0) return FFEVAL_UNREADABLE;
    void *data = malloc((size_t)size);
    if (!data) return FFEVAL_NO_MEMORY;
    const bool whole = fread(data, 1, (size_t)size, stream) == (size_t)size;
    const ffeval_status status =
        whole ? ffeval_load(data, (size_t)size, weights) : FFEVAL_UNREADABLE;
    free(data);
    return status;
}

ffeval_status ffeval_open(const char *path, ffeval_weights **weights) {
    *weights = NULL;
    FILE *stream = fopen(path, "rb");
    if (!stream) return FFEVAL_UNREADABLE;
    const ffeval_status status = load_stream(stream, weights);
    fclose(stream);
    return status;
}

void ffeval_free(ffeval_weights *weights) {
    ff_weights_free((ff_weights *)weights);
}

const char *ffeval_status_text(ffeval_status status) {
    switch (status) {
    case FFEVAL_OK:
        return "no error";
    case FFEVAL_NOT_WEIGHTS:
        return "not a flat weights file; make one with flipforge export --to runtime";
    case FFEVAL_NEWER:
        return "the weights are newer than these sources; use the sources that came with them";
    case FFEVAL_DAMAGED:
        return "the weights are damaged or cut short; copy or export them again";
    case FFEVAL_NO_MEMORY:
        return "out of memory";
    default:
        return "the file cannot be read";
    }
}

int ffeval_score(const ffeval_weights *weights, uint64_t mover, uint64_t opponent) {
    return ff_evaluate(inner(weights), board_of(mover, opponent));
}

static void set_board(ffeval_state *state, ff_board board) {
    state->mover = board.mover;
    state->opponent = board.opponent;
}

void ffeval_state_set(const ffeval_weights *weights, ffeval_state *state, uint64_t mover,
                      uint64_t opponent) {
    ff_scorer()->set(inner(weights), state->indices, board_of(mover, opponent));
    set_board(state, board_of(mover, opponent));
}

void ffeval_state_play(const ffeval_weights *weights, ffeval_state *next, const ffeval_state *state,
                       int square, uint64_t flips) {
    ff_scorer()->play(inner(weights), next->indices, state->indices, square, flips);
    set_board(next, ff_after(board_of(state->mover, state->opponent), square, flips));
}

void ffeval_state_pass(const ffeval_weights *weights, ffeval_state *next,
                       const ffeval_state *state) {
    ff_scorer()->play(inner(weights), next->indices, state->indices, FF_PASS, 0);
    set_board(next, board_of(state->opponent, state->mover));
}

int ffeval_state_score(const ffeval_weights *weights, const ffeval_state *state) {
    return ff_scorer()->score(inner(weights), state->indices,
                              board_of(state->mover, state->opponent));
}

uint64_t ffeval_moves(uint64_t mover, uint64_t opponent) {
    return ff_board_moves(board_of(mover, opponent));
}

uint64_t ffeval_flips(uint64_t mover, uint64_t opponent, int square) {
    return ff_board_flips(board_of(mover, opponent), square);
}

int ffeval_final_score(uint64_t mover, uint64_t opponent) {
    return FF_DISC * ff_board_final_score(board_of(mover, opponent));
}
