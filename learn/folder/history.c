#include "learn/folder/history.h"
#include "base/memory.h"
#include "learn/settings/plan.h"

enum { LEAST_CAPACITY = 64, DIGITS = 12 };

static ff_error *make_room(ff_history *history) {
    if (history->count == FF_MAX_ROUNDS) return FF_FAIL("the limit is %d rounds", FF_MAX_ROUNDS);
    if (history->count + 1 < history->capacity) return NULL;
    const int capacity = 2 * history->capacity + LEAST_CAPACITY;
    ff_round_metrics *rounds = realloc(history->rounds, (size_t)capacity * sizeof *rounds);
    if (!rounds) return FF_NO_MEMORY();
    rounds[0] = (ff_round_metrics){0};
    history->rounds = rounds;
    history->capacity = capacity;
    return NULL;
}

ff_error *ff_history_add(ff_history *history, const ff_round_metrics *round) {
    FF_TRY(make_room(history));
    history->rounds[++history->count] = *round;
    return NULL;
}

static bool follows(const ff_round_metrics *round, const ff_round_metrics *before) {
    return round->round == before->round + 1 && round->games == before->games + round->plan.games &&
           round->positions >= before->positions;
}

static ff_error *take_line(void *context, const char *line) {
    ff_history *history = context;
    json_error_t problem;
    json_auto_t *object = json_loads(line, 0, &problem);
    if (!object) return FF_FAIL("%s", problem.text);
    ff_round_metrics round;
    FF_TRY(ff_metrics_from_json(object, &round));
    if (!follows(&round, ff_history_last(history)))
        return FF_FAIL("it does not follow from round %d", history->count);
    return ff_history_add(history, &round);
}

ff_error *ff_history_read(ff_history *history, const char *path) {
    *history = (ff_history){0};
    FF_TRY(make_room(history));
    ff_error *error = ff_journal_read(&history->file, path, take_line, history);
    if (!error || !history->file.damaged) return error;
    return FF_WRAP(error, "'%s' is damaged at line %d (delete from there on, and the run resumes)",
                   path, history->count + 1);
}

void ff_history_free(ff_history *history) {
    free(history->rounds);
    history->rounds = NULL;
}

/* For the caller to free; NULL without memory. */
static char *line_of(const ff_round_metrics *round) {
    json_auto_t *object = ff_metrics_to_json(round);
    return json_dumps(object, JSON_REAL_PRECISION(DIGITS));
}

ff_error *ff_history_write(ff_history *history) {
    while (history->file.lines < history->count) {
        FF_SCOPED char *line = FF_OWN(line_of(&history->rounds[history->file.lines + 1]));
        FF_TRY(line ? ff_journal_add(&history->file, line) : FF_NO_MEMORY());
    }
    return NULL;
}

ff_error *ff_history_rewrite(ff_history *history) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) return FF_NO_MEMORY();
    bool whole = true;
    for (int round = 1; whole && round <= history->count; round++) {
        FF_SCOPED char *line = FF_OWN(line_of(&history->rounds[round]));
        whole = line && fprintf(stream, "%s\n", line) > 0;
    }
    whole &= fclose(stream) == 0;
    ff_error *error = whole ? ff_journal_replace(&history->file, text) : FF_NO_MEMORY();
    free(text);
    return error;
}

int ff_history_snapshot(const ff_history *history) {
    int round = history->count;
    while (round > 0 && !history->rounds[round].snapshot) round--;
    return round;
}
