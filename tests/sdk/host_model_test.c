// A host gives random commands, good and bad, over a link that loses, breaks and outlasts restarts. The server has to
// end up as a plain model does that applies each at once. EARSHOT_SEEDS=1000 runs more seeds than usual.
#include "network/rig.h"
#include "network/seeds.h"

#include "base/random.h"

#include <string.h>

// clang-format off
#define WORLD TWO_ROOMS(WITH("npcs": [{"name": "sentry", "at": [-20, 0, -10], "moves": "never"}, \
                                      {"name": "cook", "at": [-20, 0, 10], "moves": "never"}]))
// clang-format on

enum {
    OWN_ACTORS = 5,
    ACTORS = OWN_ACTORS + 2,
    THINGS = 3, // of each kind
    LANES = 2,  // that each box or zone may stand in
    NO_SUCH_NAME = 999,
    GATE = 1,
};

static const uint32_t GAME_IDS[] = {1, 1 << 25, INT32_MAX};

typedef struct ModelActor {
    bool exists;
    uint32_t kind, stance, team, life;
    EarshotName faction;
    EarshotVec3 at;
    bool is_invisible, runs[COUNT_OF(GAME_IDS)];
} ModelActor;

typedef struct Rejection {
    const char *command;
    uint32_t subject;
} Rejection;

typedef struct ModelMatch {
    ModelActor actors[ACTORS];
    int box_lanes[THINGS], zone_lanes[THINGS]; // from 1; 0 where there is none
    bool has_light[THINGS];
    const ModelActor *carriers[THINGS];
    DoorState gate;
    ARRAY(Rejection) rejections;
} ModelMatch;

static TestRig *rig;
static TestPeer *host;
static Random dice;
static ModelMatch model;
static EarshotId ids[ACTORS];

static uint32_t roll(uint32_t sides)
{
    return random_below(&dice, sides);
}

static EarshotName name_or_nonsense(uint32_t table_number, const char *text)
{
    return roll(4) ? peer_name(host, table_number, text) : NO_SUCH_NAME;
}

// From few enough that the same one comes again.
static EarshotVec3 some_place(void)
{
    return at(-3 - 4 * (float)roll(3), 4 * (float)roll(2));
}

static bool expect(bool is_accepted, const char *command, uint32_t subject)
{
    if (!is_accepted) {
        ARRAY_PUSH(&model.rejections, (Rejection){command, subject});
    }
    return is_accepted;
}

// ---- Commands: each is given to the SDK and to the model ----

static void spawn(ModelActor *actor, EarshotId id)
{
    EarshotSpawn asked = {sizeof asked, id, .kind = roll(3), .flags = EARSHOT_SPAWN_HOSTED, .team = roll(9)};
    asked.faction = name_or_nonsense(EARSHOT_FACTIONS, "players");
    asked.at = some_place();
    assert_ok(earshot_spawn(host->sdk, &asked));
    bool is_prop = asked.kind == EARSHOT_KIND_PROP;
    if (expect(!actor->exists && id <= OWN_ACTORS && (is_prop || asked.faction != NO_SUCH_NAME), "spawn", id)) {
        *actor = (ModelActor){true, asked.kind, .team = is_prop ? 0 : asked.team,
                              .faction = is_prop ? 0 : asked.faction, .at = asked.at};
    }
}

static void remove_actor(ModelActor *actor, EarshotId id)
{
    if (id > OWN_ACTORS && roll(10)) { // those of the world file never come back
        return;
    }
    assert_ok(earshot_remove(host->sdk, id));
    expect(actor->exists, "remove", id);
    actor->exists = false;
    for (int i = 0; i < THINGS; i++) {
        model.has_light[i] &= model.carriers[i] != actor;
    }
}

static void pose(ModelActor *actor, EarshotId id)
{
    actor->at = some_place();
    actor->stance = roll(3);
    assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = id, .at = actor->at, .stance = actor->stance)));
}

static void reuse_id(ModelActor *actor, EarshotId id)
{
    remove_actor(actor, id);
    spawn(actor, id);
    if (roll(2)) {
        pose(actor, id);
    }
}

static void teleport(ModelActor *actor, EarshotId id)
{
    actor->at = some_place();
    assert_ok(earshot_teleport(host->sdk, SIZED(EarshotTeleport, .actor = id, .to = actor->at, .keeps_post = roll(2))));
    expect(actor->exists, "teleport", id);
}

