#include "proto/handshake.h"

#include <string.h>

static const char MAGIC[7] = {'e', 'a', 'r', 's', 'h', 'o', 't'};

uint32_t handshake_agree_revision(Revisions a, Revisions b)
{
    uint32_t newest = a.newest < b.newest ? a.newest : b.newest;
    return newest >= a.oldest && newest >= b.oldest ? newest : 0;
}

static void write_greeting(Writer *writer, MessageKind kind, Revisions revisions)
{
    bytes_write_varint(writer, kind);
    bytes_write(writer, MAGIC, sizeof MAGIC);
    bytes_write_varint(writer, revisions.oldest);
    bytes_write_varint(writer, revisions.newest);
}

static Revisions read_greeting(Reader *reader, MessageKind kind)
{
    uint64_t found_kind = bytes_read_varint(reader);
    char magic[sizeof MAGIC];
    bytes_read(reader, magic, sizeof magic);
    reader->failed |= found_kind != kind || memcmp(magic, MAGIC, sizeof MAGIC) != 0;
    Revisions revisions;
    revisions.oldest = bytes_read_varint32(reader);
    revisions.newest = bytes_read_varint32(reader);
    return revisions;
}

void hello_write(Writer *writer, const Hello *hello)
{
    write_greeting(writer, MESSAGE_HELLO, hello->revisions);
    bytes_write(writer, hello->nonce.bytes, KEY_SIZE);
    bytes_write_block(writer, hello->ticket.bytes, hello->ticket.size);
}

bool hello_read(Reader message, Hello *hello)
{
    hello->revisions = read_greeting(&message, MESSAGE_HELLO);
    bytes_read(&message, hello->nonce.bytes, KEY_SIZE);
    hello->ticket = bytes_read_block(&message);
    return !message.failed;
}

void refusal_write(Writer *writer, const Refusal *refusal)
{
    write_greeting(writer, MESSAGE_REFUSAL, refusal->revisions);
    bytes_write_varint(writer, refusal->reason);
}

bool refusal_read(Reader message, Refusal *refusal)
{
    refusal->revisions = read_greeting(&message, MESSAGE_REFUSAL);
    refusal->reason = bytes_read_varint32(&message);
    return !message.failed;
}

void challenge_write(Writer *writer, const Challenge *challenge)
{
    bytes_write_varint(writer, MESSAGE_CHALLENGE);
    bytes_write_varint(writer, challenge->revision);
    bytes_write(writer, challenge->nonce.bytes, KEY_SIZE);
}

bool challenge_read(Reader message, Challenge *challenge)
{
    bool is_challenge = bytes_read_varint(&message) == MESSAGE_CHALLENGE;
    challenge->revision = bytes_read_varint32(&message);
    bytes_read(&message, challenge->nonce.bytes, KEY_SIZE);
    return is_challenge && !message.failed;
}
