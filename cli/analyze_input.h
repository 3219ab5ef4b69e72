/* The positions and games that `analyze`, `solve` and `play` are given. */
#pragma once
#include "datasets/reading.h"
#include "datasets/records/record.h"

typedef ff_error *ff_record_visit(void *context, const ff_record *record);
typedef ff_error *ff_game_visit(void *context, const ff_game *game);

/* Calls `visit` on each, in order. A path of NULL or "-" is standard input. Having none is an
 * error. */
FF_CHECKED ff_error *ff_each_record(const char *path, const ff_reading *reading,
                                    ff_record_visit *visit, void *context);
/* The same, for the game alone. */
FF_CHECKED ff_error *ff_each_game(const char *path, const ff_reading *reading, ff_game_visit *visit,
                                  void *context);
