@tool
extends RefCounted
## Runs the match, on the one machine that does: steps the server, and passes between it and the nodes.

const Placer := preload("../level/placer.gd")

# The member of each that has its `npc`.
const NPC_EVENTS: Dictionary[Earshot.EventType, StringName] = {
	Earshot.EventType.ALERT: &"alert",
	Earshot.EventType.PERCEPT: &"percept",
	Earshot.EventType.BARK: &"bark",
	Earshot.EventType.ACTIVITY: &"intent",
	Earshot.EventType.HEARD: &"heard",
}

var client := Earshot.Client.new()
## Null where the server is a dedicated one.
var server: Earshot.Server
var placer: Placer
var is_running := false
var doors: Dictionary[int, EarshotDoor] = {}
## The NPCs of the world's own, by name, until the server has said what ids it gave them.
var unmatched_npcs: Dictionary[String, EarshotNpc] = {}

var _world: EarshotWorld
var _sdk := Earshot.Library.new()
var _last_id := Earshot.SELF # which a relayed pack keeps for its listener
var _complaints := PackedStringArray()
var _is_connected := false
var _has_reset := false
var _is_closed := false


func _init(world: EarshotWorld) -> void:
	_world = world
	client.create(Earshot.Options.new({role = Earshot.Role.HOST, name = "Godot"}), _note_log)


## Each of these returns why it failed, or nothing.
func serve(level: Earshot.Level) -> String:
	server = Earshot.Server.new()
	if not server.create(level, _world._server_def(), "", _note_log):
		return server.last_reason()
	return client.last_reason() if client.connect_local(server) else ""


func connect_to(address: String, token: String) -> String:
	var port := address.get_slice(":", 1) if ":" in address else str(Earshot.DEFAULT_PORT)
	if not port.is_valid_int() or port.to_int() < 1 or port.to_int() > 65535:
		return '"%s" is not a server\'s address. Write HOST or HOST:PORT.' % address
	return client.last_reason() if client.connect_to(address.get_slice(":", 0), port.to_int(), token) else ""


func close() -> void:
	is_running = false
	_is_closed = true
	placer = null
	client.disconnect_from()


func new_id() -> int:
	_last_id += 1
	return _last_id


## A server in this process keeps the game's time, and a dedicated one its own.
func now_s() -> float:
	return server.get_info().time_s if server else _sdk.clock_s()


func begin(node: EarshotNode) -> void:
	if is_running and (node is not EarshotActor or (node as EarshotActor).body):
		node._client = client
		node._begin()


func end(node: EarshotNode) -> void:
	if node._client:
		node._end()
		node._client = null


## [param delta] is 0 while the game is paused.
func step(delta: float) -> void:
	if is_running and delta > 0.0:
		_step_nodes(delta)
	client.flush()
	if server:
		server.step(delta)
	client.update(now_s())
	_match_npcs()
	var event := client.poll()
	while event and not _is_closed:
		_world.event_received.emit(event)
		if not _is_closed:
			_handle(event)
		event = client.poll()
	for complaint: String in _complaints if _is_connected else PackedStringArray():
		_world._warn(null, complaint)
	_complaints.clear()


func _step_nodes(delta: float) -> void:
	for node: EarshotNode in _world._nodes.duplicate():
		if not is_instance_valid(node) or not node._client or not node.is_inside_tree():
			continue
		if node is EarshotDoor:
			(node as EarshotDoor)._find_number()
		if node._is_in_match():
			node._send_waiting()
			node._step(delta)


# What goes wrong with the link is said once, from its event.
func _note_log(level: Earshot.LogLevel, text: String) -> void:
	if level == Earshot.LogLevel.WARNING:
		_complaints.append(text)


func _match_npcs() -> void:
	var index := 0
	var actor := client.actor_at(index) if unmatched_npcs else null
	while actor:
		var npc_name := client.name_text(Earshot.Table.NPCS, actor.name) if actor.kind == Earshot.Kind.NPC else ""
		if npc_name in unmatched_npcs:
			var npc: Variant = unmatched_npcs[npc_name]
			unmatched_npcs.erase(npc_name)
			if is_instance_valid(npc) and npc._name == npc_name:
				(npc as EarshotNpc)._matched(actor.id)
			else:
				client.remove(actor.id)
		index += 1
		actor = client.actor_at(index)
	if is_running and unmatched_npcs.is_empty():
		_world._note_started()


func _handle(event: Earshot.Event) -> void:
	match event.type:
		Earshot.EventType.CONNECTED:
			_note_connected(event.connected)
		Earshot.EventType.RECONNECTING, Earshot.EventType.DISCONNECTED:
			_note_loss(event.ended.reason, event.type == Earshot.EventType.DISCONNECTED)
		Earshot.EventType.DOOR:
			if event.door.door in doors:
				doors[event.door.door]._server_has_news = true
		Earshot.EventType.LIFE:
			var person := _world.actor_of(event.life.actor) as EarshotPerson
			if person:
				person._note_life(event.life.life)
		_ when event.type in NPC_EVENTS:
			_tell_npc(event)


func _tell_npc(event: Earshot.Event) -> void:
	var about: Variant = event.get(NPC_EVENTS[event.type])
	var npc := _world.actor_of(about.npc) as EarshotNpc
	if not npc:
		return
	match event.type:
		Earshot.EventType.ALERT:
			npc._note_alert(event.alert.level)
		Earshot.EventType.PERCEPT:
			npc._note_percept(event.percept, _world.actor_of(event.percept.target))
		Earshot.EventType.BARK:
			npc.barked.emit(event.bark.reason)
		Earshot.EventType.ACTIVITY:
			npc.intent_changed.emit(event.intent)
		Earshot.EventType.HEARD:
			var kind := client.name_text(Earshot.Table.SOUND_KINDS, event.heard.kind)
			npc.heard.emit(event.heard.believed_at, kind, _world.actor_of(event.heard.emitter))


func _note_connected(connected: Earshot.Connected) -> void:
	_is_connected = true
	if not server and not _has_reset: # it may still hold the match of an earlier run of the game
		_has_reset = true
		client.reset_match()
		return
	_world._relay.share_tables(client.pack_tables())
	if not connected.resumed or not is_running:
		_start_match()
	elif connected.restored:
		_rematch_npcs()


func _start_match() -> void:
	is_running = true
	doors.clear()
	placer = Placer.new(_world, client)
	# Those whose nodes have gone stay null, and are removed.
	unmatched_npcs.clear()
	for npc_name: String in _world._scene_level.npc_names:
		if client.find_name(Earshot.Table.NPCS, npc_name):
			unmatched_npcs[npc_name] = null
	for node: EarshotNode in _world._nodes:
		begin(node)


# A server that has restarted gives the world's NPCs new ids.
func _rematch_npcs() -> void:
	for node: EarshotNode in _world._nodes:
		if node is EarshotNpc and (node as EarshotNpc)._name:
			node._begin()


func _note_loss(reason: Earshot.Status, is_final: bool) -> void:
	if reason == Earshot.Status.MATCH_RESET:
		return
	var why := server.get_info().failure.text if server else ""
	why = why if why else client.get_connection().explanation
	var message := "the level cannot be used: %s" % why
	if not server:
		message = "%s the server at %s: %s" % ["lost" if is_running else "cannot reach", _world.server_address, why]
	if _is_connected or not is_running:
		push_error("Earshot: %s%s" % [message, "" if is_final else ". Trying again."])
	_is_connected = false
	if is_final:
		_world._stop(message)
