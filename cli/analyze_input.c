#include "cli/analyze_input.h"
#include "base/text.h"
#include "core/notation.h"
#include <inttypes.h>

ff_error *ff_each_game(const char *path, ff_error *(*visit)(void *context, const ff_game *game),
                       void *context) {
    ff_text *text = NULL;
    FF_TRY(ff_text_open(path, &text));
    ff_error *error = NULL;
    for (char *line = NULL; !error && !(error = ff_text_line(text, &line)) && line;) {
        line = ff_text_trim(line);
        if (!*line || *line == '#' || *line == '%') continue;
        ff_game game;
        error = ff_game_parse(line, &game);
        error = error ? FF_WRAP(error, "%s, line %" PRIu64, ff_text_name(text),
                                ff_text_line_number(text))
                      : visit(context, &game);
    }
    ff_text_close(text);
    return error;
}
