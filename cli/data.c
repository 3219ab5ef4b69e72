#include "cli/commands.h"

ff_error *ff_cli_data(int argc, const char **argv) {
    (void)argc;
    return FF_FAIL("%s is not implemented", argv[0]);
}
