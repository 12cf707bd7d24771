#include "base/text_buffer.h"

#include <stdarg.h>
#include <stdio.h>

void text_buffer_append(TextBuffer *text, const char *format, ...)
{
    size_t length = 0;
    do {
        ARRAY_RESERVE(text, text->count + length + 1);
        va_list arguments;
        va_start(arguments, format);
        int printed = vsnprintf(END_OF(*text), text->capacity - text->count, format, arguments);
        va_end(arguments);
        length = printed > 0 ? (size_t)printed : 0;
    } while (text->count + length >= text->capacity);
    text->count += (uint32_t)length;
}
