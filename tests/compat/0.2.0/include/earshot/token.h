// Tokens admit clients to a server that has a key. Include <earshot/earshot.h>, not this.
#ifndef EARSHOT_TOKEN_H
#define EARSHOT_TOKEN_H

#include <earshot/status.h>

enum EarshotRole {
    EARSHOT_ROLE_PLAYER = 0,  // acts for one player, and receives what that player could see or hear
    EARSHOT_ROLE_HOST = 1,    // the game's own server: trusted, owns many actors, and receives everything
    EARSHOT_ROLE_OBSERVER = 2 // receives everything, and changes nothing
};

enum {
    EARSHOT_TEXT_SIZE = 64, // with the NUL
    EARSHOT_TOKEN_SIZE = 512,
    EARSHOT_MAX_TEAM = 65535
};

// What a token allows.
typedef struct EarshotGrant {
    uint32_t size;
    uint32_t role;                  // EarshotRole
    uint32_t team;                  // 0 for none
    uint32_t valid_s;               // how long it can be used to join; a connection outlasts it
    char player[EARSHOT_TEXT_SIZE]; // who this is, in your own terms; each is admitted once at a time
    char match[EARSHOT_TEXT_SIZE];  // has to equal the server's --match
} EarshotGrant;

// For your backend, never for a player's machine. `keys` is the text of the server's key file, whose first key is
// used. `token` gets text of up to EARSHOT_TOKEN_SIZE bytes. It holds a secret: hand it to the client over TLS, and
// keep it out of logs.
EARSHOT_API EarshotStatus earshot_make_token(const char *keys, const EarshotGrant *grant, char *token);

#endif
