// A player is told of whoever it can see any part of, and of nobody else: directly, and through a host alike.
#include "rig.h"

#include "base/random.h"
#include "level/obstacles.h"
#include "match/silhouette.h"

enum {
    WATCHER = 1, // the host's player, who stands where the direct one does
    TARGET = 2,
};

#define FIELD JSON({"boxes" : [ {"min" : [ -12, -1, -12 ], "max" : [ 12, 0, 12 ]} ]})

typedef struct Range {
    TestRig *rig;
    TestPeer *ada, *host;
} Range;

static void spawn_target(const Range *range, EarshotId id, EarshotVec3 feet)
{
    assert_ok(earshot_spawn(range->host->sdk, SIZED(EarshotSpawn, .actor = id, .kind = EARSHOT_KIND_NPC,
                                                    .flags = EARSHOT_SPAWN_HOSTED, .at = feet, .facing = {1, 0, 0})));
    assert_ok(earshot_set_footwork(range->host->sdk, id, 0, 0));
    assert_ok(earshot_impair(range->host->sdk, id, EARSHOT_HEARING, 1e5F));
    assert_ok(earshot_impair(range->host->sdk, id, EARSHOT_SIGHT, 1e5F));
}

static Range range_open(const char *world_json, EarshotVec3 feet)
{
    Range range = {.rig = rig_open(world_json, NULL)};
    range.host = rig_host(range.rig);
    range.ada = rig_player(range.rig, feet);
    assert_ok(earshot_spawn(range.host->sdk,
                            SIZED(EarshotSpawn, .actor = WATCHER, .flags = EARSHOT_SPAWN_LISTENS, .at = feet)));
    return range;
}

static EarshotId id_of_ada(const Range *range)
{
    for (uint32_t i = 0;; i++) {
        EarshotActor actor = {.size = sizeof actor};
        assert_ok(earshot_actor_at(range->host->sdk, i, &actor));
        if (actor.kind == EARSHOT_KIND_PLAYER && actor.id != WATCHER) {
            return actor.id;
        }
    }
}

static bool host_finds_in_view(const Range *range, EarshotId id)
{
    EarshotKnown known = {.size = sizeof known};
    return earshot_get_known(range->host->sdk, WATCHER, id, &known) == EARSHOT_OK && known.knowledge == EARSHOT_IN_VIEW;
}

static bool ada_finds_in_view(const Range *range, EarshotId id)
{
    EarshotActor actor = {.size = sizeof actor};
    for (uint32_t i = 0; earshot_actor_at(range->ada->sdk, i, &actor) == EARSHOT_OK; i++) {
        if (actor.host_id == id) {
            return true;
        }
    }
    return false;
}

// Once all has settled. Both ways of being told have to agree.
static bool is_told(const Range *range, EarshotId id)
{
    rig_run(range->rig, 1.2);
    assert_int_equal(ada_finds_in_view(range, id), host_finds_in_view(range, id));
    return ada_finds_in_view(range, id);
}

