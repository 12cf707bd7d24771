#include "inspector/viewer.h"

#include "content/tuning.h"
#include "inspector/atlas.h"
#include "inspector/writing.h"
#include "os/clock.h"
#include "recording/format/records.h"

#include <inttypes.h>

void viewer_open(Viewer *viewer, const char *name, uint32_t tick_hz, const WorldDef *world, const Level *level)
{
    snprintf(viewer->name, sizeof viewer->name, "%s", name);
    viewer->tick_hz = tick_hz;
    viewer->level = *level;
    viewer->level.def = &world->level; // a simulation's own copy ends with it
    viewer->world = world;
    viewer->revision = (uint64_t)(clock_unix_s() * 1e6);
}

static void index_record(void *user, uint64_t tick, const Record *record)
{
    Viewer *viewer = user;
    if (record->kind == STATE_ACTOR) {
        actor_names_add(&viewer->names, &record->actor);
    } else if (is_command_record(record->kind)) {
        zone_log_add(&viewer->zones, tick, &record->command);
    } else if (record->kind == FIRST_EVENT_RECORD + EVENT_UNPLACED) {
        zone_log_add(&viewer->zones, tick, &(Command){COMMAND_UNPLACE, .unplace.id = record->event.unplaced.id});
    } else if (is_event_record(record->kind) && is_shown(record->event.kind)) {
        HistoryEvent history_event = history_event_of(tick, &record->event);
        alarms_note(&viewer->alarms, &history_event);
    }
}

bool viewer_open_recording(Viewer *viewer, Recording *recording, Error *error)
{
    const RecordingInfo *info = recording_info(recording);
    if (info->last_tick == 0) {
        return FAIL(error, "%s: the recording ends before its first tick", info->path);
    }
    const LoadedWorld *world = recording_world(recording);
    viewer_open(viewer, info->world_name, info->config.tick_hz, world->def, &world->level);
    viewer->recording = recording;
    return recording_records(recording, 0, info->last_tick, index_record, viewer, error);
}

static void forget_match(Viewer *viewer)
{
    history_clear(&viewer->history);
    alarms_free(&viewer->alarms);
    actor_names_free(&viewer->names);
    pose_log_free(&viewer->poses);
}

void viewer_close(Viewer *viewer)
{
    forget_match(viewer);
    sandbox_destroy(viewer->sandbox);
    stage_free(&viewer->stage);
    ARRAY_FREE(&viewer->zones);
    history_free(&viewer->history);
    mailbox_delivery_free(&viewer->latest);
    *viewer = (Viewer){0};
}

// Whether it is another.
static bool take_world(Viewer *viewer, const WorldDef *world)
{
    bool is_another = world != viewer->world;
    viewer->world = world;
    return is_another;
}

void viewer_catch_up(Viewer *viewer, Mailbox *mailbox)
{
    Delivery *latest = &viewer->latest;
    uint32_t known_resets = latest->resets;
    if (!mailbox_take_delivery(mailbox, latest)) {
        return;
    }
    if (latest->resets != known_resets) {
        forget_match(viewer);
        history_take_doors(&viewer->history, viewer->world, &latest->snapshot);
        viewer->revision++;
    }
    for (uint32_t i = 0; i < latest->history_events.count; i++) {
        history_add(&viewer->history, &latest->history_events.items[i]);
        alarms_note(&viewer->alarms, &latest->history_events.items[i]);
    }
    for (uint32_t i = 0; i < latest->snapshot.actors.count; i++) {
        actor_names_add(&viewer->names, &latest->snapshot.actors.items[i]);
    }
    alarms_prune(&viewer->alarms);
    pose_log_add(&viewer->poses, &latest->snapshot, viewer->tick_hz);
    history_take_doors(&viewer->history, viewer->world, &latest->snapshot);
    viewer->revision += take_world(viewer, latest->world);
}

// A damaged file may hold a sound of no kind.
static void remember(void *history, uint64_t tick, const Event *event)
{
    bool lacks_kind = (event->kind == EVENT_SOUND && event->sound.kind == NO_NAME) ||
                      (event->kind == EVENT_WHY_HEARING && event->why_hearing.kind == NO_NAME);
    if (is_shown(event->kind) && !lacks_kind) {
        HistoryEvent history_event = history_event_of(tick, event);
        history_add(history, &history_event);
    }
}

