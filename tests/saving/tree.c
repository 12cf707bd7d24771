#include "saving/tree.h"

#include "base/id_map.h"
#include "base/random.h"
#include "base/scalar.h"

#include <stdio.h>

enum {
    SIZES_AT = 24,
    HEADER_SIZE = 32,
    DEEPEST = 32,
};

typedef ARRAY(const char *) Words;

typedef struct WordList {
    Words all;
    IdMap places; // by address, so a word may be listed twice
} WordList;

void tree_set(SaveTree *tree, SaveNode *node, const void *bytes, uint32_t size)
{
    node->bytes = (uint8_t *)arena_copy_text(&tree->arena, bytes, size);
    node->size = size;
}

SaveNode *tree_add(SaveTree *tree, SaveNode *group, const char *key, uint32_t type)
{
    SaveNode *node = ARENA_NEW(&tree->arena, SaveNode, 1);
    *node = (SaveNode){key, type, .parent = group, .next = group ? group->first : NULL};
    tree_set(tree, node, "", 0);
    if (group) {
        group->first = node;
    }
    return node;
}

static void read_group(SaveTree *tree, const Words *words, SaveNode *group, ByteCursor cursor, int depth)
{
    for (SaveNode **link = &group->first; cursor.at < cursor.size && depth < DEEPEST; link = &(*link)->next) {
        uint32_t tag = take_unsigned(&cursor);
        uint32_t size = take_unsigned(&cursor);
        ByteCursor contents = {take_bytes(&cursor, size), .size = size};
        if (!contents.bytes || tag / 8 >= words->count) {
            return;
        }
        SaveNode *node = *link = tree_add(tree, NULL, words->items[tag / 8], tag % 8);
        node->parent = group;
        ARRAY_PUSH(&tree->nodes, node);
        if (node->type == NODE_GROUP) {
            read_group(tree, words, node, contents, depth + 1);
        } else if (node->type == NODE_WORD) {
            const char *word = words->items[take_fixed(&contents, min_u32(size, 8)) / 2 % words->count];
            tree_set(tree, node, word, (uint32_t)strlen(word));
        } else {
            tree_set(tree, node, contents.bytes, size);
        }
    }
}

SaveTree *tree_read(Bytes save)
{
    SaveTree *tree = NEW(SaveTree);
    tree->root.type = NODE_GROUP;
    ByteCursor cursor = {save.items, .size = save.count};
    take_bytes(&cursor, SIZES_AT);
    size_t tree_size = take_fixed(&cursor, 4);
    size_t words_size = take_fixed(&cursor, 4);
    ByteCursor members = {take_bytes(&cursor, tree_size), .size = tree_size};
    const char *text = (const char *)take_bytes(&cursor, words_size);
    Words words = {0};
    text = text ? arena_copy_text(&tree->arena, text, words_size) : NULL;
    for (size_t at = 0; text && at < words_size; at += strlen(text + at) + 1) {
        ARRAY_PUSH(&words, text + at);
    }
    if (text) {
        read_group(tree, &words, &tree->root, members, 0);
    }
    ARRAY_FREE(&words);
    return tree;
}

void tree_free(SaveTree *tree)
{
    ARRAY_FREE(&tree->nodes);
    arena_free(&tree->arena);
    free(tree);
}

static uint32_t place_of(WordList *words, const char *word)
{
    if (id_map_get(&words->places, (uintptr_t)word) == NO_ID) {
        id_map_set(&words->places, (uintptr_t)word, words->all.count);
        ARRAY_PUSH(&words->all, word);
    }
    return id_map_get(&words->places, (uintptr_t)word);
}

static void write_group(const SaveNode *group, WordList *words, Bytes *out)
{
    for (const SaveNode *node = group->first; node; node = node->next) {
        Bytes contents = {0};
        if (node->type == NODE_GROUP) {
            write_group(node, words, &contents);
        } else if (node->type == NODE_WORD) {
            put_fixed(&contents, 2ULL * place_of(words, (const char *)node->bytes), 4);
        } else {
            put_bytes(&contents, node->bytes, node->size);
        }
        put_unsigned(out, place_of(words, node->key) * 8 + node->type);
        put_unsigned(out, contents.count);
        put_bytes(out, contents.items, contents.count);
        ARRAY_FREE(&contents);
    }
}

void tree_reseal(Bytes save)
{
    uint64_t checksum = 0;
    for (ByteCursor cursor = {save.items, save.count, SIZES_AT, false}; cursor.at < cursor.size;) {
        checksum = hash_chain(checksum, take_fixed(&cursor, min_u32(8, (uint32_t)(cursor.size - cursor.at))));
    }
    for (int i = 0; i < 8 && save.count >= HEADER_SIZE; i++) {
        save.items[SAVE_CHECKSUM_AT + i] = (uint8_t)(checksum >> 8 * i);
    }
}

Bytes tree_write(const SaveTree *tree)
{
    Bytes body = {0};
    WordList words = {0};
    write_group(&tree->root, &words, &body);
    uint32_t tree_size = body.count;
    for (uint32_t i = 0; i < words.all.count; i++) {
        put_bytes(&body, words.all.items[i], strlen(words.all.items[i]) + 1);
    }
    Bytes save = {0};
    put_bytes(&save, "\211EARSAVE\r\n\032\n\1\0\0\0", SAVE_CHECKSUM_AT);
    put_fixed(&save, 0, 8);
    put_fixed(&save, tree_size, 4);
    put_fixed(&save, body.count - tree_size, 4);
    put_bytes(&save, body.items, body.count);
    tree_reseal(save);
    ARRAY_FREE(&body);
    ARRAY_FREE(&words.all);
    id_map_free(&words.places);
    return save;
}

const char *tree_path(const SaveNode *node, bool has_numbers)
{
    static char path[1024];
    if (!node->parent) {
        path[0] = '\0';
        return path;
    }
    size_t length = strlen(tree_path(node->parent, has_numbers));
    uint32_t place = 0;
    for (const SaveNode *before = node->parent->first; has_numbers && before != node; before = before->next) {
        place++;
    }
    char number[16] = "#";
    if (has_numbers) {
        snprintf(number, sizeof number, "%u", place);
    }
    snprintf(path + length, sizeof path - length, "%s%s", length ? "/" : "", *node->key ? node->key : number);
    return path;
}

SaveNode *tree_find(SaveTree *tree, const char *path)
{
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        if (strcmp(tree_path(tree->nodes.items[i], true), path) == 0) {
            return tree->nodes.items[i];
        }
    }
    return NULL;
}

void tree_remove(SaveNode *node)
{
    SaveNode **link = &node->parent->first;
    while (*link && *link != node) {
        link = &(*link)->next;
    }
    *link = *link ? node->next : NULL;
}

static bool are_alike(const SaveNode *a, const SaveNode *b)
{
    return strcmp(a->key, b->key) == 0 && a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

const char *tree_difference(Bytes a, Bytes b)
{
    SaveTree *first = tree_read(a);
    SaveTree *second = tree_read(b);
    uint32_t at = 0;
    while (at < first->nodes.count && at < second->nodes.count &&
           are_alike(first->nodes.items[at], second->nodes.items[at])) {
        at++;
    }
    const SaveTree *longer = at < first->nodes.count ? first : second;
    const char *path = at < longer->nodes.count ? tree_path(longer->nodes.items[at], true) : NULL;
    tree_free(first);
    tree_free(second);
    return path;
}
