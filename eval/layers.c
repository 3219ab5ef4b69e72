#include "eval/layers.h"
#include "base/memory.h"
#include "base/number.h"
#include "eval/activations/kind.h"
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { PLAIN_UNITS = 32, PLAIN_HEAD_PLIES = 4 };
enum { LINEAR, TABLES, SUM, PHASES, GROUPS, DENSE, HEADS, FIRST_ACTIVATION };
_Static_assert(FIRST_ACTIVATION + FF_ACTIVATIONS == FF_LAYER_WORDS, "every word is counted");

static const ff_layer_word layer_words[FIRST_ACTIVATION] = {
    [LINEAR] = {"linear", "the score is the sum of weights that change smoothly with the ply",
                "linear"},
    [TABLES] = {"tables", "the same with a free weight for each ply, as other engines have",
                "tables"},
    [SUM] = {"sum", "a network, whose rows have so many channels", "sum 32"},
    [PHASES] = {"phases", "the game has so many phases, each with rows of its own",
                "sum 16\nphases 7"},
    [GROUPS] = {"groups", "half the channels pass a ReLU at each corner and side first",
                "sum 48\ngroups"},
    [DENSE] = {"dense", "a hidden layer of so many units", "sum 16\ndense 48\ndense 16\ndense 32"},
    [HEADS] = {"heads", "each span of so many plies has dense layers of its own",
               "sum 16\nheads 7"}};

ff_layer_word ff_layer_word_at(int number) {
    if (number < FIRST_ACTIVATION) return layer_words[number];
    const ff_activation *kind = ff_activation_at(number - FIRST_ACTIVATION);
    return (ff_layer_word){.word = kind->word, .about = kind->about, .example = kind->example};
}

ff_layers ff_plain_network(int width) {
    ff_layers layers = {.kind = FF_NETWORK, .width = width};
    ff_layers_finish(&layers);
    return layers;
}

void ff_layers_finish(ff_layers *layers) {
    if (layers->kind != FF_NETWORK) return;
    if (!layers->dense_count) layers->units[layers->dense_count++] = PLAIN_UNITS;
    if (!layers->phases) layers->phases = 1;
    if (!layers->head_plies) layers->head_plies = PLAIN_HEAD_PLIES;
}

bool ff_layers_equal(const ff_layers *a, const ff_layers *b) {
    return a->kind == b->kind && a->width == b->width && a->phases == b->phases &&
           a->grouped == b->grouped && a->activations == b->activations &&
           a->head_plies == b->head_plies && memcmp(a->units, b->units, sizeof a->units) == 0;
}

ff_layers ff_layers_trained(ff_layers layers) {
    if (layers.kind == FF_TABLES) layers.kind = FF_LINEAR;
    return layers;
}

ff_error *ff_layers_check(const ff_layers *layers, bool plain_scoring) {
    if (layers->kind == FF_NO_LAYERS)
        return FF_FAIL("the model has no layers; add a line such as 'sum 64' or 'linear'");
    if (layers->kind == FF_NETWORK && !plain_scoring)
        return FF_FAIL("a network's scoring is plain");
    return NULL;
}

const char *ff_layers_family(const ff_layers *layers) {
    return layers->kind == FF_NETWORK ? "network" : "patterns";
}

static ff_error *parse_size(const char *label, const char *text, int most, int *size) {
    ff_error *error = ff_parse_int(label, text, FF_SIZE_STEP, most, size);
    const bool valid = !error && *size % FF_SIZE_STEP == 0;
    ff_error_free(error);
    if (valid) return NULL;
    return FF_USAGE("%s must be a multiple of %d from %d to %d, not '%.40s'", label, FF_SIZE_STEP,
                    FF_SIZE_STEP, most, text);
}

ff_error *ff_width_parse(const char *label, const char *text, int *width) {
    return parse_size(label, text, FF_MAX_WIDTH, width);
}

