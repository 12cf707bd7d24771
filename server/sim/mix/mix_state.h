// What the files of this folder share. Everything else uses mix.h.
#pragma once

#include "base/random.h"
#include "sim/mix/mix.h"
#include "sim/mix/ranking.h"
#include "sim/state.h"

#define SURVEY_S 0.5F
#define LONG_AGO_S (-1e9)

enum {
    NO_TRACK = MIX_MAX_HINTS,
    MIX_MAX_LOOPS = 32, // a client ends any others by itself, when their updates stop
};

// A factor as it was at one moment: it holds, and then fades.
typedef struct FactorSample {
    float strength; // from 0 to 1
    uint32_t tick;  // the low bits
} FactorSample;

// One factor of one emitter.
typedef struct FactorMemory {
    FactorSample peak, latest; // the greater counts, so that a peak fades no lower than what is still going on
    float pause_s;             // the longest that it has lately stayed away for
    uint32_t paused_tick;      // when such a pause last ended
} FactorMemory;

typedef struct Script {
    float strength;
    double until_s;
} Script;

// What one listener knows of one emitter.
typedef struct Track {
    Hint hint;
    Bucket told;         // by the latest `mix` event; EARSHOT_BUCKET_NONE before the first
    uint32_t remembered; // a bit for each factor whose memory may not have faded yet
    Script script;
    float scripted_before; // the factor's strength when it was last scored
    double ultimate_until_s;

    // Where it was last heard or seen. A hint follows this, so it cannot give away a move made unseen and unheard.
    Vec3 source;
    Vec3 routed_from, routed_to; // what the hint's acoustics were worked out for
    uint64_t routed_revision;
    float route_m; // below 0 until there is a route

    double heard_s, looked_s, known_s;
    bool in_view;

    FactorMemory memories[FACTOR_COUNT];
} Track;

// A running sound that a listener has been told of, and should be told the end of.
typedef struct LoopingSound {
    ActorId emitter;
    int32_t kind, game_id;
    uint32_t instance;
    double heard_s;
} LoopingSound;

typedef struct MixListener {
    uint32_t count;
    ActorId emitters[MIX_MAX_HINTS]; // parallel with `standings` and `tracks`
    uint32_t ranked_count;           // commands may have added others since
    uint8_t by_rank[MIX_MAX_HINTS];
    uint64_t touched; // a bit for each place that has had news since it was scored
    uint32_t surveys;
    uint32_t loop_count;
    double murmurs_until_s; // the culled steps that were played would last so long at the murmur's rate

    Hint own;
    Reflections walls;
    Vec3 walls_at, walls_facing;
    uint64_t walls_revision;

    // The rest is read only in part.
    LoopingSound loops[MIX_MAX_LOOPS];
    RankEntry standings[MIX_MAX_HINTS];
    Track tracks[MIX_MAX_HINTS];
} MixListener;

typedef struct Speaker {
    double *cooldowns_s; // by line: until when it has had enough of it. Null for one who neither speaks nor listens.
    double busy_until_s, disturbed_s;
    LineEvent saying;     // for no listener
    uint64_t speech_tick; // in which the sound of its latest spoken line is carried
    Random random;
} Speaker;

// The mix's side of any actor.
typedef struct MixActorState {
    bool character_given; // the actor's `character` is the game's, and not its archetype's
    Script script;
    DriveCommand drive;
    Vec3 aim; // of its latest `shot` command
    double aimed_s;
    float ultimate_s;
    MixListener *listener; // null but for a player
    Speaker speaker;
} MixActorState;

// A trigger for a line, which may wait a little for the speaker to be free.
typedef struct PendingLine {
    LineTrigger trigger;
    int32_t key; // the cue, or the line to be answered
    ActorId speaker, subject, addressee;
    double from_s, until_s;
} PendingLine;

typedef struct Mix {
    MixActorState *voices; // by actor_index()
    bool all_have_news, somebody_left;
    ARRAY(SoundEvent) stopped; // in this tick

    IdArray speakers;
    ARRAY(PendingLine) prompts;
    int32_t *last_variants; // by line
} Mix;

static inline const MixSettings *mix_settings(const Sim *sim)
{
    return &sim->world->mix.mix;
}

static inline MixActorState *voice_of(const Sim *sim, ActorId id)
{
    return &sim->mix->voices[actor_index(id)];
}

// True once in each `period_s`, at a moment of the actor's own, so that the work is spread over the ticks.
static inline bool is_turn_of(const Sim *sim, const Actor *actor, float period_s)
{
    return (sim->tick + (actor->luck >> 32)) % max_u32((uint32_t)(period_s * sim->config.tick_hz), 1) == 0;
}

static inline uint64_t place_bit(uint32_t place)
{
    return (uint64_t)1 << place;
}

// tracks.c
uint32_t track_find(const MixListener *listener, ActorId emitter);
// Finds or adds it. With no room it replaces a culled track that scores below `worth`, or else gives NO_TRACK.
uint32_t track_open(const Sim *sim, const Actor *player, const Actor *emitter, float worth);
// Forgets the absent, and has all the rest scored again.
void tracks_review(const Sim *sim, const Actor *player, SimScratch *scratch);
// Scores what was touched. If that matters, or `regardless`, it ranks, and reports each change of bucket.
void tracks_rank(const Sim *sim, const Actor *player, bool regardless, SimScratch *scratch);
// Fills `by_rank` with the first `count` places.
void tracks_order_by_bucket(MixListener *listener, uint32_t count);
MixRelation mix_relation(const Sim *sim, const Actor *player, const Actor *emitter);

// importance.c
void importance_raise_factor(const Sim *sim, MixListener *listener, uint32_t place, Factor factor, float strength);
float importance_factor_points(const Sim *sim, const Track *track, Factor factor);
void importance_score(const Sim *sim, Track *track, RankEntry *standing);
float importance_nearness(const MixSettings *settings, float route_m);

// listening.c, survey.c and attention.c
void listening_take_sounds(const Sim *sim, const Actor *player, ReceptionList receptions);
void survey_emitters(const Sim *sim, const Actor *player, SimScratch *scratch);
// Gives a route to each track that a command has just opened.
void survey_new_emitters(const Sim *sim, const Actor *player, SimScratch *scratch);
void attention_find_hunters(const Sim *sim, ActorId npc);
// Measures them again after a short step or a slight turn if `exactly`, and otherwise only after a great one.
const Reflections *attention_listener_walls(const Sim *sim, const Actor *player, bool exactly);

// playback.c
void playback_start_sounds(const Sim *sim, const Actor *player, ReceptionList receptions, SimScratch *scratch);
void playback_stop_sounds(const Sim *sim, const Actor *player, SimScratch *scratch);

// murmur.c
void murmur_note_step(const Sim *sim, MixListener *listener);
bool murmur_hides_step(const Sim *sim, const Actor *player, const Sound *step, float direct_m);

// fading.c
float fading_by_level_db(const Sim *sim, const Actor *player, const Reception *reception);

// dialogue.c and triggers.c
// The first does it only for a player or a character. Neither lists anybody twice.
void dialogue_add_speaker(Sim *sim, const Actor *actor);
void dialogue_list_speaker(Sim *sim, const Actor *actor);
// False where no line fits, or the speaker is busy with a greater one.
bool dialogue_say(Sim *sim, const PendingLine *prompt);
void dialogue_queue(Sim *sim, const PendingLine *prompt);
void dialogue_step(Sim *sim);
void triggers_find(Sim *sim, const Actor *speaker);

// saving.c
void mix_archive(Sim *sim, Archive *archive);
