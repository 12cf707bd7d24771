// Addresses to listen on, and which of them never leave this machine.
#pragma once

#include "base/error.h"

#include <arpa/inet.h>
#include <stdbool.h>
#include <string.h>

// Reads the value of --listen, into network byte order.
static inline bool ipv4_to_listen_on(const char *text, uint32_t *ipv4, Error *error)
{
    return inet_pton(AF_INET, strcmp(text, "localhost") == 0 ? "127.0.0.1" : text, ipv4) == 1 ||
           FAIL(error, "--listen takes an IPv4 address such as 0.0.0.0, not \"%s\"", text);
}

// `ipv4` is in network byte order.
static inline bool ipv4_is_loopback(uint32_t ipv4)
{
    return ntohl(ipv4) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}
