// Which addresses never leave this machine.
#pragma once

#include <netinet/in.h>
#include <stdbool.h>

// `ipv4` is in network byte order.
static inline bool ipv4_is_loopback(uint32_t ipv4)
{
    return ntohl(ipv4) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}