static int find_word(const char *word) {
    int found = 0;
    while (found < FF_LAYER_WORDS && strcasecmp(word, ff_layer_word_at(found).word) != 0) found++;
    return found;
}

bool ff_is_layer_word(const char *word) {
    return find_word(word) < FF_LAYER_WORDS;
}

/* `sum`, `linear` or `tables`: the line that says what kind of model it is. */
static ff_error *add_first(ff_layers *layers, int word, const char *argument) {
    if (layers->kind != FF_NO_LAYERS)
        return FF_FAIL("a model has one line of 'sum' or 'linear'; drop this one");
    if (word != SUM) {
        layers->kind = word == LINEAR ? FF_LINEAR : FF_TABLES;
        return NULL;
    }
    layers->kind = FF_NETWORK;
    return ff_width_parse("the width after 'sum'", argument, &layers->width);
}

ff_error *ff_layers_add(ff_layers *layers, const char *word, const char *argument) {
    const int found = find_word(word);
    const bool has_number = found == SUM || found == PHASES || found == DENSE || found == HEADS;
    if (*argument && !has_number)
        return FF_FAIL("'%s' stands alone; drop '%.40s'", ff_layer_word_at(found).word, argument);
    if (found <= SUM) return add_first(layers, found, argument);
    if (layers->kind != FF_NETWORK)
        return FF_FAIL("'%s' belongs to a network; put a line such as 'sum 64' before it", word);
    if (found == HEADS) {
        if (layers->head_plies) return FF_FAIL("'heads' is given twice; drop one");
        return ff_parse_int("the plies after 'heads'", argument, 1, FF_PLIES, &layers->head_plies);
    }
    if (found == PHASES) {
        if (layers->phases) return FF_FAIL("'phases' is given twice; drop one");
        return ff_parse_int("the number after 'phases'", argument, 1, FF_MAX_PHASES,
                            &layers->phases);
    }
    if (found == GROUPS) {
        layers->grouped = true;
        return NULL;
    }
    if (found >= FIRST_ACTIVATION) {
        if (layers->dense_count)
            return FF_FAIL("'%s' works on the sum; put it before 'dense'", word);
        layers->activations |= 1U << (found - FIRST_ACTIVATION);
        return NULL;
    }
    if (layers->dense_count == FF_MAX_DENSE)
        return FF_FAIL("a network has at most %d dense layers; drop one", FF_MAX_DENSE);
    return parse_size("the units after 'dense'", argument, FF_MAX_UNITS,
                      &layers->units[layers->dense_count++]);
}

char *ff_layers_text(const ff_layers *layers, char text[FF_LAYERS_TEXT]) {
    *text = '\0';
    if (layers->kind == FF_LINEAR)
        snprintf(text, FF_LAYERS_TEXT, "%s\n", ff_layer_word_at(LINEAR).word);
    if (layers->kind == FF_TABLES)
        snprintf(text, FF_LAYERS_TEXT, "%s\n", ff_layer_word_at(TABLES).word);
    if (layers->kind != FF_NETWORK) return text;
    int used = snprintf(text, FF_LAYERS_TEXT, "sum %d\n", layers->width);
    if (layers->phases > 1)
        used += snprintf(text + used, FF_LAYERS_TEXT - used, "phases %d\n", layers->phases);
    if (layers->grouped) used += snprintf(text + used, FF_LAYERS_TEXT - used, "groups\n");
    FF_EACH_ACTIVATION (kind, layers->activations) {
        used += snprintf(text + used, FF_LAYERS_TEXT - used, "%s\n", ff_activation_at(kind)->word);
    }
    for (int layer = 0; layer < layers->dense_count; layer++)
        used += snprintf(text + used, FF_LAYERS_TEXT - used, "dense %d\n", layers->units[layer]);
    snprintf(text + used, FF_LAYERS_TEXT - used, "heads %d\n", layers->head_plies);
    return text;
}
