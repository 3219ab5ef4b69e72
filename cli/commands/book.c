#include "cli/book.h"
#include "base/destination.h"
#include "base/memory.h"
#include "book/book.h"
#include "book/formats.h"
#include "cli/command_group.h"
#include "cli/commands.h"
#include "cli/options.h"

static ff_error *check_destination(const char *out, const char *input, bool force) {
    return ff_destination_check(out,
                                (ff_overwrite){.force = force, .inputs = &input, .input_count = 1});
}

static ff_error *export_book(int argc, const char **argv) {
    static const ff_usage usage = {
        .usage = "book export BOOK --to FORMAT --out FILE [OPTIONS]",
        .about = "Writes a book as Edax's book.dat, as Egaroucid's .egbk3, or as a transcript:\n"
                 "lines of moves that pass through all its positions.",
        .example = "flipforge book export book.h5 --to edax --out book.dat",
        .min_arguments = 1,
        .max_arguments = 1};
    static const char *const names[] = {[FF_BOOK_EDAX] = "edax",
                                        [FF_BOOK_EGAROUCID] = "egaroucid",
                                        [FF_BOOK_TRANSCRIPT] = "transcript",
                                        NULL};
    ff_book_format format = FF_BOOK_EDAX;
    const char *out = NULL;
    bool has_format = false;
    bool force = false;
    const ff_option options[] = {
        {.name = "to",
         .type = FF_CHOICE,
         .value = &format,
         .given = &has_format,
         .choices = names,
         .argument = "FORMAT",
         .help = "edax, egaroucid or transcript"},
        {.name = "out", .type = FF_TEXT, .value = &out, .argument = "FILE", .help = "the new file"},
        FF_FORCE_OPTION(&force),
        {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    if (!has_format) return FF_USAGE("give --to edax, --to egaroucid or --to transcript");
    if (!out) return FF_USAGE("name the file to write, with --out FILE");
    FF_TRY(check_destination(out, arguments.items[0], force));
    ff_book book;
    FF_TRY(ff_book_open(arguments.items[0], &book));
    const size_t count = book.count;
    ff_error *error = ff_book_export(&book, format, out);
    if (!error) printf("Wrote %s (%s) from %zu positions\n", out, names[format], count);
    ff_book_free(&book);
    return error;
}

static ff_error *import_book(int argc, const char **argv) {
    static const ff_usage usage = {
        .usage = "book import FILE --out BOOK [OPTIONS]",
        .about = "Converts Edax's book.dat or Egaroucid's .egbk3 to a book that can be grown.\n"
                 "For games and transcripts, see book grow --games.",
        .example = "flipforge book import book.dat --out book.h5",
        .min_arguments = 1,
        .max_arguments = 1};
    const char *out = NULL;
    bool force = false;
    const ff_option options[] = {
        {.name = "out", .type = FF_TEXT, .value = &out, .argument = "BOOK", .help = "the new book"},
        FF_FORCE_OPTION(&force),
        {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    if (!out) return FF_USAGE("name the book to write, with --out BOOK");
    FF_TRY(check_destination(out, arguments.items[0], force));
    ff_book book;
    ff_book_history history;
    FF_TRY(ff_book_import(arguments.items[0], &book, &history));
    ff_error *error = ff_book_save(out, &book, &history);
    if (!error) printf("Wrote %s, with %zu positions\n", out, book.count);
    ff_book_free(&book);
    return error;
}

ff_error *ff_cli_book(int argc, const char **argv) {
    static const ff_command commands[] = {
        {.name = "grow", .summary = "make a book, or add to one", .run = ff_cli_book_grow},
        {.name = "show", .summary = "show its moves in a position", .run = ff_cli_book_show},
        {.name = "export",
         .summary = "write it for Edax or Egaroucid, or as lines of moves",
         .run = export_book},
        {.name = "import", .summary = "convert Edax's or Egaroucid's book", .run = import_book}};
    static const ff_command_group group = {
        .usage = "book COMMAND BOOK [OPTIONS]",
        .about = "Opening books, for the --book of engine, play and analyze, and a player's book=.",
        .example = "flipforge book grow book.h5 --minutes 30",
        .commands = commands,
        .count = FF_COUNT(commands)};
    return ff_command_group_run(&group, argc, argv);
}
