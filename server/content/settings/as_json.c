#include "content/settings/as_json.h"

#include "content/settings/tables.h"
#include "sim/environment/placements.h"

static Json text_or_null(const char *text)
{
    return (Json){.type = text ? JSON_TEXT : JSON_NULL, .text = text};
}

// Adding zero turns -0 into 0.
static Json rounded(float real, JsonStyle style)
{
    return (Json){JSON_NUMBER, .number = round(real * style.steps_per_unit) / style.steps_per_unit + 0.0};
}

static Json name_of(const Setting *row, int32_t place, JsonStyle style)
{
    if (!setting_actor_kinds(row)) {
        return text_or_null(style.sim ? sim_name_text(style.sim, row->among, place)
                                      : name_list_at(world_names(style.world, row->among), place));
    }
    return style.sim ? text_or_null(sim_actor_name(style.sim, (ActorId)place))
                     : (Json){JSON_NUMBER, .number = (ActorId)place};
}

static Json value_of(const Setting *row, const void *field, JsonStyle style, Arena *arena)
{
    Json reals = {.type = row->choices ? JSON_OBJECT : JSON_ARRAY}; // choices name them
    switch (row->type) {
    case SETTING_BOOL:
        return (Json){JSON_BOOL, .number = *(const bool *)field};
    case SETTING_INT:
        return (Json){JSON_NUMBER, .number = *(const int32_t *)field};
    case SETTING_FLOAT:
        return rounded(*(const float *)field, style);
    case SETTING_CHOICE:
        return text_or_null(row->choices[*(const int32_t *)field]);
    case SETTING_NAME:
        return name_of(row, *(const int32_t *)field, style);
    default:
        for (size_t i = 0; i < setting_size(row) / sizeof(float); i++) {
            Json real = rounded(((const float *)field)[i], style);
            json_add(arena, &reals, row->choices ? row->choices[i] : NULL, &real);
        }
        return reals;
    }
}

void settings_as_json(const SettingTable *table, const void *filled, JsonStyle style, Json *object, Arena *arena)
{
    for (const Setting *row = table->rows; row < table->rows + table->row_count; row++) {
        const char *field = (const char *)filled + row->offset;
        if (row->type == SETTING_GROUP) {
            settings_as_json(row->table, field, style, object, arena);
        } else {
            Json value = value_of(row, field, style, arena);
            json_add(arena, object, row->key, &value);
        }
    }
}
