#include "engine/inbox.h"
#include "base/clock.h"
#include "base/system/process.h"
#include "base/threads.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define WATCH_SECONDS 0.25

enum { INBOX_CAPACITY = 256, QUIT_PATIENCE_SECONDS = 2 };

struct ff_inbox {
    FILE *input, *output;
    pthread_t reader;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    ff_command_line *queue[INBOX_CAPACITY], *taken;
    int first, count, pings;
    bool ended, closed, impatient;
    atomic_bool abandoned, interrupted, has_news;
    char text[FF_MAX_COMMAND + 1]; /* the reader's own */
};

/* Control characters become spaces. False at the end of the input. */
static bool read_line(ff_inbox *inbox, bool *too_long) {
    size_t length = 0;
    int c = 0;
    *too_long = false;
    while ((c = getc(inbox->input)) != EOF && c != '\n') {
        if (length < FF_MAX_COMMAND)
            inbox->text[length++] = iscntrl(c) ? ' ' : (char)c;
        else
            *too_long = true;
    }
    while (length && inbox->text[length - 1] == ' ') length--;
    inbox->text[length] = '\0';
    return c != EOF || length;
}

/* Copies as much of a word as fits, and returns the text after it and its spaces. */
static const char *take_word(const char *text, size_t length, char *out, size_t size) {
    for (size_t i = 0; i < length && i + 1 < size; i++)
        out[i] = (char)tolower((unsigned char)text[i]);
    return text + length + strspn(text + length, " ");
}

static ff_command_line *split_command(const char *text, bool too_long) {
    ff_command_line *line = calloc(1, sizeof *line + strlen(text) + 1);
    if (!line) return NULL;
    text = take_word(text, strspn(text, "0123456789"), line->id, sizeof line->id);
    text = take_word(text, strcspn(text, " #"), line->name, sizeof line->name);
    memcpy(line->arguments, text, strlen(text) + 1);
    line->too_long = too_long;
    return line;
}

static void count_ping(ff_inbox *inbox, const ff_command_line *line, int change) {
    if (strcmp(line->name, "ping") == 0) inbox->pings += change;
    atomic_store(&inbox->interrupted, inbox->pings > 0 || inbox->impatient);
}

static void enqueue(ff_inbox *inbox, ff_command_line *line) {
    pthread_mutex_lock(&inbox->lock);
    count_ping(inbox, line, 1);
    while (inbox->count == INBOX_CAPACITY) pthread_cond_wait(&inbox->changed, &inbox->lock);
    inbox->queue[(inbox->first + inbox->count++) % INBOX_CAPACITY] = line;
    atomic_store(&inbox->has_news, true);
    pthread_cond_broadcast(&inbox->changed);
    pthread_mutex_unlock(&inbox->lock);
}

/* A piped script gets all its answers, but a search does not outlive the controller. */
static void watch_until_closed(ff_inbox *inbox, bool quit) {
    const double began = ff_now();
    pthread_mutex_lock(&inbox->lock);
    inbox->ended = true;
    atomic_store(&inbox->has_news, true);
    pthread_cond_broadcast(&inbox->changed);
    while (!inbox->closed) {
        const bool gone = ff_nobody_reads(inbox->output);
        if (gone) atomic_store(&inbox->abandoned, true);
        if (gone || (quit && ff_now() - began > QUIT_PATIENCE_SECONDS)) {
            inbox->impatient = true;
            atomic_store(&inbox->interrupted, true);
        }
        ff_wait_at_most(&inbox->changed, &inbox->lock, WATCH_SECONDS);
    }
    pthread_mutex_unlock(&inbox->lock);
}

static void *read_all(void *context) {
    ff_inbox *inbox = context;
    bool quit = false, too_long = false;
    while (!quit && read_line(inbox, &too_long)) {
        const char *text = inbox->text;
        if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
            text += strlen(BYTE_ORDER_MARK);
        text += strspn(text, " ");
        if (!*text || *text == '#') continue;
        ff_command_line *line = split_command(text, too_long);
        if (!line) break;
        quit = strcmp(line->name, "quit") == 0;
        enqueue(inbox, line);
    }
    watch_until_closed(inbox, quit);
    return NULL;
}

ff_error *ff_inbox_open(FILE *input, FILE *output, ff_inbox **out) {
    ff_inbox *inbox = calloc(1, sizeof *inbox);
    if (!inbox) return FF_NO_MEMORY();
    inbox->input = input;
    inbox->output = output;
    inbox->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    inbox->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    const int failure = ff_thread_start(&inbox->reader, read_all, inbox);
    if (failure) {
        free(inbox);
        return FF_FAIL("cannot start a thread: %s", strerror(failure));
    }
    *out = inbox;
    return NULL;
}

ff_command_line *ff_inbox_take(ff_inbox *inbox) {
    free(inbox->taken);
    inbox->taken = NULL;
    pthread_mutex_lock(&inbox->lock);
    while (!inbox->count && !inbox->ended) pthread_cond_wait(&inbox->changed, &inbox->lock);
    if (inbox->count) {
        inbox->taken = inbox->queue[inbox->first];
        inbox->first = (inbox->first + 1) % INBOX_CAPACITY;
        inbox->count--;
        atomic_store(&inbox->has_news, inbox->count || inbox->ended);
        count_ping(inbox, inbox->taken, -1);
        pthread_cond_broadcast(&inbox->changed);
    }
    pthread_mutex_unlock(&inbox->lock);
    return inbox->taken;
}

const atomic_bool *ff_inbox_has_news(const ff_inbox *inbox) {
    return &inbox->has_news;
}

const atomic_bool *ff_inbox_abandoned(const ff_inbox *inbox) {
    return &inbox->abandoned;
}

const atomic_bool *ff_inbox_interrupted(const ff_inbox *inbox) {
    return &inbox->interrupted;
}

void ff_inbox_close(ff_inbox *inbox) {
    pthread_mutex_lock(&inbox->lock);
    inbox->closed = true;
    pthread_cond_broadcast(&inbox->changed);
    pthread_mutex_unlock(&inbox->lock);
    pthread_join(inbox->reader, NULL);
    free(inbox);
}
