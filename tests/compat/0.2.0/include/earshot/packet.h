// Bytes that a game carries between a client and a server by itself. Include <earshot/earshot.h>, not this.
#ifndef EARSHOT_PACKET_H
#define EARSHOT_PACKET_H

#include <earshot/base.h>

enum {
    EARSHOT_MAX_PACKET_SIZE = 1152
};

// Send its first `length` bytes as one message. This struct never grows.
typedef struct EarshotPacket {
    uint64_t peer;     // from a server: whom it is for
    uint32_t reliable; // 1 or 0: it has to arrive, in order with the other reliable ones. The rest may be lost.
    uint32_t length;
    uint8_t bytes[EARSHOT_MAX_PACKET_SIZE];
} EarshotPacket;

#endif
