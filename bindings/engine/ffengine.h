/* An Othello engine, exported by flipforge. For C99 and C++. ffeval.h has the weights, the rules
 * and the conventions: a1 is square 0, and scores are for the mover, FFEVAL_DISC to a disc.
 *
 *     cc -O2 *.c -lm -pthread -o engine                              the engine, with main.c
 *     cc -O2 -I. examples/call_search.c ff*.c -lm -pthread           its search in your program
 *     cc -O2 -I. examples/own_search.c ff*.c -lm -pthread            your search in its protocols
 */
#ifndef FFENGINE_H
#define FFENGINE_H
#include "ffeval.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FFENGINE_PASS 64
#define FFENGINE_NO_MOVE 65 /* the game is over */
#define FFENGINE_MAX_DEPTH 64
#define FFENGINE_MAX_LINE 130
#define FFENGINE_MESSAGE_SIZE 1024

typedef struct ffengine_result {
    int move; /* a square, FFENGINE_PASS or FFENGINE_NO_MOVE */
    int score;
    int depth; /* the deepest that was finished */
    int exact; /* whether the score is the result of perfect play */
    uint64_t nodes;
    int line_length;
    uint8_t line[FFENGINE_MAX_LINE]; /* the best line, from `move` on, with its passes */
} ffengine_result;

/* ---- Our search in your program ---- */

/* One thread uses an engine at a time, but several engines may share their weights. */
typedef struct ffengine ffengine;

typedef struct ffengine_error {
    char message[FFENGINE_MESSAGE_SIZE];
} ffengine_error;

/* `weights`, from ffeval_open or ffeval_load, must outlive the engine. `flags` are the program's,
 * as in {"--threads", "4", "--book", "ffengine.ffb", NULL}, or NULL for none. After a failure it
 * returns NULL, and has filled in `error` unless that is NULL. */
ffengine *ffengine_new(const ffeval_weights *weights, const char *const *flags,
                       ffengine_error *error);
/* Takes the book from a whole file in memory, which is not needed afterwards. 0 is a failure. */
int ffengine_load_book(ffengine *engine, const void *data, size_t size, ffengine_error *error);
void ffengine_free(ffengine *engine);

/* Zero leaves a limit as the flags have it. All hold at once, and without any the depth is 12. */
typedef struct ffengine_limits {
    int depth;
    uint64_t nodes;
    double seconds;
    double clock, increment; /* the mover's seconds left for the game, and what each move adds */
} ffengine_limits;

/* The move that the engine would play. `limits` may be NULL. */
ffengine_result ffengine_search(ffengine *engine, uint64_t mover, uint64_t opponent,
                                const ffengine_limits *limits);
/* From another thread: has the search that is running return its best move so far. */
void ffengine_stop(ffengine *engine);
/* Forgets all earlier searches. */
void ffengine_new_game(ffengine *engine);

/* ---- Your search behind our protocols, clock, book and pondering ---- */

typedef struct ffengine_task {
    uint64_t mover, opponent;
    uint64_t moves;     /* to choose among: some or all of the legal ones, and at least one */
    int depth;          /* FFENGINE_MAX_DEPTH is no limit */
    uint64_t nodes;     /* 0: no limit */
    double seconds;     /* the most to take; 0: no limit */
    double aim_seconds; /* under a clock, what an ordinary move should take; otherwise 0 */
    const ffeval_weights *weights; /* NULL if the program has found none */
    const void *internal;
} ffengine_task;

/* Whether the task's seconds are up, or the controller has something else for the engine to do.
 * Ask every thousand nodes or so, and then return the best move so far. */
int ffengine_must_stop(const ffengine_task *task);

/* Any member may be NULL. */
typedef struct ffengine_program {
    const char *name;
    const ffeval_weights *weights; /* used in place of the file beside the program */
    /* Fills in the move, score and depth of `result`, which starts as zeros, and what else it
     * knows. A move that is not among the task's ends the program, with a message. */
    void (*search)(void *context, const ffengine_task *task, ffengine_result *result);
    /* Called before a new game, and wherever a result should not depend on earlier searches. */
    void (*forget)(void *context);
    /* For --option and the protocols, and so for `flipforge tune`. Returns 0 to refuse. */
    int (*set_option)(void *context, const char *name, const char *value);
    void *context;
} ffengine_program;

/* A whole program: it reads its flags, finds ffeval.ffw and ffengine.ffb beside itself, and speaks
 * NBoard or GTP on standard input and output. `program` may be NULL. Returns the exit status. */
int ffengine_main(int argc, char **argv, const ffengine_program *program);

#ifdef __cplusplus
}
#endif
#endif