static EarshotVolume between(EarshotVec3 low, EarshotVec3 high)
{
    return (EarshotVolume){{(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2},
                           {(high.x - low.x) / 2, (high.y - low.y) / 2, (high.z - low.z) / 2},
                           0};
}

static void set_box(const Range *range, uint32_t id, EarshotVolume volume)
{
    EarshotName concrete = peer_name(range->host, EARSHOT_MATERIALS, "concrete");
    assert_ok(earshot_set_box(range->host->sdk, SIZED(EarshotBox, .id = id, .volume = volume, .material = concrete)));
}

static void set_smoke(const Range *range, uint32_t id, EarshotVolume volume, float obscurance_per_m)
{
    assert_ok(earshot_set_zone(range->host->sdk,
                               SIZED(EarshotZone, .id = id, .volume = volume, .obscurance_per_m = obscurance_per_m)));
}

#define BETWEEN(x0, y0, z0, x1, y1, z1) between((EarshotVec3){x0, y0, z0}, (EarshotVec3){x1, y1, z1})

TEST(smoke_hides_whom_it_covers_and_nobody_who_sticks_out_of_it)
{
    Range range = range_open(FIELD, at(0, 0));
    spawn_target(&range, TARGET, at(60, 0));
    assert_true(is_told(&range, TARGET));
    set_smoke(&range, 1, BETWEEN(50, 0, -5, 65, 4, 5), 1);
    assert_false(is_told(&range, TARGET));
    set_smoke(&range, 1, BETWEEN(50, 0, -5, 65, 4, 5), 0.2F); // a haze
    assert_true(is_told(&range, TARGET));
    set_smoke(&range, 2, BETWEEN(-3, 0, -5, 7, 4, 5), 0.2F); // and another, round the player
    assert_false(is_told(&range, TARGET));
    assert_ok(earshot_remove_zone(range.host->sdk, 2));
    set_smoke(&range, 1, BETWEEN(50, 0.6F, -5, 65, 4, 5), 5); // above the knees
    assert_true(is_told(&range, TARGET));
    set_smoke(&range, 1, BETWEEN(50, 0, -5, 65, 1.5F, 5), 5); // below the chin
    assert_true(is_told(&range, TARGET));
    set_smoke(&range, 1, BETWEEN(50, 0, -5, 65, 4, 0.05F), 50); // either side of a gap
    set_smoke(&range, 2, BETWEEN(50, 0, 0.2F, 65, 4, 5), 50);
    assert_true(is_told(&range, TARGET));
    rig_close(range.rig);
}

TEST(a_shot_out_of_smoke_gives_only_a_rough_place)
{
    Range range = range_open(FIELD, at(0, 0));
    set_smoke(&range, 1, BETWEEN(5, 0, -9, 12, 4, 9), 3);
    spawn_target(&range, TARGET, at(9.3F, 1.4F));
    assert_ok(earshot_shot(range.host->sdk, SIZED(EarshotShot, .actor = TARGET)));
    assert_false(is_told(&range, TARGET));
    EarshotSoundEvent shot = peer_last(range.ada, EARSHOT_EVENT_SOUND)->as.sound;
    assert_int_equal(peer_actor(range.ada, shot.sound.emitter).knowledge, EARSHOT_ONLY_HEARD);
    assert_true(fabsf(shot.hint.acoustics.apparent_at.z - 1.4F) > 0.3F);

    // Nor does a teleport into it.
    assert_ok(earshot_teleport(range.host->sdk, SIZED(EarshotTeleport, .actor = TARGET, .to = at(-9, 0))));
    assert_true(is_told(&range, TARGET));
    assert_ok(earshot_teleport(range.host->sdk, SIZED(EarshotTeleport, .actor = TARGET, .to = at(9, 0))));
    rig_run(range.rig, 0.1);
    assert_false(ada_finds_in_view(&range, TARGET) || host_finds_in_view(&range, TARGET));
    rig_close(range.rig);
}

// How many events about others a relayed client gets while the target takes fright and falls.
static uint32_t news_relayed(float obscurance_per_m)
{
    Range range = range_open(FIELD, at(0, 0));
    set_smoke(&range, 1, BETWEEN(50, 0, -5, 65, 4, 5), obscurance_per_m);
    spawn_target(&range, TARGET, at(60, 0));
    EarshotClient *relayed;
    assert_ok(earshot_create(NULL, &relayed));
    uint32_t count = 0;
    for (int tick = 0; tick < 60; tick++) {
        if (tick == 30 || tick == 40) {
            assert_ok(tick == 30 ? earshot_set_alert(range.host->sdk, TARGET, EARSHOT_SUSPICIOUS)
                                 : earshot_set_life(range.host->sdk, TARGET, EARSHOT_LIFE_DEAD, 0));
        }
        rig_tick(range.rig);
        uint8_t pack[1000];
        uint32_t length;
        assert_ok(earshot_pack(range.host->sdk, WATCHER, pack, sizeof pack, &length));
        assert_ok(earshot_unpack(relayed, pack, length, tick / 30.0));
        for (EarshotEvent event; earshot_poll(relayed, &event) == EARSHOT_OK;) {
            count += event.type == EARSHOT_EVENT_ALERT || event.type == EARSHOT_EVENT_LIFE;
        }
    }
    earshot_destroy(relayed);
    rig_close(range.rig);
    return count;
}

TEST(a_pack_says_nothing_of_one_in_smoke)
{
    assert_true(news_relayed(0) >= 2);
    assert_int_equal(news_relayed(1), 0);
}

TEST(the_blinded_see_nobody_until_just_before_it_wears_off)
{
    Range range = range_open(FIELD, at(0, 0));
    spawn_target(&range, TARGET, at(9, 0));
    assert_true(is_told(&range, TARGET));
    assert_ok(earshot_impair(range.host->sdk, WATCHER, EARSHOT_SIGHT, 2));
    assert_ok(earshot_impair(range.host->sdk, id_of_ada(&range), EARSHOT_SIGHT, 2));
    assert_false(is_told(&range, TARGET));
    rig_run(range.rig, 0.75);
    assert_true(ada_finds_in_view(&range, TARGET) && host_finds_in_view(&range, TARGET));
    rig_close(range.rig);
}

TEST(one_that_turns_invisible_is_not_followed)
{
    Range range = range_open(FIELD, at(0, 0));
    spawn_target(&range, TARGET, at(9, 0));
    assert_true(is_told(&range, TARGET));
    assert_ok(earshot_set_detectable(range.host->sdk, TARGET, EARSHOT_SIGHT, 0));
    rig_run(range.rig, 0.14);
    assert_false(ada_finds_in_view(&range, TARGET) || host_finds_in_view(&range, TARGET));
    rig_close(range.rig);
}

TEST(a_player_that_nobody_can_see_yet_sees_nobody)
{
    Range range = range_open(FIELD, at(0, 0));
    TestPeer *ghost = rig_peer(range.rig, NULL, NULL);
    rig_run(range.rig, 1);
    assert_int_equal(peer_actor_count(ghost), 0);
    assert_ok(earshot_set_pose(ghost->sdk, SIZED(EarshotPose, .at = at(3, 3))));
    rig_run(range.rig, 0.1);
    assert_int_equal(peer_actor_count(ghost), 2);
    rig_close(range.rig);
}

TEST(a_hosts_player_that_is_teleported_keeps_no_eye_on_where_it_was)
{
    Range range = range_open(TWO_ROOMS(""), at(-6, 0));
    spawn_target(&range, TARGET, at(-12, 0));
    assert_true(is_told(&range, TARGET));
    assert_ok(earshot_set_pose(range.host->sdk, SIZED(EarshotPose, .actor = WATCHER, .at = at(6, 0), .teleports = 1)));
    rig_run(range.rig, 0.1);
    assert_false(host_finds_in_view(&range, TARGET));
    rig_close(range.rig);
}

TEST(feet_under_a_gate_and_a_strip_through_a_slit_are_enough)
{
    Range range = range_open(FIELD, at(-10, 0));
    spawn_target(&range, TARGET, at(10, 0));
    set_box(&range, 1, BETWEEN(9, 0, -3, 9.1F, 3, 3));
    assert_false(is_told(&range, TARGET));
    set_box(&range, 1, BETWEEN(9, 0.2F, -3, 9.1F, 3, 3));
    assert_true(is_told(&range, TARGET));
    set_box(&range, 1, BETWEEN(9, 0, -3, 9.1F, 3, 0.1F));
    set_box(&range, 2, BETWEEN(9, 0, 0.1F, 9.1F, 3, 3));
    assert_false(is_told(&range, TARGET));
    set_box(&range, 2, BETWEEN(9, 0, 0.13F, 9.1F, 3, 3));
    assert_true(is_told(&range, TARGET));
    rig_close(range.rig);
}

TEST(a_body_counts_from_end_to_end_and_a_lean_counts_too)
{
    Range range = range_open(FIELD, at(-10, 0));
    set_box(&range, 1, BETWEEN(9, 0, -0.7F, 9.1F, 3, 3));
    spawn_target(&range, TARGET, at(10, 0));
    assert_ok(
        earshot_set_pose(range.host->sdk, SIZED(EarshotPose, .actor = TARGET, .at = at(10, 0), .facing = {0, 0, 1})));
    assert_false(is_told(&range, TARGET));
    assert_ok(earshot_set_pose(range.host->sdk, SIZED(EarshotPose, .actor = TARGET, .at = at(10, 0),
                                                      .facing = {0, 0, 1}, .posture.left = {0, 1.4F, -0.8F})));
    assert_true(is_told(&range, TARGET));
    assert_ok(earshot_set_life(range.host->sdk, TARGET, EARSHOT_LIFE_DEAD, 0));
    assert_true(is_told(&range, TARGET));
    rig_close(range.rig);
}

TEST(nobody_hides_by_claiming_to_be_all_behind_a_corner)
{
    Range range = range_open(FIELD, at(-10, 0));
    set_box(&range, 1, BETWEEN(9, 0, 0.5F, 9.1F, 3, 3));
    spawn_target(&range, TARGET, at(10, 0));
    EarshotVec3 aside = {0, 1, 1.3F};
    EarshotPosture tucked = {.eye = aside, .head = aside, .chest = aside, .left = aside, .right = aside, .legs = aside};
    assert_ok(
        earshot_set_pose(range.host->sdk, SIZED(EarshotPose, .actor = TARGET, .at = at(10, 0), .posture = tucked)));
    assert_true(is_told(&range, TARGET));
    rig_close(range.rig);
}

TEST(a_shoulder_that_pokes_through_a_wall_gives_nobody_away)
{
    Range range = range_open(FIELD, at(-10, -0.6F));
    set_box(&range, 1, BETWEEN(-12, 0, 0, 12, 3, 0.04F));
    spawn_target(&range, TARGET, at(10, 0.15F));
    assert_false(is_told(&range, TARGET));
    rig_close(range.rig);
}

TEST(distance_hides_nobody_even_behind_hundreds_who_are_nearer)
{
    Range range = range_open(FIELD, at(0, 0));
    set_box(&range, 1, BETWEEN(-2, 0, -50, -1, 4, 50));
    for (EarshotId i = 0; i < 400; i++) {
        spawn_target(&range, 100 + i, at(-3 - (float)(i % 20), (float)(i / 20 % 20)));
    }
    spawn_target(&range, TARGET, at(90, 0));
    spawn_target(&range, TARGET + 1, at(1500, 9));
    assert_true(is_told(&range, TARGET) && is_told(&range, TARGET + 1));
    assert_int_equal(peer_actor_count(range.ada), 3);
    rig_close(range.rig);
}

// So many listeners leave each only the nearest 64 of a kind beyond 80 m.
TEST(a_great_crowd_shortens_the_range_only_for_its_own_kind)
{
    Range range = range_open(FIELD, at(0, 0));
    set_box(&range, 1, BETWEEN(-2, 0, -50, -1, 4, 50));
    for (EarshotId i = 0; i < 200; i++) {
        spawn_target(&range, 100 + i, at(-3 - (float)(i % 20), (float)(i / 20 % 20)));
    }
    for (EarshotId i = 0; i < 520; i++) {
        EarshotVec3 far_off = {-5000 - 200 * (float)(i % 26), 0, 200 * (float)(i / 26 % 26)};
        assert_ok(earshot_spawn(range.host->sdk,
                                SIZED(EarshotSpawn, .actor = 1000 + i, .flags = EARSHOT_SPAWN_LISTENS, .at = far_off)));
        assert_ok(earshot_impair(range.host->sdk, 1000 + i, EARSHOT_SIGHT, 1e5F));
    }
    spawn_target(&range, TARGET, at(79, 0));
    spawn_target(&range, TARGET + 1, at(90, 0));
    assert_ok(earshot_spawn(range.host->sdk, SIZED(EarshotSpawn, .actor = TARGET + 2, .at = at(300, 0))));
    assert_true(is_told(&range, TARGET));
    assert_false(is_told(&range, TARGET + 1));
    assert_true(is_told(&range, TARGET + 2));
    rig_close(range.rig);
}

// ---- Against many rays ----

enum {
    SEEDS = 24,
    TARGETS = 40,
    CLUTTER = 70,
    PANELS = 16,
};

// Walls, beams and a floor above, whose faces are the mesh's. The seeds add boxes and smoke.
// clang-format off
#define YARD JSON({"boxes": [{"min": [-24, -1, -24], "max": [24, 0, 24]}, \
                             {"min": [-20, 0, 8], "max": [-4, 3, 8.2]}, {"min": [-3.9, 0, 8], "max": [6, 3, 8.2]}, \
                             {"min": [9, 0.4, -18], "max": [9.2, 3, 4]}, {"min": [-14, 0, -9], "max": [2, 1.1, -8.6]}, \
                             {"min": [-20, 3, -6], "max": [-8, 3.2, 6]}, \
                             {"min": [12, 0, 10], "max": [20, 3, 10.1], "material": "glass"}], \
                   "doors": [{"name": "gate", "min": [3, 0, -14], "max": [6, 2.2, -13.9], "open": 0.1}]})
