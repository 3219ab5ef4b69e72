#include "report/report.h"
#include "arena/review/review.h"
#include "arena/saved/state.h"
#include "base/destination.h"
#include "exchange/weights_file.h"
#include "report/boards.h"
#include "report/results.h"
#include "report/runs.h"
#include <stdlib.h>

enum { MAX_RESULTS = 32, MAX_JSON_BYTES = 64 << 20 };

typedef struct {
    const char *title;
    bool has_several_sources;
    int run_count, result_count;
    ff_reported_run runs[FF_MAX_REPORT_RUNS];
    struct {
        const char *name; /* NULL for the review of the match before it */
        json_t *json;
    } results[MAX_RESULTS];
    const ff_weights *pictured; /* may be NULL */
    bool open_best;             /* take the pictures from each run's best weights instead */
} contents;

static void release(contents *all) {
    for (int i = 0; i < all->run_count; i++) {
        ff_history_free(&all->runs[i].history);
        json_decref(all->runs[i].settings);
    }
    for (int i = 0; i < all->result_count; i++) json_decref(all->results[i].json);
}

static bool holds(const char *folder, const char *name, char path[FF_PATH_MAX]) {
    ff_error *error = ff_path_join(path, folder, name);
    ff_error_free(error);
    return !error && ff_path_exists(path);
}

/* Each takes Jansson a hundred bytes or more, however short its text. */
enum { MAX_JSON_CONTAINERS = 1000000 };

static size_t count_containers(const char *text) {
    size_t count = 0;
    for (; *text; text++) count += *text == '[' || *text == '{';
    return count;
}

static ff_error *read_json(const char *path, json_t **out) {
    char *text = NULL;
    size_t size = 0;
    FF_TRY(ff_file_read(path, MAX_JSON_BYTES, &text, &size));
    if (count_containers(text) > MAX_JSON_CONTAINERS) {
        free(text);
        return FF_FAIL("'%s' has over %d lists and objects, which is more than a page can show",
                       path, MAX_JSON_CONTAINERS);
    }
    json_error_t problem;
    *out = json_loadb(text, size, 0, &problem);
    free(text);
    return *out ? NULL : FF_FAIL("'%s' is not JSON: line %d: %s", path, problem.line, problem.text);
}

static ff_error *add_run(contents *all, const char *folder) {
    if (all->run_count == FF_MAX_REPORT_RUNS)
        return FF_USAGE("a report overlays at most %d runs", FF_MAX_REPORT_RUNS);
    char path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, folder, "metrics.jsonl"));
    ff_reported_run *run = &all->runs[all->run_count++];
    run->name = folder;
    FF_TRY(ff_history_read(&run->history, path));
    if (!holds(folder, "run.json", path)) return NULL;
    json_auto_t *record = NULL;
    FF_TRY(read_json(path, &record));
    run->settings = json_incref(json_object_get(record, "settings"));
    return NULL;
}

static ff_error *add_result(contents *all, const char *name, const char *path) {
    if (all->result_count == MAX_RESULTS)
        return FF_USAGE("a report shows at most %d results", MAX_RESULTS);
    json_t *result = NULL;
    FF_TRY(read_json(path, &result));
    all->results[all->result_count].name = name;
    all->results[all->result_count++].json = result;
    ff_error *error = ff_check_result(result);
    return error ? FF_WRAP(error, "cannot draw '%s'", path) : NULL;
}

static ff_error *add_source(contents *all, const char *source) {
    char path[FF_PATH_MAX];
    if (!ff_path_is_folder(source)) return add_result(all, source, source);
    if (holds(source, "metrics.jsonl", path) || holds(source, "run.json", path))
        return add_run(all, source);
    const int before = all->result_count;
    if (holds(source, FF_RESULT_FILE, path)) FF_TRY(add_result(all, source, path));
    if (holds(source, FF_REVIEW_FILE, path)) FF_TRY(add_result(all, NULL, path));
    if (all->result_count > before) return NULL;
    return FF_FAIL(
        "'%s' holds neither a run nor a match; name a folder of learn, match, tune or sweep",
        source);
}

static ff_error *draw_pictures(FILE *page, const contents *all, int run) {
    char path[FF_PATH_MAX];
    ff_weights *best = NULL;
    if (all->open_best && holds(all->runs[run].name, "best.h5", path))
        FF_TRY(ff_weights_open(path, &best));
    if (!best && !all->pictured) return NULL;
    fputs("<h2>What ", page);
    ff_page_text(page, all->run_count > 1 ? all->runs[run].name : "it");
    fputs(" has learned</h2><div class=\"cards\">", page);
    ff_draw_boards(page, best ? best : all->pictured);
    fputs("</div>\n", page);
    ff_weights_free(best);
    return NULL;
}

static ff_error *draw(FILE *page, const contents *all) {
    ff_page_begin(page, all->title);
    if (all->run_count) ff_draw_runs(page, all->runs, all->run_count);
    for (int run = 0; run < all->run_count; run++) FF_TRY(draw_pictures(page, all, run));
    if (all->run_count) ff_draw_settings(page, all->runs, all->run_count);
    for (int i = 0; i < all->result_count; i++) {
        if (all->has_several_sources && all->results[i].name)
            ff_page_element(page, "h2", all->results[i].name);
        ff_draw_result(page, all->results[i].json);
    }
    ff_page_end(page);
    return NULL;
}

static ff_error *write_page(const contents *all, const char *path) {
    ff_atomic_file file;
    FF_TRY(ff_atomic_open(&file, path));
    ff_error *error = draw(file.stream, all);
    if (!error) return ff_export_commit(&file);
    ff_atomic_abandon(&file);
    return error;
}

static bool is_foreign(const char *path) {
    return ff_path_exists(path) && !ff_bears_mark(path);
}

ff_error *ff_report_check(const char *folder) {
    char path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, folder, FF_REPORT_FILE));
    if (!is_foreign(path)) return NULL;
    return FF_USAGE("'%s' is not a report of flipforge, and is never replaced; move it away, or "
                    "use another folder",
                    path);
}

ff_error *ff_report_write(const char *folder, const ff_weights *weights) {
    char path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, folder, FF_REPORT_FILE));
    if (is_foreign(path)) return NULL;
    contents all = {.title = folder, .pictured = weights};
    ff_error *error = add_run(&all, folder);
    if (!error) error = write_page(&all, path);
    release(&all);
    return error;
}

ff_error *ff_report_compose(const char *const *sources, int count, const char *path, bool force) {
    FF_TRY(ff_destination_check(
        path, (ff_overwrite){.force = force, .inputs = sources, .input_count = count}));
    contents all = {.title = count == 1 ? sources[0] : "Comparison",
                    .has_several_sources = count > 1,
                    .open_best = true};
    ff_error *error = NULL;
    for (int i = 0; i < count && !error; i++) error = add_source(&all, sources[i]);
    if (!error) error = write_page(&all, path);
    release(&all);
    return error;
}

ff_error *ff_report_result(json_t *result, const char *title, const char *path) {
    FF_TRY(ff_check_result(result));
    const contents all = {.title = title, .result_count = 1, .results = {{.json = result}}};
    return write_page(&all, path);
}

ff_error *ff_report_refresh(const char *folder) {
    char path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, folder, FF_REPORT_FILE));
    FF_TRY(ff_report_check(folder));
    return ff_report_compose(&folder, 1, path, false);
}
