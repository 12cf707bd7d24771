#include "os/sockets.h"

#ifdef _WIN32 // clang-tidy reads every file on Linux

int socket_last_failure(void)
{
    return uv_translate_sys_error(WSAGetLastError());
}

// Winsock counts its users, and each socket is one.
int socket_open(int type, Socket *made)
{
    int refusal = WSAStartup(MAKEWORD(2, 2), &(WSADATA){0});
    if (refusal) {
        return uv_translate_sys_error(refusal);
    }
    *made = WSASocketW(AF_INET, type, 0, NULL, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    if (*made == INVALID_SOCKET || ioctlsocket(*made, FIONBIO, &(u_long){1}) != 0) {
        int failure = socket_last_failure();
        socket_close(*made);
        return failure;
    }
    return 0;
}

void socket_close(Socket socket)
{
    closesocket(socket);
    WSACleanup();
}

// Here SO_REUSEADDR would let a second program take the port over.
void socket_claim_port(Socket socket)
{
    setsockopt(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, (const char *)&(BOOL){TRUE}, sizeof(BOOL));
}

// A process may have millions of handles.
bool sockets_make_room(uint32_t count, Error *error)
{
    (void)count, (void)error;
    return true;
}

struct SocketSet {
    ARRAY(WSAPOLLFD) watched;
    IdArray slots; // of those
    IdArray ready;
};

SocketSet *socket_set_create(uint32_t slot_count)
{
    (void)slot_count;
    return NEW(SocketSet);
}

void socket_set_destroy(SocketSet *set)
{
    ARRAY_FREE(&set->watched);
    ARRAY_FREE(&set->slots);
    ARRAY_FREE(&set->ready);
    free(set);
}

bool socket_set_add(SocketSet *set, uint32_t slot, Socket socket, bool only_news)
{
    (void)only_news;
    ARRAY_PUSH(&set->watched, (WSAPOLLFD){.fd = socket, .events = POLLRDNORM});
    ARRAY_PUSH(&set->slots, slot);
    return true;
}

void socket_set_forget(SocketSet *set, uint32_t slot)
{
    for (uint32_t i = set->slots.count; i-- > 0;) {
        if (set->slots.items[i] == slot) {
            set->slots.items[i] = set->slots.items[--set->slots.count];
            set->watched.items[i] = set->watched.items[--set->watched.count];
        }
    }
}

const IdArray *socket_set_poll(SocketSet *set)
{
    set->ready.count = 0;
    bool is_any = set->watched.count > 0 && WSAPoll(set->watched.items, set->watched.count, 0) > 0;
    for (uint32_t i = 0; is_any && i < set->watched.count; i++) {
        if (set->watched.items[i].revents) {
            ARRAY_PUSH(&set->ready, set->slots.items[i]);
        }
    }
    return &set->ready;
}

#endif
