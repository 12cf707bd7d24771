#include "status_names.h"

#include "base/scalar.h"

#include <ctype.h>

static const struct {
    StatusName name;
    const char *phrase;
} STATUSES[] = {
#define X(number, name, phrase) [number] = {{#name}, phrase},
    EARSHOT_STATUSES(X)
#undef X
};

StatusName status_name(EarshotStatus status)
{
    StatusName name = status < COUNT_OF(STATUSES) ? STATUSES[status].name : (StatusName){""};
    for (char *letter = name.text; *letter; letter++) {
        *letter = (char)tolower(*letter);
    }
    return name;
}

const char *status_phrase(EarshotStatus status)
{
    return status < COUNT_OF(STATUSES) && STATUSES[status].phrase ? STATUSES[status].phrase : "";
}