static void find_note(const RecordingInfo *info, uint64_t tick, Note *note)
{
    mailbox_note_set(note, 0, false, "");
    for (uint32_t i = 0; i < info->notes.count && info->notes.items[i].tick <= tick; i++) {
        mailbox_note_set(note, info->notes.items[i].tick, info->notes.items[i].is_error, info->notes.items[i].text);
    }
}

bool viewer_seek(Viewer *viewer, uint64_t tick, Error *error)
{
    Recording *recording = viewer->recording;
    WorldSnapshot *snapshot = &viewer->latest.snapshot;
    const RecordingInfo *info = recording_info(recording);
    tick = tick < 1 ? 1 : tick > info->last_tick ? info->last_tick : tick;
    uint64_t span = (uint64_t)HISTORY_S * viewer->tick_hz;
    uint64_t known_tick = snapshot->tick;
    bool is_read = true;
    if (known_tick == 0 || tick < known_tick || tick - known_tick > span) {
        known_tick = tick > span ? tick - span : 0;
        is_read = recording_snapshot(recording, known_tick, snapshot, error);
        history_clear(&viewer->history);
        history_take_doors(&viewer->history, viewer->world, snapshot);
    }
    if (!is_read || !recording_events(recording, known_tick, tick, remember, &viewer->history, error) ||
        !recording_snapshot(recording, tick, snapshot, error)) {
        snapshot->tick = 0;
        return false;
    }
    const WorldDef *settings = recording_settings(recording, tick);
    viewer->revision += take_world(viewer, settings);
    viewer->latest.zone_revision = zone_log_revision(&viewer->zones, tick);
    find_note(info, tick, &viewer->latest.notes[NOTE_WORLD_FILE]);
    return true;
}

const StandingWorld *viewer_standing(Viewer *viewer)
{
    StageMoment moment = {viewer->world, &viewer->level, &viewer->latest.snapshot, viewer->tick_hz, !viewer->recording};
    if (stage_follow(&viewer->stage, &moment)) {
        sandbox_destroy(viewer->sandbox);
        viewer->sandbox = NULL;
    }
    return viewer->stage.standing;
}

const Plan *viewer_plan(Viewer *viewer)
{
    // While the world is the same, it is the one that the latest frame went with.
    if (!viewer->stage.standing || viewer->stage.standing->original != viewer->world) {
        viewer_standing(viewer);
    }
    return stage_plan(&viewer->stage);
}

void viewer_set_zones(const Viewer *viewer, uint64_t tick, Sandbox *sandbox)
{
    CommandArray *changes = &sandbox->zone_changes;
    zone_log_changes(&viewer->zones, tick, changes);
    for (uint32_t i = 0; i < viewer->latest.zone_changes.count; i++) {
        ARRAY_PUSH(changes, viewer->latest.zone_changes.items[i]);
    }
    for (Command *change = changes->items; change < END_OF(*changes); change++) {
        if (change->kind == COMMAND_SWITCH_ZONE) {
            change->switch_zone.name =
                standing_world_name(viewer->stage.standing, PART_ZONES, change->switch_zone.name);
        }
    }
}

Sandbox *viewer_new_sandbox(Viewer *viewer)
{
    const StandingWorld *standing = viewer->stage.standing;
    Sandbox *sandbox = sandbox_create(&standing->def, &standing->level);
    stage_arrange(&viewer->stage, &viewer->latest.snapshot, sandbox);
    viewer_set_zones(viewer, viewer->latest.snapshot.tick, sandbox);
    return sandbox;
}

LoggedPose viewer_recall(Viewer *viewer, ActorId id, uint64_t tick)
{
    if (!viewer->recording) {
        const LoggedPose *entry = pose_log_find(&viewer->poses, id, tick);
        return entry ? *entry : (LoggedPose){0};
    }
    WorldSnapshot then = {0};
    const RecordedActor *actor =
        recording_snapshot(viewer->recording, tick, &then, &(Error){0}) ? world_snapshot_actor(&then, id) : NULL;
    LoggedPose entry = actor ? pose_log_entry_of(actor) : (LoggedPose){0};
    world_snapshot_free(&then);
    return entry;
}

