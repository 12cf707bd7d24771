#include "importer/gltf/scene.h"

#include "importer/gltf/accessors.h"
#include "importer/gltf/meshes.h"
#include "importer/gltf/physics.h"
#include "importer/properties.h"

// A node of the file, as it stands in the model.
typedef struct NodeInstance {
    const Json *json;
    int32_t node;
    GltfBody body;
    int depth;
    struct NodeInstance *fixed_body; // the nearest at or above it, or null
    bool has_collider;               // of a fixed body
} NodeInstance;

typedef ARRAY(NodeInstance *) NodeInstanceArray;

typedef struct NodePose {
    float translation[3], rotation[4], scale[3];
} NodePose;

static const NodePose IDENTITY = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};

static Frame frame_of_transform(const NodePose *transform)
{
    const float *q = transform->rotation;
    Vec3 axis = vec3(q[0], q[1], q[2]);
    float norm = vec3_length_squared(axis) + q[3] * q[3]; // a quantised rotation is not quite of unit length
    Frame frame = FRAME_IDENTITY;
    frame.origin = vec3(transform->translation[0], transform->translation[1], transform->translation[2]);
    for (int i = 0; i < 3; i++) {
        Vec3 across = vec3_scale(vec3_cross(axis, frame.axes[i]), norm > 0 ? 2 / norm : 0);
        Vec3 turned = vec3_add(vec3_add_scaled(frame.axes[i], across, q[3]), vec3_cross(axis, across));
        frame.axes[i] = vec3_scale(turned, transform->scale[i]);
    }
    return frame;
}

static Frame frame_of_matrix(const float m[16])
{
    return (Frame){{m[12], m[13], m[14]}, {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}};
}

static Frame frame_of_node(Gltf *gltf, const Json *node)
{
    float matrix[16] = {0};
    NodePose transform = IDENTITY;
    gltf_numbers(gltf, node, "translation", transform.translation, 3);
    gltf_numbers(gltf, node, "rotation", transform.rotation, 4);
    gltf_numbers(gltf, node, "scale", transform.scale, 3);
    return gltf_numbers(gltf, node, "matrix", matrix, 16) ? frame_of_matrix(matrix) : frame_of_transform(&transform);
}

static ModelLamp lamp_of(Gltf *gltf, const Json *node)
{
    const Json *extension = gltf_extension(node, "KHR_lights_punctual");
    if (!extension) {
        return (ModelLamp){0};
    }
    const Json *lamp = gltf_item(gltf, &gltf->lamps, json_member(extension, "light"), NULL);
    float half_angle = gltf_number(gltf, json_member(lamp, "spot"), "outerConeAngle", radians_from_degrees(45));
    bool is_spot = text_matches("spot", gltf_text(lamp, "type"));
    return (ModelLamp){is_spot ? 2 * degrees_from_radians(half_angle) : 360, gltf_number(gltf, lamp, "range", 0)};
}

static bool is_hidden(const Json *node)
{
    const Json *visibility = gltf_extension(node, "KHR_node_visibility");
    return json_member(visibility, "visible") && !gltf_is_true(visibility, "visible");
}

static void add_node(Gltf *gltf, NodeInstance *visit, const NodeInstance *above)
{
    Model *model = gltf->model;
    const ModelNode *parent =
        above->node == NO_NODE ? &(ModelNode){.frame = FRAME_IDENTITY} : &model->nodes.items[above->node];
    Frame own = frame_of_node(gltf, visit->json);
    ModelNode node = {.name = gltf_text(visit->json, "name"),
                      .parent = above->node,
                      .frame = frame_within(&parent->frame, &own),
                      .properties = properties_of_extras(gltf->arena, json_member(visit->json, "extras")),
                      .flags = visit->body.flags | (is_hidden(visit->json) ? NODE_HIDDEN : parent->flags & NODE_HIDDEN),
                      .lamp = lamp_of(gltf, visit->json)};
    gltf->failed = gltf->failed || !model_add_node(model, node, gltf->error);
}

static void name_node_in_error(const Gltf *gltf, const NodeInstance *visit)
{
    const char *name = gltf_text(visit->json, "name");
    error_prefix(gltf->error, *name ? "node \"%.80s\": " : "a node%s with no name: ", name);
}

