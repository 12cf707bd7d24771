@tool
@icon("../icons/world.svg")
class_name EarshotWorld
extends Node
## Runs Earshot for its scene: reads the level from the collision shapes, and serves the other Earshot nodes.
##
## Put one in each level. The server runs in this process, and pauses and slows down with the tree. In multiplayer,
## every machine has this node, and the one that is the server runs the match.

@warning_ignore_start("unused_signal") # its host and its relay emit some of them

## The level is baked and the match has begun. Noises that are made before this are lost.
signal started
## The level could not be used, or a dedicated server has gone for good. The same is in Godot's output.
signal stopped(reason: String)
## The local player is to hear one of the world's lines of dialogue. [param variant] says which recording.
signal line_spoken(line: String, speaker: EarshotActor, variant: int)
## On the host: each event of [member client], such as the answer to a question, or an NPC taking to a ladder.
signal event_received(event: Earshot.Event)

const Baking := preload("../editor/baking.gd")
const Host := preload("../session/host.gd")
const LiveLevel := preload("../level/live_level.gd")
const Mixer := preload("../audio/mixer.gd")
const Overlay := preload("../debug/overlay.gd")
const Relay := preload("../session/relay.gd")
const SceneLevel := preload("../level/scene_level.gd")

const GROUP := &"_earshot_worlds"
const NO_LIBRARY := "cannot run, since the addon's library for %s on %s did not load. " \
		+ "Copy all of addons/earshot, with its bin folder, into the project, and open that again."
const NO_LEVEL := "has an empty level. " \
		+ "It takes static bodies, GridMaps and CSG with Use Collision, on the layers of its collision mask."

## Materials, archetypes, kinds of sound, the mix and more. Leave it empty for the defaults.
@export var settings: EarshotSettings
## Bakes the level for shipping, and writes its world for a dedicated server. Save the scene first.
@export_tool_button("Bake", "Bake") var bake_button := func() -> void: Baking.bake_in_background(self)

@export_group("Level")
## The node whose children make the level. Empty for the root of the scene that this node is saved in.
@export var level_root: Node
## What is static and on one of these layers stops sound and sight, and is walked on.
@export_flags_3d_physics var collision_mask := 1:
	set(value):
		collision_mask = value
		update_configuration_warnings()
## For whatever names no material of its own.
@export var default_material := "concrete"
## Maps patterns such as [code]*plank*[/code] to materials. They are tried on the names of visual and physics materials,
## of [GridMap] items, of nodes and of groups.
@export var material_names: Dictionary[String, String] = {}
## Scenes that the game instances later, if they have doors or tuned actors. No others need be listed.
@export var spawnable_scenes: Array[PackedScene] = []

@export_group("Server")
## HOST or HOST:PORT of an [code]earshot-server[/code] that serves this scene's baked world. Empty runs the server in
## this process.
@export_placeholder("In this process") var server_address := ""
## Each player is told only of what it could see or hear. Turn it off to tell all, as suits some cooperative games.
@export var withholding := true
## The same input gives the same match on every run, as tests need. A frame may then wait for a changed level to bake.
@export var repeatable := false

@export_group("Debug")
## Draws the NPCs' cones, routes and beliefs, and what they hear, over the running game. Only the host has those.
@export var show_overlay := false

## A host's token, for a dedicated server that has a key. It is a secret, so it is not saved with the scene.
var token := ""
var is_started := false
## The SDK's own client, for the calls that the nodes leave out. Only the host has one, once the match has begun.
var client: Earshot.Client:
	get:
		return _host.client if _host and _host.is_running else null

var _scene_level: SceneLevel
var _live_level: LiveLevel
var _level: Earshot.Level
var _host: Host
var _relay: Relay
var _mixer: Mixer
var _peer_id := 0
var _nodes: Array[EarshotNode] = []
var _players: Array[EarshotPlayer] = []
var _actors: Dictionary[int, EarshotActor] = {}
var _added: Dictionary[Node, bool] = {}
# Those that have left the tree in this frame. One that is only being reparented stays in the match.
var _left: Dictionary[EarshotNode, bool] = {}
var _warned: Dictionary[String, bool] = {}


func _enter_tree() -> void:
	add_to_group(GROUP)
	if not Engine.is_editor_hint():
		_open.call_deferred() # once the rest of the scene is ready, with whatever its scripts build


func _exit_tree() -> void:
	_close()


func _validate_property(property: Dictionary) -> void:
	if property.name == "default_material":
		EarshotNode._suggest(property, EarshotMaterial.BUILT_IN.keys())
	elif property.name == "bake_button" and not Engine.is_editor_hint():
		property.usage = PROPERTY_USAGE_NONE


