/* What commands share in printing: JSON lines, and progress on stderr. */
#pragma once
#include "base/progress.h"
#include <jansson.h>

/* Prints the object as one line on stdout, and releases it. */
void ff_print_json(json_t *object);

/* Shows a bar with rate and time left on a terminal, and a plain line now and then elsewhere.
 * From the first call on, Ctrl-C, SIGTERM and a hang-up set its `stop`; a second Ctrl-C ends the
 * program. */
const ff_progress *ff_terminal_progress(void);
/* Takes the bar off the screen. Call it before printing results. */
void ff_terminal_clear(void);
