/* What C hands over to Python, for it to give back. */
#include "binding.h"
#include <stdlib.h>

bool flipforge_py_take_error(ff_error *failure, flipforge_error *error) {
    const bool bad_argument = failure->kind == FF_BAD_USAGE;
    ff_error_text(failure, error->message, sizeof error->message);
    ff_error_free(failure);
    return bad_argument;
}

void flipforge_py_free(void *memory) {
    free(memory);
}
