#include "proto/token.h"

#include "proto/fields.h"

#include <string.h>
#include <time.h>

#define ANY_KEY_PREFIX "earshot-key-"
#define KEY_PREFIX ANY_KEY_PREFIX "1:"
#define TOKEN_PREFIX "earshot-token-1:"
#define LENGTH_OF(literal) (sizeof(literal) - 1)
#define TICKET_LABEL reader_of(TOKEN_PREFIX, LENGTH_OF(TOKEN_PREFIX))

static const WireField GRANT_FIELDS[] = {
    UNSIGNED_FIELD(EarshotGrant, role, EARSHOT_ROLE_OBSERVER),
    UNSIGNED_FIELD(EarshotGrant, team, EARSHOT_MAX_TEAM),
    UNSIGNED_FIELD(EarshotGrant, valid_s, UINT32_MAX),
    TEXT_FIELD(EarshotGrant, player),
    TEXT_FIELD(EarshotGrant, match),
};
static const Layout GRANT_LAYOUT = LAYOUT(EarshotGrant, GRANT_FIELDS);

static bool is_later_key(const char *line)
{
    if (strncmp(line, ANY_KEY_PREFIX, LENGTH_OF(ANY_KEY_PREFIX)) != 0) {
        return false;
    }
    const char *version = line + LENGTH_OF(ANY_KEY_PREFIX);
    return *version > '0' && *version <= '9' && version[strspn(version, "0123456789")] == ':';
}

static const char *add_key(Keyring *keyring, const char *line, size_t length)
{
    if (strncmp(line, KEY_PREFIX, LENGTH_OF(KEY_PREFIX)) != 0) {
        return is_later_key(line) ? "the key is of a version after 1; use a newer Earshot"
                                  : "a key has to start with \"" KEY_PREFIX "\"";
    }
    if (keyring->count == KEYRING_MAX_KEYS) {
        return "a key file may hold at most 8 keys";
    }
    Writer key = writer_into(keyring->keys[keyring->count++].bytes, KEY_SIZE);
    bool whole = base64_decode(line + LENGTH_OF(KEY_PREFIX), length - LENGTH_OF(KEY_PREFIX), &key);
    return whole && key.size == KEY_SIZE ? NULL : "the key is damaged or cut short";
}

const char *keyring_parse(const char *text, Keyring *keyring, uint32_t *line_number)
{
    *keyring = (Keyring){0};
    text += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    for (*line_number = 1; *text; ++*line_number) {
        text += strspn(text, " \t");
        size_t length = strcspn(text, "#\r\n");
        const char *problem = length ? add_key(keyring, text, length) : NULL;
        if (problem) {
            return problem;
        }
        text += strcspn(text, "\r\n");
        text += *text == '\r';
        text += *text == '\n';
    }
    *line_number = 1;
    return keyring->count ? NULL : "the file holds no key";
}

static bool write_prefixed(const char *prefix, Reader bytes, char *text, size_t capacity)
{
    size_t length = strlen(prefix);
    memcpy(text, prefix, length + 1);
    return base64_encode(bytes, text + length, capacity - length);
}

void key_to_text(const Key *key, char text[KEY_TEXT_SIZE])
{
    write_prefixed(KEY_PREFIX, reader_of(key->bytes, KEY_SIZE), text, KEY_TEXT_SIZE);
}

bool token_make(const Key *key, const EarshotGrant *grant, uint64_t now_unix_s, char text[EARSHOT_TOKEN_SIZE])
{
    uint8_t token_bytes[KEY_SIZE + TICKET_MAX_SIZE];
    crypto_random(token_bytes, KEY_SIZE);
    Writer token = {.bytes = token_bytes, .size = KEY_SIZE, .capacity = sizeof token_bytes};

    uint8_t ticket_bytes[TICKET_MAX_SIZE];
    Writer ticket = writer_into(ticket_bytes, sizeof ticket_bytes);
    bytes_write(&ticket, token_bytes, KEY_SIZE);
    bytes_write_varint(&ticket, now_unix_s);
    layout_write(&GRANT_LAYOUT, grant, &ticket);
    parcel_seal(key, TICKET_LABEL, reader_of(ticket_bytes, ticket.size), &token);

    bool made = !ticket.failed && !token.failed &&
                write_prefixed(TOKEN_PREFIX, reader_of(token_bytes, token.size), text, EARSHOT_TOKEN_SIZE);
    crypto_wipe(token_bytes, sizeof token_bytes);
    crypto_wipe(ticket_bytes, sizeof ticket_bytes);
    return made;
}

bool token_parse(const char *text, Token *token)
{
    uint8_t bytes[KEY_SIZE + TICKET_MAX_SIZE];
    Writer decoded = writer_into(bytes, sizeof bytes);
    if (strncmp(text, TOKEN_PREFIX, LENGTH_OF(TOKEN_PREFIX)) != 0 ||
        !base64_decode(text + LENGTH_OF(TOKEN_PREFIX), strlen(text) - LENGTH_OF(TOKEN_PREFIX), &decoded) ||
        decoded.size <= KEY_SIZE + PARCEL_OVERHEAD) {
        return false;
    }
    token->ticket_size = decoded.size - KEY_SIZE;
    memcpy(token->secret.bytes, bytes, KEY_SIZE);
    memcpy(token->ticket, bytes + KEY_SIZE, token->ticket_size);
    crypto_wipe(bytes, sizeof bytes);
    return true;
}

bool ticket_open(const Keyring *keyring, Reader sealed, Ticket *ticket)
{
    uint8_t bytes[TICKET_MAX_SIZE];
    Writer opened = writer_into(bytes, sizeof bytes);
    for (uint32_t i = 0; i < keyring->count; i++) {
        if (parcel_open(&keyring->keys[i], TICKET_LABEL, sealed, &opened)) {
            Reader contents = reader_of(bytes, opened.size);
            bytes_read(&contents, ticket->secret.bytes, KEY_SIZE);
            ticket->issued_unix_s = bytes_read_varint(&contents);
            bool is_whole = !contents.failed && layout_read(&GRANT_LAYOUT, contents, &ticket->grant);
            crypto_wipe(bytes, sizeof bytes);
            return is_whole;
        }
    }
    return false;
}

_Static_assert(sizeof(EarshotGrant) == 144, "earshot_make_token() would refuse backends built with the first size");

bool grant_is_valid(const EarshotGrant *grant)
{
    return !layout_find_invalid(&GRANT_LAYOUT, grant);
}

EarshotStatus earshot_make_token(const char *keys, const EarshotGrant *grant, char *token)
{
    if (!keys || !grant || !token || grant->size < sizeof *grant || !grant_is_valid(grant) || !grant->player[0] ||
        !grant->valid_s) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    if (!crypto_start()) {
        return EARSHOT_SYSTEM_ERROR;
    }
    Keyring keyring;
    uint32_t line_number;
    bool made = !keyring_parse(keys, &keyring, &line_number) &&
                token_make(&keyring.keys[0], grant, (uint64_t)time(NULL), token);
    crypto_wipe(&keyring, sizeof keyring);
    return made ? EARSHOT_OK : EARSHOT_INVALID_ARGUMENT;
}
