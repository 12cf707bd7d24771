// Why a call failed, a connection ended or the server rejected a command. Include <earshot/earshot.h>, not this.
#ifndef EARSHOT_STATUS_H
#define EARSHOT_STATUS_H

#include <earshot/base.h>

// The numbers cross the wire, and are never reused. Treat one that you do not know as a failure.
#define EARSHOT_STATUSES(X)                                                                             \
    X(0, OK, "success")                                                                                 \
    /* Calls */                                                                                         \
    X(1, INVALID_ARGUMENT, "a pointer is null, a struct's size is not set, or a value is out of range") \
    X(2, WRONG_STATE, "the call does not suit the state of the connection")                             \
    X(3, NOT_FOUND, "there is no such thing")                                                           \
    X(4, OUT_OF_MEMORY, "out of memory")                                                                \
    X(5, BUSY, "too much is waiting to be sent")                                                        \
    X(6, TOO_SMALL, "the buffer is too small")                                                          \
    X(7, BAD_DATA, "a world, its triangles, a key or saved bytes cannot be used")                       \
    X(8, CANCELLED, "the work was cancelled")                                                           \
    /* The link */                                                                                      \
    X(20, BAD_ADDRESS, "the server's name did not resolve to an IPv4 address")                          \
    X(21, NO_IPV6, "IPv6 is not supported: give an IPv4 address or a name")                             \
    X(22, SYSTEM_ERROR, "the system refused a socket, a file, a thread or random numbers")              \
    X(23, NO_ANSWER, "no server answered")                                                              \
    X(24, CONNECTION_LOST, "the connection was lost")                                                   \
    X(25, MALFORMED, "the other end sent something that makes no sense")                                \
    X(26, LEFT, "the client left")                                                                      \
    X(27, FOREIGN_ENET, "the program's own ENet is not 1.3: give the SDK a private copy")               \
    /* Refusals */                                                                                      \
    X(40, WRONG_REVISION, "the client and the server share no revision of the protocol")                \
    X(41, SERVER_LOADING, "the server is still loading its level")                                      \
    X(42, SERVER_FULL, "the server is full")                                                            \
    X(43, SERVER_STOPPED, "the server stopped")                                                         \
    X(44, TOKEN_MISSING, "the server admits only clients with a token")                                 \
    X(45, TOKEN_INVALID, "the token is damaged, or was not made with any of the server's keys")         \
    X(46, TOKEN_EXPIRED, "the token has expired")                                                       \
    X(47, TOKEN_FOR_ANOTHER_MATCH, "the token is for another match")                                    \
    X(48, TOKEN_IN_USE, "the token's player is already connected")                                      \
    X(49, TOKEN_UNWANTED, "the server has no key, so it cannot read a token")                           \
    X(50, JOIN_TOO_SLOW, "the client did not finish joining in time")                                   \
    X(51, READS_TOO_SLOWLY, "the client fell too far behind")                                           \
    X(52, FLOODING, "the client sent too much")                                                         \
    X(53, REPLACED, "the client connected again, and the new connection took over")                     \
    X(54, SERVER_DRAINING, "the server is about to stop, and admits nobody new")                        \
    X(55, MATCH_RESET, "the match was reset, and starts afresh")                                        \
    /* Commands */                                                                                      \
    X(70, BEYOND_ROLE, "the client's role does not allow that")                                         \
    X(71, UNKNOWN_ACTOR, "no such actor exists, or it is not the client's to command")                  \
    X(72, UNKNOWN_NAME, "the world has no such name")                                                   \
    X(73, ID_IN_USE, "the id is in use, or is not one that a client may choose")                        \
    X(74, WORLD_FULL, "the world has no room for another")                                              \
    X(75, TOO_OFTEN, "that was asked too often")                                                        \
    X(76, OUT_OF_REACH, "that is out of the player's reach")                                            \
    X(77, NOT_POSSIBLE, "that cannot be done to that actor or door, or with those values")

#define EARSHOT_STATUS_CONSTANT(number, name, text) EARSHOT_##name = (number),
enum {
    EARSHOT_STATUSES(EARSHOT_STATUS_CONSTANT) EARSHOT_MAX_STATUS = 0xFFFF
};
typedef uint32_t EarshotStatus;

// A phrase in English. Never null.
EARSHOT_API const char *earshot_status_text(EarshotStatus status);

#endif
