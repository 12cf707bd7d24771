#include "os/sockets.h"

#include <errno.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    OTHER_FILES = 32
};

int socket_last_failure(void)
{
    return -errno;
}

int socket_open(int type, Socket *made)
{
    *made = socket(AF_INET, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    return *made < 0 ? -errno : 0;
}

void socket_close(Socket socket)
{
    close(socket);
}

void socket_claim_port(Socket socket)
{
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
}

bool sockets_make_room(uint32_t count, Error *error)
{
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    if (setrlimit(RLIMIT_NOFILE, &files) != 0) {
        getrlimit(RLIMIT_NOFILE, &files);
    }
    return files.rlim_cur >= count + OTHER_FILES ||
           FAIL(error, "so many clients need %u open files, and the system allows %llu; raise `ulimit -Hn`",
                count + OTHER_FILES, (unsigned long long)files.rlim_cur);
}

struct SocketSet {
    int epoll;
    uint32_t slot_count;
    struct epoll_event *events;
    IdArray ready;
};

SocketSet *socket_set_create(uint32_t slot_count)
{
    int epoll = epoll_create1(EPOLL_CLOEXEC);
    if (epoll < 0) {
        return NULL;
    }
    SocketSet *set = NEW(SocketSet);
    *set = (SocketSet){epoll, slot_count, .events = NEW_ARRAY(struct epoll_event, slot_count)};
    return set;
}

void socket_set_destroy(SocketSet *set)
{
    close(set->epoll);
    ARRAY_FREE(&set->ready);
    free(set->events);
    free(set);
}

bool socket_set_add(SocketSet *set, uint32_t slot, Socket socket, bool only_news)
{
    struct epoll_event wish = {.events = only_news ? EPOLLIN | EPOLLET : EPOLLIN, .data.u32 = slot};
    return epoll_ctl(set->epoll, EPOLL_CTL_ADD, socket, &wish) == 0;
}

// The kernel does it.
void socket_set_forget(SocketSet *set, uint32_t slot)
{
    (void)set, (void)slot;
}

const IdArray *socket_set_poll(SocketSet *set)
{
    set->ready.count = 0;
    int count = epoll_wait(set->epoll, set->events, (int)set->slot_count, 0);
    for (int i = 0; i < count; i++) {
        ARRAY_PUSH(&set->ready, set->events[i].data.u32);
    }
    return &set->ready;
}