static void walk(Gltf *gltf, const Json *numbers, const NodeInstance *above, NodeInstanceArray *visits)
{
    if (above->depth > MODEL_MAX_DEPTH) {
        gltf_fail(gltf, "its nodes run in a circle, or lie deeper than the limit of %d", MODEL_MAX_DEPTH);
    }
    for (const Json *number = json_first(numbers); number && !gltf->failed; number = number->next) {
        uint32_t place = 0;
        const Json *json = gltf_item(gltf, &gltf->nodes, number, &place);
        if (!json) {
            return;
        }
        NodeInstance *visit = gltf->nodes.made[place] = ARENA_NEW(gltf->arena, NodeInstance, 1);
        *visit = (NodeInstance){json, (int32_t)gltf->model->nodes.count, gltf_body_of(json, above->body),
                                above->depth + 1, .fixed_body = gltf_is_fixed_body(json) ? visit : above->fixed_body};
        ARRAY_PUSH(visits, visit);
        add_node(gltf, visit, above);
        if (gltf->failed) {
            name_node_in_error(gltf, visit);
            return;
        }
        walk(gltf, json_member(json, "children"), visit, visits);
    }
}

static void narrow_element(const GltfNumbers *numbers, uint32_t element, float *to, uint32_t width)
{
    for (size_t i = 0; element < numbers->count && i < width; i++) {
        to[i] = gltf_narrowed(numbers->values[(size_t)element * width + i]);
    }
}

// A skinned mesh stands where its joints put it, whatever its node says. The whole of it goes with the first joint.
static Frame skinned_frame(Gltf *gltf, const Json *number, Frame otherwise)
{
    const Json *skin = gltf_item(gltf, &gltf->skins, number, NULL);
    uint32_t joint = 0;
    if (!gltf_item(gltf, &gltf->nodes, json_first(json_member(skin, "joints")), &joint) || !gltf->nodes.made[joint]) {
        return otherwise;
    }
    float matrix[16] = {[0] = 1, [5] = 1, [10] = 1};
    if (json_member(skin, "inverseBindMatrices")) {
        GltfNumbers matrices = gltf_accessor_read(gltf, json_member(skin, "inverseBindMatrices"), 16);
        narrow_element(&matrices, 0, matrix, 16);
        free(matrices.values);
    }
    Frame unbound = frame_of_matrix(matrix);
    return frame_within(&gltf->model->nodes.items[((NodeInstance *)gltf->nodes.made[joint])->node].frame, &unbound);
}

static GltfNumbers read_attribute(Gltf *gltf, const Json *attributes, const char *key, uint32_t width, uint32_t count)
{
    const Json *number = json_member(attributes, key);
    GltfNumbers numbers = number ? gltf_accessor_read(gltf, number, width) : (GltfNumbers){0};
    if (number && numbers.count != count) {
        gltf_fail(gltf, "it has %u instances, but %s has %u", count, key, numbers.count);
    }
    return numbers;
}

static void add_instances(Gltf *gltf, const Json *attributes, const GltfMesh *mesh, ModelPart part)
{
    uint32_t count = gltf_whole(gltf, gltf_item(gltf, &gltf->accessors, attributes->first, NULL), "count", 0);
    if (count > MODEL_MAX_PARTS) {
        gltf_fail(gltf, "it has %u instances; the limit is %d", count, MODEL_MAX_PARTS);
    }
    GltfNumbers translations = read_attribute(gltf, attributes, "TRANSLATION", 3, count);
    GltfNumbers rotations = read_attribute(gltf, attributes, "ROTATION", 4, count);
    GltfNumbers scales = read_attribute(gltf, attributes, "SCALE", 3, count);
    Frame node_frame = part.frame;
    for (uint32_t i = 0; !gltf->failed && i < count; i++) {
        NodePose transform = IDENTITY;
        narrow_element(&translations, i, transform.translation, 3);
        narrow_element(&rotations, i, transform.rotation, 4);
        narrow_element(&scales, i, transform.scale, 3);
        Frame own = frame_of_transform(&transform);
        part.frame = frame_within(&node_frame, &own);
        part.instance = i + 1;
        gltf_mesh_add_parts(gltf, mesh, part);
    }
    free(translations.values);
    free(rotations.values);
    free(scales.values);
}

static void add_geometry(Gltf *gltf, const NodeInstance *visit)
{
    ModelPart part = {.node = visit->node, .frame = gltf->model->nodes.items[visit->node].frame};
    uint32_t first = gltf->model->parts.count;
    gltf_add_colliders(gltf, visit->json, visit->body, part);
    for (uint32_t i = first; visit->fixed_body && i < gltf->model->parts.count; i++) {
        visit->fixed_body->has_collider |= gltf->model->parts.items[i].kind != PART_TRIGGER;
    }
    if (!json_member(visit->json, "mesh")) {
        return;
    }
    GltfMesh mesh = gltf_mesh_read(gltf, json_member(visit->json, "mesh"));
    if (json_member(visit->json, "skin")) {
        part.frame = skinned_frame(gltf, json_member(visit->json, "skin"), part.frame);
    }
    const Json *attributes = json_member(gltf_extension(visit->json, "EXT_mesh_gpu_instancing"), "attributes");
    if (attributes && attributes->first) {
        add_instances(gltf, attributes, &mesh, part);
    } else {
        gltf_mesh_add_parts(gltf, &mesh, part);
    }
}

