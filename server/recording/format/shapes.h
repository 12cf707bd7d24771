// How this version writes each kind of record, and the dictionary in which a recording says so.
#pragma once

#include "base/bytes.h"
#include "content/text/json.h"
#include "recording/format/records.h"

typedef enum Encoding {
    ENCODING_FLAG,
    ENCODING_INT,
    ENCODING_FLOAT,      // exact, for what is simulated again
    ENCODING_HUNDREDTHS, // for what is only shown
    ENCODING_TEXT,
    ENCODING_CHOICE,
    ENCODING_NAME,
    ENCODING_ACTOR,
} Encoding;

// Ends with null.
extern const char *const ENCODING_NAMES[];

enum {
    TEXT_MAX_BYTES = 255
};

typedef struct ShapeField {
    const char *key; // with those of the groups that hold it: "zone.box"
    const Setting *row;
    Encoding encoding;
    uint32_t offset;
    uint32_t count;            // of numbers; otherwise 1
    struct RecordShape *items; // of a list, which is written as a text that holds them one after another
} ShapeField;

typedef struct RecordShape {
    ARRAY(ShapeField) fields;
    uint32_t struct_size;
    bool has_pointers; // to texts or lists
} RecordShape;

typedef struct Shapes {
    RecordShape by_kind[RECORD_KIND_COUNT];
    Arena arena;
} Shapes;

Shapes *shapes_create(void);
void shapes_destroy(Shapes *shapes);

// Adds "records" and "names" to the object.
void shapes_describe(const Shapes *shapes, const WorldDef *world, Json *head, Arena *arena);
void record_encode(const Shapes *shapes, RecordKind kind, const void *fields, Bytes *out);

// The most that a number of the field can be, either way, once it is rounded to hundredths.
static inline double field_limit(const ShapeField *field)
{
    return field->row->type == SETTING_POINT ? WORLD_LIMIT_M : 2e7;
}
