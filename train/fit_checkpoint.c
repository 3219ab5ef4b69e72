/* A checkpoint's attachment is the state as JSON, a zero byte, and the best epoch's tensors. */
#include "train/fit_checkpoint.h"
#include "base/clock.h"
#include "base/memory.h"
#include "exchange/weights_file.h"
#include "train/checkpoint.h"
#include <dirent.h>
#include <inttypes.h>
#include <jansson.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { NAME_SIZE = 32 };

static ff_error *lock_folder(ff_fit_checkpoints *checkpoints, const ff_progress *progress) {
    if (checkpoints->lock.file) return NULL;
    FF_TRY(ff_make_folders(checkpoints->folder));
    FF_TRY(ff_lock_take(&checkpoints->lock, checkpoints->folder, "lock", "fit", progress));
    ff_remove_abandoned(checkpoints->folder, NULL);
    return NULL;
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
    json_auto_t *object =
        json_pack("{si sI si sf sf s{si sf so}}", "number", number, "steps",
                  (json_int_t)state->steps, "epochs", state->epochs, "squared", state->squared,
                  "cpu_seconds", state->cpu_seconds + ff_cpu_time(), "best", "epoch", best->number,
                  "train_rmse", best->train_rmse, "validation", sums);
    return json_dumps(object, 0);
}

static ff_error *parse_state(const char *text, ff_fit_state *state, int *number) {
    json_auto_t *object = json_loads(text, 0, NULL);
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
    return whole && sound ? NULL : FF_FAIL("its state is damaged");
}

static ff_error *take_attachment(const ff_checkpoint *found, ff_fit_state *state, int *number) {
    const char *bytes = found->attachment;
    FF_TRY(parse_state(bytes, state, number));
    const ff_tensors *tensors = &state->weights->tensors;
    size_t offset = strlen(bytes) + 1;
    if (found->size != offset + ff_tensors_bytes(tensors)) return FF_FAIL("it is of another model");
    for (int i = 0; i < tensors->count; i++) {
        memcpy(tensors->items[i].data, bytes + offset, ff_tensor_bytes(&tensors->items[i]));
        offset += ff_tensor_bytes(&tensors->items[i]);
    }
    ff_weights_prepare(state->weights);
    return NULL;
}

/* 0.2.0 kept the state, the trainer and the best weights in three files. They stay until the fit
 * ends, since they also tell how it split its data. */

#define OLD_STATE_FILE "state.json"
enum { MAX_OLD_STATE_BYTES = 1 << 16 };

static bool is_old_fit(const char *parent, const char *name) {
    char path[2 * FF_PATH_MAX];
    snprintf(path, sizeof path, "%s/%s/" OLD_STATE_FILE, parent, name);
    return *name != '.' && ff_path_exists(path);
}

static const char *name_of(uint64_t key, char name[NAME_SIZE]) {
    snprintf(name, NAME_SIZE, "%016" PRIx64, key);
    return name;
}

bool ff_fit_checkpoints_hold_old(const ff_fit_checkpoints *checkpoints, const uint64_t *key) {
    char name[NAME_SIZE];
    if (key) return is_old_fit(checkpoints->parent, name_of(*key, name));
    DIR *listing = opendir(checkpoints->parent);
    if (!listing) return false;
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(listing));)
        found = is_old_fit(checkpoints->parent, entry->d_name);
    closedir(listing);
    return found;
}

static ff_error *load_old(ff_fit_checkpoints *checkpoints, ff_trainer *trainer,
                          ff_fit_state *state) {
    char path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, checkpoints->folder, OLD_STATE_FILE));
    if (!ff_path_exists(path)) return NULL;
    FF_SCOPED char *text = NULL;
    size_t size = 0;
    FF_TRY(ff_file_read(path, MAX_OLD_STATE_BYTES, &text, &size));
    FF_TRY(parse_state(text, state, &checkpoints->number));
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "trainer-%d", checkpoints->number);
    FF_TRY(ff_path_join(path, checkpoints->folder, name));
    ff_checkpoint found = {0};
    FF_TRY(ff_checkpoint_read(path, checkpoints->number, trainer, &found));
    free(found.attachment);
    if (!state->best.number) return NULL;
    snprintf(name, sizeof name, "epoch-%d.h5", state->best.number);
    FF_TRY(ff_path_join(path, checkpoints->folder, name));
    ff_weights_free(state->weights);
    state->weights = NULL;
    FF_TRY(ff_weights_open(path, &state->weights));
    if (ff_model_equal(&state->weights->model, ff_trainer_model(trainer))) return NULL;
    return FF_FAIL("'%s' is of another model", path);
}

static ff_error *load(ff_fit_checkpoints *checkpoints, ff_trainer *trainer, ff_fit_state *state,
                      const ff_progress *progress) {
    ff_checkpoint found = {0};
    FF_TRY(ff_checkpoint_load(checkpoints->folder, INT_MAX, trainer, progress, &found));
    if (!found.number) return load_old(checkpoints, trainer, state);
    ff_error *error = take_attachment(&found, state, &checkpoints->number);
    free(found.attachment);
    return error;
}

ff_error *ff_fit_checkpoints_resume(ff_fit_checkpoints *checkpoints, uint64_t key,
                                    ff_trainer *trainer, ff_fit_state *state,
                                    const ff_progress *progress) {
    char name[NAME_SIZE];
    FF_TRY(ff_path_join(checkpoints->folder, checkpoints->parent, name_of(key, name)));
    if (!ff_path_exists(checkpoints->folder)) {
        if (ff_path_exists(checkpoints->parent))
            ff_progress_notef(progress,
                              "'%s' is of a fit with other data, options or memory; this one "
                              "starts afresh, and leaves that for you to resume or delete",
                              checkpoints->parent);
        return NULL;
    }
    FF_TRY(lock_folder(checkpoints, progress));
    ff_error *error = load(checkpoints, trainer, state, progress);
    if (!error) return NULL;
    return FF_WRAP(error, "cannot resume from '%s' (delete it to start afresh)",
                   checkpoints->folder);
}

ff_error *ff_fit_checkpoints_save(ff_fit_checkpoints *checkpoints, const ff_trainer *trainer,
                                  const ff_fit_state *state, const ff_progress *progress) {
    FF_TRY(lock_folder(checkpoints, progress));
    const int number = checkpoints->number + 1;
    FF_SCOPED char *text = FF_OWN(state_text(state, number));
    if (!text) return FF_NO_MEMORY();
    const ff_tensors *tensors = &state->weights->tensors;
    ff_checkpoint_part parts[1 + FF_MAX_TENSORS] = {{.data = text, .size = strlen(text) + 1}};
    for (int i = 0; i < tensors->count; i++)
        parts[1 + i] = (ff_checkpoint_part){.data = tensors->items[i].data,
                                            .size = ff_tensor_bytes(&tensors->items[i])};
    FF_TRY(ff_checkpoint_save(checkpoints->folder, number, trainer, parts, 1 + tensors->count));
    checkpoints->number = number;
    return NULL;
}

void ff_fit_checkpoints_close(ff_fit_checkpoints *checkpoints, bool finished) {
    ff_lock_release(&checkpoints->lock); /* NFS keeps a removed file while it is open */
    if (!finished) return;
    ff_remove_tree(checkpoints->folder);
    rmdir(checkpoints->parent); /* which fails, as it should, if other fits are in it */
}
