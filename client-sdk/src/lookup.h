// Name lookup that does not block.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Lookup Lookup;

// Null where the system has no thread or memory to spare.
Lookup *lookup_start(const char *name);
// False while it is still looking. `ipv4` is in network byte order, and 0 where the name has no such address.
bool lookup_result(Lookup *lookup, uint32_t *ipv4);
// Only once it has a result. That result stands where the system has no thread to spare.
void lookup_again(Lookup *lookup);
// Returns at once, even if the lookup has not finished.
void lookup_release(Lookup *lookup);