static bool is_character(const ModelActor *actor)
{
    return actor->exists && actor->kind != EARSHOT_KIND_PROP;
}

static void set_faction(ModelActor *actor, EarshotId id)
{
    EarshotName faction = name_or_nonsense(EARSHOT_FACTIONS, roll(2) ? "players" : "guards");
    assert_ok(earshot_set_faction(host->sdk, id, faction));
    if (expect(is_character(actor) && faction != NO_SUCH_NAME, "set_faction", id)) {
        actor->faction = faction;
    }
}

static void set_team(ModelActor *actor, EarshotId id)
{
    uint32_t team = roll(9);
    assert_ok(earshot_set_team(host->sdk, id, team));
    if (expect(actor->exists, "set_team", id)) {
        actor->team = team;
    }
}

static void set_life(ModelActor *actor, EarshotId id)
{
    uint32_t life = roll(4);
    assert_ok(earshot_set_life(host->sdk, id, life, 0));
    if (expect(is_character(actor) && life <= EARSHOT_LIFE_DEAD, "set_life", id)) {
        actor->life = life;
    }
}

static void set_invisible(ModelActor *actor, EarshotId id)
{
    actor->is_invisible = roll(2);
    assert_ok(earshot_set_detectable(host->sdk, id, EARSHOT_SIGHT, !actor->is_invisible));
    expect(actor->exists, "set_detectable", id);
}

static void start_sound(ModelActor *actor, EarshotId id)
{
    uint32_t which = roll(COUNT_OF(GAME_IDS));
    EarshotName kind = name_or_nonsense(EARSHOT_SOUND_KINDS, "debris");
    assert_ok(earshot_start_sound(
        host->sdk, SIZED(EarshotNoise, .actor = id, .game_id = GAME_IDS[which], .kind = kind, .gain_db = -100)));
    actor->runs[which] |= expect(actor->exists && kind != NO_SUCH_NAME, "start_sound", id);
}

static void stop_sound(ModelActor *actor, EarshotId id)
{
    uint32_t which = roll(COUNT_OF(GAME_IDS));
    assert_ok(earshot_stop_sound(host->sdk, id, GAME_IDS[which]));
    expect(actor->exists && actor->runs[which], "stop_sound", id);
    actor->runs[which] = false;
}

static void change_light(ModelActor *actor, EarshotId id)
{
    uint32_t light = roll(THINGS);
    if (roll(3) == 0) {
        assert_ok(earshot_remove_light(host->sdk, light));
        expect(model.has_light[light], "remove_light", light);
        model.has_light[light] = false;
        return;
    }
    bool follows = roll(2);
    assert_ok(earshot_set_light(
        host->sdk, SIZED(EarshotLight, .id = light, .follows = follows ? id : 0, .range_m = 5, .brightness = 1)));
    if (expect(!follows || actor->exists, "set_light", light)) {
        model.has_light[light] = true;
        model.carriers[light] = follows ? actor : NULL;
    }
}

// Boxes stand on one side of z = 0, and zones on the other.
static float lane_z(uint32_t thing, int lane, float side)
{
    return side * (float)(2 * (thing * LANES + (uint32_t)lane) - 1);
}

static void change_box(void)
{
    uint32_t id = roll(THINGS);
    int lane = (int)roll(LANES + 1);
    EarshotBox box = {sizeof box,
                      id,
                      {{10, 1.5F, lane_z(id, lane, 1)}, {1, 1.5F, 0.5F}, 0},
                      name_or_nonsense(EARSHOT_MATERIALS, "wood")};
    assert_ok(lane ? earshot_set_box(host->sdk, &box) : earshot_remove_box(host->sdk, id));
    if (lane ? expect(box.material != NO_SUCH_NAME, "set_box", id) : expect(model.box_lanes[id], "remove_box", id)) {
        model.box_lanes[id] = lane;
    }
}

static void change_zone(void)
{
    uint32_t id = roll(THINGS);
    int lane = (int)roll(LANES + 1);
    EarshotZone zone = {sizeof zone,
                        id,
                        {{10, 1.5F, lane_z(id, lane, -1)}, {1, 1.5F, 0.5F}, 0},
                        .obscurance_per_m = 20,
                        .noise_db = roll(4) ? 0 : 399};
    assert_ok(lane ? earshot_set_zone(host->sdk, &zone) : earshot_remove_zone(host->sdk, id));
    if (lane ? expect(zone.noise_db == 0, "set_zone", id) : expect(model.zone_lanes[id], "remove_zone", id)) {
        model.zone_lanes[id] = lane;
    }
}

