// The calls for clients that have no socket of ours.
#include "library/state.h"

#include "proto/sized.h"

static void send_for_client(void *pipe, const EarshotPacket *packet)
{
    packet_pipe_push(pipe, TO_SERVER, packet);
}

static EarshotStatus receive_for_client(void *pipe, EarshotPacket *packet)
{
    EarshotStatus if_empty = packet_pipe_is_deserted(pipe) ? EARSHOT_SERVER_STOPPED : EARSHOT_NOT_FOUND;
    return packet_pipe_pop(pipe, TO_CLIENT, packet) ? EARSHOT_OK : if_empty;
}

static void release_for_client(void *pipe)
{
    packet_pipe_release(pipe);
}

EarshotStatus earshot_connect_local(EarshotClient *client, EarshotServer *server)
{
    if (!client || !server) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    USE_MEMORY(&server->level->memory);
    Peer *peer = peers_add(&server->peers, 0, &(Voucher){.is_local = true});
    if (!peer) {
        return EARSHOT_SERVER_FULL;
    }
    EarshotLink link = {.size = sizeof link,
                        .in_process = true,
                        .send = send_for_client,
                        .receive = receive_for_client,
                        .release = release_for_client,
                        .user = packet_pipe_hold(peer->pipe)};
    return earshot_connect_link(client, &link, NULL);
}

EarshotStatus earshot_server_add_peer(EarshotServer *server, uint64_t peer, const EarshotGrant *grant)
{
    Voucher voucher = {0};
    voucher.has_grant = sized_take(&voucher.grant, sizeof voucher.grant, grant) && grant_is_valid(&voucher.grant);
    if (!server || (grant && !voucher.has_grant)) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    if (peers_find(&server->peers, peer)) {
        return EARSHOT_ID_IN_USE;
    }
    USE_MEMORY(&server->level->memory);
    return peers_add(&server->peers, peer, &voucher) ? EARSHOT_OK : EARSHOT_SERVER_FULL;
}

EarshotStatus earshot_server_remove_peer(EarshotServer *server, uint64_t peer)
{
    Peer *found = server ? peers_find(&server->peers, peer) : NULL;
    if (!found) {
        return server ? EARSHOT_NOT_FOUND : EARSHOT_INVALID_ARGUMENT;
    }
    USE_MEMORY(&server->level->memory);
    peers_remove(&server->peers, found);
    return EARSHOT_OK;
}

EarshotStatus earshot_server_give_packet(EarshotServer *server, uint64_t peer, const uint8_t *bytes, uint32_t length)
{
    EarshotPacket packet;
    if (!server || !packet_from_bytes(&packet, bytes, length)) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    Peer *found = peers_find(&server->peers, peer);
    return !found ? EARSHOT_NOT_FOUND : packet_pipe_push(found->pipe, TO_SERVER, &packet) ? EARSHOT_OK : EARSHOT_BUSY;
}

EarshotStatus earshot_server_take_packet(EarshotServer *server, EarshotPacket *packet)
{
    if (!server || !packet) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    return peers_take(&server->peers, packet) ? EARSHOT_OK : EARSHOT_NOT_FOUND;
}
