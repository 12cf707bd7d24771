// Thousands of clients need more open files than a process usually starts with.
#pragma once

#include "base/error.h"

#include <stdint.h>

// Raises this process's limit, as far as the system lets it.
bool sockets_make_room(uint32_t count, Error *error);
