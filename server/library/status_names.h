// An EarshotStatus as one word, for the log and for /metrics.
#pragma once

#include <earshot/status.h>

typedef struct StatusName {
    char text[32];
} StatusName;

// Such as "token_expired"; empty for a number that is not in use.
StatusName status_name(EarshotStatus status);