func _get_configuration_warnings() -> PackedStringArray:
	if not Earshot.Handles.is_library_loaded():
		return ["This node " + NO_LIBRARY % [OS.get_name(), Engine.get_architecture_name()]]
	if _root().find_children("*", "EarshotWorld").size() > 1:
		return ["This scene has more than one EarshotWorld."]
	return ["This node " + NO_LEVEL] if not LiveLevel.Solids.new(self).has_solid(_root()) else []


## Whether this machine runs the match: it plays alone, or is the multiplayer server.
func is_host() -> bool:
	return _peer_id <= Relay.HOST


## The player of this machine, whom sounds are mixed for; or null.
func local_player() -> EarshotPlayer:
	return player_of(_peer_id)


func player_of(peer: int) -> EarshotPlayer:
	for player: EarshotPlayer in _players:
		if player.peer_id() == peer:
			return player
	return null


## The node of an id from the SDK, or null.
func actor_of(id: int) -> EarshotActor:
	return _actors.get(id)


## From 0 to 1, for a loading screen.
func bake_progress() -> float:
	return _level.get_progress().done if _level else 0.0


## On the host: makes a sound of one of the world's kinds at a place, such as an [code]"explosion"[/code].
func make_noise(kind: String, at: Vector3, gain_db := 0.0, by: EarshotActor = null) -> void:
	_noise_at(kind, {at = at, gain_db = gain_db, actor = by.id if by else 0})


## How a sound at [param source] arrives at [param ear], through the doors as they stand; or null while the level bakes.
func probe(source: Vector3, ear: Vector3) -> Earshot.Hint:
	return _mixer.ask(source, ear) if _mixer else null


## Serves Earshot's inspector to this machine's browser, and returns its address. Its page can make sounds and open
## doors, so keep it out of a game that you release.
func open_inspector() -> String:
	var server := _host.server if _host else null
	if not server:
		_warn(self, "has no server in this process to inspect. A dedicated server has an inspector of its own.")
	elif server.get_info().inspector_port or not server.open_inspector(0):
		return "http://127.0.0.1:%d/" % server.get_info().inspector_port
	else:
		_warn(self, "cannot open the inspector: " + server.last_reason())
	return ""


func _noise_at(kind: String, fields: Dictionary) -> void:
	var found := client.find_name(Earshot.Table.SOUND_KINDS, kind) if client else 0
	if found:
		client.noise(Earshot.NoiseCommand.new(fields.merged({kind = found, placed = true})))
	elif client:
		_warn(self, 'has no kind of sound called "%s".' % kind)


func _server_def() -> Earshot.ServerDef:
	var def := Earshot.Library.new().server_defaults()
	def.no_withholding = not withholding
	def.repeatable = repeatable
	return def


func _root() -> Node:
	if is_instance_valid(level_root):
		return level_root
	return owner if owner else get_parent() if get_parent() else self


func _path_to(node: Node) -> String:
	var is_beneath := _root().is_ancestor_of(node)
	return str(_root().get_path_to(node)) if is_beneath else String(node.name)


# Says it once. `text` is the rest of a sentence about the node, and `key` tells what counts as a repeat.
func _warn(node: Node, text: String, key := "") -> void:
	var message := "Earshot: %s %s" % [_path_to(node), text] if node else "Earshot: " + text
	if (key if key else message) not in _warned:
		_warned[key if key else message] = true
		push_warning(message)


# ---- Opening and closing ----

func _open() -> void:
	if not is_inside_tree() or _relay:
		return
	if not Earshot.Handles.is_library_loaded():
		_fail("%s %s" % [name, NO_LIBRARY % [OS.get_name(), Engine.get_architecture_name()]])
		return
	_relay = Relay.new(self)
	_mixer = Mixer.new(self)
	for child: Node in [_relay, _mixer, Overlay.new(self)]:
		add_child(child, false, INTERNAL_MODE_BACK)
	get_tree().physics_frame.connect(_step)
	get_tree().node_added.connect(_on_node_added)
	get_tree().node_removed.connect(_on_node_removed)
	_start_session()


func _close() -> void:
	if not _relay:
		return
	get_tree().physics_frame.disconnect(_step)
	get_tree().node_added.disconnect(_on_node_added)
	get_tree().node_removed.disconnect(_on_node_removed)
	_end_session()
	_level = null
	_scene_level = null
	_live_level = null
	for child: Node in get_children(true):
		if child is Relay or child is Mixer or child is Overlay:
			child.name = "Closed" # or a relay that came after it would get another path than on the other machines
			child.queue_free()
	_relay = null
	_mixer = null
	get_tree().call_group_flags(SceneTree.GROUP_CALL_DEFERRED, GROUP, &"_adopt_all") # such as a player who goes on


