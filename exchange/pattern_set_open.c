/* The built-in pattern sets, and reading a user's. */
#include "base/file.h"
#include "base/memory.h"
#include "base/text/text.h"
#include "eval/pattern_set.h"
#include <string.h>
#include <strings.h>

#define EGAROUCID_TABLES                                                                           \
    "line 2: a2 b2 c2 d2 e2 f2 g2 h2 | I T V TH\n"                                                 \
    "diagonal 6 + 3: b1 c1 d2 e3 g2 f4 g5 h6 h7 | I TH R TV\n"                                     \
    "line 3: a3 b3 c3 d3 e3 f3 g3 h3 | I T V TH\n"                                                 \
    "diagonal 7 + 2: a1 b1 c2 d3 e4 f5 g6 h7 h8 | I TH R TV\n"                                     \
    "line 4: a4 b4 c4 d4 e4 f4 g4 h4 | I T V TH\n"                                                 \
    "corner 3x3: a1 b1 c1 a2 b2 c2 a3 b3 c3 | I H V R\n"                                           \
    "diagonal 5 + 2: b2 d1 e2 f3 g4 h5 g7 | I TH R TV\n"                                           \
    "diagonal 8 + 2: a1 b2 c3 d4 e5 f6 g7 h8 a2 b1 | I R H V\n"                                    \
    "edge + 2X: b2 a1 b1 c1 d1 e1 f1 g1 h1 g2 | I T V TH\n"                                        \
    "triangle: a1 b1 c1 d1 a2 b2 c2 a3 b3 a4 | I H V R\n"                                          \
    "block: a1 c1 d1 e1 f1 h1 c2 d2 e2 f2 | I T V TH\n"                                            \
    "three diagonals: a1 b2 c3 d4 b1 c2 d3 a2 b3 c4 | I H V R\n"                                   \
    "edge + c2, f2: c2 a1 b1 c1 d1 e1 f1 g1 h1 f2 | I T V TH\n"                                    \
    "angle: a1 b1 c1 d1 e1 a2 b2 a3 a4 a5 | I H V R\n"                                             \
    "inner corner: a1 b1 a2 b2 c2 d2 b3 c3 b4 d4 | I H V R\n"                                      \
    "edge centre: c6 d6 d7 d8 c8 f8 e8 e7 e6 f6 | I TH R TV\n"

static const struct {
    const char *name, *text;
} built_in[] = {
    {"default", EGAROUCID_TABLES "mobility\n"},
    {"edax", "corner 3x3: a1 b1 a2 b2 c1 a3 c2 b3 c3 | I H V R\n"
             "angle: a5 a4 a3 a2 a1 b2 b1 c1 d1 e1 | I H V R\n"
             "edge + 2X: b2 a1 b1 c1 d1 e1 f1 g1 h1 g2 | I V T TH\n"
             "block: a1 c1 d1 c2 d2 e2 f2 e1 f1 h1 | I V T TH\n"
             "line 2: a2 b2 c2 d2 e2 f2 g2 h2 | I V T TH\n"
             "line 3: a3 b3 c3 d3 e3 f3 g3 h3 | I V T TH\n"
             "line 4: a4 b4 c4 d4 e4 f4 g4 h4 | I V T TH\n"
             "diagonal 8: a1 b2 c3 d4 e5 f6 g7 h8 | I H\n"
             "diagonal 7: b1 c2 d3 e4 f5 g6 h7 | I H V T\n"
             "diagonal 6: c1 d2 e3 f4 g5 h6 | I H V T\n"
             "diagonal 5: d1 e2 f3 g4 h5 | I H V T\n"
             "diagonal 4: e1 f2 g3 h4 | I H V T\n"},
    {"zebra", "edge + 2X: g2 b2 h1 g1 f1 e1 d1 c1 b1 a1 | I V T TH\n"
              "line 2: a2 b2 c2 d2 e2 f2 g2 h2 | I V T TH\n"
              "line 3: a3 b3 c3 d3 e3 f3 g3 h3 | I V T TH\n"
              "line 4: a4 b4 c4 d4 e4 f4 g4 h4 | I V T TH\n"
              "diagonal 8: a1 b2 c3 d4 e5 f6 g7 h8 | I H\n"
              "diagonal 7: b1 c2 d3 e4 f5 g6 h7 | I H V T\n"
              "diagonal 6: c1 d2 e3 f4 g5 h6 | I H V T\n"
              "diagonal 5: d1 e2 f3 g4 h5 | I H V T\n"
              "diagonal 4: e1 f2 g3 h4 | I H V T\n"
              "corner 3x3: c3 b3 a3 c2 b2 a2 c1 b1 a1 | I H V R\n"
              "corner 2x5: e2 d2 c2 b2 a2 e1 d1 c1 b1 a1 | I H V R T TH TV TR\n"},
    {"egaroucid", EGAROUCID_TABLES "discs\n"},
};

static ff_error *read_lines(ff_text *file, char text[FF_MAX_SET_TEXT]) {
    for (size_t used = 0;;) {
        char *line = NULL;
        FF_TRY(ff_text_line(file, &line));
        if (!line) return NULL;
        used += (size_t)snprintf(text + used, FF_MAX_SET_TEXT - used, "%s\n", line);
        if (used >= FF_MAX_SET_TEXT)
            return FF_FAIL("%s: a pattern set has at most %d bytes", ff_text_name(file),
                           FF_MAX_SET_TEXT - 1);
    }
}

ff_error *ff_pattern_set_open(const char *name, ff_pattern_set **out) {
    for (size_t i = 0; i < FF_COUNT(built_in); i++)
        if (strcasecmp(name, built_in[i].name) == 0)
            return ff_pattern_set_parse(built_in[i].text, out);
    if (!ff_path_exists(name))
        return FF_FAIL("no pattern set '%s'; name a file, or default, edax, zebra or egaroucid",
                       name);
    char text[FF_MAX_SET_TEXT] = "";
    ff_text *file = NULL;
    FF_TRY(ff_text_open(name, &file));
    ff_error *error = read_lines(file, text);
    ff_text_close(file);
    if (error) return error;
    error = ff_pattern_set_parse(text, out);
    return error ? FF_WRAP(error, "%s", name) : NULL;
}
