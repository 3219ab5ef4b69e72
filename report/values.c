#include "report/values.h"
#include <math.h>

enum { KEY_SIZE = 32 };

double ff_json_number(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *ff_json_text(const json_t *object, const char *key) {
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

ff_estimate ff_json_estimate(const json_t *object, const char *key) {
    char low[KEY_SIZE], high[KEY_SIZE];
    snprintf(low, sizeof low, "%s_low", key);
    snprintf(high, sizeof high, "%s_high", key);
    return (ff_estimate){.value = ff_json_number(object, key),
                         .low = ff_json_number(object, low),
                         .high = ff_json_number(object, high)};
}

ff_interval_text ff_interval_of(ff_estimate estimate, const char *format, double scale) {
    ff_interval_text out = {"n/a"};
    if (!isnan(estimate.low))
        snprintf(out.text, sizeof out.text, "%s to %s",
                 ff_figure_of(format, scale * estimate.low).text,
                 ff_figure_of(format, scale * estimate.high).text);
    return out;
}

ff_interval_text ff_json_interval(const json_t *object, const char *key, const char *format) {
    const ff_estimate estimate = ff_json_estimate(object, key);
    ff_interval_text out;
    snprintf(out.text, sizeof out.text, "%s (%s)", ff_figure_of(format, estimate.value).text,
             ff_interval_of(estimate, format, 1).text);
    return out;
}

ff_elo_figure ff_rating_interval(ff_estimate rating) {
    return rating.low == rating.high ? (ff_elo_figure){"anchor"} : ff_elo_interval_text(rating, 0);
}

void ff_draw_elo_tile(FILE *page, const char *name, ff_estimate elo) {
    ff_sentence label = {0};
    if (ff_elo_is_clamped(elo.value)) {
        ff_sentence_add(&label, "%s: it %s (nearly) every game", name,
                        elo.value > 0 ? "won" : "lost");
        ff_page_tile(page, label.text, "off the scale");
        return;
    }
    ff_sentence_add(&label, "%s; 95%% interval %s", name, ff_elo_interval_text(elo, 0).text);
    ff_page_tile(page, label.text, "%s", ff_figure_of("%+.0f", elo.value).text);
}

ff_estimate ff_open_ends(ff_estimate elo) {
    if (isnan(elo.low) && isnan(elo.high)) return elo;
    if (isnan(elo.low) || ff_elo_is_clamped(elo.low)) elo.low = -INFINITY;
    if (isnan(elo.high) || ff_elo_is_clamped(elo.high)) elo.high = INFINITY;
    return elo;
}
