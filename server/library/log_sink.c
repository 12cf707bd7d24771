#include "library/log_sink.h"

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void log_to(LogSink sink, LogLevel level, const char *event, const LogField *fields, const char *format, ...)
{
    if (!sink.write) {
        return;
    }
    Error said;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(said.message, sizeof said.message, format, arguments);
    va_end(arguments);
    sink.write(sink.user, &(LogLine){level, event, said.message, fields});
}
