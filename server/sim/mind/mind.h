// What one NPC believes, how alarmed it is, and what it is attending to. Percepts are all that it ever learns.
//
//     mind_perceive(mind, settings, &percept, now_s);  // for each thing sensed
//     mind_think(mind, settings, now_s, &update);        // once a tick
//     behaviour_walk_to(mind->focus.at);
#pragma once

#include "base/settings.h"
#include "base/vec3.h"
#include "save/fields.h"

#include <earshot/state.h>

enum {
    MIND_MAX_BELIEFS = 16,
    // The source of what cannot be put down to anybody, such as a crash in the next room.
    UNKNOWN_SOURCE = 0,
};

// The certainty of a place of which only the direction is known.
#define BEARING_CERTAINTY 0.05F

typedef enum EarshotAlertLevel AlertLevel;
#define ALERT_LEVEL_COUNT (EARSHOT_ALERT + 1)

typedef enum EarshotSense Sense;
#define SENSE_COUNT (EARSHOT_HEARING + 1)
#define SENSE_NONE SENSE_COUNT // felt, or told

// Why an alert level or a focus changed.
typedef enum EarshotCause Cause;

extern const char *const ALERT_LEVEL_NAMES[];
extern const char *const SENSE_NAMES[];
extern const char *const CAUSE_NAMES[];
extern const char *const TRACKING_NAMES[];

typedef struct MindSettings {
    float suspicious_s, searching_s, alert_s;
    float persist_s;
    float importance_fade;
    float attention_s;
    float lose_sight_s, lose_hearing_s;
    float forget_s;
    bool reports_sight_continuously, reports_hearing_continuously;
} MindSettings;

extern const SettingTable MIND_SETTINGS;

typedef struct Percept {
    Sense sense;
    Cause cause;
    uint32_t source; // tells one target from another, and no more
    Vec3 at;         // on the floor, as far as the sense can tell
    Vec3 velocity;   // zero unless it was seen
    float certainty; // from 0 to 1
    AlertLevel urge; // the level that it calls for
    float importance;
    float distance_m;
    bool has_distance; // it is an enemy in view or in touch, and that far away
    bool insists;      // the game's word, which takes the focus from an equal at once
    bool detects;      // false for a glimpse, which draws attention and leaves no memory
    bool yields;       // nothing new, so it never takes the focus from an equal that is still being sensed
} Percept;

typedef enum EarshotTracking Tracking;

typedef struct SenseTrace {
    Tracking tracking;
    bool fresh; // sensed since the last thought, which is to report that
    double sensed_s;
} SenseTrace;

typedef struct Belief {
    uint32_t source;
    Vec3 at, velocity; // when it was last sensed
    float certainty;   // then; memory_belief_certainty() gives it now
    float importance;
    Cause cause;
    AlertLevel urge;
    double updated_s;
    SenseTrace by[SENSE_COUNT];
} Belief;

// What the NPC is attending to. It means nothing while the NPC is idle.
typedef struct Focus {
    uint32_t source;
    Cause cause;
    Vec3 at, velocity; // when it was last sensed
    float certainty;
    float importance;
    AlertLevel urge;
    float distance_m;    // at `first_hand_s`; infinite unless it was an enemy in view or in touch
    bool in_view;        // the NPC is sure of it, and sees it now
    double changed_s;    // when the NPC turned to it from something else
    double updated_s;    // when `at` was last set
    double first_hand_s; // when it was last seen or felt
    double fades_s;      // when its importance next falls
    uint32_t revision;   // rises whenever `at` is set
} Focus;

// All zeroes is a calm mind that knows nothing. Read it freely; change it through the functions below.
typedef struct Mind {
    AlertLevel level;
    Cause cause;           // of the level
    AlertLevel held_level; // it calms down no further than this
    bool is_only_held;     // but for that, it would be calmer
    Focus focus;
    double calms_s; // when the level next falls
    double busy_s;  // see mind_persist()
    double rival_until_s;
    double ages_s; // before this, no belief has anything to report
    AlertLevel reported_level;
    bool redirected; // since the last thought
    uint32_t belief_count;
    Belief beliefs[MIND_MAX_BELIEFS];
    Belief crowded_out; // kept until its loss has been reported
    Percept rival;      // the latest equal of the focus that has had to wait
} Mind;

typedef enum PerceptResponse {
    RESPONSE_NOTED,      // it calls for nothing
    RESPONSE_OCCUPIED,   // something greater keeps the focus
    RESPONSE_REDIRECTED, // it is now the focus
} PerceptResponse;

typedef struct TrackingChange {
    uint32_t source;
    Sense sense;
    Tracking tracking;
    bool again; // no change, but continuous reports were asked for
    Vec3 at;
} TrackingChange;

typedef struct MindUpdate {
    AlertLevel previous_level;
    bool redirected;
    uint32_t change_count;
    TrackingChange changes[(MIND_MAX_BELIEFS + 1) * SENSE_COUNT * 2];
} MindUpdate;

PerceptResponse mind_perceive(Mind *mind, const MindSettings *settings, const Percept *percept, double now_s);
// Lets time pass, and says what has changed since the last call.
void mind_think(Mind *mind, const MindSettings *settings, double now_s, MindUpdate *update);
// The next thought goes through all its beliefs, as it has to once the settings have changed.
void mind_review(Mind *mind);

// The NPC is still on its way to the focus. Called every tick, this puts off calming down by at most `persist_s`.
void mind_persist(Mind *mind, double now_s);
// It has looked and found nothing: the level falls by one step.
void mind_finish_search(Mind *mind, const MindSettings *settings, double now_s);
// The focus has turned out to be harmless. If nothing else alarmed the NPC, it is idle again.
void mind_stand_down(Mind *mind);
// Sets the level outright, even below the held one. An NPC that was idle takes `at` for its focus.
void mind_set_level(Mind *mind, const MindSettings *settings, AlertLevel level, Cause cause, Vec3 at, double now_s);
// It calms down no further than `level` from now on.
void mind_hold_level(Mind *mind, AlertLevel level);
// Where it is below that, sets the level as mind_set_level() would.
void mind_rise_to_held_level(Mind *mind, const MindSettings *settings, Vec3 at, double now_s);
// It has seen that the target is down. It forgets it, and turns to the next thing that it remembers or else calms down.
void mind_rule_out(Mind *mind, const MindSettings *settings, uint32_t source, double now_s);
// UNKNOWN_SOURCE forgets everybody.
void mind_forget(Mind *mind, uint32_t source);

// Null where it remembers nothing of the source.
const Belief *mind_belief(const Mind *mind, uint32_t source);
// Whether the source has alarmed it, and is still on its mind.
bool mind_is_after(const Mind *mind, uint32_t source);
bool mind_detects(const Mind *mind, uint32_t source, Sense sense);
float memory_belief_certainty(const Belief *belief, const MindSettings *settings, double now_s);

// Saves or loads it.
void mind_archive(Mind *mind, Archive *archive);
