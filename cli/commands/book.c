#include "cli/commands.h"
#include "cli/options.h"

ff_error *ff_cli_book(int argc, const char **argv) {
    static const ff_usage usage = {.usage = "book", .about = "Not built yet.", .example = ""};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, NULL, &arguments));
    return FF_USAGE("not built yet");
}
