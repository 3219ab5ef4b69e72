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
