// What all of Earshot's public headers share. Include <earshot/earshot.h>, not this.
#ifndef EARSHOT_BASE_H
#define EARSHOT_BASE_H

#include <stddef.h>
#include <stdint.h>

// On Windows a .def file makes the exports.
#if defined(__GNUC__) && !defined(_WIN32)
#define EARSHOT_EXPORT __attribute__((visibility("default")))
#else
#define EARSHOT_EXPORT
#endif

#ifdef __cplusplus
#define EARSHOT_API extern "C" EARSHOT_EXPORT
#else
#define EARSHOT_API EARSHOT_EXPORT
#endif

#define EARSHOT_DEFAULT_PORT 7460

typedef struct EarshotClient EarshotClient;

// Metres, right-handed, Y up.
typedef struct EarshotVec3 {
    float x, y, z;
} EarshotVec3;

// An actor: a player, an NPC or a prop. 0 is nobody. Ids below EARSHOT_FIRST_SERVER_ID are the client's own: a host
// chooses them for what it spawns, and a player is EARSHOT_SELF. The server assigns all other ids.
typedef uint32_t EarshotId;
#define EARSHOT_SELF 1U
#define EARSHOT_FIRST_SERVER_ID 0x80000000U

// An entry in one of the world's tables of names, such as a sound kind or a door, counted from 1. 0 is none.
typedef uint32_t EarshotName;

#endif