// clang-format on

typedef struct Figure {
    Vec3 feet, along; // one that lies is drawn out by `along` to either side
    float radius_m, height_m;
    uint32_t stance;
} Figure;

static float between_f(Random *random, float low, float high)
{
    return lerp_f(low, high, random_unit(random));
}

static Vec3 on_ring(float radians, float radius_m)
{
    return vec3(radius_m * cosf(radians), 0, radius_m * sinf(radians));
}

// Of a thousand rays to the figure's surface.
static int rays_that_arrive(const Sim *sim, Vec3 eye, const Figure *figure)
{
    int count = 0;
    for (int i = 0; i < 1000; i++) {
        float share = clamp_f((float)(i - 20) / 960, 0, 1); // with some on the top and bottom rims
        Vec3 axis = vec3_add_scaled(figure->feet, figure->along, cosf(1.7F * (float)i));
        Vec3 point = vec3_add(vec3_raised(axis, lerp_f(0.02F, figure->height_m, share)),
                              on_ring(2.39996F * (float)i, figure->radius_m));
        count += sim_clear_view(sim, eye, point) > 0;
    }
    return count;
}

static bool touches_anything(const Sim *sim, const Figure *figure)
{
    Vec3 middle = vec3_raised(figure->feet, figure->height_m / 2);
    for (int i = 0; i < 200; i++) {
        Vec3 axis = vec3_add_scaled(figure->feet, figure->along, cosf(1.7F * (float)i));
        Vec3 point = vec3_add(vec3_raised(axis, lerp_f(0.03F, figure->height_m, (float)i / 199)),
                              on_ring(2.39996F * (float)i, figure->radius_m));
        if (obstacles_blocked(sim_obstacles(sim), middle, point, STOPS_BODIES)) {
            return true;
        }
    }
    return false;
}

