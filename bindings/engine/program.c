/* ffengine_main: what cli/ is to `flipforge engine`, with nothing but the C library. */
#include "base/file.h"
#include "base/isa.h"
#include "base/system/process.h"
#include "bindings/engine/own_search.h"
#include "engine/engine.h"
#include <string.h>

#define WEIGHTS_FILE "ffeval.ffw"
#define BOOK_FILE "ffengine.ffb"
enum { FLAG_COLUMN = 22, FAILURE_TEXT_SIZE = 4096 };

typedef struct {
    ffengine_program program;
    ff_engine_options options;
    ffeval_weights *loaded; /* NULL if the program brought its own, or needs none */
    ff_book book;
} engine_run;

static void print_flags(const ffengine_program *program) {
    printf("%s plays Othello over NBoard or GTP, on standard input and output. It keeps to the\n"
           "clock that it is given, and to every limit below. Its weights are " WEIGHTS_FILE "\n"
           "and its book is " BOOK_FILE ", in the program's own folder.\n\n",
           program->name);
    for (const ff_engine_flag *flag = ff_engine_flags; flag < ff_engine_flags + FF_ENGINE_FLAGS;
         flag++) {
        if (flag->built_in_only && program->search) continue;
        const int width = printf("  --%s %s", flag->name, flag->argument ? flag->argument : "");
        printf("%*s %s\n", FLAG_COLUMN - width, "", flag->help);
    }
}

/* A GUI starts its engines from any folder. */
static ff_error *beside_program(const char *name, char path[FF_PATH_MAX]) {
    if (!ff_program_folder(path, FF_PATH_MAX - strlen(name)))
        return FF_FAIL("cannot tell where this program lies; give --weights and --book");
    memcpy(path + strlen(path), name, strlen(name) + 1);
    return NULL;
}

static bool is_readable(const char *path) {
    FILE *stream = fopen(path, "rb");
    if (stream) fclose(stream);
    return stream != NULL;
}

static ff_error *find_weights(engine_run *run) {
    char usual[FF_PATH_MAX];
    const char *path = run->options.weights;
    if (!path) {
        if (run->program.weights) return NULL;
        FF_TRY(beside_program(WEIGHTS_FILE, usual));
        if (run->program.search && !is_readable(usual)) return NULL;
        path = usual;
    }
    const ffeval_status status = ffeval_open(path, &run->loaded);
    if (status == FFEVAL_UNREADABLE) {
        ff_error *cause = ff_error_from_errno();
        return FF_WRAP(cause,
                       "put " WEIGHTS_FILE " beside the program, or give --weights: cannot "
                       "read '%s'",
                       path);
    }
    if (status != FFEVAL_OK) return FF_FAIL("'%s': %s", path, ffeval_status_text(status));
    run->program.weights = run->loaded;
    return NULL;
}

static ff_error *find_book(engine_run *run) {
    if (run->options.no_book) return NULL;
    if (run->options.book) return ff_book_load_flat(run->options.book, &run->book);
    char usual[FF_PATH_MAX];
    FF_TRY(beside_program(BOOK_FILE, usual));
    return is_readable(usual) ? ff_book_load_flat(usual, &run->book) : NULL;
}

static bool has_word(const char *const *words, const char *word) {
    while (*words && strcmp(*words, word) != 0) words++;
    return *words != NULL;
}

static ff_error *run_program(engine_run *run, const char *const *words) {
    FF_TRY(ff_isa_select_from_environment());
    if (has_word(words, "--help") || has_word(words, "-h")) {
        print_flags(&run->program);
        return NULL;
    }
    if (has_word(words, "--version")) {
        printf("flipforge " FF_VERSION " (%s)\n", ff_isa_name(ff_isa_current()));
        return NULL;
    }
    ff_engine_options_init(&run->options);
    ff_engine_settings *settings = &run->options.settings;
    settings->name = run->program.name;
    settings->book = &run->book;
    if (run->program.search) settings->own_search = ff_own_search(&run->program);
    FF_TRY(ff_engine_options_parse(&run->options, words));
    FF_TRY(find_weights(run));
    FF_TRY(find_book(run));
    return ff_engine_run((const ff_weights *)run->program.weights, settings, stdin, stdout);
}

int ffengine_main(int argc, char **argv, const ffengine_program *program) {
    engine_run run = {.program = program ? *program : (ffengine_program){0}};
    if (!run.program.name) run.program.name = "flipforge";
    ff_error *error = run_program(&run, (const char *const *)argv + (argc > 0));
    ffeval_free(run.loaded);
    ff_book_free(&run.book);
    if (!error) return 0;
    char text[FAILURE_TEXT_SIZE];
    fprintf(stderr, "%s: %s\n", run.program.name, ff_error_text(error, text, sizeof text));
    const int status = (int)error->kind;
    ff_error_free(error);
    return status;
}
