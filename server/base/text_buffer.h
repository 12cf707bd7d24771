// Text that grows at its end.
#pragma once

#include "base/memory.h"

// All zeroes is empty. After any append, a NUL follows the items. Release with ARRAY_FREE().
typedef ARRAY(char) TextBuffer;

__attribute__((format(printf, 2, 3))) void text_buffer_append(TextBuffer *text, const char *format, ...);
