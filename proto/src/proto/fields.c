#include "proto/fields.h"

#include <assert.h>
#include <math.h>
#include <string.h>

static bool is_number(const WireField *field)
{
    return field->type != FIELD_TEXT && field->type != FIELD_BYTES;
}

static const void *item_in(const void *value, const WireField *field, uint32_t item)
{
    return (const char *)value + field->offset + 4 * item;
}

static bool item_is_valid(const WireField *field, const void *item)
{
    if (field->type == FIELD_REAL) {
        float real = *(const float *)item;
        return real >= (float)field->min && real <= (float)field->max;
    }
    return *(const uint32_t *)item <= field->max;
}

// NaN gives the lowest value.
static double clamped(const WireField *field, double real)
{
    double raised = real > field->min ? real : field->min;
    return raised < field->max ? raised : field->max;
}

static int32_t steps_in(const WireField *field, double real)
{
    double steps = clamped(field, real) * field->steps_per_unit;
    return (int32_t)(steps + copysign(0.5, steps));
}

static inline uint32_t item_to_number(const WireField *field, const void *item)
{
    if (field->type == FIELD_REAL) {
        return (uint32_t)steps_in(field, *(const float *)item);
    }
    uint32_t number = *(const uint32_t *)item, most = (uint32_t)field->max;
    return field->type == FIELD_ID ? id_to_number(number) : number < most ? number : most;
}

static void item_from_number(const WireField *field, uint32_t number, void *item)
{
    if (field->type == FIELD_REAL) {
        *(float *)item = (float)clamped(field, (int32_t)number / (double)field->steps_per_unit);
    } else {
        *(uint32_t *)item = field->type == FIELD_ID ? id_from_number(number) : (uint32_t)clamped(field, number);
    }
}

const WireField *layout_find_invalid(const Layout *layout, const void *value)
{
    for (const WireField *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        if (field->type == FIELD_TEXT && !memchr(item_in(value, field, 0), 0, field->count)) {
            return field;
        }
        for (uint32_t i = 0; is_number(field) && i < field->count; i++) {
            if (!item_is_valid(field, item_in(value, field, i))) {
                return field;
            }
        }
    }
    return NULL;
}

// Zeroes are held back until something follows them.
static void write_after_zeroes(Writer *writer, uint32_t *zeroes, uint32_t code)
{
    if (!code) {
        ++*zeroes;
        return;
    }
    for (; *zeroes; --*zeroes) {
        bytes_write_varint(writer, 0);
    }
    bytes_write_varint(writer, code);
}

static uint32_t block_size(const WireField *field, const char *block)
{
    if (field->type == FIELD_BYTES) {
        return field->count;
    }
    const char *end = memchr(block, 0, field->count);
    return end ? (uint32_t)(end - block) : field->count - 1U;
}

void layout_write(const Layout *layout, const void *value, Writer *writer)
{
    uint32_t zeroes = 0;
    for (const WireField *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        if (!is_number(field)) {
            const char *block = item_in(value, field, 0);
            write_after_zeroes(writer, &zeroes, block_size(field, block));
            bytes_write(writer, block, block_size(field, block));
            continue;
        }
        for (uint32_t i = 0; i < field->count; i++) {
            uint32_t number = item_to_number(field, item_in(value, field, i));
            write_after_zeroes(writer, &zeroes, field->type == FIELD_REAL ? zigzag(number) : number);
        }
    }
}

static bool read_text_or_bytes(const WireField *field, Reader *body, char *into)
{
    Reader block = bytes_read_block(body);
    if (block.failed || block.size > field->count - (field->type == FIELD_TEXT ? 1U : 0U)) {
        return false;
    }
    memcpy(into, block.bytes, block.size);
    return true;
}

static bool read_numbers(const WireField *field, Reader *body, char *into)
{
    for (uint32_t i = 0; i < field->count && body->size; i++) {
        uint32_t code = bytes_read_varint32(body);
        uint32_t number = field->type == FIELD_REAL ? unzigzag(code) : code;
        item_from_number(field, number, into + 4 * i);
        bool in_range = field->type == FIELD_REAL ? (int32_t)number >= steps_in(field, field->min) &&
                                                        (int32_t)number <= steps_in(field, field->max)
                                                  : number <= field->max;
        if (body->failed || !in_range) {
            return false;
        }
    }
    return true;
}

static void clear(const Layout *layout, void *value)
{
    memset(value, 0, layout->struct_size);
    *(uint32_t *)value = layout->struct_size;
}

bool layout_read(const Layout *layout, Reader body, void *value)
{
    clear(layout, value);
    for (const WireField *field = layout->fields; body.size && field < layout->fields + layout->field_count; field++) {
        char *into = (char *)value + field->offset;
        if (!(is_number(field) ? read_numbers(field, &body, into) : read_text_or_bytes(field, &body, into))) {
            return false;
        }
    }
    return true;
}

uint32_t layout_number_count(const Layout *layout)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < layout->field_count; i++) {
        count += layout->fields[i].count;
    }
    return count;
}

void layout_to_numbers(const Layout *layout, const void *value, uint32_t *restrict numbers)
{
    for (const WireField *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        assert(is_number(field));
        for (uint32_t i = 0; i < field->count; i++) {
            *numbers++ = item_to_number(field, item_in(value, field, i));
        }
    }
}

void layout_from_numbers(const Layout *layout, const uint32_t *numbers, void *value)
{
    clear(layout, value);
    for (const WireField *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        assert(is_number(field));
        for (uint32_t i = 0; i < field->count; i++) {
            item_from_number(field, *numbers++, (char *)value + field->offset + 4 * i);
        }
    }
}
