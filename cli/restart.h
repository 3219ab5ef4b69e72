/* OpenBLAS chooses its kernel as it loads, so only a new start of the program can change it.
 * Each function takes a command's own words, and returns if it does not start the program again. */
#pragma once

void ff_restart_with_kernel(const char *kernel, int argc, const char **argv);
/* For a command that trains. Call it before anything is read, since a pipe is read only once. */
void ff_restart_if_kernel_is_slow(int argc, const char **argv);