static Figure random_figure(const Sim *sim, Random *random)
{
    static const float HEIGHTS_M[] = {1.8F, 0.95F, 0.35F};
    for (;;) {
        float reach_m = random_below(random, 4) ? 23 : 150;
        Figure figure = {vec3(between_f(random, -reach_m, reach_m), random_below(random, 5) ? 0 : 3.2F,
                              between_f(random, -reach_m, reach_m)),
                         .radius_m = 0.25F, .stance = random_below(random, 3)};
        figure.height_m = HEIGHTS_M[figure.stance];
        figure.along = on_ring(between_f(random, 0, 7), figure.stance == EARSHOT_STANCE_PRONE ? 0.62F : 0);
        if (!touches_anything(sim, &figure)) {
            return figure;
        }
    }
}

static void clutter(const Range *range, Random *random)
{
    for (uint32_t id = 1; id <= CLUTTER; id++) {
        bool is_smoke = id % 14 == 0;
        EarshotVec3 half = {between_f(random, 0.1F, 3), between_f(random, 0.2F, 1.6F),
                            is_smoke ? between_f(random, 1, 3) : between_f(random, 0.03F, 0.5F)};
        float lift_m = random_below(random, 3) ? 0 : between_f(random, 0.1F, 1.2F);
        EarshotVolume volume = {
            {between_f(random, -22, 22), lift_m + half.y, between_f(random, -22, 22)}, half, between_f(random, 0, 180)};
        if (is_smoke) {
            set_smoke(range, id, volume, between_f(random, 0.5F, 4));
        } else {
            set_box(range, id, volume);
        }
    }
    rig_tick(range->rig);
}

