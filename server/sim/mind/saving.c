// What a save keeps of a mind.
#include "mind/mind.h"
#include "save/archive.h"

#define AS_LEVEL AS_CHOICE(ALERT_LEVEL_NAMES)
#define AS_CAUSE AS_CHOICE(CAUSE_NAMES)

static void archive_percept(Archive *archive, void *percept)
{
    static const char *const SENSES[] = {"sight", "hearing", "none", NULL};
    typedef Percept Self;
    static const SavedField ROWS[] = {
        SAVED(sense, AS_CHOICE(SENSES)), SAVED(cause, AS_CAUSE),
        SAVED(source, AS_ACTOR),         SAVED(at, AS_POINT),
        SAVED(velocity, AS_VELOCITY),    SAVED(certainty, AS_SHARE),
        SAVED(urge, AS_LEVEL),           SAVED(importance, AS_NUMBER),
        SAVED(distance_m, AS_NUMBER),    SAVED(has_distance, AS_FLAG),
        SAVED(insists, AS_FLAG),         SAVED(detects, AS_FLAG),
        SAVED(yields, AS_FLAG),
    };
    ARCHIVE_FIELDS(archive, ROWS, percept);
}

static void archive_trace(Archive *archive, void *trace)
{
    typedef SenseTrace Self;
    static const SavedField ROWS[] = {
        SAVED(tracking, AS_CHOICE(TRACKING_NAMES)),
        SAVED(fresh, AS_FLAG),
        SAVED(sensed_s, AS_TIME),
    };
    ARCHIVE_FIELDS(archive, ROWS, trace);
}

static void archive_belief(Archive *archive, void *belief)
{
    typedef Belief Self;
    static const SavedField ROWS[] = {
        SAVED(source, AS_ACTOR),    SAVED(at, AS_POINT),          SAVED(velocity, AS_VELOCITY),
        SAVED(certainty, AS_SHARE), SAVED(importance, AS_NUMBER), SAVED(cause, AS_CAUSE),
        SAVED(urge, AS_LEVEL),      SAVED(updated_s, AS_TIME),    SAVED_BY(by, SENSE_NAMES, AS_GROUP(archive_trace)),
    };
    ARCHIVE_FIELDS(archive, ROWS, belief);
}

static void archive_focus(Archive *archive, void *focus)
{
    typedef Focus Self;
    static const SavedField ROWS[] = {
        SAVED(source, AS_ACTOR),    SAVED(cause, AS_CAUSE),
        SAVED(at, AS_POINT),        SAVED(velocity, AS_VELOCITY),
        SAVED(certainty, AS_SHARE), SAVED(importance, AS_NUMBER),
        SAVED(urge, AS_LEVEL),      SAVED(distance_m, AS_NUMBER_OR_INFINITY),
        SAVED(in_view, AS_FLAG),    SAVED(changed_s, AS_TIME),
        SAVED(updated_s, AS_TIME),  SAVED(first_hand_s, AS_TIME),
        SAVED(fades_s, AS_TIME),    SAVED(revision, AS_BITS),
    };
    ARCHIVE_FIELDS(archive, ROWS, focus);
}

void mind_archive(Mind *mind, Archive *archive)
{
    typedef Mind Self;
    static const SavedField ROWS[] = {
        SAVED(level, AS_LEVEL),
        SAVED(cause, AS_CAUSE),
        SAVED(held_level, AS_LEVEL),
        SAVED(is_only_held, AS_FLAG),
        SAVED(focus, AS_GROUP(archive_focus)),
        SAVED(calms_s, AS_TIME),
        SAVED(busy_s, AS_TIME),
        SAVED(rival_until_s, AS_TIME),
        NOT_SAVED(ages_s),
        SAVED(reported_level, AS_LEVEL),
        SAVED(redirected, AS_FLAG),
        SAVED_LIST(beliefs, belief_count, AS_GROUP(archive_belief)),
        SAVED(crowded_out, AS_GROUP(archive_belief)),
        SAVED(rival, AS_GROUP(archive_percept)),
    };
    ARCHIVE_FIELDS(archive, ROWS, mind);
}