func _start_session() -> void:
	_peer_id = _present_peer_id()
	if is_host() or not _level: # a guest needs its level only for the game's own sounds, so any will do
		_read_level()
	var failure := _scene_level.failure
	if _level and is_host():
		_host = Host.new(self)
		failure = _host.connect_to(server_address, token) if server_address else _host.serve(_level)
	if failure:
		_fail("%s cannot start: %s" % [name, failure])
	else:
		_adopt_all()


func _read_level() -> void:
	var baked_path := SceneLevel.baked_path_of(self)
	var baked := load(baked_path) as SceneLevel.BakedLevel if ResourceLoader.exists(baked_path) else null
	_scene_level = SceneLevel.new(self, baked != null)
	if _scene_level.is_empty():
		_warn(self, NO_LEVEL)
	_level = _scene_level.open(baked)
	_live_level = LiveLevel.new(self, _scene_level)
	_added.clear()
	_live_level.add(_scene_level.unsaved)


func _end_session() -> void:
	if _host:
		_host.close()
	_host = null
	is_started = false
	for node: EarshotNode in _nodes + _left.keys():
		_release(node)
	_relay.restart()
	_mixer.restart()


func _fail(reason: String) -> void:
	push_error("Earshot: " + reason)
	_stop(reason)


func _stop(reason: String) -> void:
	if _relay:
		_end_session()
	stopped.emit(reason)


func _note_started() -> void:
	if not is_started:
		is_started = true
		started.emit()


# A game may host or join after the scene has loaded. One that has lost its host stays a guest until it drops its peer.
func _present_peer_id() -> int:
	var peer := multiplayer.multiplayer_peer
	if not peer:
		return Relay.HOST
	return _peer_id if peer.get_connection_status() == MultiplayerPeer.CONNECTION_DISCONNECTED else peer.get_unique_id()


# ---- Each physics frame, also while the tree is paused: a silent host would be dropped ----

func _step() -> void:
	if _present_peer_id() != _peer_id:
		_end_session()
		_start_session()
	for node: EarshotNode in _left.keys():
		_release(node)
	_take_added()
	var delta := get_physics_process_delta_time() if can_process() else 0.0
	if delta > 0.0:
		_live_level.step(delta)
	# The game's handlers run in these, and may take this node out of the tree.
	var host := _host
	if host:
		host.step(delta)
	if _relay:
		_relay.step()
	if _mixer:
		_mixer.step(delta)


func _on_node_added(node: Node) -> void:
	_added[node] = true
	if node is MultiplayerSynchronizer and EarshotActor.of(node):
		EarshotActor.of(node)._filter_synchronizers()


func _on_node_removed(node: Node) -> void:
	_added.erase(node)
	_live_level.remove(node)


# A frame late, so that a script may place what it has just added.
func _take_added() -> void:
	var added := _added
	_added = {}
	_live_level.add(added.keys().filter(func(node: Node) -> bool:
		return node.get_parent() not in added and _root().is_ancestor_of(node) and not is_ancestor_of(node)))
	for node: Node in added:
		if node is EarshotNode:
			_adopt(node as EarshotNode)


# ---- Its nodes ----

func _adopt_all() -> void:
	if _relay and _level:
		for node: EarshotNode in get_tree().get_nodes_in_group(EarshotNode.GROUP):
			_adopt(node)


# A node belongs to the world whose level it is in, or failing that to any.
func _is_elsewhere(node: EarshotNode) -> bool:
	return not _root().is_ancestor_of(node) and get_tree().get_nodes_in_group(GROUP).any(
			func(other: EarshotWorld) -> bool: return other._root().is_ancestor_of(node))


func _adopt(node: EarshotNode) -> void:
	if node.world or _is_elsewhere(node):
		return
	node.world = self
	_list(node)
	for problem: String in node._problems():
		_warn(node, problem)
	if node is EarshotActor:
		(node as EarshotActor)._filter_synchronizers()
	if _host:
		_host.begin(node)
	_relay.show_latest(node)


func _note_left(node: EarshotNode) -> void:
	_unlist(node)
	_left[node] = true


func _note_returned(node: EarshotNode) -> void:
	if _is_elsewhere(node):
		_release(node)
	else:
		_left.erase(node)
		_list(node)


func _release(node: EarshotNode) -> void:
	if _host:
		_host.end(node)
	_unlist(node)
	_left.erase(node)
	node._client = null
	node.world = null
	if node is EarshotActor:
		(node as EarshotActor)._forget_match()


func _list(node: EarshotNode) -> void:
	_nodes.append(node)
	if node is EarshotPlayer:
		_players.append(node)
	var actor := node as EarshotActor
	if actor:
		actor._take_id(actor.id)


func _unlist(node: EarshotNode) -> void:
	_nodes.erase(node)
	if node is EarshotPlayer:
		_players.erase(node)
	if node is EarshotActor:
		_actors.erase((node as EarshotActor).id)
