@tool
extends Node
## Gives each machine what its player may know: sounds and hints as the SDK's packs, and the nodes' views. The host's
## own player gets its packs the same way, with no network between.

signal sound_received(sound: Earshot.Sound, hint: Earshot.Hint)

const HOST := 1
const PACK_BYTES := 1000 # fits one datagram
const LOCAL_PACK_BYTES := 16384
const PACK_EVERY_MS := 30
const VIEWS_EVERY_MS := 60
const JOIN_EVERY_MS := 1000

## The client that the local player's packs go into. It never connects.
var ears := Earshot.Client.new()
var sdk := Earshot.Library.new()
var mix_table: Earshot.MixTable

var _world: EarshotWorld
var _tables := PackedByteArray()
# The host's time, on a guest too. By its own clock, all that came after a pause or slow motion would seem too late.
var _now_s := 0.0
var _due_ms: Dictionary[int, int] = {}
# On the host: the views that each peer was last sent, by the node's path from the world.
var _sent: Dictionary[int, Dictionary] = {}
# On a guest: the latest view of each node, since a node may be spawned after its view has come.
var _views: Dictionary[NodePath, Dictionary] = {}
var _has_had_pack := false


func _init(world: EarshotWorld) -> void:
	_world = world
	name = "Relay"
	restart()


## Forgets the match, as when this machine joins another.
func restart() -> void:
	ears.create(Earshot.Options.new())
	mix_table = null
	_tables.clear()
	_sent.clear()
	_views.clear()


func share_tables(tables: PackedByteArray) -> void:
	_tables = tables
	_unpack_tables(tables)
	for peer: int in _peers():
		_on_tables.rpc_id(peer, tables)


func ask_host(method: StringName, arguments: Array) -> void:
	if _is_online():
		multiplayer.rpc(HOST, self, method, arguments)


func show_latest(node: EarshotNode) -> void:
	if _world.get_path_to(node) in _views:
		node._show(_views[_world.get_path_to(node)])


func step() -> void:
	if _world.client:
		_now_s = _world._host.now_s()
		_serve(_world.client)
	elif not _world.is_host() and _is_online() and _is_due(JOIN_EVERY_MS):
		if not _has_had_pack: # also when the host has loaded its scene again, and forgotten this peer
			ask_host(&"_on_join", [mix_table != null])
		_has_had_pack = false
	ears.update(_now_s)
	var event := ears.poll()
	while event and is_inside_tree():
		_handle(event)
		event = ears.poll()


func _is_online() -> bool:
	var peer := multiplayer.multiplayer_peer
	return peer != null and peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED


func _is_due(every_ms: int) -> bool:
	if Time.get_ticks_msec() < _due_ms.get(every_ms, 0):
		return false
	_due_ms[every_ms] = Time.get_ticks_msec() + every_ms
	return true


func _peers() -> Array[int]:
	var connected := multiplayer.get_peers() if _is_online() else PackedInt32Array()
	for peer: int in _sent.keys():
		if peer not in connected:
			_sent.erase(peer)
	return _sent.keys()


func _serve(client: Earshot.Client) -> void:
	var local := _world.local_player()
	if local and local.id:
		ears.unpack(client.pack(local.id, LOCAL_PACK_BYTES), _now_s)
	var are_packs_due := _is_due(PACK_EVERY_MS)
	var are_views_due := _is_due(VIEWS_EVERY_MS)
	for peer: int in _peers():
		var player := _world.player_of(peer)
		if not player or not player.id:
			continue
		if are_views_due:
			_send_views(peer, player)
		var pack := client.pack(player.id, PACK_BYTES) if are_packs_due else PackedByteArray()
		if pack:
			_on_pack.rpc_id(peer, pack, _now_s)


func _send_views(peer: int, listener: EarshotPlayer) -> void:
	var views := {}
	var changes := {}
	for node: EarshotNode in _world._nodes:
		var view := node._view_for(listener)
		if view:
			var path := _world.get_path_to(node)
			views[path] = view
			if view != _sent[peer].get(path, {}):
				changes[path] = view
	for path: NodePath in _sent[peer]:
		if path not in views:
			changes[path] = {}
	_sent[peer] = views
	if changes:
		_on_views.rpc_id(peer, changes)


func _unpack_tables(tables: PackedByteArray) -> void:
	ears.unpack(tables, _now_s)
	mix_table = ears.get_mix_table()


func _actor_of(id: int) -> EarshotActor:
	return _world.local_player() if id == Earshot.SELF else _world.actor_of(id)


func _handle(event: Earshot.Event) -> void:
	if event.type == Earshot.EventType.SOUND:
		sound_received.emit(event.sound.sound, event.sound.hint)
	elif event.type == Earshot.EventType.LINE:
		var line := event.line
		_world.line_spoken.emit(ears.name_text(Earshot.Table.LINES, line.line), _actor_of(line.speaker), line.variant)
	elif _world.is_host():
		pass # its own client has told the NPCs already
	elif event.type == Earshot.EventType.BARK and _actor_of(event.bark.npc) is EarshotNpc:
		(_actor_of(event.bark.npc) as EarshotNpc).barked.emit(event.bark.reason)
	elif event.type == Earshot.EventType.PERCEPT and _actor_of(event.percept.npc) is EarshotNpc:
		(_actor_of(event.percept.npc) as EarshotNpc)._note_percept(event.percept, _actor_of(event.percept.target))


# ---- From the host to a guest ----

@rpc("authority", "reliable")
func _on_tables(tables: PackedByteArray) -> void:
	_unpack_tables(tables)
	_world._note_started()


@rpc("authority", "unreliable")
func _on_pack(pack: PackedByteArray, now_s: float) -> void:
	_now_s = now_s
	_has_had_pack = true
	ears.unpack(pack, _now_s)


@rpc("authority", "reliable")
func _on_views(changes: Dictionary) -> void:
	for path: NodePath in changes:
		var view: Dictionary = changes[path]
		var node := _world.get_node_or_null(path) as EarshotNode
		if view.is_empty():
			_views.erase(path)
			continue
		_views[path] = view
		if node and node.world:
			node._show(view)


# ---- From a guest to the host. A guest acts only through its own player. ----

func _sender() -> EarshotPlayer:
	return _world.player_of(multiplayer.get_remote_sender_id()) if _world.client else null


@rpc("any_peer", "reliable")
func _on_join(has_tables: bool) -> void:
	if _world.client and not (has_tables and multiplayer.get_remote_sender_id() in _sent):
		_sent[multiplayer.get_remote_sender_id()] = {}
		_on_tables.rpc_id(multiplayer.get_remote_sender_id(), _tables)


@rpc("any_peer", "reliable")
func _on_gait(gait: int, is_prone: bool) -> void:
	if _sender() and gait in Earshot.Gait.values():
		_sender().gait = gait as Earshot.Gait
		_sender().is_prone = is_prone


@rpc("any_peer", "reliable")
func _on_noise(kind: String, game_id: int) -> void:
	if _sender() and _world.client.find_name(Earshot.Table.SOUND_KINDS, kind):
		_sender()._noise(kind, 0.0, game_id & 0x7FFFFFFF)


@rpc("any_peer", "reliable")
func _on_door(path: NodePath, open: float) -> void:
	var door := _world.get_node_or_null(path) as EarshotDoor
	if _sender() and door and door._is_in_match() and is_finite(open) and door._is_in_reach_of(_sender()):
		door.move(open, _sender())
