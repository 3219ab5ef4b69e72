/* The options of every command that reads data, problems or openings. */
#pragma once
#include "cli/options.h"
#include "datasets/openings.h"

/* One row each. For an ff_reading, of files whose labels matter: */
#define FF_READING_OPTIONS(reading) FF_OPTION_GROUP(ff_reading_options, reading)
/* For an ff_reading, of files that are read for their positions alone: */
#define FF_POSITION_OPTIONS(reading) FF_OPTION_GROUP(ff_position_options, reading)
/* For an ff_reading, of files that hold only games: */
#define FF_FILE_OPTIONS(reading) FF_OPTION_GROUP(ff_file_options, reading)
/* For an ff_opening_file, after the command's own row for --openings: */
#define FF_OPENING_FILE_OPTIONS(file) FF_OPTION_GROUP(ff_opening_file_options, file)

ff_option_maker ff_reading_options, ff_position_options, ff_file_options, ff_opening_file_options;