static EarshotVec3 wire_of(Vec3 point)
{
    return (EarshotVec3){point.x, point.y, point.z};
}

// A leak is one whom no ray reaches even at a size that allows for its arms, and for the corners of a bounding box.
static bool is_well_hidden(const Sim *sim, Vec3 eye, Figure figure, int layers)
{
    figure.height_m += 0.02F;
    for (int layer = 0; layer <= layers; layer++) {
        if (rays_that_arrive(sim, eye, &figure)) {
            return false;
        }
        figure.radius_m += 0.25F / (float)layers;
    }
    return true;
}

typedef struct Tally {
    int visible, barely_visible, hidden, withheld_wrongly, leaked;
} Tally;

static void play_seed(const Range *range, uint64_t seed, Tally *tally)
{
    const Sim *sim = range->rig->fixture.sim;
    Random random = random_stream(seed, 0);
    clutter(range, &random);
    Figure watcher;
    do {
        watcher = random_figure(sim, &random);
    } while (vec3_length(watcher.feet) > 20 || watcher.stance != EARSHOT_STANCE_STANDING);
    assert_ok(
        earshot_teleport(range->host->sdk, SIZED(EarshotTeleport, .actor = WATCHER, .to = wire_of(watcher.feet))));
    assert_ok(earshot_teleport(range->host->sdk,
                               SIZED(EarshotTeleport, .actor = id_of_ada(range), .to = wire_of(watcher.feet))));
    Figure figures[TARGETS];
    for (EarshotId i = 0; i < TARGETS; i++) {
        figures[i] = random_figure(sim, &random);
        assert_ok(
            earshot_set_pose(range->host->sdk, SIZED(EarshotPose, .actor = TARGET + i, .at = wire_of(figures[i].feet),
                                                     .facing = wire_of(vec3_unit_or(figures[i].along, vec3(1, 0, 0))),
                                                     .stance = figures[i].stance, .teleports = (uint32_t)seed)));
    }
    rig_run(range->rig, 1.2);
    Vec3 eye = vec3_raised(watcher.feet, 0.92F * 1.8F);
    for (EarshotId i = 0; i < TARGETS; i++) {
        int told = ada_finds_in_view(range, TARGET + i) + host_finds_in_view(range, TARGET + i);
        int arrived = rays_that_arrive(sim, eye, &figures[i]);
        bool is_visible = arrived >= 10;
        bool is_hidden = !arrived && is_well_hidden(sim, eye, figures[i], told ? 50 : 1);
        tally->visible += is_visible;
        tally->barely_visible += is_visible && arrived < 200;
        tally->hidden += is_hidden;
        tally->withheld_wrongly += is_visible && told < 2;
        tally->leaked += is_hidden && told > 0;
        if ((is_visible && told < 2) || (is_hidden && told > 0)) {
            print_message("seed %d, target %u: %d rays arrive, and it is told %d times\n", (int)seed, i, arrived, told);
        }
    }
}

