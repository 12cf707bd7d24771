// All that is read before a client has proved anything: the handshake, tickets, tokens and key files.
#include "fuzz.h"
#include "proto/handshake.h"
#include "proto/token.h"

#include <string.h>

// Only a holder of the key can make a ticket that opens, so the input is sealed as one.
static void read_as_ticket(Reader input)
{
    static const Keyring KEYS = {.count = 1};
    static const char LABEL[] = "earshot-token-1:";
    uint8_t bytes[MESSAGE_MAX_SIZE];
    Writer sealed = writer_into(bytes, sizeof bytes);
    parcel_seal(&KEYS.keys[0], reader_of(LABEL, sizeof LABEL - 1), input, &sealed);
    ticket_open(&KEYS, reader_of(bytes, sealed.size), &(Ticket){0});
    ticket_open(&KEYS, input, &(Ticket){0});
}

static void read_as_text(const char *prefix, Reader input)
{
    char text[1024] = "";
    Writer writer = writer_into((uint8_t *)text, sizeof text - 1);
    write_bytes(&writer, prefix, strlen(prefix));
    write_bytes(&writer, input.bytes, input.size);
    token_parse(text, &(Token){0});
    keyring_parse(text, &(Keyring){0}, &(uint32_t){0});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    crypto_start();
    Reader input = reader_of(data, size);
    hello_read(input, &(Hello){0});
    refusal_read(input, &(Refusal){0});
    challenge_read(input, &(Challenge){0});
    read_as_ticket(input);
    read_as_text("", input);
    read_as_text("earshot-token-1:", input);
    read_as_text("earshot-key-1:", input);
    return 0;
}
