#include "match/host_poses.h"

#include "match/connection.h"
#include "match/directory.h"
#include "match/receipts.h"

// A first pose after a load that is farther than this from the saved one is a teleport.
#define STRIDE_M 2.0F

void host_poses_note_placing(const IngestRequest *request, ActorId actor, bool is_spawn)
{
    Session *session = request->session;
    Placing *placing = &directory_find(request->match, actor)->placing;
    if (is_spawn) {
        *placing = (Placing){.is_unposed = true, .spawned = session->receipts.done};
    }
    placing->by = session->receipts.are_wanted ? session : NULL;
    placing->placed = session->receipts.done;
}

// Without serials, a pose for nobody can only be taken to have overtaken its spawn.
static bool is_early(const Match *match, const Session *session, const EarshotPose *pose)
{
    return session->receipts.are_wanted ? serial_is_after(pose->serial, session->receipts.done)
                                        : directory_actor(match, session, pose->actor) == NO_ACTOR;
}

static void apply_in_order(Match *match, const Session *session, DirectoryEntry *entry, EarshotPose pose,
                           bool has_waited)
{
    ActorId actor = (ActorId)entry->key;
    const Placing *placing = &entry->placing;
    bool is_outdated = placing->by == session && serial_is_after(placing->placed, pose.serial);
    if (is_outdated && placing->is_unposed && serial_is_after(placing->spawned, pose.serial)) {
        return; // it was meant for whoever had the id before
    }
    bool jumps = placing->is_as_saved ? vec3_distance(from_wire(pose.at), sim_actor(match->sim, actor)->at) > STRIDE_M
                                      : pose.teleports != entry->teleports;
    bool teleports = !is_outdated && (jumps || (has_waited && placing->is_unposed));
    if (is_outdated) { // the stance is still news
        pose.at = to_wire(sim_actor(match->sim, actor)->at);
        pose.facing = (EarshotVec3){0};
    } else {
        entry->placing = (Placing){0}; // the state channel brings nothing older than this
    }
    entry->teleports = pose.teleports;
    ingest_pose(match, actor, &pose, teleports);
}

static void apply_or_reject(Match *match, Session *session, const EarshotPose *pose, bool has_waited)
{
    DirectoryEntry *entry = directory_find(match, directory_actor(match, session, pose->actor));
    if (entry && (!entry->owner || entry->owner == session)) {
        apply_in_order(match, session, entry, *pose, has_waited);
        return;
    }
    IngestRequest request = {match, session, .subject = pose->actor, .serial = {.number = pose->serial},
                             .is_numbered = session->receipts.are_wanted};
    ingest_actor(&request, pose->actor);
    ingest_fail(&request, entry ? EARSHOT_BEYOND_ROLE : EARSHOT_UNKNOWN_ACTOR);
    ingest_reject(&request, RECORD_POSE);
}

void host_poses_receive(void *request, const void *pose, void *note)
{
    Match *match = ((IngestRequest *)request)->match;
    Session *session = ((IngestRequest *)request)->session;
    PoseNote *noted = note;
    bool was_early = noted->is_early;
    noted->is_early = is_early(match, session, pose);
    if (!noted->is_early) {
        apply_or_reject(match, session, pose, was_early);
    } else if (!was_early && session->receipts.are_wanted) {
        ARRAY_PUSH(&session->connection->early_poses, ((const EarshotPose *)pose)->actor);
    }
}

bool host_poses_catch_up(Match *match, Session *session, EarshotId id)
{
    const Mirror *poses = &session->connection->poses;
    const EarshotPose *pose = mirror_find(poses, state_key(id, 0));
    PoseNote *note = pose ? mirror_extra(poses, pose) : NULL;
    if (note && note->is_early && !is_early(match, session, pose)) {
        note->is_early = false;
        apply_or_reject(match, session, pose, true);
    }
    return note && note->is_early;
}

void host_poses_catch_up_all(Match *match, Session *session)
{
    IdArray *early = &session->connection->early_poses;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < early->count; i++) {
        early->items[kept] = early->items[i];
        kept += host_poses_catch_up(match, session, early->items[i]);
    }
    early->count = kept;
}
