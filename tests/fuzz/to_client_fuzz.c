// Messages to a real client that has joined. The input is a run of records whose type picks the channel.
#include "fuzz.h"
#include "network/impostor.h"

static bool write_next(void *input, Channel *channel, Writer *payload)
{
    uint32_t type;
    Reader body;
    if (!read_record(input, &type, &body)) {
        return false;
    }
    *channel = type % CHANNEL_COUNT;
    write_varint(payload, type / CHANNEL_COUNT);
    write_block(payload, body.bytes, body.size);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Reader input = reader_of(data, size);
    impostor_serve(write_next, &input);
    return 0;
}
