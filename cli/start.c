#include "cli/start.h"
#include "base/system/start.h"
#include <signal.h>

void ff_cli_start(void) {
    ff_fit_to_limits();
    signal(SIGXFSZ, SIG_IGN); /* a file-size limit then fails the write, like a full disk */
}
