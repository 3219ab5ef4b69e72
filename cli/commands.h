/* The commands. Each gets the arguments from its own name on. */
#pragma once
#include "base/error.h"

FF_CHECKED ff_error *ff_cli_learn(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_selfplay(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_train(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_assess(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_weights(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_match(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_rate(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_review(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_tune(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_sweep(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_openings(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_export(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_import(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_data(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_analyze(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_solve(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_engine(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_book(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_play(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_report(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_perft(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_bench(int argc, const char **argv);
