#include "proto/envelope.h"

#include <assert.h>
#include <sodium.h>

enum {
    TAG_SIZE = crypto_aead_chacha20poly1305_ietf_ABYTES,
    PARCEL_NONCE_SIZE = crypto_aead_xchacha20poly1305_ietf_NPUBBYTES,
    BASE64_VARIANT = sodium_base64_VARIANT_URLSAFE_NO_PADDING,
};

typedef struct Nonce {
    uint8_t bytes[crypto_aead_chacha20poly1305_ietf_NPUBBYTES];
} Nonce;

bool crypto_start(void)
{
    return sodium_init() >= 0;
}

void crypto_random(void *bytes, size_t size)
{
    randombytes_buf(bytes, size);
}

void crypto_wipe(void *bytes, size_t size)
{
    sodium_memzero(bytes, size);
}

bool key_equals(const Key *a, const Key *b)
{
    return sodium_memcmp(a->bytes, b->bytes, KEY_SIZE) == 0;
}

Key key_derive(const Key *key, const void *bytes, size_t size)
{
    Key derived;
    crypto_generichash(derived.bytes, KEY_SIZE, bytes, size, key->bytes, KEY_SIZE);
    return derived;
}

Envelope envelope_create(Side side, const Key *secret, Reader hello, Reader challenge)
{
    Key after_hello = key_derive(secret, hello.bytes, hello.size);
    Key shared = key_derive(&after_hello, challenge.bytes, challenge.size);
    Envelope envelope = {.send_key = key_derive(&shared, side == SIDE_CLIENT ? "client" : "server", 6),
                         .receive_key = key_derive(&shared, side == SIDE_CLIENT ? "server" : "client", 6)};
    crypto_wipe(&after_hello, sizeof after_hello);
    crypto_wipe(&shared, sizeof shared);
    return envelope;
}

static Nonce nonce_for(Channel channel, uint32_t sequence)
{
    Nonce nonce = {{(uint8_t)channel}};
    for (int i = 0; i < 4; i++) {
        nonce.bytes[4 + i] = (uint8_t)(sequence >> 8 * i);
    }
    return nonce;
}

void envelope_seal(Envelope *envelope, Channel channel, Reader payload, Writer *message)
{
    assert(channel < CHANNEL_COUNT);
    uint32_t sequence = envelope->last_sent[channel] + 1;
    size_t start = message->size;
    bytes_write_varint(message, MESSAGE_SEALED);
    bytes_write_varint(message, sequence);
    if (!sequence || message->failed || message->capacity - message->size < payload.size + TAG_SIZE) {
        message->failed = true;
        return;
    }
    Nonce nonce = nonce_for(channel, sequence);
    crypto_aead_chacha20poly1305_ietf_encrypt(message->bytes + message->size, NULL, payload.bytes, payload.size,
                                              message->bytes + start, message->size - start, NULL, nonce.bytes,
                                              envelope->send_key.bytes);
    message->size += payload.size + TAG_SIZE;
    envelope->last_sent[channel] = sequence;
}

Opening envelope_open(Envelope *envelope, Channel channel, Reader message, Writer *payload)
{
    assert(channel < CHANNEL_COUNT);
    Reader sealed = message;
    bool is_sealed = bytes_read_varint(&sealed) == MESSAGE_SEALED;
    uint32_t sequence = bytes_read_varint32(&sealed);
    if (!is_sealed || sealed.failed || sealed.size < TAG_SIZE || sealed.size > payload->capacity) {
        return OPENING_FORGED;
    }
    if (sequence <= envelope->last_received[channel]) {
        return OPENING_STALE;
    }
    Nonce nonce = nonce_for(channel, sequence);
    if (crypto_aead_chacha20poly1305_ietf_decrypt(payload->bytes, NULL, NULL, sealed.bytes, sealed.size, message.bytes,
                                                  message.size - sealed.size, nonce.bytes,
                                                  envelope->receive_key.bytes) != 0) {
        return OPENING_FORGED;
    }
    if (channel == CHANNEL_CONTROL && sequence != envelope->last_received[channel] + 1) {
        return OPENING_GAP;
    }
    payload->size = sealed.size - TAG_SIZE;
    envelope->last_received[channel] = sequence;
    return OPENING_OK;
}

void parcel_seal(const Key *key, Reader label, Reader contents, Writer *parcel)
{
    if (parcel->capacity - parcel->size < contents.size + PARCEL_OVERHEAD) {
        parcel->failed = true;
        return;
    }
    uint8_t *nonce = parcel->bytes + parcel->size;
    crypto_random(nonce, PARCEL_NONCE_SIZE);
    crypto_aead_xchacha20poly1305_ietf_encrypt(nonce + PARCEL_NONCE_SIZE, NULL, contents.bytes, contents.size,
                                               label.bytes, label.size, NULL, nonce, key->bytes);
    parcel->size += contents.size + PARCEL_OVERHEAD;
}

bool parcel_open(const Key *key, Reader label, Reader parcel, Writer *contents)
{
    if (parcel.size < PARCEL_OVERHEAD || parcel.size - PARCEL_OVERHEAD > contents->capacity ||
        crypto_aead_xchacha20poly1305_ietf_decrypt(contents->bytes, NULL, NULL, parcel.bytes + PARCEL_NONCE_SIZE,
                                                   parcel.size - PARCEL_NONCE_SIZE, label.bytes, label.size,
                                                   parcel.bytes, key->bytes) != 0) {
        return false;
    }
    contents->size = parcel.size - PARCEL_OVERHEAD;
    return true;
}

bool base64_encode(Reader bytes, char *text, size_t capacity)
{
    return sodium_base64_encoded_len(bytes.size, BASE64_VARIANT) <= capacity &&
           sodium_bin2base64(text, capacity, bytes.bytes, bytes.size, BASE64_VARIANT);
}

bool base64_decode(const char *text, size_t length, Writer *bytes)
{
    return sodium_base642bin(bytes->bytes, bytes->capacity, text, length, " \t\r\n", &bytes->size, NULL,
                             BASE64_VARIANT) == 0;
}
