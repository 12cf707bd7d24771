// Messages to a real match from a host and a player that have joined. Each is a byte of choices, a type, a length
// and a body, so that most inputs get as far as a handler.
#include "fuzz.h"
#include "network/forger.h"

enum {
    AS_PLAYER = 1,
    ON_STATE_CHANNEL = 2,
    THEN_TICK = 4,
    UNFRAMED = 8,
    UNSEALED = 16,
};

static void send_next(Forger *forgers, Reader *input)
{
    uint8_t head[3], body[32], bytes[64];
    read_bytes(input, head, sizeof head);
    size_t size = min_u32(head[2] % sizeof body, (uint32_t)input->size);
    read_bytes(input, body, size);
    Writer payload = writer_into(bytes, sizeof bytes);
    write_varint(&payload, head[1] % RECORD_LIMIT);
    (head[0] & UNFRAMED ? write_bytes : write_block)(&payload, body, size);

    Forger *forger = &forgers[head[0] & AS_PLAYER];
    Channel channel = head[0] & ON_STATE_CHANNEL ? CHANNEL_STATE : CHANNEL_CONTROL;
    if (head[0] & UNSEALED) {
        local_match_inject(forger->table->local, forger->seat->sdk, channel, reader_of(bytes, payload.size));
    } else {
        forger_send(forger, channel, reader_of(bytes, payload.size));
    }
    if (head[0] & THEN_TICK) {
        table_tick(forger->table);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Table *table;
    static Forger forgers[2];
    table = table ? table : table_open(TWO_ROOMS(GUARD_AT(3, 0)), NULL);
    table_reset(table, NULL, 1);
    forger_join(&forgers[0], table, EARSHOT_ROLE_HOST);
    forger_join(&forgers[AS_PLAYER], table, EARSHOT_ROLE_PLAYER);
    forger_send_record(&forgers[0], RECORD_SPAWN,
                       SIZED(EarshotSpawn, .actor = 1, .flags = EARSHOT_SPAWN_LISTENS, .at = at(5, 0)));
    for (Reader input = reader_of(data, size); input.size && !input.failed;) {
        send_next(forgers, &input);
    }
    table_tick(table);
    return 0;
}