TEST(whoever_a_hundredth_of_the_rays_reach_is_told_and_whoever_none_reaches_is_not)
{
    Range range = range_open(YARD, at(0, 0));
    for (EarshotId i = 0; i < TARGETS; i++) {
        spawn_target(&range, TARGET + i, at(0, 0));
    }
    Tally tally = {0};
    const char *seeds = getenv("EARSHOT_SEEDS");
    for (uint64_t seed = 1; seed <= (seeds ? strtoul(seeds, NULL, 10) : SEEDS); seed++) {
        play_seed(&range, seed, &tally);
    }
    print_message("%d visible, %d of them barely: %d withheld. %d hidden: %d leaked.\n", tally.visible,
                  tally.barely_visible, tally.withheld_wrongly, tally.hidden, tally.leaked);
    assert_true(tally.visible > 200 && tally.barely_visible > 20 && tally.hidden > 200);
    assert_int_equal(tally.withheld_wrongly, 0);
    assert_int_equal(tally.leaked, 0);
    rig_close(range.rig);
}

// ---- The shortcut against the long way ----

static Vec3 random_offset(Random *random, float most_m)
{
    return vec3(between_f(random, -most_m, most_m), between_f(random, -most_m, most_m) / 3,
                between_f(random, -most_m, most_m));
}

static Actor random_body(const Actor *model, Random *random)
{
    Actor body = *model;
    body.at = vec3(between_f(random, -23, 23), random_below(random, 5) ? 0 : 3.2F, between_f(random, -23, 23));
    body.facing = on_ring(between_f(random, 0, 7), 1);
    body.stance = random_below(random, 3);
    body.has_posture = random_below(random, 4) == 0;
    if (body.has_posture) {
        body.posture.left = vec3_raised(random_offset(random, 0.9F), 1);
        body.posture.head = vec3_raised(random_offset(random, 0.9F), 1.6F);
    }
    return body;
}

static EarshotVolume random_wall(Random *random)
{
    return (EarshotVolume){{between_f(random, -9, 9), 1.5F, between_f(random, -9, 9)},
                           {between_f(random, 1, 4), 1.5F, 0.1F},
                           between_f(random, 0, 180)};
}

// Panels of two triangles each, which are far apart in the list. Some lean, and some are folded or have a notch.
static void send_panels(const Range *range, uint32_t mesh)
{
    Random random = random_stream(mesh, 2);
    EarshotName concrete = peer_name(range->host, EARSHOT_MATERIALS, "concrete");
    EarshotTriangle triangles[2 * PANELS];
    for (uint32_t i = 0; i < PANELS; i++) {
        Vec3 a = on_ring(between_f(&random, 0, 7), between_f(&random, 5, 14));
        Vec3 across = on_ring(between_f(&random, 0, 7), 5);
        Vec3 up = vec3_raised(random_offset(&random, i % 2 ? 1 : 0), 3);
        Vec3 b = vec3_add(a, across), d = vec3_add(a, up);
        Vec3 c = vec3_add(vec3_add_scaled(b, up, i % 5 ? 1 : -0.3F), random_offset(&random, i % 3 ? 0 : 0.5F));
        c = i % 5 ? c : vec3_add(c, across);
        triangles[i] = (EarshotTriangle){wire_of(a), wire_of(b), wire_of(d), concrete};
        triangles[PANELS + i] = (EarshotTriangle){wire_of(b), wire_of(c), wire_of(d), concrete};
    }
    assert_ok(earshot_set_mesh(range->host->sdk, mesh, triangles, 2 * PANELS));
}

static void change_one_thing(const Range *range, Random *random)
{
    EarshotClient *host = range->host->sdk;
    uint32_t box = CLUTTER + 1 + random_below(random, 2);
    switch (random_below(random, 6)) {
    case 0:
        set_box(range, box, random_wall(random));
        break;
    case 1:
        assert_ok(earshot_remove_box(host, box));
        break;
    case 2:
        assert_ok(earshot_move_door(host, SIZED(EarshotDoorMove, .door = peer_name(range->host, EARSHOT_DOORS, "gate"),
                                                .open = (float)random_below(random, 3) / 2)));
        break;
    case 3:
        assert_ok(earshot_place(
            host, SIZED(EarshotPlacement, .id = 1, .mesh = 1, .rotation.yaw_deg = between_f(random, 0, 360))));
        break;
    default:
        return;
    }
    rig_tick(range->rig);
}

