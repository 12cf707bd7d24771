#include "sim/senses/hearing/ears.h"

#include "sim/saving/hooks.h"

// A sound has to be this much louder than one of the same importance to count as greater.
#define GREATER_DB 3.0F
// An object has to get this much louder to break a habit.
#define STARTLING_DB 9.0F
#define SAME_PLACE_M 2.0F

void ears_ring(Ears *ears, const Reception *reception, double now_s, double until_s)
{
    Masker ringing = {reception->sound->serial, reception->level_db + reception->sound->detection_gain_db,
                      reception->propagation.arrives_from, until_s};
    Masker *faintest = ears->maskers;
    for (Masker *masker = ears->maskers; masker < ears->maskers + MAX_MASKERS; masker++) {
        if (masker->until_s < now_s || masker->serial == ringing.serial) {
            masker->level_db = -INFINITY;
        }
        faintest = masker->level_db < faintest->level_db ? masker : faintest;
    }
    if (ringing.level_db > faintest->level_db) {
        *faintest = ringing;
    }
}

float ears_masking_db(const Ears *ears, const HearingSettings *settings, const Reception *reception, double now_s)
{
    float masking_db = -INFINITY;
    for (const Masker *masker = ears->maskers; masker < ears->maskers + MAX_MASKERS; masker++) {
        if (masker->until_s >= now_s && masker->serial != reception->sound->serial) {
            // The chord between two unit vectors at right angles is the root of 2.
            float apart = min_f(vec3_distance(masker->from, reception->propagation.arrives_from) / sqrtf(2), 1);
            float release_db = settings->masking_depth_db + apart * settings->masking_release_db;
            masking_db = max_f(masking_db, masker->level_db - release_db);
        }
    }
    return masking_db;
}

static bool is_greater(const RecentSound *a, const RecentSound *b, float margin_db)
{
    return a->importance != b->importance ? a->importance > b->importance : a->level_db > b->level_db + margin_db;
}

static bool merges_into(const RecentSound *sound, const RecentSound *earlier, const HearingSettings *settings)
{
    return sound->level_db < settings->merge_below_db && sound->until_s - earlier->until_s < settings->merge_s - 1e-6 &&
           vec3_distance(sound->at, earlier->at) <= settings->merge_m && !is_greater(sound, earlier, GREATER_DB);
}

HearingVerdict ears_take_in(Ears *ears, const HearingSettings *settings, RecentSound sound, double now_s)
{
    sound.until_s = now_s + 1;
    RecentSound *vacant = NULL;
    RecentSound *least = ears->recent;
    for (RecentSound *recent = ears->recent; recent < ears->recent + settings->sounds_per_s; recent++) {
        if (recent->until_s <= now_s + 1e-6) {
            vacant = recent;
        } else if (merges_into(&sound, recent, settings)) {
            return HEARING_MERGED;
        }
        least = is_greater(least, recent, 0) ? recent : least;
    }
    if (!vacant && !is_greater(&sound, least, GREATER_DB)) {
        return HEARING_FLOODED;
    }
    *(vacant ? vacant : least) = sound;
    return HEARING_HEARD;
}

static bool is_same_source(const Habituation *habit, const Habituation *sound)
{
    return habit->count > 0 && habit->object == sound->object &&
           (sound->object != NO_ACTOR || vec3_distance(habit->at, sound->at) <= SAME_PLACE_M);
}

// The source's habit, or else the one that can best be spared.
static Habituation *habit_for(Ears *ears, const Habituation *sound)
{
    Habituation *stalest = ears->habits;
    for (Habituation *habit = ears->habits; habit < ears->habits + MAX_HABITS; habit++) {
        if (is_same_source(habit, sound)) {
            return habit;
        }
        stalest = habit->heard_s < stalest->heard_s ? habit : stalest;
    }
    stalest->count = 0;
    return stalest;
}

bool ears_are_used_to(Ears *ears, const HearingSettings *settings, Habituation sound)
{
    Habituation *habit = habit_for(ears, &sound);
    bool lapsed = !habit->harmless && sound.heard_s - habit->heard_s > settings->habit_s;
    bool startling = sound.importance > habit->importance || sound.source_db > habit->source_db + STARTLING_DB;
    if (habit->count == 0 || lapsed || startling) {
        *habit = sound;
    }
    habit->count += habit->count < INT32_MAX;
    habit->heard_s = sound.heard_s;
    return habit->harmless || (settings->habit_sounds > 0 && habit->count > settings->habit_sounds);
}

void ears_learn_harmless(Ears *ears, ActorId object)
{
    Habituation *habit = habit_for(ears, &(Habituation){.object = object});
    if (habit->count == 0) {
        *habit = (Habituation){.object = object, .count = 1, .heard_s = habit->heard_s};
    }
    habit->harmless = true;
}

bool ears_know_harmless(const Ears *ears, ActorId object)
{
    for (const Habituation *habit = ears->habits; habit < ears->habits + MAX_HABITS; habit++) {
        if (habit->object == object && habit->harmless) {
            return true;
        }
    }
    return false;
}

static void archive_masker(Archive *archive, void *masker)
{
    typedef Masker Self;
    static const SavedField ROWS[] = {
        SAVED(serial, AS_BITS),
        SAVED(level_db, AS_NUMBER_OR_INFINITY),
        SAVED(from, AS_DIRECTION),
        SAVED(until_s, AS_TIME),
    };
    ARCHIVE_FIELDS(archive, ROWS, masker);
}

static void archive_recent(Archive *archive, void *sound)
{
    typedef RecentSound Self;
    static const SavedField ROWS[] = {
        SAVED(importance, AS_NUMBER),
        SAVED(level_db, AS_NUMBER),
        SAVED(at, AS_POINT),
        SAVED(until_s, AS_TIME),
    };
    ARCHIVE_FIELDS(archive, ROWS, sound);
}

static void archive_habit(Archive *archive, void *habit)
{
    typedef Habituation Self;
    static const SavedField ROWS[] = {
        SAVED(object, AS_ACTOR),     SAVED(at, AS_POINT),      SAVED(count, AS_COUNT),  SAVED(importance, AS_NUMBER),
        SAVED(source_db, AS_NUMBER), SAVED(harmless, AS_FLAG), SAVED(heard_s, AS_TIME),
    };
    ARCHIVE_FIELDS(archive, ROWS, habit);
}

static void archive_ears(Sim *sim, Actor *npc, Archive *archive)
{
    typedef Ears Self;
    static const SavedField ROWS[] = {
        SAVED(random, AS_BITS),
        SAVED_ARRAY(maskers, AS_GROUP(archive_masker)),
        SAVED_ARRAY(recent, AS_GROUP(archive_recent)),
        SAVED_ARRAY(habits, AS_GROUP(archive_habit)),
    };
    ARCHIVE_FIELDS(archive, ROWS, ears_of(sim, npc));
}

void ears_archive(Sim *sim, Archive *archive)
{
    saving_actors(sim, archive, "npcs", KIND_NPC, archive_ears);
}
