#include "selfplay/sharing.h"
#include "base/ranks/cluster.h"
#include "exchange/weights_file.h"
#include <string.h>

/* What rank 0 says first. */
typedef struct {
    bool exists, follows;
} offer;

/* `hash` is that of rank 0's object, and means nothing elsewhere. */
static offer make_offer(bool exists, uint64_t hash, uint64_t *held_hash) {
    offer made = {.exists = exists, .follows = exists && hash != *held_hash};
    ff_cluster_share(&made, sizeof made);
    if (made.follows) *held_hash = hash;
    return made;
}

static void share_tensors(const ff_weights *weights) {
    for (int t = 0; t < weights->tensors.count; t++) {
        const ff_tensor *tensor = &weights->tensors.items[t];
        ff_cluster_share(tensor->data, ff_tensor_bytes(tensor));
    }
}

static void send_weights(const ff_weights *weights, bool with_tensors) {
    ff_weights outline = *weights;
    ff_cluster_share(&outline, sizeof outline);
    if (with_tensors) share_tensors(weights);
}

/* The outline always travels, since a hash does not cover the calibration. */
static ff_error *receive_weights(ff_weights **weights, bool with_tensors) {
    ff_weights outline; /* its pointers are rank 0's */
    ff_cluster_share(&outline, sizeof outline);
    if (!*weights || !ff_model_equal(&outline.model, &(*weights)->model)) {
        ff_weights_free(*weights);
        *weights = NULL;
        FF_TRY(ff_weights_new(&outline.model, weights));
    }
    (*weights)->scoring = outline.scoring;
    (*weights)->calibration_count = outline.calibration_count;
    memcpy((*weights)->calibration, outline.calibration, sizeof outline.calibration);
    if (!with_tensors) return NULL;
    share_tensors(*weights);
    ff_weights_prepare(*weights);
    return NULL;
}

ff_error *ff_share_weights(const ff_weights **weights, ff_held_weights *held) {
    const bool sends = !ff_cluster_receives() && *weights;
    const offer made = make_offer(sends, sends ? ff_weights_hash(*weights) : 0, &held->hash);
    if (sends) send_weights(*weights, made.follows);
    if (!ff_cluster_receives()) return NULL;
    if (made.exists) FF_TRY(receive_weights(&held->weights, made.follows));
    *weights = made.exists ? held->weights : NULL;
    return NULL;
}

ff_error *ff_share_openings(const ff_openings **openings, ff_held_openings *held) {
    const bool sends = !ff_cluster_receives() && *openings;
    const offer made = make_offer(sends, sends ? ff_openings_hash(*openings) : 0, &held->hash);
    ff_openings copy = sends ? **openings : held->openings;
    ff_error *error = NULL;
    if (made.follows) {
        ff_cluster_share(&copy.count, sizeof copy.count);
        error = ff_cluster_share_array((void **)&copy.games, copy.count * sizeof(ff_game));
    }
    if (!ff_cluster_receives()) return error;
    held->openings = copy;
    *openings = made.exists ? &held->openings : NULL;
    return error;
}
