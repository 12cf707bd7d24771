#include "rig.h"

static void open_match(TestRig *rig, const MatchOptions *options, uint64_t seed)
{
    MatchOptions chosen = options ? *options : match_default_options();
    rig->local = local_match_create_with(rig->fixture.sim, &chosen, seed);
    rig_tick(rig);
}

static void close_match(TestRig *rig)
{
    local_match_destroy(rig->local);
    for (uint32_t i = 0; i < rig->peers.count; i++) {
        ARRAY_FREE(&rig->peers.items[i]->events);
        free(rig->peers.items[i]);
    }
    ARRAY_FREE(&rig->peers);
}

TestRig *rig_open(const char *world_json, const MatchOptions *options)
{
    TestRig *rig = NEW(TestRig);
    rig->fixture.world = test_world(world_json, WORLD_ALL);
    fixture_restart(&rig->fixture, &(SimConfig){.tick_hz = 30, .max_actors = 1024});
    open_match(rig, options, 0);
    return rig;
}

void rig_reset(TestRig *rig, const MatchOptions *options, uint64_t seed)
{
    close_match(rig);
    fixture_restart(&rig->fixture, &(SimConfig){.tick_hz = 30, .seed = seed, .max_actors = 256});
    open_match(rig, options, seed);
}

void rig_close(TestRig *rig)
{
    close_match(rig);
    fixture_close(&rig->fixture);
    free(rig);
}

static void collect(TestPeer *peer)
{
    EarshotEvent event;
    while (earshot_poll(peer->sdk, &event) == EARSHOT_OK) {
        ARRAY_PUSH(&peer->events, event);
    }
}

TestPeer *rig_peer(TestRig *rig, const EarshotOptions *options, const char *token)
{
    TestPeer *peer = NEW(TestPeer);
    peer->sdk = local_match_connect(rig->local, options, token);
    ARRAY_PUSH(&rig->peers, peer);
    collect(peer);
    return peer;
}

TestPeer *rig_player(TestRig *rig, EarshotVec3 feet)
{
    TestPeer *peer = rig_peer(rig, NULL, NULL);
    assert_ok(earshot_set_pose(peer->sdk, SIZED(EarshotPose, .at = feet, .facing = {1, 0, 0})));
    rig_run(rig, 0.25);
    return peer;
}

TestPeer *rig_host(TestRig *rig)
{
    TestPeer *peer =
        rig_peer(rig, SIZED(EarshotOptions, .role = EARSHOT_ROLE_HOST, .wants = EARSHOT_WANT_ALL_SOUNDS), NULL);
    assert_int_equal(peer_connection(peer).state, EARSHOT_CONNECTED);
    rig_tick(rig);
    return peer;
}

void rig_tick(TestRig *rig)
{
    sim_step(rig->fixture.sim);
    local_match_publish(rig->local);
    for (uint32_t i = 0; i < rig->peers.count; i++) {
        collect(rig->peers.items[i]);
    }
}

void rig_run(TestRig *rig, double seconds)
{
    for (long tick = lround(seconds * sim_config(rig->fixture.sim)->tick_hz); tick > 0; tick--) {
        rig_tick(rig);
    }
}

void rig_walk(TestRig *rig, TestPeer *peer, EarshotPose from, EarshotVec3 to, float speed_m_per_s)
{
    EarshotPose pose = from;
    pose.size = sizeof pose;
    int ticks = (int)ceilf(apart_m(from.at, to) / speed_m_per_s * (float)sim_config(rig->fixture.sim)->tick_hz);
    for (int tick = 1; tick <= ticks; tick++) {
        float share = (float)tick / (float)ticks;
        pose.at = (EarshotVec3){lerp_f(from.at.x, to.x, share), lerp_f(from.at.y, to.y, share),
                                lerp_f(from.at.z, to.z, share)};
        assert_ok(earshot_set_pose(peer->sdk, &pose));
        rig_tick(rig);
    }
    rig_run(rig, 0.1);
}

const MatchCounts *rig_counts(const TestRig *rig)
{
    return match_counts(local_match_server(rig->local));
}

uint32_t peer_count(const TestPeer *peer, uint32_t event_type)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < peer->events.count; i++) {
        count += peer->events.items[i].type == event_type;
    }
    return count;
}

const EarshotEvent *peer_last(const TestPeer *peer, uint32_t event_type)
{
    for (uint32_t i = peer->events.count; i-- > 0;) {
        if (peer->events.items[i].type == event_type) {
            return &peer->events.items[i];
        }
    }
    fail_msg("no event of type %u arrived", event_type);
    abort();
}

void peer_assert_none_rejected(const TestPeer *peer)
{
    if (peer_count(peer, EARSHOT_EVENT_REJECTED)) {
        const EarshotRejected *rejected = &peer_last(peer, EARSHOT_EVENT_REJECTED)->as.rejected;
        fail_msg("%s of %u was rejected: %s", rejected->command, rejected->subject, rejected->detail);
    }
}

void peer_forget(TestPeer *peer)
{
    peer->events.count = 0;
}

EarshotConnection peer_connection(const TestPeer *peer)
{
    EarshotConnection connection = {.size = sizeof connection};
    assert_ok(earshot_get_connection(peer->sdk, &connection));
    return connection;
}

EarshotName peer_name(const TestPeer *peer, uint32_t table, const char *text)
{
    EarshotName name = earshot_find_name(peer->sdk, table, text);
    if (!name) {
        fail_msg("table %u has no \"%s\"", table, text);
    }
    return name;
}

EarshotActor peer_actor(const TestPeer *peer, EarshotId id)
{
    EarshotActor actor = {.size = sizeof actor};
    assert_ok(earshot_get_actor(peer->sdk, id, &actor));
    return actor;
}

EarshotId peer_npc(const TestPeer *peer, const char *name)
{
    EarshotActor actor = {.size = sizeof actor};
    for (uint32_t i = 0; earshot_actor_at(peer->sdk, i, &actor) == EARSHOT_OK; i++) {
        if (actor.kind == EARSHOT_KIND_NPC && actor.name == peer_name(peer, EARSHOT_NPCS, name)) {
            return actor.id;
        }
    }
    return 0;
}

uint32_t peer_actor_count(const TestPeer *peer)
{
    EarshotActor actor = {.size = sizeof actor};
    uint32_t count = 0;
    while (earshot_actor_at(peer->sdk, count, &actor) == EARSHOT_OK) {
        count++;
    }
    return count;
}

uint32_t peer_sounds(const TestPeer *peer, const char *kind)
{
    EarshotName name = peer_name(peer, EARSHOT_SOUND_KINDS, kind);
    uint32_t count = 0;
    for (uint32_t i = 0; i < peer->events.count; i++) {
        const EarshotEvent *event = &peer->events.items[i];
        count += event->type == EARSHOT_EVENT_SOUND && event->as.sound.sound.kind == name;
        count += event->type == EARSHOT_EVENT_SOUND_MADE && event->as.sound_made.kind == name;
    }
    return count;
}

uint32_t peer_percepts(const TestPeer *peer, uint32_t what)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < peer->events.count; i++) {
        count += peer->events.items[i].type == EARSHOT_EVENT_PERCEPT && peer->events.items[i].as.percept.what == what;
    }
    return count;
}
