#include "arena/drivers/log.h"
#include "arena/words.h"
#include <fnmatch.h>
#include <sys/stat.h>
#include <time.h>

#define TIME_PATTERN "[0-9][0-9]:[0-9][0-9]:[0-9][0-9].[0-9]*"
enum { NS_PER_MICROSECOND = 1000, MAX_LOGGED_LINE = 1 << 14, START_SIZE = 16 };

static bool holds_other_data(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size) return false;
    FILE *stream = fopen(path, "re");
    if (!stream) return true;
    char start[START_SIZE];
    const bool is_log = fgets(start, sizeof start, stream) && fnmatch(TIME_PATTERN, start, 0) == 0;
    fclose(stream);
    return !is_log;
}

ff_error *ff_log_open(const char *path, FILE **log) {
    if (holds_other_data(path))
        return FF_USAGE("'%s' exists, and is no log of engines; name another file", path);
    *log = fopen(path, "ae");
    if (!*log) return FF_ERRNO("cannot write the log '%s'", path);
    setlinebuf(*log);
    return NULL;
}

void ff_log_line(FILE *log, const char *name, int pid, char mark, const char *line) {
    if (!log) return;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct tm day;
    localtime_r(&now.tv_sec, &day);
    char clean[MAX_LOGGED_LINE];
    ff_copy_printable(clean, sizeof clean, line);
    fprintf(log, "%02d:%02d:%02d.%06ld %s[%d] %c %s\n", day.tm_hour, day.tm_min, day.tm_sec,
            now.tv_nsec / NS_PER_MICROSECOND, name, pid, mark, clean);
}
