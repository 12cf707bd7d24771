#include "cli.h"
#include "pairs.h"

#include "content/world_arguments.h"
#include "level/acoustics/propagation.h"
#include "level/acoustics/reflections.h"

#include <stdio.h>

static void print_numbers(const char *before, const float *numbers, int count, int decimals)
{
    printf("%s[", before);
    for (int i = 0; i < count; i++) {
        printf(isinf(numbers[i]) ? "%snull" : "%s%.*f", i > 0 ? "," : "", decimals, numbers[i]);
    }
    printf("]");
}

static void print_point(const char *before, Vec3 point)
{
    print_numbers(before, (float[]){point.x, point.y, point.z}, 3, 4);
}

static float elevation_deg(Vec3 direction)
{
    return degrees_from_radians(asinf(clamp_f(direction.y, -1, 1)));
}

typedef struct Shares {
    float values[BAND_COUNT];
} Shares;

static Shares reflected_shares(const Losses *losses)
{
    Shares shares;
    for (int band = 0; band < BAND_COUNT; band++) {
        shares.values[band] = losses_reflected_share(losses, band);
    }
    return shares;
}

static void print_json(const Propagation *result, const Path *path, const Reflections *walls)
{
    printf(isinf(result->path_m) ? "{\"path_m\":null" : "{\"path_m\":%.4f", result->path_m);
    printf(",\"path\":[");
    for (uint32_t i = 0; i < path->count; i++) {
        print_point(i > 0 ? "," : "", path->points[i]);
    }
    const Losses *loss = &result->loss_db;
    print_numbers("],\"loss_db\":{\"spreading\":", loss->spreading, BAND_COUNT, 3);
    print_numbers(",\"air\":", loss->air, BAND_COUNT, 3);
    print_numbers(",\"diffraction\":", loss->diffraction, BAND_COUNT, 3);
    print_numbers(",\"transmission\":", loss->transmission, BAND_COUNT, 3);
    print_numbers(",\"reflections\":", loss->reflections, BAND_COUNT, 3);
    print_numbers(",\"total\":", loss->total, BAND_COUNT, 3);
    printf("},\"direct_m\":%.4f,\"route_m\":%.4f,\"bends\":%u,\"delay_ms\":%.3f,\"elevation_deg\":%.2f",
           result->direct_m, result->route_m, result->bend_count, result->delay_s * 1000,
           elevation_deg(result->arrives_from));
    print_numbers(",\"reflected_share\":", reflected_shares(loss).values, BAND_COUNT, 3);
    print_numbers(",\"decay_s\":{\"source\":", result->source_decay_s, BAND_COUNT, 3);
    print_numbers(",\"listener\":", result->listener_decay_s, BAND_COUNT, 3);
    print_point("},\"arrives_from\":", result->arrives_from);
    print_point(",\"apparent_at\":", result->apparent_at);
    print_numbers(",\"reflections\":{\"wall_m\":", walls->wall_m, QUADRANT_COUNT, 3);
    print_numbers(",\"delay_ms\":", walls->delay_ms, QUADRANT_COUNT, 3);
    printf(",\"enclosure\":%.3f,\"outdoors\":%s}}\n", walls->enclosure, walls->outdoors ? "true" : "false");
}

static void print_bands(const char *name, const float *values, int decimals)
{
    printf("  %-20s%8.*f%8.*f%8.*f\n", name, decimals, values[BAND_LOW], decimals, values[BAND_MID], decimals,
           values[BAND_HIGH]);
}

static void print_account(Pair pair, const Propagation *result, const Path *path)
{
    printf("(%g, %g, %g) to (%g, %g, %g), %.2f m apart\n", pair.source.x, pair.source.y, pair.source.z, pair.listener.x,
           pair.listener.y, pair.listener.z, result->direct_m);
    if (path->count == 0) {
        printf("  no way through the air within %.0f m\n", PROPAGATION_MAX_ROUTE_M);
    } else {
        printf("  %.2f m through the air%s\n", result->path_m, path->count > 2 ? ", round" : ", in a straight line");
    }
    for (uint32_t i = 1; i + 1 < path->count; i++) {
        printf("    (%.2f, %.2f, %.2f)\n", path->points[i].x, path->points[i].y, path->points[i].z);
    }
    Vec3 from = result->arrives_from;
    printf("  arrives after %.1f ms from (%.2f, %.2f, %.2f), at an elevation of %.0f degrees\n", result->delay_s * 1000,
           from.x, from.y, from.z, elevation_deg(from));
    printf("  %-20s%8s%8s%8s\n", "loss in dB", "250 Hz", "1 kHz", "4 kHz");
    print_bands("spreading", result->loss_db.spreading, 1);
    print_bands("air", result->loss_db.air, 1);
    print_bands("diffraction", result->loss_db.diffraction, 1);
    print_bands("transmission", result->loss_db.transmission, 1);
    print_bands("reflections", result->loss_db.reflections, 1);
    print_bands("total", result->loss_db.total, 1);
    print_bands("reflected share", reflected_shares(&result->loss_db).values, 2);
    print_bands("decay at source, s", result->source_decay_s, 2);
    print_bands("decay at listener, s", result->listener_decay_s, 2);
    printf("\n");
}

static void probe(const Level *level, const PairArray *pairs, bool as_json)
{
    Obstacles *obstacles = obstacles_create(level);
    Propagator *propagator = propagator_create(level, obstacles);
    for (uint32_t i = 0; i < pairs->count; i++) {
        Pair pair = pairs->items[i];
        if (pair_starts_source(pairs, i)) {
            propagator_set_source(propagator, pair.source, PROPAGATION_MAX_RANGE_M);
        }
        Propagation result;
        propagator_reach(propagator, pair.listener, &result);
        if (as_json) {
            Reflections walls =
                reflections_measure(level, obstacles, pair.listener, vec3_sub(pair.source, pair.listener));
            print_json(&result, propagator_air_path(propagator), &walls);
        } else {
            print_account(pair, &result, propagator_air_path(propagator));
        }
    }
    propagator_destroy(propagator);
    obstacles_destroy(obstacles);
}

static bool run(const Invocation *invocation, Error *error)
{
    WorldSource source = {0};
    const char *pairs_path = NULL;
    bool as_json = false;
    const Argument arguments[] = {
        WORLD_ARGUMENTS(&source, true),
        PAIRS_ARGUMENT(&pairs_path),
        {"--json", .about = "one JSON object for each pair", .on = &as_json},
        {0},
    };
    cli_parse(invocation, arguments);
    PairArray pairs = {0};
    LoadedWorld *world =
        pairs_read(pairs_path, &pairs, error) ? world_load_with_progress(&source, WORLD_ACOUSTICS, error) : NULL;
    if (world) {
        probe(&world->level, &pairs, as_json);
        world_free(world);
    }
    ARRAY_FREE(&pairs);
    return world;
}

const Subcommand COMMAND_PROBE = {
    .name = "probe",
    .summary = "show how sound travels between pairs of points",
    .about = "Shows how sound gets from one point to another: its path, its losses and the direction it arrives from.",
    .examples = "echo '0 1.5 0  12 1.5 -4' | earshot probe keep.json --pairs /dev/stdin\n",
    .run = run,
};
