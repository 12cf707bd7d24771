// Addresses to listen on.
#pragma once

#include "base/error.h"
#include "os/sockets.h"

#include <stdbool.h>
#include <string.h>

// Reads the value of --listen, into network byte order.
static inline bool ipv4_to_listen_on(const char *text, uint32_t *ipv4, Error *error)
{
    return uv_inet_pton(AF_INET, strcmp(text, "localhost") == 0 ? "127.0.0.1" : text, ipv4) == 0 ||
           FAIL(error, "--listen takes an IPv4 address such as 0.0.0.0, not \"%s\"", text);
}
