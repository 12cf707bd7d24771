// Where the tick's thread and HTTP's threads meet. The tick's side only ever tries the lock, and leaves for the next
// tick what it cannot do now. HTTP's side holds it just long enough to swap pointers.
#pragma once

#include "inspector/driver.h"
#include "inspector/history.h"

typedef struct Mailbox Mailbox;

// The latest note on each topic stands.
typedef enum NoteTopic {
    NOTE_WORLD_FILE,
    NOTE_RECORDING,
    NOTE_TOPIC_COUNT
} NoteTopic;

typedef struct Note {
    uint64_t tick;
    bool is_error;
    char text[16384]; // empty for none
} Note;

void mailbox_note_set(Note *note, uint64_t tick, bool is_error, const char *text);

// All zeroes is empty.
typedef struct Delivery {
    WorldSnapshot snapshot;
    HistoryEventArray history_events; // since the last delivery
    CommandArray zone_changes;
    uint64_t zone_revision;
    const WorldDef *world;
    uint32_t resets;            // of the match
    uint64_t watched_from_tick; // before that, history events may be missing
    Drivers drivers;
    Note notes[NOTE_TOPIC_COUNT];
} Delivery;

void mailbox_delivery_free(Delivery *delivery);

typedef enum PageRequestKind {
    REQUEST_COMMAND,
    REQUEST_PLACE, // the driven player
    REQUEST_STEER,
    REQUEST_DRIVEN_SOUND,
    REQUEST_LEAVE,
} PageRequestKind;

// Something that the page wants done at a tick's boundary.
typedef struct PageRequest {
    PageRequestKind kind;
    uint32_t page;
    Command command; // of REQUEST_DRIVEN_SOUND, only the kind of sound
    Vec3 vector;     // a place, or a heading
    Gait gait;
} PageRequest;

Mailbox *mailbox_create(void);
void mailbox_destroy(Mailbox *mailbox);

// ---- For the tick's thread ----

void mailbox_before_tick(Mailbox *mailbox, Sim *sim);
void mailbox_after_tick(Mailbox *mailbox, const Sim *sim);
void mailbox_between_ticks(Mailbox *mailbox, Sim *sim);
void mailbox_set_world(Mailbox *mailbox, const WorldDef *world);
void mailbox_note(Mailbox *mailbox, NoteTopic topic, bool is_error, const char *text);
// The next tick is the first of another simulation. This alone waits for the lock.
void mailbox_reset(Mailbox *mailbox);
// Ends every wait.
void mailbox_close(Mailbox *mailbox);

// ---- For HTTP's threads. Each waits for the tick's thread, and fails if that does not come. ----

// Waits for a snapshot in which `watched`, which may be NO_ACTOR, is detailed.
bool mailbox_await_delivery(Mailbox *mailbox, ActorId watched);
// Swaps in the latest delivery. False where it has been taken already.
bool mailbox_take_delivery(Mailbox *mailbox, Delivery *delivery);
bool mailbox_submit(Mailbox *mailbox, const PageRequest *page_request, Error *error);
