// A token is a secret and a ticket. The ticket holds the same secret and a grant, sealed with the server's key, and
// is the only part that crosses the game's link. Both ends derive their keys from the secret, so a ticket copied from
// the wire admits nobody.
#pragma once

#include "proto/envelope.h"

#include <earshot/token.h>

enum {
    KEYRING_MAX_KEYS = 8,
    KEY_TEXT_SIZE = 64,
    TICKET_MAX_SIZE = 320,
};

// The first key makes tokens, and all of them admit, so that a key can be replaced without turning anybody away.
typedef struct Keyring {
    Key keys[KEYRING_MAX_KEYS];
    uint32_t count;
} Keyring;

typedef struct Token {
    Key secret;
    uint8_t ticket[TICKET_MAX_SIZE];
    size_t ticket_size;
} Token;

typedef struct Ticket {
    Key secret;
    uint64_t issued_unix_s;
    EarshotGrant grant;
} Ticket;

// Its role, team and texts are in range.
bool grant_is_valid(const EarshotGrant *grant);

// A key file has a key on each line, and may have blank lines and # comments. Returns null, or what is wrong with
// the line `*line_number`.
const char *keyring_parse(const char *text, Keyring *keyring, uint32_t *line_number);
void key_to_text(const Key *key, char text[KEY_TEXT_SIZE]);

bool token_make(const Key *key, const EarshotGrant *grant, uint64_t now_unix_s, char text[EARSHOT_TOKEN_SIZE]);
bool token_parse(const char *text, Token *token);
bool ticket_open(const Keyring *keyring, Reader sealed, Ticket *ticket);