// Godot exports a body whose shape is a polygon, but not the shape.
static void note_bodies_without_colliders(Gltf *gltf, const NodeInstanceArray *visits)
{
    for (uint32_t i = 0; i < visits->count; i++) {
        const NodeInstance *visit = visits->items[i];
        if (visit->fixed_body == visit && !visit->has_collider) {
            gltf_add_part(gltf, (ModelPart){visit->node, "", .kind = PART_UNKNOWN_COLLIDER});
        }
    }
}

static void note_outside_scene(Gltf *gltf, const Json *item, const char *noun, uint32_t place)
{
    const char *name = gltf_text(item, "name");
    name = *name ? name : text_format(gltf->arena, "%s %u", noun, place);
    gltf_add_part(gltf, (ModelPart){NO_NODE, name, .kind = PART_OUTSIDE_SCENE});
}

// A mesh that the scene lacks goes by its own name. A further copy of one that it has goes by its node's.
static void note_geometry_outside_scene(Gltf *gltf)
{
    for (uint32_t i = 0; i < gltf->nodes.count; i++) {
        const Json *node = gltf->nodes.items[i];
        const Json *mesh = json_member(node, "mesh");
        bool is_copy =
            mesh && mesh->number >= 0 && mesh->number < gltf->meshes.count && gltf->meshes.made[(uint32_t)mesh->number];
        bool is_solid = gltf_extension(node, "OMI_physics_body") || gltf_extension(node, "OMI_collider");
        if (!gltf->nodes.made[i] && (is_copy || is_solid)) {
            note_outside_scene(gltf, node, gltf->nodes.noun, i);
        }
    }
    for (uint32_t i = 0; i < gltf->meshes.count; i++) {
        if (!gltf->meshes.made[i]) {
            note_outside_scene(gltf, gltf->meshes.items[i], gltf->meshes.noun, i);
        }
    }
}

static void warn_of_unknown_extensions(Gltf *gltf)
{
    // Those that are read, and those that move no surface.
    static const char *const HARMLESS[] = {"KHR_mesh_quantization",
                                           "*_meshopt_compression",
                                           "KHR_draco_mesh_compression",
                                           "EXT_mesh_gpu_instancing",
                                           "KHR_node_visibility",
                                           "OMI_physics_*",
                                           "OMI_collider",
                                           "GODOT_single_root",
                                           "*_material*",
                                           "*_texture*",
                                           "*_light*",
                                           "*_animation*"};
    for (const Json *name = json_first(json_member(gltf->root, "extensionsRequired")); name; name = name->next) {
        bool is_harmless = !name->text;
        for (size_t i = 0; !is_harmless && i < COUNT_OF(HARMLESS); i++) {
            is_harmless = text_matches(HARMLESS[i], name->text);
        }
        if (!is_harmless) {
            gltf_warn(gltf, text_format(gltf->arena,
                                        "it requires %.80s, which is not read; surfaces may be missing or misplaced",
                                        name->text));
        }
    }
}

static void warn_of_lost_names(Gltf *gltf, const char *generator)
{
    bool has_names = false;
    for (uint32_t i = 0; i < gltf->nodes.count; i++) {
        has_names |= *gltf_text(gltf->nodes.items[i], "name") != '\0';
    }
    if (!has_names && text_matches("gltfpack*", generator)) {
        gltf_warn(gltf, "gltfpack has dropped its names, and with them any markers; pack it with -kn -km -ke");
    }
}

bool gltf_read_scene(Gltf *gltf)
{
    const Json *chosen = json_member(gltf->root, "scene");
    const Json *scene =
        chosen ? gltf_item(gltf, &gltf->scenes, chosen, NULL) : json_first(json_member(gltf->root, "scenes"));
    if (!json_first(json_member(scene, "nodes"))) {
        gltf_fail(gltf, "the file's scene has no nodes, and so no triangles");
    }
    const char *generator = gltf_text(json_member(gltf->root, "asset"), "generator");
    gltf->model->front = model_front_of_editor(generator);
    warn_of_unknown_extensions(gltf);
    warn_of_lost_names(gltf, generator);

    // All nodes come first, since a skin may refer to any of them.
    NodeInstanceArray visits = {0};
    walk(gltf, json_member(scene, "nodes"), &(NodeInstance){.node = NO_NODE}, &visits);
    for (uint32_t i = 0; !gltf->failed && i < visits.count; i++) {
        add_geometry(gltf, visits.items[i]);
        if (gltf->failed) {
            name_node_in_error(gltf, visits.items[i]);
        }
    }
    note_bodies_without_colliders(gltf, &visits);
    ARRAY_FREE(&visits);
    note_geometry_outside_scene(gltf);
    return !gltf->failed;
}
