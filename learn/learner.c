#include "learn/learner.h"
#include <stdlib.h>

ff_error *ff_learner_start(ff_learner *learner, const ff_model *model) {
    ff_learner_clear(learner);
    FF_TRY(ff_trainer_new(model, learner->seed, &learner->trainer));
    return ff_weights_new(ff_trainer_model(learner->trainer), &learner->weights);
}

void ff_learner_clear(ff_learner *learner) {
    ff_trainer_free(learner->trainer);
    ff_trainer_free(learner->backup);
    ff_weights_free(learner->weights);
    free(learner->batch.rows);
    free(learner->waiting.rows);
    *learner =
        (ff_learner){.seed = learner->seed, .threads = learner->threads, .ranks = learner->ranks};
}

void ff_learner_play_with(ff_learner *learner, ff_weights *weights) {
    ff_weights_free(learner->weights);
    learner->weights = weights;
}

ff_error *ff_learner_publish(ff_learner *learner) {
    /* The first weights may be of another model, or carry what an importer kept. */
    if (learner->rounds <= 1) ff_learner_play_with(learner, NULL);
    FF_TRY(ff_trainer_weights(learner->trainer, learner->threads, &learner->weights));
    learner->weights->calibration_count = 0;
    return NULL;
}

ff_error *ff_learner_restart(ff_learner *learner) {
    const ff_model model = *ff_trainer_model(learner->trainer);
    ff_trainer_free(learner->trainer);
    FF_TRY(ff_trainer_new(&model, learner->seed, &learner->trainer));
    if (ff_can_inherit(&model, &learner->weights->model))
        ff_trainer_inherit(learner->trainer, learner->weights, NULL);
    return NULL;
}
