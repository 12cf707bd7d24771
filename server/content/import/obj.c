#include "content/import/obj.h"

#include "content/import/polygon.h"
#include "content/text/files.h"
#include "os/files.h"

#include <string.h>
#include <strings.h>

// Farther out than this, no scale that can be set brings a vertex into the world.
#define FARTHEST_COORDINATE 1e12
enum {
    MAX_WARNINGS = 8
};

// Faces are cut up at the end, because some exporters write them before their vertices.
typedef struct Face {
    uint32_t corner_count, line;
} Face;

typedef struct Obj {
    const char *path;
    Model *model;
    Error *error;
    uint32_t line;
    int32_t object;
    ModelPart part; // what the next face belongs to
    ARRAY(Face) faces;
    IdArray corners;
    uint32_t triangle_count;
} Obj;

static bool read_coordinate(Obj *obj, const char *word, float *coordinate)
{
    double value = 0;
    if (!word) {
        return FAIL(obj->error, "a vertex needs three numbers");
    }
    if (!text_to_number(word, &value)) {
        return FAIL(obj->error, "\"%.40s\" is not a finite number%s", word,
                    strchr(word, ',') ? "; export with a decimal point, not a comma" : "");
    }
    *coordinate = fabs(value) <= FARTHEST_COORDINATE ? (float)value : 0;
    return fabs(value) <= FARTHEST_COORDINATE || FAIL(obj->error, "the coordinate %.40s is out of all range", word);
}

static bool read_vertex(Obj *obj, char *rest)
{
    Vec3 at;
    if (!read_coordinate(obj, text_next_word(&rest), &at.x) || !read_coordinate(obj, text_next_word(&rest), &at.y) ||
        !read_coordinate(obj, text_next_word(&rest), &at.z)) {
        return false;
    }
    return model_add_vertex(obj->model, at, obj->error);
}

// "7", "7/2", "7//4" or "-1/2/4". Only the first number matters.
static bool read_corner(Obj *obj, const char *word)
{
    char *end = NULL;
    long long number = strtoll(word, &end, 10);
    if (end == word || (*end && *end != '/') || number == 0) {
        return FAIL(obj->error, "\"%.40s\" is not the number of a vertex; they count from 1", word);
    }
    long long known = obj->model->mesh.vertices.count;
    if (number < -known || number > MODEL_MAX_VERTICES) {
        return FAIL(obj->error, "there is no vertex %.40s; %lld come before this line", word, known);
    }
    ARRAY_PUSH(&obj->corners, (uint32_t)(number < 0 ? known + number : number - 1));
    return true;
}

// To the last part, or to a new one if that is of another node, material or kind.
static bool add_to_part(Obj *obj, PartKind kind, uint32_t triangle_count)
{
    Model *model = obj->model;
    ModelPart *last = model->parts.count > 0 ? &model->parts.items[model->parts.count - 1] : NULL;
    obj->part.kind = kind;
    obj->part.triangles = (TriangleRange){obj->triangle_count, triangle_count};
    obj->triangle_count += triangle_count;
    if (last && last->node == obj->part.node && last->material == obj->part.material && last->kind == kind) {
        last->triangles.count += triangle_count;
        return true;
    }
    return model_add_part(model, obj->part, obj->error);
}

__attribute__((format(printf, 2, 0))) static void warn(Obj *obj, const char *format, const char *word)
{
    if (obj->model->warnings.count < MAX_WARNINGS) {
        Arena *arena = obj->model->arena;
        const char *problem = text_format(arena, format, text_as_utf8(arena, word));
        ARRAY_PUSH(&obj->model->warnings, text_format(arena, "%s:%u: %s", obj->path, obj->line, problem));
    }
}

static bool read_face(Obj *obj, char *rest)
{
    uint32_t first = obj->corners.count;
    for (char *word; (word = text_next_word(&rest)) && *word != '#';) {
        if (!read_corner(obj, word)) {
            return false;
        }
        if (obj->corners.count - first > POLYGON_MAX_CORNERS) {
            return FAIL(obj->error, "a face has more than the limit of %d corners; triangulate on export",
                        POLYGON_MAX_CORNERS);
        }
    }
    uint32_t count = obj->corners.count - first;
    if (count < 3) {
        obj->corners.count = first;
        warn(obj, "%s is left out: it has fewer than three corners", "this face");
        return add_to_part(obj, PART_NO_SURFACE, 0);
    }
    ARRAY_PUSH(&obj->faces, (Face){count, obj->line});
    return add_to_part(obj, PART_VISIBLE, count - 2) && model_has_room_for(obj->triangle_count, obj->error);
}

static bool start_node(Obj *obj, char *name, int32_t parent)
{
    Model *model = obj->model;
    obj->part.node = (int32_t)model->nodes.count;
    ModelNode node = {text_as_utf8(model->arena, text_trimmed(name)), parent, .frame = FRAME_IDENTITY};
    return model_add_node(model, node, obj->error);
}

static bool read_object(Obj *obj, char *rest)
{
    obj->object = (int32_t)obj->model->nodes.count;
    return start_node(obj, rest, NO_NODE);
}

