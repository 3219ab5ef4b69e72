#include "base/text/plain.h"
#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

enum { FRACTION_SLASH = 0x2044, IDEOGRAPHIC_COMMA = 0x3001, FIRST_BEYOND_ASCII = 0x80 };

bool ff_is_ascii(const char *text) {
    /* Every line of a file comes here, so it looks at eight bytes at once. */
    const uint64_t high_bits = 0x8080808080808080U;
    const char *const end = text + strlen(text);
    uint64_t all = 0;
    for (uint64_t word = 0; end - text >= (ptrdiff_t)sizeof word; text += sizeof word) {
        memcpy(&word, text, sizeof word);
        all |= word;
    }
    while (text < end) all |= (unsigned char)*text++;
    return !(all & high_bits);
}

void ff_mend_utf8(char *text) {
    const char *const end = text + strlen(text);
    while ((text = (char *)u8_check((uint8_t *)text, (size_t)(end - text)))) *text = '?';
}

/* Unicode's compatibility form (NFKC) leaves these as they are. */
static ucs4_t plain_punctuation(ucs4_t character) {
    if (character < FIRST_BEYOND_ASCII) return character;
    if (uc_is_property_dash(character)) return '-';
    if (uc_is_property_white_space(character)) return ' ';
    if (uc_is_property_quotation_mark(character)) return '"';
    if (character == IDEOGRAPHIC_COMMA) return ',';
    return character == FRACTION_SLASH ? '/' : character;
}

char *ff_plain_text(const char *text) {
    size_t size = 0;
    uint8_t *plain =
        u8_normalize(UNINORM_NFKC, (const uint8_t *)text, strlen(text) + 1, NULL, &size);
    if (!plain) return NULL;
    uint8_t *to = plain; /* never ahead of `from`, since nothing gets longer */
    for (const uint8_t *from = plain; from < plain + size;) {
        ucs4_t character = 0;
        const int length = u8_mbtouc(&character, from, (size_t)(plain + size - from));
        from += length;
        if (!uc_is_property_default_ignorable_code_point(character))
            to += u8_uctomb(to, plain_punctuation(character), length);
    }
    return (char *)plain;
}
