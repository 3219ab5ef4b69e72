#include "train/fit_checkpoint.h"
#include "base/clock.h"
#include "base/memory.h"
#include "exchange/weights_file.h"
#include "train/checkpoint.h"
#include <inttypes.h>
#include <jansson.h>
#include <string.h>
#include <unistd.h>

#define FORMAT "flipforge-fit"
#define STATE_FILE "state.json"
#define TRAINER_FILE "trainer-%d"
#define BEST_FILE "epoch-%d.h5"
enum { VERSION = 1, NAME_SIZE = 32, MAX_STATE_BYTES = 1 << 16 };

static ff_error *numbered_path(const ff_fit_checkpoints *checkpoints, const char *pattern,
                               int number, char path[FF_PATH_MAX]) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, pattern, number);
    return ff_path_join(path, checkpoints->folder, name);
}

static ff_error *lock_folder(ff_fit_checkpoints *checkpoints, const ff_progress *progress) {
    if (checkpoints->lock.file) return NULL;
    FF_TRY(ff_make_folders(checkpoints->folder));
    return ff_lock_take(&checkpoints->lock, checkpoints->folder, "lock", "fit", progress);
}

/* An assessment is a list of its sums: those of all positions, then those of each phase. */

static json_t *sums_json(const ff_score_error *errors) {
    return json_pack("[Ifff]", (json_int_t)errors->positions, errors->sum, errors->absolute,
                     errors->squared);
}

static bool read_sums(json_t *list, size_t index, ff_score_error *errors) {
    json_int_t positions = 0;
    const int failed = json_unpack(json_array_get(list, index), "[IFFF]", &positions, &errors->sum,
                                   &errors->absolute, &errors->squared);
    errors->positions = (uint64_t)positions;
    return !failed;
}

/* Reals have 17 digits, and so are read back exactly. */
static char *state_text(const ff_fit_state *state, int number) {
    const ff_epoch *best = &state->best;
    json_t *sums = json_pack("[o]", sums_json(&best->validation.all));
    for (int phase = 0; phase < FF_PHASES; phase++)
        json_array_append_new(sums, sums_json(&best->validation.phases[phase]));
    json_auto_t *object = json_pack(
        "{ss si si sI si sf sf s{si sf so}}", "format", FORMAT, "version", VERSION, "number",
        number, "steps", (json_int_t)state->steps, "epochs", state->epochs, "squared",
        state->squared, "cpu_seconds", state->cpu_seconds + ff_cpu_time(), "best", "epoch",
        best->number, "train_rmse", best->train_rmse, "validation", sums);
    return json_dumps(object, 0);
}

static ff_error *parse_state(const char *text, ff_fit_state *state, int *number) {
    json_auto_t *object = json_loads(text, 0, NULL);
    const json_int_t version = json_integer_value(json_object_get(object, "version"));
    if (version > VERSION)
        return FF_FAIL("its version %lld is newer than this program's %d; upgrade flipforge",
                       (long long)version, VERSION);
    ff_epoch *best = &state->best;
    json_int_t steps = 0;
    json_t *sums = NULL;
    bool whole = !json_unpack(object, "{si sI si sF sF s{si sF so}}", "number", number, "steps",
                              &steps, "epochs", &state->epochs, "squared", &state->squared,
                              "cpu_seconds", &state->cpu_seconds, "best", "epoch", &best->number,
                              "train_rmse", &best->train_rmse, "validation", &sums);
    state->steps = (uint64_t)steps;
    whole &= read_sums(sums, 0, &best->validation.all);
    for (int phase = 0; phase < FF_PHASES; phase++)
        whole &= read_sums(sums, phase + 1, &best->validation.phases[phase]);
    const bool sound = *number > 0 && best->number >= 0 && best->number <= state->epochs;
    return whole && sound ? NULL : FF_FAIL(STATE_FILE " is damaged");
}

