/* Fitting the program, but no library, to the limits that it was started under. */
#pragma once

/* For the beginning of main. Only Linux has anything to do. */
void ff_fit_to_limits(void);
