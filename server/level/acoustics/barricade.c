#include "level/acoustics/barricade.h"

#include "level/acoustics/bands.h"
#include "level/acoustics/layout.h"
#include "level/acoustics/part_loss.h"
#include "level/acoustics/transmission.h"

// A piece this far in front of an opening, or behind it, covers it.
#define DEPTH_M 0.6F
#define WIDEST_OPENING_M 2.5F

enum {
    SAMPLES_A_SIDE = 4
};

// A short line through one place in an opening.
typedef struct Sample {
    const Obstacles *obstacles;
    Vec3 from, to;
    float loss_db[BAND_COUNT];
} Sample;

static void add_piece(void *context, const Occupant *occupant, Span inside)
{
    Sample *sample = context;
    const LivePiece *live = (const LivePiece *)occupant;
    if (live->is_baked) {
        return;
    }
    if (live->piece.part) {
        part_loss_add_whole_walls(sample->obstacles, live, sample->from, sample->to, sample->loss_db);
    } else {
        transmission_add_wall(occupant->obstacle.material, (inside.leave - inside.enter) * 2 * DEPTH_M,
                              sample->loss_db);
    }
}

static Bands share_passed(const Obstacles *obstacles, const Aperture *opening)
{
    Vec3 up = vec3_cross(opening->normal, opening->across);
    Bands passed = bands_all(0);
    for (int row = 1 - SAMPLES_A_SIDE; row < SAMPLES_A_SIDE; row += 2) {
        for (int column = 1 - SAMPLES_A_SIDE; column < SAMPLES_A_SIDE; column += 2) {
            Vec3 at = vec3_add_scaled(opening->centre, up, opening->half_height_m * (float)row / SAMPLES_A_SIDE);
            at = vec3_add_scaled(at, opening->across, opening->half_width_m * (float)column / SAMPLES_A_SIDE);
            Sample sample = {obstacles, vec3_add_scaled(at, opening->normal, -DEPTH_M),
                             .to = vec3_add_scaled(at, opening->normal, DEPTH_M)};
            queries_along(obstacles, sample.from, sample.to, OCCUPANT_BOX | OCCUPANT_PART, add_piece, &sample);
            passed += bands_from_loss(sample.loss_db);
        }
    }
    return passed / (SAMPLES_A_SIDE * SAMPLES_A_SIDE);
}

static const float *cover_db(const Obstacles *obstacles, uint32_t opening, BarricadeScratch *scratch)
{
    struct KnownCover *known = &scratch->covers[opening % KNOWN_COVERS];
    if (known->opening != opening || known->revision_plus_one != obstacles->revision + 1) {
        *known = (struct KnownCover){obstacles->revision + 1, .opening = opening};
        Bands passed = share_passed(obstacles, &obstacles->level->acoustic_graph->openings[opening]);
        for (int band = 0; band < BAND_COUNT; band++) {
            known->loss_db[band] = min_f(-db_from_power(passed[band]), TRANSMISSION_LIMIT_DB);
        }
    }
    return known->loss_db;
}

void barricade_raise_loss(const Obstacles *obstacles, Vec3 from, Vec3 to, const Box *near, BarricadeScratch *scratch,
                          float loss_db[BAND_COUNT])
{
    IdArray *found = &scratch->openings;
    const AcousticGraph *graph = obstacles_level(obstacles)->acoustic_graph;
    spatial_hash_find(graph->opening_places, near->centre,
                      vec3_distance(near->centre, box_corner(near, 0)) + WIDEST_OPENING_M, found);
    for (const uint32_t *id = found->items; id < END_OF(*found); id++) {
        // A taut route touches the frame, and may bend in the opening's very plane.
        Aperture frame = graph->openings[*id];
        frame.half_width_m += EDGE_STANDOFF_M;
        frame.half_height_m += EDGE_STANDOFF_M;
        Vec3 beyond = vec3_scale(vec3_unit_or(vec3_sub(to, from), frame.normal), EDGE_STANDOFF_M);
        if (aperture_is_crossed(&frame, vec3_sub(from, beyond), vec3_add(to, beyond))) {
            const float *covered_db = cover_db(obstacles, *id, scratch);
            for (int band = 0; band < BAND_COUNT; band++) {
                loss_db[band] = max_f(loss_db[band], covered_db[band]);
            }
        }
    }
}
