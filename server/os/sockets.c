#include "os/sockets.h"

int socket_open_bound(int type, struct sockaddr_in *address, Socket *made)
{
    int failure = socket_open(type, made);
    if (failure) {
        return failure;
    }
    if (type == SOCK_STREAM) {
        socket_claim_port(*made);
    }
    if (bind(*made, (struct sockaddr *)address, sizeof *address) != 0 ||
        getsockname(*made, (struct sockaddr *)address, &(socklen_t){sizeof *address}) != 0) {
        failure = socket_last_failure();
        socket_close(*made);
    }
    return failure;
}