PageFrame viewer_frame(Viewer *viewer, const FrameQuery *query)
{
    const StandingWorld *standing = viewer_standing(viewer);
    viewer->sandbox = viewer->sandbox ? viewer->sandbox : sandbox_create(&standing->def, &standing->level);
    stage_arrange(&viewer->stage, &viewer->latest.snapshot, viewer->sandbox);
    return (PageFrame){viewer->world,    viewer->tick_hz, &viewer->latest.snapshot,
                       &viewer->history, &viewer->alarms, &viewer->names,
                       viewer->sandbox,  &viewer->stage,  *query};
}

static void write_recording(FILE *out, const Viewer *viewer)
{
    const RecordingInfo *info = recording_info(viewer->recording);
    fprintf(out, ",\"recording\":{\"last_tick\":%" PRIu64, info->last_tick);
    writing_text(out, ",\"path\":", info->path);
    writing_text(out, ",\"started\":", info->started);
    writing_text(out, ",\"notice\":", info->notice);
    writing_text(out, ",\"what_if\":", info->what_if);
    fputs(",\"note_ticks\":[", out);
    for (uint32_t i = 0; i < info->notes.count; i++) {
        fprintf(out, "%s%" PRIu64, comma(i), info->notes.items[i].tick);
    }
    fputs("],\"alarms\":[", out);
    for (uint32_t i = 0; i < viewer->alarms.all.count; i++) {
        const Alarm *alarm = &viewer->alarms.all.items[i];
        fprintf(out, "%s[%" PRIu64 ",%u,%d]", comma(i), alarm->tick, alarm->rise.npc, alarm->rise.level);
    }
    fputs("]}", out);
}

// A number of JavaScript's holds 53 bits.
static void write_revisions(FILE *out, const Viewer *viewer)
{
    fprintf(out, "{\"revision\":%" PRIu64 ",\"layout\":%" PRIu64, viewer->revision, viewer->stage.parts_key >> 11);
}

void viewer_write_level(Viewer *viewer, FILE *out, bool can_change)
{
    const Plan *plan = viewer_plan(viewer);
    write_revisions(out, viewer);
    fprintf(out, ",\"tick_hz\":%u,\"can_change\":%s", viewer->tick_hz, can_change ? "true" : "false");
    writing_text(out, ",\"name\":", viewer->name);
    atlas_write(out, &viewer->stage.standing->def, plan);
    if (viewer->recording) {
        write_recording(out, viewer);
    }
    fputs("}\n", out);
}

static void write_note(FILE *out, const char *key, uint64_t tick, const char *text)
{
    if (*text) {
        fprintf(out, ",\"%s\":{\"tick\":%" PRIu64, key, tick);
        writing_text(out, ",\"text\":", text);
        fputc('}', out);
    }
}

// What a save changed is news for a while, but what needs a restart stays true.
static void write_notes(FILE *out, const Note notes[NOTE_TOPIC_COUNT])
{
    Note save = notes[NOTE_WORLD_FILE];
    if (!save.is_error) {
        const char *restart_lines = tuning_restart_lines(save.text);
        write_note(out, "needs_restart", save.tick, restart_lines);
        save.text[restart_lines - save.text] = '\0';
    }
    write_note(out, save.is_error ? "save_error" : "saved", save.tick, save.text);
    write_note(out, "recording_error", notes[NOTE_RECORDING].tick, notes[NOTE_RECORDING].text);
}

void viewer_write_frame(Viewer *viewer, FILE *out, const FrameQuery *query)
{
    const Delivery *latest = &viewer->latest;
    PageFrame frame = viewer_frame(viewer, query);
    write_revisions(out, viewer);
    fprintf(out, ",\"tick\":%" PRIu64 ",\"watched_from_tick\":%" PRIu64 ",\"driven\":%u", latest->snapshot.tick,
            latest->watched_from_tick, drivers_player(&latest->drivers, query->page));
    fprintf(out, ",\"zone_revision\":%" PRIu64, latest->zone_revision);
    write_notes(out, latest->notes);
    frame_write(out, &frame);
    fputs("}\n", out);
}
