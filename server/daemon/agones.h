// Keeps an Agones sidecar up to date with the status on a board. It has a thread of its own, so that no sidecar,
// whether late, slow or restarting, can delay a tick.
#pragma once

#include "status.h"

typedef struct Agones Agones;

// `port` is on loopback. The board outlives it.
Agones *agones_start(uint16_t port, StatusBoard *board, Error *error);
// After a clean end, it makes one last try at /shutdown. After a failure, Agones is left to see that.
void agones_stop(Agones *agones, bool is_clean);

// As of the sidecar's latest answer.
bool agones_is_allocated(const Agones *agones);
