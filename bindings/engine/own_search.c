#include "bindings/engine/own_search.h"
#include "base/clock.h"
#include "search/arithmetic.h"
#include <stdlib.h>
#include <string.h>

/* A task's `internal`. */
typedef struct {
    double began;
    const atomic_bool *stop;
} task_watch;

int ffengine_must_stop(const ffengine_task *task) {
    const task_watch *watch = task->internal;
    return (watch->stop && atomic_load(watch->stop)) ||
           (task->seconds > 0 && ff_now() - watch->began >= task->seconds);
}

/* Playing some other move would hide the fault from the search's author. */
static void require_offered_move(const ffengine_task *task, int move) {
    if (move >= 0 && move < FF_SQUARES && task->moves >> move & 1) return;
    fprintf(stderr, "the search chose square %d, which is not among its task's moves\n", move);
    _Exit(EXIT_FAILURE);
}

/* The mover has a move. */
static ff_search_result ask_own_search(const ffengine_program *program, ff_board board,
                                       const ff_search_limits *limits) {
    const task_watch watch = {.began = ff_now(), .stop = limits->stop};
    const ffengine_task task = {.mover = board.mover,
                                .opponent = board.opponent,
                                .moves = ff_board_moves(board) & ~limits->excluded,
                                .depth = ff_within(limits->depth, 1, FF_MAX_DEPTH),
                                .nodes = limits->nodes,
                                .seconds = limits->seconds,
                                .aim_seconds = limits->aim_seconds,
                                .weights = program->weights,
                                .internal = &watch};
    ffengine_result found = {0};
    program->search(program->context, &task, &found);
    require_offered_move(&task, found.move);
    /* One place is kept for a pass before the line. */
    ff_search_result result = {.move = found.move,
                               .score = found.score,
                               .depth = found.depth,
                               .exact = found.exact,
                               .nodes = found.nodes,
                               .seconds = ff_now() - watch.began,
                               .line_length = ff_within(found.line_length, 1, FF_MAX_PLIES - 1)};
    memcpy(result.line, found.line, sizeof result.line);
    result.line[0] = (uint8_t)found.move;
    return result;
}

static ff_search_result run_own_search(void *program, ff_board board,
                                       const ff_search_limits *limits) {
    if (ff_board_moves(board)) return ask_own_search(program, board, limits);
    if (ff_board_is_over(board))
        return (ff_search_result){
            .move = FF_NO_MOVE, .score = ff_board_final_score(board) * FF_DISC, .exact = true};
    ff_search_limits any_reply = *limits;
    any_reply.excluded = 0;
    ff_search_result result = ask_own_search(program, ff_board_pass(board), &any_reply);
    memmove(result.line + 1, result.line, (size_t)result.line_length++);
    result.move = result.line[0] = FF_PASS;
    result.score = -result.score;
    return result;
}

static void forget_own_search(void *context) {
    const ffengine_program *program = context;
    if (program->forget) program->forget(program->context);
}

static ff_error *set_own_option(void *context, const char *name, const char *value) {
    const ffengine_program *program = context;
    if (program->set_option && program->set_option(program->context, name, value)) return NULL;
    return FF_USAGE("the search does not take '%.60s' as its option '%.60s'", value, name);
}

ff_any_search ff_own_search(ffengine_program *program) {
    return (ff_any_search){.context = program,
                           .run = run_own_search,
                           .forget = forget_own_search,
                           .set = set_own_option};
}