static ff_error *load(ff_fit_checkpoints *checkpoints, const char *state_path, ff_trainer *trainer,
                      ff_fit_state *state) {
    FF_SCOPED char *text = NULL;
    size_t size = 0;
    FF_TRY(ff_file_read(state_path, MAX_STATE_BYTES, &text, &size));
    FF_TRY(parse_state(text, state, &checkpoints->number));
    char path[FF_PATH_MAX];
    FF_TRY(numbered_path(checkpoints, TRAINER_FILE, checkpoints->number, path));
    FF_TRY(ff_checkpoint_read(path, checkpoints->number, trainer));
    checkpoints->best_number = state->best.number;
    if (!state->best.number) return NULL; /* the starting weights are made anew each time */
    FF_TRY(numbered_path(checkpoints, BEST_FILE, state->best.number, path));
    ff_weights_free(state->weights);
    FF_TRY(ff_weights_open(path, &state->weights));
    if (ff_model_equal(&state->weights->model, ff_trainer_model(trainer))) return NULL;
    return FF_FAIL("'%s' is of another model", path);
}

ff_error *ff_fit_checkpoints_resume(ff_fit_checkpoints *checkpoints, uint64_t key,
                                    ff_trainer *trainer, ff_fit_state *state,
                                    const ff_progress *progress) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%016" PRIx64, key);
    FF_TRY(ff_path_join(checkpoints->folder, checkpoints->parent, name));
    char state_path[FF_PATH_MAX];
    FF_TRY(ff_path_join(state_path, checkpoints->folder, STATE_FILE));
    if (ff_path_exists(checkpoints->parent) && !ff_path_exists(checkpoints->folder))
        ff_progress_notef(progress,
                          "'%s' is of a fit with other data, options or memory; this one starts "
                          "afresh, and leaves that for you to resume or delete",
                          checkpoints->parent);
    if (!ff_path_exists(state_path)) return NULL;
    FF_TRY(lock_folder(checkpoints, progress));
    ff_error *error = load(checkpoints, state_path, trainer, state);
    if (!error) return NULL;
    return FF_WRAP(error, "cannot resume from '%s' (delete it to start afresh)",
                   checkpoints->folder);
}

static void remove_numbered(const ff_fit_checkpoints *checkpoints, const char *pattern,
                            int number) {
    char path[FF_PATH_MAX];
    ff_error *error = numbered_path(checkpoints, pattern, number, path);
    if (!error) unlink(path);
    ff_error_free(error);
}

ff_error *ff_fit_checkpoints_save(ff_fit_checkpoints *checkpoints, const ff_trainer *trainer,
                                  const ff_fit_state *state, const ff_progress *progress) {
    FF_TRY(lock_folder(checkpoints, progress));
    const int number = checkpoints->number + 1;
    const bool new_best = state->best.number != checkpoints->best_number;
    char path[FF_PATH_MAX];
    FF_TRY(numbered_path(checkpoints, TRAINER_FILE, number, path));
    FF_TRY(ff_checkpoint_write(path, number, trainer));
    FF_TRY(numbered_path(checkpoints, BEST_FILE, state->best.number, path));
    if (new_best) FF_TRY(ff_weights_save(state->weights, path));
    FF_SCOPED char *text = FF_OWN(state_text(state, number));
    if (!text) return FF_NO_MEMORY();
    FF_TRY(ff_path_join(path, checkpoints->folder, STATE_FILE));
    FF_TRY(ff_file_write(path, text, strlen(text)));

    remove_numbered(checkpoints, TRAINER_FILE, checkpoints->number);
    if (new_best) remove_numbered(checkpoints, BEST_FILE, checkpoints->best_number);
    checkpoints->number = number;
    checkpoints->best_number = state->best.number;
    return NULL;
}

void ff_fit_checkpoints_close(ff_fit_checkpoints *checkpoints, bool finished) {
    ff_lock_release(&checkpoints->lock); /* NFS keeps a removed file while it is open */
    if (!finished) return;
    ff_remove_tree(checkpoints->folder);
    rmdir(checkpoints->parent); /* which fails, as it should, if other fits are in it */
}
