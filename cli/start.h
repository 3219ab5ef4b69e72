/* Fitting the process to the limits that it was started under. */
#pragma once

/* The first thing that main does. */
void ff_cli_start(void);
