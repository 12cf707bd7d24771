// The input of the targets that read messages. A step is a byte of choices, a record's type, a length and the record's
// body, so that most inputs get as far as a handler.
#pragma once

#include "proto/records.h"

// Each target gives the higher bits its own meanings.
enum {
    ON_STATE_CHANNEL = 1,
    UNFRAMED = 2, // the body stands for the length too
    SHARES_MESSAGE = 4,
    FIRST_OWN_CHOICE = 8,
};

// Writes the next step's record, and those that share its message. Returns the last one's choices.
uint8_t steps_read_message(Reader *input, Writer *payload);
// Writes a step for each of the records.
void steps_write_message(Writer *input, uint8_t choices, Reader records);
// A record in which each id is `id`, and each number is `number` or as near as its range allows.
void steps_write_typical(Writer *input, uint8_t choices, RecordType type, EarshotId id, uint32_t number);
