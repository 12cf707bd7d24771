// A small game round the server library: two rooms, a door between them, and a guard in the first.
#pragma once

#include "base/scalar.h"
#include "support/scratch_files.h"
#include "support/testing.h"

#include <earshot/server.h>
#include <stdatomic.h>

#define SIZED(Type, ...) (&(Type){.size = sizeof(Type), __VA_ARGS__})
#define assert_ok(call) assert_int_equal(call, EARSHOT_OK)
#define FRAME_S (1.0 / 60)
#define FIRST_ROOM ((EarshotVec3){3, 1.6F, 4})
#define SECOND_ROOM ((EarshotVec3){13, 1.6F, 4})

extern const char ROOMS_SETTINGS[];

// It is not baked yet. Null `settings` in the def are those above.
EarshotLevel *rooms_create(EarshotLevelDef def);
EarshotLevel *rooms_ready(void);
void level_add_box(EarshotLevel *level, const char *part, const char *material, EarshotVec3 min, EarshotVec3 max);
EarshotServerDef default_def(void);
EarshotServer *server_on(EarshotLevel *level, EarshotServerDef def);
EarshotServerInfo server_info(const EarshotServer *server);
EarshotConnection connection_of(const EarshotClient *client);

// A hook's `user`. Each block has a header, so one that reaches the wrong heap is noticed.
typedef struct CountedHeap {
    atomic_long blocks, calls;
} CountedHeap;

void *counted_resize(void *heap, void *block, size_t size);

typedef struct TestGame {
    EarshotServer *server;
    EarshotClient *client;
    double clock_s;      // the client's, which never pauses
    uint32_t counts[64]; // of the events so far, by type
    EarshotEvent latest[64];
    uint64_t digest; // of the alerts and the sounds
} TestGame;

// Connected, and paused until now.
TestGame game_join(EarshotServer *server, EarshotOptions options);
// Updates the client `frame_s` later, and takes its events.
void game_update(TestGame *game, double frame_s);
void game_play(TestGame *game, double seconds, double time_scale);
void game_shoot(TestGame *game);
void game_end(TestGame *game);
