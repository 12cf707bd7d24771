@tool
@abstract
class_name EarshotActor
extends EarshotNode
## A player, an NPC or a prop. It stands for its parent, and faces along its own -Z.

## On a machine that has joined another's match: the local player has come to see this actor, or no longer can.
signal in_view_changed(is_in_view: bool)

const BODY_META := &"_earshot_actor"

## In multiplayer, the [MultiplayerSynchronizer]s under the parent send only to the peers whose players could see it.
## The others hide the parent, since it stands still for them. The host is always sent to.
@export var withheld_when_unseen := true

## The actor's id in the SDK, or 0 until the server knows it.
var id := 0
## The node that this one stands for.
var body: Node3D:
	get:
		return get_parent() as Node3D

var _is_in_view := true
var _is_hidden := false
var _synchronizers := []
# On a guest that owns one of its synchronizers: the other guests who could see it.
var _viewers := PackedInt32Array()
var _teleports := 0
var _posed_as := []


func _enter_tree() -> void:
	if body and not Engine.is_editor_hint():
		body.set_meta(BODY_META, self)
	_filter_synchronizers() # at once, or a MultiplayerSpawner would tell every peer before the world had found it


func _exit_tree() -> void:
	get_parent().remove_meta(BODY_META)
	for synchronizer: Variant in _synchronizers:
		if is_instance_valid(synchronizer):
			(synchronizer as MultiplayerSynchronizer).remove_visibility_filter(_may_replicate_to)


## The actor whose body [param node] is, or is beneath; or null.
static func of(node: Node) -> EarshotActor:
	while node and not node.has_meta(BODY_META):
		node = node.get_parent()
	return node.get_meta(BODY_META) if node else null


## Makes a sound of one of the world's kinds, such as [code]"gunshot"[/code] or [code]"shout"[/code].
func make_noise(kind: String, gain_db := 0.0) -> void:
	_noise(kind, gain_db, 0)


## Moves the parent, with no footsteps on the way.
func teleport(to: Vector3) -> void:
	body.global_position = to
	_teleports += 1


## On the host: whether the player of that multiplayer peer could see this actor.
func is_in_view_of(peer: int) -> bool:
	var listener := world.player_of(peer) if _is_in_match() else null
	if not listener or listener == self:
		return listener == self or (world != null and not world.withholding)
	var known := _client.get_known(listener.id, id)
	return known != null and known.knowledge == Earshot.Knowledge.IN_VIEW


## Where Earshot takes it to be: a character's feet, or a prop's lowest point.
@abstract func feet() -> Vector3


func facing() -> Vector3:
	var forward := -global_basis.z
	return forward.normalized() if forward.is_finite() else Vector3.ZERO


# The key of the world's catalogue that its kind is in, its kind there, and its own changes to that kind.
@abstract func _catalogue() -> String
@abstract func _base_kind() -> String
@abstract func _tuning() -> EarshotResource


func _kind_entry() -> Dictionary:
	var entry := _tuning().to_dictionary().merged({like = _base_kind()})
	entry.erase("name")
	return entry


# Actors that are tuned alike share an entry, so an instance of a spawnable scene finds the one that was made for it.
func _kind_name() -> String:
	if not _tuning():
		return _base_kind()
	return "%s_%s" % [_base_kind().left(12), JSON.stringify(_kind_entry()).md5_text().left(8)]


func _spawn(table: Earshot.Table, fields: Dictionary) -> void:
	var kind := _client.find_name(table, _kind_name())
	if not kind and _tuning():
		world._warn(self, "is tuned, but was not there at the start. List its scene in the world's spawnable_scenes.")
	_take_id(world._host.new_id())
	_posed_as = []
	fields.archetype = kind if kind else _find_name(table, _base_kind())
	fields.merge({actor = id, at = feet(), facing = facing(), name = String(body.name)})
	_client.spawn(Earshot.Spawn.new(fields))


func _take_id(new_id: int) -> void:
	world._actors.erase(id)
	id = new_id
	if id:
		world._actors[id] = self


func _pose(gait := Earshot.Gait.WALK, stance := Earshot.Stance.STANDING) -> void:
	var pose := [feet(), facing(), gait, stance, _teleports]
	if pose != _posed_as:
		_posed_as = pose
		_client.set_pose(Earshot.Pose.new(
				{actor = id, at = pose[0], facing = pose[1], gait = gait, stance = stance, teleports = _teleports}))


func _noise(kind: String, gain_db: float, game_id: int) -> void:
	var found := _find_name(Earshot.Table.SOUND_KINDS, kind) if _is_in_match() else 0
	if found:
		_client.noise(Earshot.NoiseCommand.new({actor = id, kind = found, gain_db = gain_db, game_id = game_id}))


func _is_in_match() -> bool:
	return super() and id != 0


func _problems() -> PackedStringArray:
	if not body:
		return ["has to be the child of the Node3D that it stands for."]
	if is_inside_tree() and not global_basis.get_scale().snappedf(0.01).is_equal_approx(Vector3.ONE):
		return ["is scaled, which Earshot ignores. Scale the mesh instead, and give the size in its tuning."]
	return []


func _end() -> void:
	if id:
		_client.remove(id)


func _forget_match() -> void:
	id = 0
	_viewers.clear()
	_set_in_view(true)


# ---- What the other machines are told ----

func _view_for(listener: EarshotPlayer) -> Dictionary:
	var view := {id = id, in_view = is_in_view_of(listener.peer_id())}
	if listener.peer_id() in _senders():
		view.viewers = PackedInt32Array(Array(multiplayer.get_peers()).filter(is_in_view_of))
	return view


func _show(view: Dictionary) -> void:
	var new_id: int = view.id
	var is_in_view: bool = view.in_view
	_take_id(new_id)
	_viewers = view.get("viewers", PackedInt32Array())
	if is_in_view != _is_in_view:
		_set_in_view(is_in_view)
		in_view_changed.emit(is_in_view)


# A body that is no longer replicated stands where it was last seen, and is neither to be seen nor to be walked into.
func _set_in_view(is_in_view: bool) -> void:
	_is_in_view = is_in_view
	var is_hidden := not is_in_view and _senders().any(func(peer: int) -> bool: return peer != world._peer_id)
	if is_hidden == _is_hidden or not body:
		return
	_is_hidden = is_hidden
	body.visible = not is_hidden
	var solid := body as PhysicsBody3D
	if solid:
		PhysicsServer3D.body_set_collision_layer(solid.get_rid(), 0 if is_hidden else solid.collision_layer)


func _filter_synchronizers() -> void:
	_synchronizers.clear()
	if Engine.is_editor_hint() or not withheld_when_unseen or not body:
		return
	_synchronizers = body.find_children("*", "MultiplayerSynchronizer", true, false)
	for synchronizer: MultiplayerSynchronizer in _synchronizers:
		synchronizer.add_visibility_filter(_may_replicate_to)
		synchronizer.update_visibility()


# The peers that own its synchronizers.
func _senders() -> Array[int]:
	var peers: Array[int] = []
	for synchronizer: Variant in _synchronizers:
		if is_instance_valid(synchronizer):
			peers.append((synchronizer as Node).get_multiplayer_authority())
	return peers


# Godot asks about peer 0 to learn whether all may know.
func _may_replicate_to(peer: int) -> bool:
	if multiplayer.is_server():
		return peer != 0 and is_in_view_of(peer)
	return peer == MultiplayerPeer.TARGET_PEER_SERVER or peer in _viewers
