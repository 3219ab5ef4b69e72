#include "report/verdict.h"
#include "report/values.h"
#include <string.h>

enum {
    PERCENT = 100,
    /* Of fewer, equal players would win all more than once in 20 matches, whatever the large-sample
     * interval says. */
    FEWEST_DECISIVE_PAIRS = 6
};
#define LEAST_DOUBT 0.001

ff_figure ff_likelihood_figure(double likelihood) {
    if (likelihood > 1 - LEAST_DOUBT) return (ff_figure){"over 99.9%"};
    if (likelihood < LEAST_DOUBT) return (ff_figure){"under 0.1%"};
    return ff_figure_of("%.1f%%", PERCENT * likelihood);
}

/* A pairing from the side of the player who is ahead. */
typedef struct {
    const char *leader, *other;
    ff_estimate elo;
    double likelihood;
    double pairs, decisive_pairs;
} lead;

static lead lead_of(const json_t *pairing) {
    const json_t *pentanomial = json_object_get(pairing, "pentanomial");
    const double tied = json_number_value(json_array_get(pentanomial, FF_PAIR_RESULTS / 2));
    const ff_estimate elo = ff_json_estimate(pairing, "elo");
    const bool first = elo.value >= 0;
    const double los = ff_json_number(pairing, "los");
    const double pairs = fmax(0, ff_json_number(pairing, "pairs"));
    return (lead){
        .leader = ff_json_text(pairing, first ? "first" : "second"),
        .other = ff_json_text(pairing, first ? "second" : "first"),
        .elo = first ? elo : (ff_estimate){.value = -elo.value, .low = -elo.high, .high = -elo.low},
        .likelihood = first ? los : 1 - los,
        .pairs = pairs,
        .decisive_pairs = pairs - tied};
}

static void add_measured_lead(ff_sentence *sentence, const lead *seen) {
    const ff_elo_figure interval = ff_elo_interval_text(seen->elo, 0);
    const ff_figure likelihood = ff_likelihood_figure(seen->likelihood);
    if (seen->elo.low > 0)
        ff_sentence_add(sentence, "%s is stronger than %s, by %.0f Elo (95%% interval %s). ",
                        seen->leader, seen->other, seen->elo.value, interval.text);
    else
        ff_sentence_add(sentence,
                        "These games do not show who is stronger: %s leads %s by %.0f Elo, but the "
                        "95%% interval (%s) includes 0. ",
                        seen->leader, seen->other, seen->elo.value, interval.text);
    ff_sentence_add(sentence, "The likelihood that it is the stronger is %s.", likelihood.text);
}

ff_sentence ff_describe_pairing(const json_t *pairing) {
    const lead seen = lead_of(pairing);
    ff_sentence sentence = {0};
    if (seen.decisive_pairs < FEWEST_DECISIVE_PAIRS || isnan(seen.elo.value))
        ff_sentence_add(&sentence,
                        "These games do not show who is stronger, %s or %s: of %.0f pairs, %.0f "
                        "had a winner, which is too few.",
                        seen.leader, seen.other, seen.pairs, seen.decisive_pairs);
    else if (ff_elo_is_clamped(seen.elo.value) || isnan(seen.likelihood))
        ff_sentence_add(&sentence,
                        "%s is stronger than %s: %.0f pairs were too one-sided for luck, and too "
                        "alike to measure by how much.",
                        seen.leader, seen.other, seen.pairs);
    else
        add_measured_lead(&sentence, &seen);
    return sentence;
}

ff_sentence ff_describe_sprt(const json_t *sprt, const char *first) {
    ff_sentence sentence = {0};
    if (!json_is_object(sprt)) return sentence;
    const char *verdict = ff_json_text(sprt, "verdict");
    const ff_figure low = ff_figure_of("%+g", ff_json_number(sprt, "elo0"));
    const ff_figure high = ff_figure_of("%+g", ff_json_number(sprt, "elo1"));
    const char *unit = strcmp(ff_json_text(sprt, "model"), "normalized") ? "Elo" : "normalized Elo";
    const bool passed = strcmp(verdict, "H1") == 0;
    if (!passed && strcmp(verdict, "H0") != 0)
        ff_sentence_add(&sentence, "The SPRT has not decided between %s and %s %s for %s.",
                        low.text, high.text, unit, first);
    else
        ff_sentence_add(&sentence,
                        "The SPRT %s: it accepts %s rather than %s %s for %s. Go by that, since "
                        "stopping at a verdict biases the other figures.",
                        passed ? "passed" : "failed", passed ? high.text : low.text,
                        passed ? low.text : high.text, unit, first);
    return sentence;
}
