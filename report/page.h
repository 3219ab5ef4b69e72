/* The frame of a report, and the one way in which outside text gets into it. */
#pragma once
#include "base/error.h"
#include <stdbool.h>
#include <stdio.h>

/* The classes c0, c1, ... each set the CSS variable --c. */
enum {
    FF_GREEN,
    FF_BLUE,
    FF_ORANGE,
    FF_RED,
    FF_VIOLET,
    FF_GREY,
    FF_CYAN,
    FF_BROWN,
    FF_PAGE_COLOURS
};

/* Writes `text` so that it stays text, in an element or a quoted attribute. NULL writes nothing. */
void ff_page_text(FILE *page, const char *text);
/* <tag>text</tag> */
void ff_page_element(FILE *page, const char *tag, const char *text);

void ff_page_begin(FILE *page, const char *title);
void ff_page_end(FILE *page);

/* A card with a caption; close it with ff_page_card_end. A wide one spans the page. */
void ff_page_card(FILE *page, const char *title, const char *note);
void ff_page_wide_card(FILE *page, const char *title, const char *note);
void ff_page_card_end(FILE *page);
/* A paragraph that answers the reader's question. */
void ff_page_verdict(FILE *page, const char *text);
/* A name after a dot in its colour. */
void ff_page_key(FILE *page, int colour, const char *name);
/* A headline figure; these go within <div class="tiles">. */
__attribute__((format(printf, 3, 4))) void ff_page_tile(FILE *page, const char *label,
                                                        const char *format, ...);

/* Whether a byte of UTF-8 is the first of its character. */
static inline bool ff_begins_character(char byte) {
    enum { TOP_BITS = 0xc0, CONTINUATION = 0x80 };
    return (byte & TOP_BITS) != CONTINUATION;
}

/* Plain text, built in parts. */
typedef struct {
    char text[2048];
} ff_sentence;
__attribute__((format(printf, 2, 3))) void ff_sentence_add(ff_sentence *sentence,
                                                           const char *format, ...);

/* Numbers for people, each a dash if not finite. */
typedef struct {
    char text[32];
} ff_figure;
/* `format` has one conversion, of a double. */
ff_figure ff_figure_of(const char *format, double value);
ff_figure ff_figure_count(double value);      /* 950, 12.3k, 4.56M */
ff_figure ff_figure_duration(double seconds); /* 45 s, 12.5 min, 3.2 h */