static void change_gate(void)
{
    DoorState *gate = &model.gate;
    EarshotDoorMove move = {sizeof move, .door = GATE, .open = (float)roll(3) / 2, .flags = EARSHOT_DOOR_SILENT};
    if (roll(2)) {
        bool locked = roll(2);
        assert_ok(earshot_lock_door(host->sdk, GATE, locked));
        gate->locked = locked && !gate->destroyed;
        return;
    }
    move.flags |= roll(30) ? 0 : EARSHOT_DOOR_DESTROY;
    assert_ok(earshot_move_door(host->sdk, &move));
    if (move.flags & EARSHOT_DOOR_DESTROY) {
        *gate = (DoorState){.open = 1, .destroyed = true};
    } else if (expect(!gate->destroyed || move.open == 1, "move_door", 0)) {
        gate->open = move.open;
    }
}

static void give_a_command(void)
{
    static void (*const FOR_ACTORS[])(ModelActor *, EarshotId) = {
        spawn,       spawn,    remove_actor, reuse_id,      pose,        pose,       pose,        teleport,
        set_faction, set_team, set_life,     set_invisible, start_sound, stop_sound, change_light};
    static void (*const FOR_THE_LEVEL[])(void) = {change_box, change_zone, change_gate};
    if (roll(5) == 0) {
        FOR_THE_LEVEL[roll(COUNT_OF(FOR_THE_LEVEL))]();
    } else {
        uint32_t actor = roll(ACTORS);
        FOR_ACTORS[roll(COUNT_OF(FOR_ACTORS))](&model.actors[actor], ids[actor]);
    }
}

// ---- Faults ----

static void play(double seconds, uint32_t most_in_a_tick)
{
    for (long tick = lround(seconds * 30); tick > 0; tick--) {
        for (uint32_t count = roll(3) ? 0 : roll(most_in_a_tick + 1); count > 0; count--) {
            give_a_command();
        }
        rig_tick(rig);
    }
}

static void suffer_an_outage(LinkFaults *faults)
{
    uint32_t kind = roll(4);
    faults->cut = true;
    if (kind == 0) {
        local_match_crash(rig->local);
        fixture_restart(&rig->fixture, &(SimConfig){.tick_hz = 30, .max_actors = 64});
        local_match_start_again(rig->local, rig->fixture.sim);
    } else if (kind < 3) { // what is on its way is lost
        match_disconnect(local_match_server(rig->local), 0, false);
    }
    // Without commands meanwhile, only the SDK's memory can put things right.
    play(kind == 1 ? 16 : 7 * random_unit(&dice), roll(2));
    faults->cut = false;
    // The next outage may strike in the midst of joining or restoring.
    for (int tick = 0; tick < 200 && roll(100); tick++) {
        play(1.0 / 30, 1);
        if (peer_connection(host).state != EARSHOT_CONNECTED) {
            tick = 180;
        }
    }
}

// ---- Comparing ----

static bool sound_runs(ActorId actor, uint32_t game_id)
{
    SoundEvent sound;
    for (uint32_t cursor = 0; sim_next_running_sound(rig->fixture.sim, &cursor, &sound);) {
        if (sound.emitter == actor && (uint32_t)sound.game_id == game_id) {
            return true;
        }
    }
    return false;
}

static void compare_actor(const ModelActor *wanted, EarshotId id)
{
    const Actor *actor = sim_actor(rig->fixture.sim, local_match_actor_of(rig->local, host->sdk, id));
    assert_int_equal(actor != NULL, wanted->exists);
    if (!actor) {
        return;
    }
    assert_int_equal(actor->kind, wanted->kind);
    assert_near(hypotf(actor->at.x - wanted->at.x, actor->at.z - wanted->at.z), 0, 0.02);
    assert_int_equal(actor->stance, wanted->stance);
    assert_int_equal(actor->team, wanted->team);
    assert_int_equal(actor->life, wanted->life);
    assert_int_equal(actor->faction + 1, wanted->faction);
    assert_true(wanted->kind == EARSHOT_KIND_PROP || actor->detectable[EARSHOT_SIGHT] != wanted->is_invisible);
    for (size_t i = 0; i < COUNT_OF(GAME_IDS); i++) {
        assert_int_equal(sound_runs(actor->id, GAME_IDS[i]), wanted->runs[i]);
    }
}

