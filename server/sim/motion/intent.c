#include "motion/intent.h"

#include <stddef.h>

const char *const ACTIVITY_NAMES[] = {"post",  "wander", "patrol", "return", "stare",     "investigate", "look",
                                      "watch", "search", "chase",  "pursue", "intercept", NULL};
const char *const BARK_REASON_NAMES[] = {"heard_something", "noticed_something", "saw_someone",
                                         "lost_them",       "all_clear",         NULL};
