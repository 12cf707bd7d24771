#include "inspector/atlas.h"

#include "content/text/json.h"
#include "inspector/writing.h"
#include "plan/palette.h"

static const char *const DOOR_KINDS[] = {"door", "window", "wall"};

static void write_exactly(FILE *out, const char *before, float number)
{
    fputs(before, out);
    json_write(out, &(Json){JSON_NUMBER, .number = number}, false);
}

static void write_plan(FILE *out, const Plan *plan)
{
    const Grid *grid = &plan->grid;
    write_exactly(out, ",\"grid\":{\"x_m\":", grid->x_m);
    write_exactly(out, ",\"z_m\":", grid->z_m);
    write_exactly(out, ",\"cell_m\":", grid->cell_m);
    fprintf(out, ",\"columns\":%u,\"rows\":%u},\"storeys\":[", grid->columns, grid->rows);
    for (uint32_t i = 0; i < plan->storey_count; i++) {
        const Storey *storey = &plan->storeys[i];
        fputs(comma(i), out);
        writing_number(out, "{\"usual_m\":", storey->usual_m);
        writing_number(out, ",\"cut_m\":", storey->cut_m);
        writing_point(out, ",\"min\":", storey->bounds.min);
        writing_point(out, ",\"max\":", storey->bounds.max);
        fputc('}', out);
    }
    fputc(']', out);
}

static void write_scale(FILE *out, const char *before, const Scale *scale)
{
    fprintf(out, "%s[", before);
    for (uint32_t step = 0; step < SCALE_STEPS; step++) {
        fprintf(out, "%s{\"from\":%u,\"colour\":%u}", comma(step), scale->from[step], scale->colours[step]);
    }
    fputc(']', out);
}

static void write_palette(FILE *out)
{
    fprintf(out, ",\"palette\":{\"wall\":%d,\"edge\":%d,\"low_ink\":%d,\"floor_ink\":%d,\"below_ink\":%d,\"inks\":[",
            WALL_COLOUR, EDGE_COLOUR, INK_LOW, INK_FLOOR, INK_FLOOR_BELOW);
    for (Ink ink = 0; ink < INK_COUNT; ink++) {
        fprintf(out, "%s%u", comma(ink), palette_colour(ink));
    }
    write_scale(out, "],\"loudness\":", &REACH_SCALE);
    write_scale(out, ",\"reflected\":", &REFLECTED_SCALE);
    fputc('}', out);
}

static void write_doors(FILE *out, const LevelDef *level)
{
    fputs(",\"doors\":[", out);
    for (uint32_t i = 0; i < level->doors.count; i++) {
        const DoorDef *door = &level->doors.items[i];
        fprintf(out, "%s{\"kind\":\"%s\"", comma(i), DOOR_KINDS[door->kind]);
        writing_text(out, ",\"name\":", door->name);
        writing_box(out, ",\"box\":", &door->box);
        fputc('}', out);
    }
    fputc(']', out);
}

static void write_sounds(FILE *out, const WorldDef *world)
{
    fputs(",\"sounds\":[", out);
    for (uint32_t i = 0; i < world->sounds.count; i++) {
        fputs(comma(i), out);
        writing_text(out, "{\"name\":", world->sounds.items[i].name);
        writing_number(out, ",\"level_db\":", world->sounds.items[i].level_db);
        fputc('}', out);
    }
    fputs("],\"archetypes\":[", out);
    for (uint32_t i = 0, count = 0; i < world->archetypes.count; i++) {
        if (i != ARCHETYPE_PLAYER && world->archetypes.items[i].traits.hearing.enabled) {
            writing_text(out, comma(count++), world->archetypes.items[i].name);
        }
    }
    fputc(']', out);
}

void atlas_write(FILE *out, const WorldDef *world, const Plan *plan)
{
    write_plan(out, plan);
    write_palette(out);
    write_doors(out, &world->level);
    write_sounds(out, world);
}

void atlas_write_storey(FILE *out, const Plan *plan, const Storey *storey)
{
    fwrite((uint32_t[]){storey->walls.count, storey->edges.count}, sizeof(uint32_t), 2, out);
    if (storey->walls.count > 0) {
        fwrite(storey->walls.items, sizeof(Stroke), storey->walls.count, out);
    }
    if (storey->edges.count > 0) {
        fwrite(storey->edges.items, sizeof(Stroke), storey->edges.count, out);
    }
    fwrite(storey->floor_m, sizeof(float), grid_size(&plan->grid), out);
    fwrite(storey->inks, 1, grid_size(&plan->grid), out);
}