// The eye walks on with the occluders of its earlier looks, and boxes, a door and a part are moved from under them.
TEST(a_viewpoint_never_contradicts_the_silhouette_and_settles_most)
{
    Range range = range_open(YARD, at(0, 0));
    const Sim *sim = range.rig->fixture.sim;
    const Actor model = *sim_next_actor(sim, NULL);
    send_panels(&range, 1);
    static Viewpoint viewpoint;
    Occluders occluders = {0};
    int hidden = 0, settled = 0;
    const char *seeds = getenv("EARSHOT_SEEDS");
    for (uint64_t seed = 1; seed <= (seeds ? strtoul(seeds, NULL, 10) : SEEDS); seed++) {
        Random random = random_stream(seed, 1);
        clutter(&range, &random);
        Vec3 eye = vec3_raised(random_offset(&random, 4), 2);
        for (int look = 0; look < 10; look++) {
            eye = vec3_add(eye, vec3_flat(random_offset(&random, 2)));
            change_one_thing(&range, &random);
            occluders_age(&occluders);
            viewpoint_begin(&viewpoint, sim, &occluders, eye);
            for (int i = 0; i < 100; i++) {
                Actor body = random_body(&model, &random);
                Vec3 travel = random_offset(&random, i % 2 ? 2 : 0);
                Billboard board = billboard_of(eye, silhouette_bounds(&body), travel);
                bool hides = viewpoint_hides(&viewpoint, &board);
                Silhouette silhouette;
                silhouette_of_actor(&silhouette, &body, travel, eye);
                bool shows = occlusion_sees(sim, eye, &silhouette);
                assert_false(hides && shows);
                hidden += !shows;
                settled += hides;
            }
        }
    }
    print_message("%d hidden, and %d of them settled\n", hidden, settled);
    assert_true(settled > hidden / 2);
    ARRAY_FREE(&occluders.faces);
    rig_close(range.rig);
}

TEST(a_change_costs_a_player_only_the_faces_that_it_concerns)
{
    Range range = range_open(YARD, at(0, 0));
    const Sim *sim = range.rig->fixture.sim;
    set_box(&range, 1, BETWEEN(-6, 0, -3, -5.8F, 3, 3));
    rig_tick(range.rig);
    static Viewpoint viewpoint;
    Occluders occluders = {0};
    Vec3 eye = vec3(0, 1.6F, 0);
    viewpoint_begin(&viewpoint, sim, &occluders, eye);
    const Vec3 BEHIND[] = {{0, 1, 12}, {-7, 1, 0}, {5, 1, -18}}; // a wall, the box and the gate
    for (size_t i = 0; i < COUNT_OF(BEHIND); i++) {
        Billboard board = billboard_of(eye, (Upright){BEHIND[i], 0.3F, 0.5F}, vec3(0, 0, 0));
        assert_true(viewpoint_hides(&viewpoint, &board));
    }
    assert_int_equal(occluders.faces.count, 3);

    EarshotName gate = peer_name(range.host, EARSHOT_DOORS, "gate");
    assert_ok(earshot_move_door(range.host->sdk, SIZED(EarshotDoorMove, .door = gate, .open = 1)));
    rig_tick(range.rig);
    occluders_follow(&occluders, sim_obstacles(sim));
    assert_int_equal(occluders.faces.count, 2);
    set_box(&range, 1, BETWEEN(-6, 0, 1, -5.8F, 3, 3));
    rig_tick(range.rig);
    occluders_follow(&occluders, sim_obstacles(sim));
    assert_int_equal(occluders.faces.count, 1);
    assert_int_equal(occluders.faces.items[0].owner, 0);
    ARRAY_FREE(&occluders.faces);
    rig_close(range.rig);
}

TEST(one_in_plain_view_is_never_lost_between_checks_at_any_distance)
{
    Range range = range_open(FIELD, at(0, 0));
    spawn_target(&range, TARGET, at(9, 0));
    assert_true(is_told(&range, TARGET));
    for (int tick = 0; tick < 12 * 173; tick++) { // out and back, with the looks at another phase each time
        float x = 9 + fabsf(fmodf(0.6F * (float)tick + 51.9F, 103.8F) - 51.9F);
        assert_ok(earshot_set_pose(range.host->sdk, SIZED(EarshotPose, .actor = TARGET, .at = at(x, 0))));
        rig_tick(range.rig);
        assert_true(ada_finds_in_view(&range, TARGET) && host_finds_in_view(&range, TARGET));
    }
    rig_close(range.rig);
}

TEST(a_far_player_that_stands_up_is_told_of_at_the_next_look)
{
    Range range = range_open(FIELD, at(0, 0));
    set_box(&range, 1, BETWEEN(69, 0, -3, 69.2F, 1.2F, 3));
    assert_ok(earshot_spawn(range.host->sdk, SIZED(EarshotSpawn, .actor = TARGET, .at = at(70, 0))));
    EarshotPose *pose = SIZED(EarshotPose, .actor = TARGET, .at = at(70, 0));
    for (int phase = 0; phase < 12; phase++) {
        pose->stance = EARSHOT_STANCE_CROUCHING;
        assert_ok(earshot_set_pose(range.host->sdk, pose));
        assert_false(is_told(&range, TARGET));
        pose->stance = EARSHOT_STANCE_STANDING;
        assert_ok(earshot_set_pose(range.host->sdk, pose));
        rig_run(range.rig, 5 / 30.0);
        assert_true(ada_finds_in_view(&range, TARGET));
    }
    rig_close(range.rig);
}

