/* Reading a model's text. */
#include "eval/model.h"
#include "base/memory.h"
#include "eval/features/squares.h"
#include <ctype.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    ff_feature_list *features;
    ff_layers layers;
    int lookups;
} reading;

static char *trim(char *text) {
    text += strspn(text, FF_GAPS);
    for (size_t n = strlen(text); n && strchr(FF_GAPS, text[n - 1]); n--) text[n - 1] = '\0';
    return text;
}

/* The text after `word`, or NULL if it begins otherwise. A space in the word may be - or _. */
static char *after_word(char *text, const char *word) {
    for (; *word; word++, text++) {
        const bool joined = *word == ' ' && (*text == '-' || *text == '_');
        if (!joined && tolower((unsigned char)*text) != *word) return NULL;
    }
    return !*text || strchr(FF_GAPS, *text) ? text : NULL;
}

/* The kind whose word begins the text, which is moved past it; FF_KIND_COUNT if there is none. */
static int take_kind(char **text) {
    for (int kind = 0; kind < FF_KIND_COUNT; kind++) {
        char *rest = after_word(*text, ff_kind_at(kind)->word);
        if (!rest) continue;
        *text = trim(rest);
        return kind;
    }
    return FF_KIND_COUNT;
}

static ff_error *unknown_line(const char *line) {
    char known[(FF_KIND_COUNT + FF_LAYER_WORDS) * FF_FEATURE_NAME_SIZE] = "";
    size_t used = 0;
    for (int kind = 0; kind < FF_KIND_COUNT; kind++)
        if (!ff_kind_at(kind)->parse)
            used +=
                (size_t)snprintf(known + used, sizeof known - used, "%s, ", ff_kind_at(kind)->word);
    for (int i = 0; i < FF_LAYER_WORDS; i++)
        used += (size_t)snprintf(known + used, sizeof known - used, "%s%s",
                                 i ? ", " : "or a layer: ", ff_layer_word_at(i).word);
    return FF_FAIL("'%.40s' is not known; write 'name: squares', %s", line, known);
}

static int rank_of(const ff_feature *feature) {
    if (feature->incremental) return -2;
    return feature->kind == FF_KIND_bias ? -1 : feature->kind;
}

