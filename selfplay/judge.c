#include "selfplay/judge.h"
#include "exchange/weights_file.h"
#include <pthread.h>

static ff_weights *shipped;

/* Without the shipped weights, files are still read; only the check is lost. */
static void open_shipped(void) {
    ff_error *error = ff_weights_open(NULL, &shipped);
    if (error) shipped = NULL;
    ff_error_free(error);
}

bool ff_shipped_judge(ff_board board, float *discs) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_shipped);
    if (!shipped || !ff_board_moves(board)) return false;
    *discs = (float)ff_evaluate(shipped, board) / FF_DISC;
    return true;
}