// A slit that a runner crosses between two looks.
TEST(one_that_runs_past_a_gap_is_known_whenever_it_shows)
{
    Range range = range_open(FIELD, at(-10, 0));
    set_box(&range, 1, BETWEEN(9, 0, -20, 9.1F, 3, 0));
    set_box(&range, 2, BETWEEN(9, 0, 0.1F, 9.1F, 3, 20));
    spawn_target(&range, TARGET, at(10, -9));
    for (uint32_t run = 0; run < 6; run++) {
        int ticks_shown = 0;
        for (int tick = 0; tick < 60; tick++) {
            float z = -9 + 0.07F * (float)run + 0.3F * (float)tick;
            assert_ok(earshot_set_pose(range.host->sdk,
                                       SIZED(EarshotPose, .actor = TARGET, .at = at(10, z), .teleports = run)));
            rig_tick(range.rig);
            bool shows = z > -0.25F && z < 0.35F;
            ticks_shown += shows;
            assert_true(shows || (z > -4.5F && z < 8) || !ada_finds_in_view(&range, TARGET));
            assert_true(!shows || (ada_finds_in_view(&range, TARGET) && host_finds_in_view(&range, TARGET)));
        }
        assert_true(ticks_shown);
    }
    rig_close(range.rig);
}

TEST(a_player_that_runs_past_a_doorway_knows_who_is_in_the_room_whenever_they_show)
{
    Range range = range_open(FIELD, at(-1, -9));
    set_box(&range, 1, BETWEEN(0, 0, -20, 0.2F, 3, 0));
    set_box(&range, 2, BETWEEN(0, 0, 0.9F, 0.2F, 3, 20));
    spawn_target(&range, TARGET, at(9, 2));
    const Sim *sim = range.rig->fixture.sim;
    int ticks_shown = 0;
    for (int tick = 0; tick < 5 * 83; tick++) { // to and fro, with the looks at another phase each time
        float z = 9 - fabsf(fmodf(0.217F * (float)tick, 36) - 18);
        assert_ok(earshot_set_pose(range.ada->sdk, SIZED(EarshotPose, .at = at(-1, z))));
        rig_tick(range.rig);
        bool shows = rays_that_arrive(sim, vec3(-1, 1.66F, z), &(Figure){{9, 0, 2}, .radius_m = 0.25F, 1.8F}) > 0;
        ticks_shown += shows;
        assert_true(shows ? ada_finds_in_view(&range, TARGET) : fabsf(z) < 6 || !ada_finds_in_view(&range, TARGET));
    }
    assert_true(ticks_shown > 10);
    rig_close(range.rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smoke_hides_whom_it_covers_and_nobody_who_sticks_out_of_it),
        cmocka_unit_test(a_shot_out_of_smoke_gives_only_a_rough_place),
        cmocka_unit_test(a_pack_says_nothing_of_one_in_smoke),
        cmocka_unit_test(the_blinded_see_nobody_until_just_before_it_wears_off),
        cmocka_unit_test(one_that_turns_invisible_is_not_followed),
        cmocka_unit_test(a_player_that_nobody_can_see_yet_sees_nobody),
        cmocka_unit_test(a_hosts_player_that_is_teleported_keeps_no_eye_on_where_it_was),
        cmocka_unit_test(feet_under_a_gate_and_a_strip_through_a_slit_are_enough),
        cmocka_unit_test(a_body_counts_from_end_to_end_and_a_lean_counts_too),
        cmocka_unit_test(nobody_hides_by_claiming_to_be_all_behind_a_corner),
        cmocka_unit_test(a_shoulder_that_pokes_through_a_wall_gives_nobody_away),
        cmocka_unit_test(distance_hides_nobody_even_behind_hundreds_who_are_nearer),
        cmocka_unit_test(a_great_crowd_shortens_the_range_only_for_its_own_kind),
        cmocka_unit_test(whoever_a_hundredth_of_the_rays_reach_is_told_and_whoever_none_reaches_is_not),
        cmocka_unit_test(a_viewpoint_never_contradicts_the_silhouette_and_settles_most),
        cmocka_unit_test(a_change_costs_a_player_only_the_faces_that_it_concerns),
        cmocka_unit_test(one_in_plain_view_is_never_lost_between_checks_at_any_distance),
        cmocka_unit_test(a_far_player_that_stands_up_is_told_of_at_the_next_look),
        cmocka_unit_test(one_that_runs_past_a_gap_is_known_whenever_it_shows),
        cmocka_unit_test(a_player_that_runs_past_a_doorway_knows_who_is_in_the_room_whenever_they_show),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
