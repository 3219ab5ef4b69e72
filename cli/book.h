#pragma once
#include "base/error.h"

FF_CHECKED ff_error *ff_cli_book_grow(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_book_show(int argc, const char **argv);
