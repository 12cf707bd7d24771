// The triangles that a host sends: through a real match, into a level that is baked again, with a guard on it.
#include "fuzz.h"
#include "network/forger.h"
#include "sim/environment/placements.h"
#include "sim/level_bakes.h"

// The input is a sequence of these, each with the bytes that it needs.
typedef enum Action {
    SEND_TRIANGLE,
    SEND_NEIGHBOUR, // which shares an edge with the one before
    END_MESH,
    PLACE,
    UNPLACE,
    REMOVE_MESH,
    PLAY,
    ACTION_COUNT
} Action;

enum {
    MOST_PLAYS = 3
};

// A larger level is checked and traced, but would bake too slowly for a fuzzer.
#define LARGEST_BAKED_M 48.0F

typedef struct Sender {
    Forger forger;
    Reader input;
    struct triangle_item latest;
    uint32_t triangle_count, play_count;
} Sender;

static TestRig *rig;

void fuzz_prepare(void)
{
    rig = rig_open(JSON({"boxes": [{"min": [-3, -1, -3], "max": [3, 0, 3]}],
                         "npcs": [{"name": "guard", "at": [-2, 0, 0], "patrol": [[-2, 0, 0], [2, 0, 0]]}]}),
                                              NULL);
    // clang-format off
    static const uint8_t WALL[] = {SEND_TRIANGLE, 1, 0, 0, 0, 0xF0, 0, 0, 0, 16, 0, 0, 24, 16,
                                   SEND_NEIGHBOUR, 1, 0, 0, 24, 0xF0,
                                   END_MESH, 0, 0, PLACE, 0, 0, 0, 0, 0, 0, 0, 0, 0, PLAY,
                                   PLACE, 0, 0, 0, 3, 1, 0, 20, 64, 5, PLAY, UNPLACE, 0, REMOVE_MESH, 0, PLAY};
    // clang-format on
    fuzz_seed(WALL, sizeof WALL);
}

static uint8_t next_byte(Sender *sender)
{
    uint8_t byte = 0;
    if (sender->input.size > 0) {
        byte = *sender->input.bytes++;
        sender->input.size--;
    }
    return byte;
}

// Mostly on a coarse grid, so that corners coincide and faces overlap; at times a sliver, or as far as the wire allows.
static EarshotVec3 next_point(Sender *sender)
{
    static const float STEPS_M[] = {0.125F, 0.125F, 0.125F, 0.125F, 0.001F, 0.03F, 16, 156.25F};
    float step_m = STEPS_M[next_byte(sender) % COUNT_OF(STEPS_M)];
    EarshotVec3 point;
    point.x = step_m * (float)(int8_t)next_byte(sender);
    point.y = step_m * (float)(int8_t)next_byte(sender);
    point.z = step_m * (float)(int8_t)next_byte(sender);
    return point;
}

static void send_triangle(Sender *sender, bool is_neighbour)
{
    EarshotTriangle *triangle = &sender->latest.item;
    triangle->material = next_byte(sender) % 32;
    triangle->a = is_neighbour ? triangle->a : next_point(sender);
    triangle->b = is_neighbour ? triangle->c : next_point(sender);
    triangle->c = next_point(sender);
    forger_send_record(&sender->forger, RECORD_TRIANGLE, &sender->latest);
    sender->triangle_count++;
}

static uint32_t next_id(Sender *sender)
{
    return 1 + next_byte(sender) % 3U;
}

static void end_mesh(Sender *sender)
{
    struct set_mesh_arguments mesh = {.id = next_id(sender)};
    mesh.count = sender->triangle_count + (next_byte(sender) == UINT8_MAX);
    forger_send_record(&sender->forger, RECORD_SET_MESH, &mesh);
    const LevelPart *shape = sim_mesh(rig->fixture.sim, (int32_t)mesh.id);
    FUZZ_REQUIRE(!shape || (vec3_in_world(shape->bounds.min) && vec3_in_world(shape->bounds.max)));
    sender->triangle_count = 0;
}

static void place(Sender *sender)
{
    EarshotPlacement placement = {.id = next_id(sender)};
    placement.mesh = next_id(sender);
    placement.at = next_point(sender);
    placement.rotation.yaw_deg = (float)next_byte(sender) * 360 / 256;
    placement.rotation.pitch_deg = (float)next_byte(sender) * 360 / 256;
    placement.rotation.roll_deg = (float)next_byte(sender) * 360 / 256;
    forger_send_record(&sender->forger, RECORD_PLACE, &placement);
}

static bool is_small(const Obstacles *obstacles)
{
    Bounds bounds = {0};
    for (uint32_t i = 0; i < obstacles_part_count(obstacles); i++) {
        Box box = piece_box(obstacles_part_at(obstacles, i));
        bounds = bounds_joined(bounds, box_bounds(&box));
    }
    return vec3_distance(bounds.min, bounds.max) < LARGEST_BAKED_M;
}

// What was accepted has to bake, and the guard to stay in the world.
static void play(Sender *sender)
{
    Sim *sim = rig->fixture.sim;
    for (int tick = 0; tick < 10; tick++) {
        sim_step(sim);
        local_match_publish(rig->local);
        FUZZ_REQUIRE(!is_small(sim_obstacles(sim)) || sim_bake_now(sim, &(Error){0}));
        forger_send_record(&sender->forger, RECORD_NOISE, &(EarshotNoise){.kind = SOUND_GUNSHOT + 1, .at = {2, 1, 1}});
    }
    FUZZ_REQUIRE(vec3_in_world(sim_next_actor(sim, NULL)->at));
    sender->triangle_count = 0; // another command has come between
}

static void act(Sender *sender, Action action)
{
    if (action <= SEND_NEIGHBOUR) {
        send_triangle(sender, action == SEND_NEIGHBOUR);
    } else if (action == END_MESH) {
        end_mesh(sender);
    } else if (action == PLACE) {
        place(sender);
    } else if (action == UNPLACE) {
        forger_send_record(&sender->forger, RECORD_UNPLACE, &(struct unplace_arguments){.id = next_id(sender)});
    } else if (action == REMOVE_MESH) {
        forger_send_record(&sender->forger, RECORD_REMOVE_MESH, &(struct remove_mesh_arguments){.id = next_id(sender)});
    } else if (sender->play_count++ < MOST_PLAYS) {
        play(sender);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Sender sender;
    MatchOptions options = match_default_options();
    options.max_connections = 1;
    rig_reset(rig, &options, 1);
    sender = (Sender){.input = reader_of(data, size)};
    forger_join(&sender.forger, rig, EARSHOT_ROLE_HOST);
    while (sender.input.size > 0) {
        act(&sender, next_byte(&sender) % ACTION_COUNT);
    }
    return 0;
}
