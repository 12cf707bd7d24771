#include <earshot/status.h>

const char *earshot_status_text(EarshotStatus status)
{
    switch (status) {
#define TEXT_CASE(number, name, text) \
    case number:                      \
        return text;
        EARSHOT_STATUSES(TEXT_CASE)
    default:
        return "a reason that this version of Earshot does not know";
    }
}
