/* What the Python package needs beyond flipforge.h. It is private to the package, whose _native.py
 * declares the same. Each function that reads or writes text does so in the C locale. */
#pragma once
#include "datasets/dataset.h"
#include "exchange/quantise.h"
#include "flipforge.h"
#include "selfplay/shards.h"
#include "train/game_keys.h"
#include "train/game_sample.h"

#pragma GCC visibility push(default)

/* ---- errors.c ---- */

/* Frees the failure, and returns whether an argument was at fault. */
bool flipforge_py_take_error(ff_error *failure, flipforge_error *error);
void flipforge_py_free(void *memory);

/* ---- boards.c ---- */

void flipforge_py_moves(const uint64_t *movers, const uint64_t *opponents, size_t count,
                        uint64_t *moves);
/* In place; a finished board stays as it is. Returns the index of the first illegal move, where it
 * stops, or else `count`. */
size_t flipforge_py_play(uint64_t *movers, uint64_t *opponents, const int64_t *moves, size_t count);
void flipforge_py_final_scores(const uint64_t *movers, const uint64_t *opponents, size_t count,
                               int32_t *scores);
/* Searches every `step`th board, until it has taken about `patience` seconds. `*next` is the first
 * board, and afterwards the first that is left. */
bool flipforge_py_search(flipforge_search *search, const uint64_t *movers,
                         const uint64_t *opponents, size_t count, size_t *next, size_t step,
                         double patience, const flipforge_limits *limits, flipforge_result *results,
                         flipforge_error *error);

/* ---- models.c ---- */

typedef struct {
    ff_model model;
    ff_feature_set *set;
    char *description; /* JSON */
    /* After so many lookups no entries share a row, and so a row is its entry less the rows that
     * sharing has spared. Reading `row_of` for those too would miss the caches. */
    int sharing_lookups;
    uint32_t spared_rows;
} flipforge_py_model;

/* The model that `train` makes of --model, --features and --width, which may be NULL or 0. */
ff_error *flipforge_py_model_choose(const char *name, const char *features, int width,
                                    flipforge_py_model **out);
ff_error *flipforge_py_model_parse(const char *text, flipforge_py_model **out);
ff_error *flipforge_py_model_of(const ff_weights *weights, flipforge_py_model **out);
void flipforge_py_model_free(flipforge_py_model *model);
const char *flipforge_py_model_description(const flipforge_py_model *model);
/* `rows` is [count][lookups]. In a model of tables, each entry is a row. */
void flipforge_py_look_up(const flipforge_py_model *model, const uint64_t *movers,
                          const uint64_t *opponents, size_t count, int32_t *rows, int64_t *plies);

/* ---- weights.c ---- */

/* As flipforge_weights_open, but it notes what it clamps. `edited` is as in ff_weights_origin. */
ff_error *flipforge_py_weights_open(const char *name, const ff_progress *progress, bool *edited,
                                    ff_weights **out);
/* Quantises and calibrates, and notes what it clamps. */
ff_error *flipforge_py_weights_make(const flipforge_py_model *model, const char *scoring,
                                    const ff_named_array *arrays, int count,
                                    const ff_progress *progress, ff_weights **out);
const char *flipforge_py_scoring(const ff_weights *weights);
void flipforge_py_copy_tensor(const ff_weights *weights, int index, void *values);
/* The file is calibrated, whether or not the weights are. */
ff_error *flipforge_py_weights_save(const ff_weights *weights, bool edited, const char *path,
                                    bool force);

/* ---- data.c ---- */

/* Files, and the fields of an ff_reading. This and `progress` must outlive what is opened. */
typedef struct {
    const char *const *paths;
    int path_count;
    const char *record_column, *side_column, *label_column, *black_is, *encoding;
    int to_move, score_for;
    bool skip_bad;
    uint64_t unpack_limit;
} flipforge_py_source;

ff_error *flipforge_py_dataset_open(const flipforge_py_source *source, const ff_progress *progress,
                                    ff_dataset **out);
/* A count of 0 is the end. */
ff_error *flipforge_py_dataset_read(ff_dataset *dataset, ff_position *rows, size_t capacity,
                                    size_t *count);
void flipforge_py_dataset_close(ff_dataset *dataset);
/* For this library's own use. */
__attribute__((visibility("hidden"))) ff_reading ff_py_reading(const flipforge_py_source *source);

/* ---- batches.c: training data, split into games as `train` splits it (train/feed.h) ---- */

typedef struct {
    ff_game_sample held_out;
    uint64_t positions; /* for training */
    bool all_kept;
} flipforge_py_survey;

/* Reads all the data, and holds out a share of its games, in at most `room` rows. If all fits in
 * `kept`, leaves the training positions there. The caller frees `out->held_out.kept.rows`, even
 * after an error. */
ff_error *flipforge_py_survey_data(const flipforge_py_source *source, double share, size_t room,
                                   uint64_t seed, ff_position *kept, size_t capacity,
                                   const ff_progress *progress, flipforge_py_survey *out);
/* Begins a later pass over the data, with its shards in an order that the seed chooses. Close it
 * even after an error. */
ff_error *flipforge_py_pass_open(const flipforge_py_source *source, uint64_t seed,
                                 ff_keyed_reader **out);
/* The next `count` training positions. */
ff_error *flipforge_py_pass_read(ff_keyed_reader *reader, const flipforge_py_survey *survey,
                                 ff_position *rows, size_t count, const ff_progress *progress);
void flipforge_py_pass_close(ff_keyed_reader *reader);
/* The numbers below `count`, in random order. */
void flipforge_py_shuffle(uint32_t *places, size_t count, uint64_t seed);
void flipforge_py_gather(const ff_position *rows, const uint32_t *places, size_t count,
                         ff_position *out);

/* ---- games.c ---- */

typedef struct {
    uint64_t games, seed;
    int threads;          /* 0: as many as there are processors */
    const char *start;    /* as for --start */
    const char *openings; /* a file, or NULL */
    /* Settings of play, by their flags with '_' for '-'. */
    const char *const *names;
    const double *values;
    int setting_count;
} flipforge_py_games;

/* The caller frees `out->rows`, even after an error. */
ff_error *flipforge_py_selfplay(const ff_weights *weights, const flipforge_py_games *games,
                                uint64_t first, const ff_progress *progress, ff_positions *out);
/* `shard_games` may be 0, for the usual number. */
ff_error *flipforge_py_selfplay_to_shards(const ff_weights *weights,
                                          const flipforge_py_games *games, const char *folder,
                                          uint64_t shard_games, bool force,
                                          const ff_progress *progress, ff_shards_result *result);

#pragma GCC visibility pop
