// Saving a struct by its table of settings.
#include "sim/saving/hooks.h"

static void archive_box(Archive *archive, void *box)
{
    typedef Box Self;
    static const SavedField ROWS[] = {
        SAVED(centre, AS_POINT),
        SAVED(axes, AS_DIRECTION),
        SAVED(half_m, AS_NUMBER),
    };
    ARCHIVE_FIELDS(archive, ROWS, box);
}

static SavedField name_field(const Setting *row)
{
    if (setting_actor_kinds(row)) {
        return (SavedField){.item_size = sizeof(ActorId), AS_ACTOR_OF(setting_actor_kinds(row))};
    }
    IfGone if_gone = setting_is_required(row) ? IF_GONE_DROP : setting_is_optional(row) ? IF_GONE_CLEAR : IF_GONE_KEEP;
    return (SavedField){.item_size = sizeof(int32_t), AS_NAME(row->among), .if_gone = if_gone};
}

static SavedField field_for(const Setting *row)
{
    switch (row->type) {
    case SETTING_BOOL:
        return (SavedField){.item_size = sizeof(bool), AS_FLAG};
    case SETTING_INT:
        return (SavedField){.item_size = sizeof(int32_t), AS_INTEGER(row->min, row->max)};
    case SETTING_FLOAT:
    case SETTING_FLOATS:
        return (SavedField){.item_size = max_u32(row->length, 1) * sizeof(float), AS_FLOAT(row->min, row->max)};
    case SETTING_POINT:
        return (SavedField){.item_size = sizeof(Vec3), AS_POINT};
    case SETTING_DIRECTION:
        return (SavedField){.item_size = sizeof(Vec3), AS_DIRECTION};
    case SETTING_BOX:
        return (SavedField){AS_GROUP(archive_box)};
    case SETTING_CHOICE:
        return (SavedField){.item_size = sizeof(int32_t), AS_CHOICE(row->choices)};
    case SETTING_NAME:
        return name_field(row);
    default: // text and lists are not the struct's own, so its owner saves them
        return (SavedField){.type = SAVED_NOTHING};
    }
}

void saving_settings(Archive *archive, const SettingTable *table, void *fields)
{
    for (const Setting *row = table->rows; row < table->rows + table->row_count; row++) {
        if (row->type == SETTING_GROUP) {
            assert(!row->key); // or two groups' keys could clash
            saving_settings(archive, row->table, (char *)fields + row->offset);
        } else {
            SavedField field = field_for(row);
            field.key = row->key;
            archive_fields(archive, &field, 1, (char *)fields + row->offset);
        }
    }
}

void saving_command(Sim *sim, Archive *archive, Command command)
{
    Error error;
    saving_settings(archive, command_table(command.kind), (char *)&command + offsetof(Command, fields));
    if (archive_has_loaded(archive) && !sim_apply(sim, &command, &error)) {
        archive_refuse(archive, "the save cannot be loaded: %s", error.message);
    }
}
