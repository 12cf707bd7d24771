#include "level/acoustics/part_edges.h"

#include "base/random.h"
#include "level/acoustics/bake/draft.h"

// No edge is farther out from a part.
#define MARGIN_M 1.0F

uint64_t part_edges_key(const LevelPart *part, const LevelDef *def)
{
    uint64_t key = part->key;
    const Mesh *mesh = &part->def.mesh;
    for (const Triangle *triangle = mesh->triangles.items; triangle < END_OF(mesh->triangles); triangle++) {
        if (triangle == mesh->triangles.items || triangle->material != triangle[-1].material) {
            const Material *material = &def->materials.items[triangle->material];
            key = hash_chain(key, material_stops(material));
        }
    }
    return key;
}

const Baked *level_find_part_edges(const Level *level, uint64_t key)
{
    for (const KeyedBake *part = level->bytes.parts.items; part < END_OF(level->bytes.parts); part++) {
        if (part->key == key) {
            return &part->baked;
        }
    }
    return NULL;
}

uint32_t part_trunks_hash(const Rays *rays, uint32_t first_triangle, uint32_t count)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++) {
        hash += rays_stops_air(rays, first_triangle + i) ? 0 : hash_u64(1 + i);
    }
    return (uint32_t)hash;
}

static Baked bake_alone(const Level *level, const BakeContext *context)
{
    Draft draft = draft_create(level, context);
    EdgeArray creases = {0};
    draft_find_edges_apart(&draft, &creases);
    PartEdges header = {ACOUSTIC_GRAPH_REVISION, part_trunks_hash(level->rays, 0, level->def->mesh.triangles.count),
                        draft.edges.count + creases.count, draft.edges.count};
    const Baked sections[] = {{&header, sizeof header}, BYTES_OF(draft.edges), BYTES_OF(creases)};
    Baked baked = baked_join(sections, COUNT_OF(sections));
    ARRAY_FREE(&creases);
    reuse_destroy(draft.reuse);
    draft_free(&draft);
    return baked;
}

bool part_edges_bake(const LevelPart *part, const LevelDef *def, Workers *workers, Rays **rays, Baked *baked,
                     Error *error)
{
    LevelDef alone = part->def;
    alone.materials = def->materials;
    *rays = rays_create(&alone, error);
    if (!*rays) {
        return false;
    }
    *baked = bake_alone(&(Level){&alone, .rays = *rays}, &(BakeContext){.workers = workers});
    rays_destroy(*rays);
    *rays = NULL;
    return true;
}

static bool is_near(const LevelPart *part, Vec3 point)
{
    return bounds_overlap(bounds_grown(part->bounds, MARGIN_M), (Bounds){point, point});
}

static bool is_unit(Vec3 v)
{
    return fabsf(vec3_length_squared(v) - 1) < 0.002F;
}

bool part_edges_are_valid(const LevelPart *part, Baked bytes)
{
    BakeReader reader = {bytes.bytes, bytes.size};
    const PartEdges *edges = BAKE_TAKE(&reader, PartEdges, 1);
    bool valid = edges && edges->revision == ACOUSTIC_GRAPH_REVISION &&
                 BAKE_TAKE(&reader, DiffractionEdge, edges->count) && bake_reader_is_at_end(&reader);
    for (uint32_t i = 0; valid && i < edges->count; i++) {
        const DiffractionEdge *edge = &edges->items[i];
        valid = is_near(part, edge->start) && is_unit(edge->along) && is_unit(edge->inward) &&
                is_unit(vec3_cross(edge->along, edge->inward)) && is_unit(vec3(edge->half_cos, edge->half_sin, 0)) &&
                edge->half_cos >= 0 && edge->length_m >= 0 && is_near(part, edge_point(edge, edge->length_m)) &&
                edge->of_door == 0;
    }
    return valid;
}
