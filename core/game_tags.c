#include "core/game_tags.h"
#include <string.h>

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

void ff_tag_copy(char tag[FF_TAG_TEXT], const char *text, size_t length) {
    if (length >= FF_TAG_TEXT) {
        length = FF_TAG_TEXT - 1;
        while (length && continues_character(text[length])) length--;
    }
    memcpy(tag, text, length);
    tag[length] = '\0';
}

void ff_tags_clear(ff_game_tags *tags) {
    *tags->names[0] = *tags->names[1] = *tags->forfeit = '\0';
    *tags->date = *tags->time = *tags->event = *tags->round = '\0';
    tags->ending = FF_GGF_NO_RESULT;
    tags->margin = 0;
    tags->opening_plies = 0;
}
