// Most changes to bytes break a text's syntax, and get no further than its scanner. So half of the time a whole
// number or word is changed instead.
#include "fuzz.h"

#include "base/random.h"

#include <ctype.h>
#include <string.h>

static const char *const VALUES[] = {
    "0",    "-0",    "1",     "-1",   "2",     "0.5",   "0.001", "1e-9",       "1e-40",      "64",
    "255",  "360",   "1000",  "4095", "-9999", "65536", "1e6",   "2147483647", "4294967296", "1e30",
    "1e39", "1e308", "false", "true", "null",  "[]",    "{}",    "\"\"",       "[0,0,0]",
};

typedef struct Word {
    size_t start, end;
} Word;

static bool is_in_word(uint8_t letter)
{
    return isalnum(letter) || letter == '_' || letter == '.' || letter == '-';
}

static Word word_near(const uint8_t *text, size_t size, size_t place)
{
    while (place < size && !is_in_word(text[place])) {
        place++;
    }
    Word word = {place, place};
    while (word.start > 0 && is_in_word(text[word.start - 1])) {
        word.start--;
    }
    while (word.end < size && is_in_word(text[word.end])) {
        word.end++;
    }
    return word;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    uint64_t luck = hash_u64(seed);
    uint32_t choice = (uint32_t)(luck >> 32);
    Word old = word_near(data, size, size ? (luck >> 2) % size : 0);
    if (luck & 1 || old.start == old.end) {
        return LLVMFuzzerMutate(data, size, max_size);
    }
    char other[64] = "";
    Word source = word_near(data, size, choice % size);
    memcpy(other, data + source.start, min_u32((uint32_t)(source.end - source.start), sizeof other - 1));
    const char *word = !isalpha(data[old.start]) ? VALUES[choice % COUNT_OF(VALUES)]
                       : luck & 2                ? other
                                                 : fuzz_any_word(choice);
    size_t length = strlen(word);
    size_t new_size = size - (old.end - old.start) + length;
    if (new_size > max_size) {
        return LLVMFuzzerMutate(data, size, max_size);
    }
    memmove(data + old.start + length, data + old.end, size - old.end);
    for (size_t i = 0; i < length; i++) {
        data[old.start + i] = (uint8_t)word[i];
    }
    return new_size;
}