// Some exporters name the group again before each of its materials.
static bool read_group(Obj *obj, char *rest)
{
    bool in_group = obj->part.node != obj->object;
    bool goes_on = in_group && strcmp(obj->model->nodes.items[obj->part.node].name, text_trimmed(rest)) == 0;
    return goes_on || start_node(obj, rest, obj->object);
}

static bool read_material(Obj *obj, char *rest)
{
    const char *name = text_trimmed(rest);
    if (strcmp(name, obj->part.material) != 0) {
        obj->part.material = text_as_utf8(obj->model->arena, name);
    }
    return true;
}

static bool lies_beside(const Obj *obj, const char *name)
{
    Arena scratch = {0};
    bool found = file_access(path_beside(&scratch, obj->path, name), F_OK) == 0;
    arena_free(&scratch);
    return found;
}

// The line holds one name with spaces in it, or several names.
static bool read_library(Obj *obj, char *rest)
{
    rest = text_trimmed(rest);
    if (*rest && obj->model->warnings.count < MAX_WARNINGS && !lies_beside(obj, rest)) {
        char whole[256];
        snprintf(whole, sizeof whole, "%s", rest);
        const char *name = text_next_word(&rest);
        while (name && lies_beside(obj, name)) {
            name = text_next_word(&rest);
        }
        if (name) {
            warn(obj, "\"%s\" is missing; only the materials' names are used, so nothing is lost", whole);
        }
    }
    return true;
}

static bool read_line(Obj *obj, char *rest)
{
    (void)rest;
    return add_to_part(obj, PART_NO_SURFACE, 0);
}

static bool read_surface(Obj *obj, char *rest)
{
    warn(obj, "%s is left out; export it as polygons", "this free-form surface");
    return read_line(obj, rest);
}

static bool read_statement(Obj *obj, char *line)
{
    static const struct {
        const char *keyword;
        bool (*read)(Obj *obj, char *rest);
    } STATEMENTS[] = {{"v", read_vertex},        {"f", read_face},         {"o", read_object},     {"g", read_group},
                      {"usemtl", read_material}, {"mtllib", read_library}, {"surf", read_surface}, {"p", read_line},
                      {"l", read_line},          {"curv", read_line}};
    const char *keyword = text_next_word(&line);
    for (size_t i = 0; keyword && i < COUNT_OF(STATEMENTS); i++) {
        if (strcasecmp(keyword, STATEMENTS[i].keyword) == 0) {
            return STATEMENTS[i].read(obj, line);
        }
    }
    // To skip a vertex would shift the number of every later one.
    bool is_run_together = keyword && strchr("vf", keyword[0]) && keyword[1] && !strchr("tnpcoelra", keyword[1]);
    return !is_run_together || FAIL(obj->error, "\"%.40s\" is no statement; put spaces between its words", keyword);
}

// A backslash at the end of a line of numbers joins the next one to it. After a name it is part of a Windows path.
static char *next_statement(Text *text, uint32_t *first_line)
{
    char *line = text_next_line(text);
    *first_line = text->line;
    char *statement = line ? line + strspn(line, " \t") : NULL;
    for (bool joins = line && strchr("vfVF", *statement); joins && text->next < text->length;) {
        char *line_end = text->bytes + text->next - 1;
        char *last = line_end;
        while (last > line && (last[-1] == ' ' || last[-1] == '\t')) {
            last--;
        }
        joins = last > line && last[-1] == '\\';
        if (joins) {
            last[-1] = *line_end = ' ';
            line = text_next_line(text);
        }
    }
    return statement;
}

static bool add_faces(Obj *obj)
{
    Mesh *mesh = &obj->model->mesh;
    const uint32_t *corners = obj->corners.items;
    ARRAY_RESERVE(&mesh->triangles, obj->triangle_count);
    for (uint32_t i = 0; i < obj->faces.count; i++) {
        const Face *face = &obj->faces.items[i];
        obj->line = face->line;
        for (uint32_t corner = 0; corner < face->corner_count; corner++) {
            if (corners[corner] >= mesh->vertices.count) {
                return FAIL(obj->error, "there is no vertex %u; the file has %u", corners[corner] + 1,
                            mesh->vertices.count);
            }
        }
        polygon_triangulate(mesh, corners, face->corner_count, 0);
        corners += face->corner_count;
    }
    return true;
}

bool obj_read(const char *path, Text *text, Model *model, Error *error)
{
    Obj obj = {.path = path,
               .model = model,
               .error = error,
               .object = NO_NODE,
               .part = {NO_NODE, "", .frame = FRAME_IDENTITY}};
    bool read = true;
    for (char *line; read && (line = next_statement(text, &obj.line));) {
        read = read_statement(&obj, line);
    }
    read = read && add_faces(&obj);
    if (!read) {
        error_prefix(error, "%s:%u: ", path, obj.line);
    }
    ARRAY_FREE(&obj.faces);
    ARRAY_FREE(&obj.corners);
    return read;
}
