#pragma once

#include <earshot/earshot.h>

// Makes a noise behind the guard of yard.json. EARSHOT_OK once the guard has reacted, and a hint about it has come.
EarshotStatus play(const char *host, uint16_t port, void (*pause_a_frame)(void));
