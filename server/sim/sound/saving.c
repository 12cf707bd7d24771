// What a save keeps of the sounds that are alive.
#include "sim/saving/hooks.h"
#include "sim/sound/pool.h"

#define AS_DECIBELS AS_FLOAT(-1000, 1000)

static void archive_sound(Archive *archive, Sound *sound)
{
    static const char *const REASONS[] = {"none", "undetectable", "settling", NULL};
    typedef Sound Self;
    static const SavedField ROWS[] = {
        SAVED(kind, AS_NEEDED_NAME("sounds")),
        SAVED(emitter, AS_ACTOR),
        SAVED(detached, AS_FLAG),
        SAVED(running, AS_FLAG),
        SAVED(at, AS_POINT),
        SAVED(far_side, AS_POINT),
        SAVED(level_db, AS_DECIBELS),
        SAVED(game_id, AS_INTEGER(INT32_MIN, INT32_MAX)),
        SAVED(surface, AS_NAME("materials")),
        SAVED(gait, AS_CHOICE(GAIT_NAMES)),
        SAVED(blow, AS_CHOICE(BLOW_NAMES)),
        SAVED(seed, AS_BITS),
        SAVED(speed_m_per_s, AS_VELOCITY),
        SAVED(force_n, AS_NUMBER),
        SAVED(detection_gain_db, AS_DECIBELS),
        SAVED(ignore_reason, AS_CHOICE(REASONS)),
        SAVED(only_masks, AS_FLAG),
        SAVED(under_way, AS_FLAG),
        SAVED(culprit, AS_ACTOR),
        SAVED(distracts, AS_FLAG),
        SAVED(warns, AS_FLAG),
        SAVED(warned_of, AS_ACTOR),
        SAVED(warned_at, AS_POINT),
        SAVED(serial, AS_BITS),
        SAVED_APART(door),
    };
    ARCHIVE_FIELDS(archive, ROWS, sound);
    int32_t door = (int32_t)sound->door - 1;
    ARCHIVE_VALUE(archive, "door", door, AS_NAME("doors"));
    sound->door = (uint32_t)(door + 1);
}

static void archive_live_sound(Sim *sim, Archive *archive, LiveSound live)
{
    typedef LiveSound Self;
    static const SavedField ROWS[] = {
        SAVED(rank, AS_BITS),  SAVED(ends_s, AS_TIME),    SAVED(due_s, AS_TIME),
        SAVED(turns, AS_BITS), SAVED(carried_s, AS_PAST), SAVED(carried_revision, AS_REVISION),
        SAVED_APART(sound),
    };
    archive_sound(archive, &live.sound);
    ARCHIVE_FIELDS(archive, ROWS, &live);
    const Actor *emitter = actor_find(sim, live.sound.emitter);
    // A running sound keeps the gain that the game gave it, and follows its kind's level.
    float usual_db = live.sound.running && emitter ? sound_from(sim, emitter, live.sound.kind).level_db : 0;
    ARCHIVE_VALUE(archive, "usual_db", usual_db, AS_DECIBELS);
    if (archive_has_loaded(archive) && (emitter || !live.sound.running)) {
        sound_restore(sim, &live, usual_db);
    }
}

void sounds_archive(Sim *sim, Archive *archive)
{
    typedef Sounds Self;
    static const SavedField ROWS[] = {
        SAVED(serial, AS_BITS), SAVED(floor_rank, AS_BITS), SAVED(cursor, AS_BITS),
        SAVED_APART(items),     SAVED_APART(count),
    };
    Sounds *pool = sim->sounds;
    ARCHIVE_FIELDS(archive, ROWS, pool);
    if (archive_is_loading(archive)) {
        pool->count = 0; // props have started theirs as they spawned
    }
    for (ArchiveList list = archive_list(archive, "live", pool->count, INT32_MAX); archive_next(&list);) {
        archive_live_sound(sim, archive, archive_is_loading(archive) ? (LiveSound){0} : pool->items[list.index]);
    }
}