/* Keeps the list in the order of entries, whatever the order of the lines. */
static ff_error *insert(reading *self, const ff_feature *feature) {
    ff_feature_list *list = self->features;
    for (int i = 0; i < list->count && !feature->length; i++)
        if (list->items[i].kind == feature->kind) return NULL; /* saying it twice is no fault */
    if (list->count == FF_MAX_FEATURES)
        return FF_FAIL("the model has more than %d features; drop one", FF_MAX_FEATURES - 1);
    self->lookups += feature->placements;
    if (self->lookups > FF_MAX_LOOKUPS)
        return FF_FAIL("the model has more than %d placements; drop a pattern", FF_MAX_LOOKUPS - 1);
    int at = list->count++;
    for (; at > 0 && rank_of(&list->items[at - 1]) > rank_of(feature); at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = *feature;
    return NULL;
}

/* `name` is NULL if the line has none. */
static ff_error *add_feature(reading *self, const char *name, int kind_number, char *arguments) {
    const ff_feature_kind *kind = ff_kind_at(kind_number);
    ff_feature feature = {
        .kind = kind_number, .placements = 1, .size = kind->size, .rows = kind->size};
    if (kind->parse) {
        if (!name) return FF_FAIL("it needs a name; write 'name: %s squares'", kind->word);
        if (!*name || strlen(name) >= sizeof feature.name)
            return FF_FAIL("a pattern's name has 1 to %zu bytes", sizeof feature.name - 1);
        FF_TRY(kind->parse(&feature, arguments));
    } else if (*arguments) {
        return FF_FAIL("'%s' stands alone; drop '%.40s'", kind->word, arguments);
    }
    snprintf(feature.name, sizeof feature.name, "%s", kind->parse ? name : kind->word);
    return insert(self, &feature);
}

static ff_error *read_line(reading *self, char *line) {
    line[strcspn(line, "#")] = '\0';
    char *colon = strchr(line, ':');
    if (colon) *colon = '\0';
    char *body = trim(colon ? colon + 1 : line);
    const int kind = take_kind(&body);
    if (colon)
        return add_feature(self, trim(line), kind < FF_KIND_COUNT ? kind : FF_KIND_pattern, body);
    if (kind < FF_KIND_COUNT) return add_feature(self, NULL, kind, body);
    if (!*body) return NULL;
    char word[FF_FEATURE_NAME_SIZE];
    const size_t length = strcspn(body, FF_GAPS "=");
    snprintf(word, sizeof word, "%.*s", (int)length, body);
    if (!ff_is_layer_word(word)) return unknown_line(body);
    return ff_layers_add(&self->layers, word, body + length + strspn(body + length, FF_GAPS "="));
}

static void number_features(ff_feature_list *list) {
    for (int i = 1; i < list->count; i++) {
        const ff_feature *before = &list->items[i - 1];
        list->items[i].first_lookup = before->first_lookup + before->placements;
        list->items[i].offset = before->offset + before->size;
        list->items[i].first_row = before->first_row + before->rows;
    }
}

static ff_error *read_text(reading *self, const char *text) {
    self->features->count = 0;
    if (strlen(text) >= FF_MAX_MODEL_FILE)
        return FF_FAIL("a model has at most %d bytes; shorten its comments", FF_MAX_MODEL_FILE - 1);
    FF_SCOPED char *copy = FF_OWN(strdup(text));
    if (!copy) return FF_NO_MEMORY();
    FF_TRY(add_feature(self, NULL, FF_KIND_bias, (char[]){""}));
    char *rest = copy;
    for (int number = 1; rest; number++) {
        char *line = rest;
        rest = strchr(line, '\n');
        if (rest) *rest++ = '\0';
        ff_error *error = read_line(self, line);
        if (!error) continue;
        error->kind = FF_FAILED; /* the fault is in a file, and not in the command */
        return FF_WRAP(error, "line %d", number);
    }
    bool has_squares = false;
    for (int i = 0; i < self->features->count; i++) has_squares |= self->features->items[i].length;
    if (!has_squares) return FF_FAIL("no pattern; write lines such as 'edge: a1 b1 c1 d1'");
    number_features(self->features);
    ff_layers_finish(&self->layers);
    return NULL;
}

char *ff_feature_definition(const ff_feature *feature, char text[FF_FEATURE_TEXT]) {
    const ff_feature_kind *kind = ff_kind_of(feature);
    snprintf(text, FF_FEATURE_TEXT, "%s", feature->kind == FF_KIND_pattern ? "" : kind->word);
    if (kind->describe) kind->describe(feature, text);
    if (*text == ' ') memmove(text, text + 1, strlen(text));
    return text;
}

ff_error *ff_model_parse(const char *text, ff_model *model) {
    ff_feature_list list;
    reading self = {.features = &list};
    FF_TRY(read_text(&self, text));
    *model = (ff_model){.lookups = self.lookups, .layers = self.layers};
    size_t used = 0;
    for (const ff_feature *feature = list.items; feature < list.items + list.count; feature++) {
        model->entries += feature->size;
        model->rows += feature->rows;
        if (feature->kind == FF_KIND_bias) continue;
        const bool named = ff_kind_of(feature)->parse;
        char definition[FF_FEATURE_TEXT];
        used += (size_t)snprintf(model->features + used, sizeof model->features - used, "%s%s%s\n",
                                 named ? feature->name : "", named ? ": " : "",
                                 ff_feature_definition(feature, definition));
    }
    return NULL;
}

ff_error *ff_model_features(const ff_model *model, ff_feature_list *list) {
    return read_text(&(reading){.features = list}, model->features);
}

char *ff_model_text(const ff_model *model, char text[FF_MODEL_TEXT]) {
    char layers[FF_LAYERS_TEXT];
    snprintf(text, FF_MODEL_TEXT, "%s%s", model->features, ff_layers_text(&model->layers, layers));
    return text;
}

bool ff_model_equal(const ff_model *a, const ff_model *b) {
    return strcmp(a->features, b->features) == 0 && ff_layers_equal(&a->layers, &b->layers);
}

void ff_model_take_features(ff_model *model, const ff_model *other) {
    const ff_layers layers = model->layers;
    *model = *other;
    model->layers = layers;
}
