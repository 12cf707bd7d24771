// Looks at the datagram that ENet has just received, before ENet does.
#pragma once

#include "proto/bytes.h"

#include <enet/enet.h>
#include <stdbool.h>
#include <stdint.h>

// Beyond the last peer for one that asks for a connection.
uint32_t screen_peer(const ENetHost *host);
// It belongs to no connection and asks for none. ENet would drop it too, but silently.
bool screen_is_stray(const ENetHost *host);
// It holds only a message of the state channel, and ENet has none from that peer which should come first. For a
// datagram that is not stray.
bool screen_lone_state(const ENetHost *host, Reader *message);
// Up to the first command with which a peer could cost far more than its bytes. What is cut off is as good
// as lost. For a datagram that is not stray.
size_t screen_harmless_length(const ENetHost *host);
