// What the SDK needs of the operating system besides ENet's sockets: a clock, and name lookup that does not block.
#pragma once

#include <earshot/status.h>

#include <stdbool.h>

typedef struct Lookup Lookup;

// Null where the system has no thread or memory to spare.
Lookup *lookup_start(const char *host);
// False while it is still looking. `ipv4` is in network byte order, and 0 where the name has no such address.
bool lookup_result(Lookup *lookup, uint32_t *ipv4);
// Returns at once, even if the lookup has not finished.
void lookup_release(Lookup *lookup);
