#include "platform.h"

#include <earshot/earshot.h>

#include <netdb.h>
#include <netinet/in.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// It can outlive its client, and so does not use the game's allocator.
struct Lookup {
    atomic_int holders;
    atomic_bool finished;
    uint32_t ipv4;
    char host[];
};

const char *earshot_version(void)
{
    return EARSHOT_VERSION_TEXT;
}

double earshot_clock_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void *look_up(void *argument)
{
    Lookup *lookup = argument;
    struct addrinfo *found = NULL;
    if (getaddrinfo(lookup->host, NULL, &(struct addrinfo){.ai_family = AF_INET}, &found) == 0) {
        lookup->ipv4 = ((const struct sockaddr_in *)(const void *)found->ai_addr)->sin_addr.s_addr;
        freeaddrinfo(found);
    }
    atomic_store(&lookup->finished, true);
    lookup_release(lookup);
    return NULL;
}

Lookup *lookup_start(const char *host)
{
    size_t host_size = strlen(host) + 1;
    Lookup *lookup = calloc(1, sizeof *lookup + host_size);
    if (!lookup) {
        return NULL;
    }
    memcpy(lookup->host, host, host_size);
    atomic_init(&lookup->holders, 2);
    pthread_t thread;
    if (pthread_create(&thread, NULL, look_up, lookup) != 0) {
        free(lookup);
        return NULL;
    }
    pthread_detach(thread);
    return lookup;
}

bool lookup_result(Lookup *lookup, uint32_t *ipv4)
{
    if (!atomic_load(&lookup->finished)) {
        return false;
    }
    *ipv4 = lookup->ipv4;
    return true;
}

void lookup_release(Lookup *lookup)
{
    if (lookup && atomic_fetch_sub(&lookup->holders, 1) == 1) {
        free(lookup);
    }
}
