/* What the unit tests share. */
#pragma once
// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on
#include "base/error.h"
#include "core/board.h"

/* Fails the test with the error's text, if there is one. */
void assert_ok(ff_error *error);
/* Fails the test unless there is an error whose text holds `cause`. Frees it. */
void assert_fails(ff_error *error, const char *cause);
/* The position after random moves down to `empties`, or where that game ended. May need a pass. */
ff_board random_board(uint64_t seed, int empties);
/* Path of a public data file such as "ffo/fforum-1-19.obf"; skips the test if it is absent. */
const char *shared_file(const char *name);
/* Path of `name` in a scratch folder that is removed at exit. Valid for the next 15 calls. */
const char *scratch_file(const char *name);
