// The three messages that are not sealed. The layouts of hello and refusal are frozen for good, so that a client and
// a server of any two versions can at least say why they cannot talk.
#pragma once

#include "proto/envelope.h"

// The revisions of the protocol that this build speaks.
enum {
    REVISION_OLDEST = 1,
    REVISION_NEWEST = 1,
};

typedef struct Revisions {
    uint32_t oldest, newest;
} Revisions;

#define OUR_REVISIONS ((Revisions){REVISION_OLDEST, REVISION_NEWEST})

typedef struct Hello {
    Revisions revisions;
    Key nonce;
    Reader ticket; // the public part of a token; may be empty
} Hello;

typedef struct Refusal {
    Revisions revisions;
    uint32_t reason; // an EarshotStatus
} Refusal;

typedef struct Challenge {
    uint32_t revision;
    Key nonce;
} Challenge;

// The newest revision in both ranges, or 0.
uint32_t handshake_agree_revision(Revisions a, Revisions b);

// Each reader is false for another kind of message or a broken one, and ignores bytes that follow.
void hello_write(Writer *writer, const Hello *hello);
bool hello_read(Reader message, Hello *hello);
void refusal_write(Writer *writer, const Refusal *refusal);
bool refusal_read(Reader message, Refusal *refusal);
void challenge_write(Writer *writer, const Challenge *challenge);
bool challenge_read(Reader message, Challenge *challenge);
