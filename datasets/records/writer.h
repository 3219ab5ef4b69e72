/* Writing rows as text: positions one a line, or the games that the rows spell. */
#pragma once
#include "core/game.h"
#include "datasets/stream.h"
#include <stdio.h>

typedef struct {
    const char *name, *extension, *header; /* the last two may be NULL */
    /* One of these is set. The first returns false for a row that it cannot hold. */
    bool (*write_position)(FILE *stream, const ff_position *row);
    void (*write_game)(FILE *stream, const ff_game *game);
} ff_text_format;

#define FF_TEXT_FORMAT_NAMES "csv, transcript, ggf, obf or board-score"
/* By name or, if that is NULL, by the extension of `path`. NULL if there is none. */
const ff_text_format *ff_text_format_find(const char *name, const char *path);

typedef struct {
    uint64_t records, left_out;
} ff_written;

/* Where rows of a game are missing, each unbroken run of them is written as a game. */
FF_CHECKED ff_error *ff_write_records(ff_stream *rows, const ff_text_format *format, FILE *stream,
                                      ff_written *written);
