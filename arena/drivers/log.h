/* The log of all lines to and from outside programs. Players and threads can share one file. */
#pragma once
#include "base/error.h"
#include <stdio.h>

/* What a line is. */
enum { FF_LOG_SENT = '>', FF_LOG_RECEIVED = '<', FF_LOG_STDERR = '!', FF_LOG_EVENT = '*' };

/* Opens it for appending. Refuses a file that holds anything but a log, since that would be spoilt.
 */
FF_CHECKED ff_error *ff_log_open(const char *path, FILE **log);
/* Adds "TIME NAME[PID] MARK LINE". A NULL log gets nothing. */
void ff_log_line(FILE *log, const char *name, int pid, char mark, const char *line);
