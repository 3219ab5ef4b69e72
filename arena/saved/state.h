/* The journal from which a match, a tuning or a sweep resumes. Each line is a checksum, a space and
 * a JSON object: first the format and the settings, then one record for each thing finished. */
#pragma once
#include "base/journal.h"
#include "base/lock.h"
#include <jansson.h>

#define FF_RESULT_FILE "result.json"

typedef struct {
    const char *job; /* "match" makes the file match.state and the format flipforge-match-state */
    int version;     /* each can hold all that the earlier ones can */
    const char *output; /* another file that the job writes beside its result, or NULL */
} ff_state_format;

/* The first two get what is saved; any may be NULL. */
typedef struct {
    ff_error *(*take_settings)(void *context, json_t *settings);
    /* Setting `damaged` ends the reading; what follows is then given up, and kept only in a
     * copy of the file, JOB.state.damaged. */
    ff_error *(*take_record)(void *context, json_t *record, bool *damaged);
    void *context;
} ff_state_reader;

/* A zeroed one can be closed. */
typedef struct {
    ff_lock lock;
    ff_journal_file journal;
    double flushed;   /* when it last reached the disk */
    bool was_damaged; /* or cut short; the lines from there on are gone */
    int old_version;  /* that the file still states, or 0 if it is the present one */
    int version;
} ff_state_file;

/* Makes and locks the folder. Writes `settings` if the job is new, and otherwise refuses any that
 * have changed and reads the records. Close the file even if this fails. */
FF_CHECKED ff_error *ff_state_file_open(ff_state_file *state, const char *folder,
                                        const ff_state_format *format, const json_t *settings,
                                        const ff_state_reader *reader, const ff_progress *progress);
/* Releases `record`. */
FF_CHECKED ff_error *ff_state_file_add(ff_state_file *state, json_t *record);
void ff_state_file_close(ff_state_file *state);

/* Reads without a lock, so the job may be running. */
FF_CHECKED ff_error *ff_state_file_read(const char *folder, const ff_state_format *format,
                                        const ff_state_reader *reader);
/* For a job's results: `value`, indented, as the file `name` in `folder`. */
FF_CHECKED ff_error *ff_save_json(const char *folder, const char *name, const json_t *value);
