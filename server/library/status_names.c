#include "library/status_names.h"

#include "base/scalar.h"

#include <ctype.h>

static const StatusName NAMES[] = {
#define X(number, name, phrase) [number] = {#name},
    EARSHOT_STATUSES(X)
#undef X
};

StatusName status_name(EarshotStatus status)
{
    StatusName name = status < COUNT_OF(NAMES) ? NAMES[status] : (StatusName){""};
    for (char *letter = name.text; *letter; letter++) {
        *letter = (char)tolower(*letter);
    }
    return name;
}
