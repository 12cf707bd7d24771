#include "audio/audition.h"

#include "base/spelling.h"
#include "local/local_match.h"
#include "scene/play.h"

#include <stdio.h>
#include <string.h>

#define RADIO_LINE_DB 80.0F

typedef struct AuditionRun {
    Audition *audition;
    const char *listener;
    ScenePlay *play;
    LocalMatch *match;
    EarshotClient *client; // null until the listener has been spawned
    ListenerPose ears;
} AuditionRun;

static bool explain_unknown_listener(const Scene *scene, const char *listener, Error *error)
{
    char names[sizeof error->message / 2] = "";
    size_t length = 0;
    uint32_t unlisted = 0;
    Suggestion best = {.typed = listener};
    for (uint32_t i = 0; i < scene->cast.of_kind[EARSHOT_KIND_PLAYER].count; i++) {
        const char *name = scene->cast.of_kind[EARSHOT_KIND_PLAYER].items[i].name;
        if (!name) {
            continue;
        }
        spelling_consider(&best, name);
        if (length + strlen(name) + sizeof ", and 65536 more, " < sizeof names) {
            length += (size_t)sprintf(names + length, "%s%s", length ? ", " : "", name);
        } else {
            unlisted++;
        }
    }
    if (unlisted > 0) {
        sprintf(names + length, " and %u more", unlisted);
    }
    const char *fault = scene_role(scene, listener) == NO_NAME ? "is not in the scene" : "is not a player";
    return FAIL(error, "%s: the listener \"%.64s\" %s%s%s%s; %s%s", scene->path, listener, fault,
                best.nearest ? " (did you mean \"" : "", best.nearest ? best.nearest : "", best.nearest ? "\"?)" : "",
                length ? "its players are " : "it has no players", names);
}

static uint32_t stem_of(AuditionRun *run, EarshotId emitter)
{
    const char *name =
        sim_actor_name(scene_play_sim(run->play), local_match_actor_of(run->match, run->client, emitter));
    Stem stem = {""};
    snprintf(stem.emitter, sizeof stem.emitter, "%s", name ? name : "");
    for (uint32_t i = 0; i < run->audition->stems.count; i++) {
        if (strcmp(run->audition->stems.items[i].emitter, stem.emitter) == 0) {
            return i;
        }
    }
    ARRAY_PUSH(&run->audition->stems, stem);
    return run->audition->stems.count - 1;
}

static void hear_sound(AuditionRun *run, const EarshotSound *sound, const EarshotHint *hint)
{
    EarshotRecipe recipe = {.size = sizeof recipe};
    bool varies = earshot_get_recipe(run->client, sound->recipe, &recipe) == EARSHOT_OK;
    uint32_t stem = sound->flags & EARSHOT_SOUND_STOPPED ? 0 : stem_of(run, sound->emitter);
    performance_start(&run->audition->performance, sound, hint, varies ? &recipe : NULL, stem);
}

// A line that is spoken aloud comes with a sound of its own. Any other is played as if the listener had said it.
static void hear_line(AuditionRun *run, const EarshotLine *line)
{
    if (line->audience == EARSHOT_AUDIENCE_EARSHOT) {
        return;
    }
    EarshotSound voice = {sizeof voice, .category = EARSHOT_CATEGORY_VOICE, .kind = line->line,
                          .level_db = RADIO_LINE_DB};
    EarshotHint radio = {sizeof radio, .bucket = EARSHOT_BUCKET_NONE, .relation = EARSHOT_RELATION_SELF,
                         .acoustics.low_pass_hz = EARSHOT_OPEN_LOW_PASS_HZ};
    performance_start(&run->audition->performance, &voice, &radio, NULL, stem_of(run, line->speaker));
}

static void poll_events(AuditionRun *run)
{
    EarshotMixTable *table = &run->audition->performance.table;
    table->size = sizeof *table;
    earshot_get_mix_table(run->client, table);
    EarshotEvent event;
    while (earshot_poll(run->client, &event) == EARSHOT_OK) {
        if (event.type == EARSHOT_EVENT_SOUND) {
            hear_sound(run, &event.as.sound.sound, &event.as.sound.hint);
        } else if (event.type == EARSHOT_EVENT_LINE) {
            hear_line(run, &event.as.line);
        }
    }
}

static bool latest_hint(void *client, EarshotId emitter, EarshotHint *hint)
{
    return emitter != 0 && earshot_get_hint(client, EARSHOT_SELF, emitter, hint) == EARSHOT_OK;
}

// A game knows where its own player is, so that is all that is read from the simulation.
static bool follow_listener(AuditionRun *run, Error *error)
{
    const Actor *player = sim_actor(scene_play_sim(run->play), scene_play_actor(run->play, run->listener));
    if (!player) {
        return true;
    }
    run->ears = (ListenerPose){actor_eye(player), player->facing};
    if (!run->client) {
        run->client = local_match_listen_as(run->match, player->id);
    }
    return run->client || FAIL(error, "a client could not join as \"%s\"", run->listener);
}

// A tick's sounds start at its time, so the first frame is silent and the last tick falls at the very end.
static bool sit_through(AuditionRun *run, Error *error)
{
    if (!follow_listener(run, error)) {
        return false;
    }
    while (!scene_play_is_over(run->play)) {
        if (run->client) {
            poll_events(run);
        }
        performance_frame(&run->audition->performance, run->ears, latest_hint, run->client);
        if (!scene_play_step(run->play, error) || !follow_listener(run, error)) {
            return false;
        }
        local_match_publish(run->match);
    }
    return true;
}

bool audition_run(Audition *audition, const Scene *scene, const char *listener, bool with_hints, Error *error)
{
    int32_t role = scene_role(scene, listener);
    if (role == NO_NAME || !scene->cast.of_kind[EARSHOT_KIND_PLAYER].items[role].name) {
        return explain_unknown_listener(scene, listener, error);
    }
    if (scene->file.seconds > AUDITION_MAX_SECONDS) {
        return FAIL(error, "%s: the scene lasts %g s, and at most %d s can be rendered", scene->path,
                    scene->file.seconds, AUDITION_MAX_SECONDS);
    }
    AuditionRun run = {audition, listener, .play = scene_play_start(scene, NULL, error)};
    if (!run.play) {
        return false;
    }
    audition->performance = (Performance){.frame_hz = (uint32_t)scene->file.tick_hz, .with_hints = with_hints};
    run.match = local_match_create(scene_play_sim(run.play));
    bool heard = sit_through(&run, error);
    local_match_destroy(run.match);
    scene_play_free(run.play);
    return heard;
}

void audition_free(Audition *audition)
{
    performance_free(&audition->performance);
    ARRAY_FREE(&audition->stems);
}
