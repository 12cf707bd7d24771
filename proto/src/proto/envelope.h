// The sealed envelope round every message after the handshake, and the rest of the cryptography. This is the only
// place that knows libsodium.
#pragma once

#include "proto/bytes.h"

typedef enum Channel {
    CHANNEL_CONTROL, // reliable and ordered
    CHANNEL_STATE,   // unreliable; what arrives after something newer is dropped
    CHANNEL_COUNT
} Channel;

enum {
    KEY_SIZE = 32,
    // With ENet's, UDP's and IP's headers this stays under 1,200 bytes, which some VPNs allow and no more.
    MESSAGE_MAX_SIZE = 1140,
    ENVELOPE_MAX_OVERHEAD = 1 + 5 + 16, // kind, sequence, tag
    PAYLOAD_MAX_SIZE = MESSAGE_MAX_SIZE - ENVELOPE_MAX_OVERHEAD,
    PARCEL_OVERHEAD = 24 + 16, // nonce, tag
};

// The first byte of every message.
typedef enum MessageKind {
    MESSAGE_HELLO = 1,
    MESSAGE_REFUSAL = 2,
    MESSAGE_CHALLENGE = 3,
    MESSAGE_SEALED = 4,
} MessageKind;

typedef struct Key {
    uint8_t bytes[KEY_SIZE];
} Key;

typedef enum Side {
    SIDE_CLIENT,
    SIDE_SERVER
} Side;

// One end of one connection. Sequences count from 1 on each channel.
typedef struct Envelope {
    Key send_key, receive_key;
    uint32_t last_sent[CHANNEL_COUNT], last_received[CHANNEL_COUNT];
} Envelope;

typedef enum Opening {
    OPENING_OK,
    OPENING_STALE,  // a duplicate, a replay, or overtaken
    OPENING_FORGED, // altered, or sealed with another key
    OPENING_GAP,    // genuine, but a message before it on the control channel was destroyed
} Opening;

// Call once before anything else here, from any thread. False where the system has no source of randomness.
bool crypto_start(void);
void crypto_random(void *bytes, size_t size);
// Erases a secret in a way that the compiler may not drop.
void crypto_wipe(void *bytes, size_t size);
bool key_equals(const Key *a, const Key *b);
// BLAKE2b-256 of `bytes`, keyed with `key`.
Key key_derive(const Key *key, const void *bytes, size_t size);

// The keys depend on every byte of both handshake messages, so altering either leaves the two ends unable to talk.
Envelope envelope_create(Side side, const Key *secret, Reader hello, Reader challenge);
// Fails the writer where the message does not fit, or the channel has used up its sequences.
void envelope_seal(Envelope *envelope, Channel channel, Reader payload, Writer *message);
// `payload` needs room for MESSAGE_MAX_SIZE bytes.
Opening envelope_open(Envelope *envelope, Channel channel, Reader message, Writer *payload);

// A parcel stands alone: it carries its own random nonce. `label` is authenticated, but not included.
void parcel_seal(const Key *key, Reader label, Reader contents, Writer *parcel);
bool parcel_open(const Key *key, Reader label, Reader parcel, Writer *contents);

// URL-safe base64 without padding. False where the result does not fit, or the text is something else.
bool base64_encode(Reader bytes, char *text, size_t capacity);
bool base64_decode(const char *text, size_t length, Writer *bytes);