static bool is_hidden(float z)
{
    return sim_clear_view(rig->fixture.sim, vec3(5, 1.5F, z), vec3(15, 1.5F, z)) < 0.5F;
}

static void compare_level(void)
{
    Sim *sim = rig->fixture.sim;
    for (uint32_t id = 0; id < THINGS; id++) {
        for (int lane = 1; lane <= LANES; lane++) {
            assert_int_equal(is_hidden(lane_z(id, lane, 1)), model.box_lanes[id] == lane);
            assert_int_equal(is_hidden(lane_z(id, lane, -1)), model.zone_lanes[id] == lane);
        }
        Command removal = {COMMAND_REMOVE_LIGHT, .remove_light = {(int32_t)id}};
        assert_int_equal(sim_apply(sim, &removal, &(Error){0}), model.has_light[id]);
    }
    DoorState gate = sim_door(sim, 0);
    assert_near(gate.open, model.gate.open, 0);
    assert_true(gate.locked == model.gate.locked && gate.destroyed == model.gate.destroyed);
}

static bool was_given_up(void)
{
    uint32_t run = 0;
    for (const EarshotEvent *event = host->events.items; event < END_OF(host->events); event++) {
        if (event->type == EARSHOT_EVENT_CONNECTED) {
            if (event->as.connected.restored && event->as.connected.run == run) {
                return true;
            }
            run = event->as.connected.run;
        }
    }
    return false;
}

// Each is reported once and in order. Of the poses for nobody, only the latest are even sent.
static void compare_rejections(void)
{
    const Rejection *wanted = model.rejections.items;
    for (const EarshotEvent *event = host->events.items; event < END_OF(host->events); event++) {
        if (event->type == EARSHOT_EVENT_REJECTED && strcmp(event->as.rejected.command, "pose") != 0) {
            assert_true(wanted < END_OF(model.rejections));
            assert_string_equal(event->as.rejected.command, wanted->command);
            assert_int_equal(event->as.rejected.subject, wanted++->subject);
        }
    }
    assert_true(wanted == END_OF(model.rejections));
}

static void begin_trial(uint64_t seed)
{
    rig_reset(rig, NULL, seed);
    host = rig_host(rig);
    rig_run(rig, 0.1);
    dice = random_stream(seed, 1);
    ARRAY_FREE(&model.rejections);
    model = (ModelMatch){0};
    for (uint32_t i = 0; i < ACTORS; i++) {
        ids[i] = i < OWN_ACTORS ? i + 1 : peer_npc(host, i == OWN_ACTORS ? "sentry" : "cook");
        if (i >= OWN_ACTORS) {
            EarshotActor npc = peer_actor(host, ids[i]);
            model.actors[i] = (ModelActor){true, EARSHOT_KIND_NPC, .faction = npc.faction, .at = npc.at};
        }
    }
}

TEST(the_server_ends_up_equal_to_the_model)
{
    rig = rig_open(WORLD, NULL);
    for (uint64_t seed = 1; seed <= seeds_asked_for(200); seed++) {
        unfinished_seed = seed;
        begin_trial(seed);
        LinkFaults *faults = local_match_faults(rig->local, host->sdk);
        *faults = (LinkFaults){.loss = (float)roll(4) / 10, .duplication = 0.05F};
        faults->delay_s = (float)roll(3) / 20;
        faults->jitter_s = (float)roll(3) / 20;
        for (uint32_t outages = roll(5); play(2 * random_unit(&dice), 6), outages > 0; outages--) {
            suffer_an_outage(faults);
        }
        *faults = (LinkFaults){0};
        rig_run(rig, 9);
        assert_int_equal(peer_connection(host).state, EARSHOT_CONNECTED);
        for (uint32_t i = 0; i < ACTORS; i++) {
            compare_actor(&model.actors[i], ids[i]);
        }
        compare_level();
        if (!was_given_up()) { // the server has then forgotten its answers, and gives new ones
            compare_rejections();
        }
    }
    unfinished_seed = 0;
    ARRAY_FREE(&model.rejections);
    rig_close(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_server_ends_up_equal_to_the_model, name_the_failed_seed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
