/* An outside engine's command and options: what is run, and which files it is made of. */
#pragma once
#include "arena/player.h"
#include "base/file.h"

/* The absolute path of the program `name`, which is looked for from `folder` (or NULL) first, and
 * then as a shell would. If there is none, the name as it is. */
void ff_program_locate(const char *name, const char *folder, char path[FF_PATH_MAX]);

/* A copy of `text`, for the caller to free, with each {NAME} of the player's options replaced by
 * that option's value. NULL without memory. */
char *ff_fill_options(const ff_player *player, const char *text);
/* Whether `text` holds the {NAME} of this option. */
bool ff_text_takes_option(const char *text, const ff_player_option *option);

/* For each word of a command, a hash of the file that it names, or 0. */
typedef struct {
    uint64_t hashes[FF_MAX_WORDS];
} ff_program_files;

/* Beside the program, this takes in a script or weights that an argument or "--flag=FILE" names. */
ff_program_files ff_program_files_of(const ff_player *player);
/* One hash of the files that are the same before and after a run. The others are its output. */
uint64_t ff_program_hash(const ff_program_files *before, const ff_program_files *after);
