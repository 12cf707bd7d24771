// A save taken apart, by server/save/FORMAT.md and none of the server's code, so that tests can change it.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

enum {
    SAVE_CHECKSUM_AT = 16
};

enum {
    NODE_INTEGER,
    NODE_WORD,
    NODE_FLOATS,
    NODE_DOUBLE,
    NODE_TEXT,
    NODE_GROUP,
};

typedef struct SaveNode {
    const char *key;
    uint32_t type;
    uint8_t *bytes; // for a word, its text; for a group, nothing
    uint32_t size;
    struct SaveNode *parent, *first, *next;
} SaveNode;

typedef struct SaveTree {
    SaveNode root;
    ARRAY(SaveNode *) nodes; // all but the root, in the order of the bytes
    Arena arena;
} SaveTree;

// Takes as much as makes sense of any bytes, whatever their checksum.
SaveTree *tree_read(Bytes save);
void tree_free(SaveTree *tree);
// With a good checksum. Release with ARRAY_FREE().
Bytes tree_write(const SaveTree *tree);
// Mends the checksum of any bytes.
void tree_reseal(Bytes save);

// "simulation/roster/slots/0/name". It lasts until the next call. Without numbers, an item is "#".
const char *tree_path(const SaveNode *node, bool has_numbers);
SaveNode *tree_find(SaveTree *tree, const char *path);
void tree_remove(SaveNode *node);
// As the group's first member.
SaveNode *tree_add(SaveTree *tree, SaveNode *group, const char *key, uint32_t type);
void tree_set(SaveTree *tree, SaveNode *node, const void *bytes, uint32_t size);
// The path of the first value that differs, or null.
const char *tree_difference(Bytes a, Bytes b);
