@tool
@icon("../icons/door.svg")
class_name EarshotDoor
extends EarshotNode
## Makes its parent the leaf of a door, a window or a wall that can be destroyed.
##
## Place the parent as it is when shut, with its origin at the hinge. The doorway is the box round its collision shapes.
## In multiplayer, each machine has the door as its player last saw or heard it.

## It has been moved, by the game or by an NPC.
signal moved(open: float)
signal destroyed

enum Kind {
	DOOR,
	## Nobody walks through it.
	WINDOW,
	## Nobody opens it, but it can be destroyed.
	WALL,
}

const Outlines := preload("../debug/outlines.gd")
const Shapes := preload("../level/shapes.gd")

const REACH_M := 3.0
# For this long after the game has changed it, what the server says may be an echo of an earlier change.
const ECHO_S := 0.4

@export var kind := Kind.DOOR
## One of the world's materials.
@export var material := "wood"
## From 0, shut, to 1. Setting it is nobody's doing; [method move] names who does it.
@export_range(0, 1) var open := 0.0:
	set(value):
		value = clampf(value, 0.0, 1.0)
		if value != open:
			open = value
			_has_changed = true
			if world and _leaf(): # before the game animates it
				_shut_at = _shut()
			set_physics_process(not Engine.is_editor_hint())
			moved.emit(open)
## Neither NPCs nor [method move] open it.
@export var locked := false:
	set(value):
		_has_changed = _has_changed or value != locked
		locked = value

@export_group("Motion")
## How far the parent turns about its Y axis as it opens. Leave this and [member slide] at 0 to animate it yourself.
@export_range(-180, 180, 1, "suffix:°") var swing_deg := 90.0
## How far the parent moves, along its own axes, as it opens.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var slide := Vector3.ZERO
@export_range(0.01, 5, 0.01, "suffix:s") var seconds := 0.4

var is_destroyed := false

# What the server calls it, and its number for that.
var _name := ""
var _number := 0
# Until it first opens, the doorway goes wherever the game puts the leaf.
var _shut_at: Variant = null
var _shown := 0.0
var _has_changed := false
var _mover := 0
var _sent := {}
var _echo_s := 0.0
var _server_has_news := false
var _at_start := {}


func _ready() -> void:
	set_physics_process(open != 0.0 and not Engine.is_editor_hint())
	_at_start = {open = open, locked = locked, destroyed = false}


func _validate_property(property: Dictionary) -> void:
	if property.name == "material":
		_suggest(property, EarshotMaterial.BUILT_IN.keys())


func _physics_process(delta: float) -> void:
	_shown = move_toward(_shown, open, delta / seconds)
	set_physics_process(_shown != open)
	if not _leaf():
		return
	_shut_at = _shut()
	if swing_deg or slide:
		var eased := smoothstep(0.0, 1.0, _shown)
		_leaf().transform = _shut() * Transform3D(Basis(Vector3.UP, deg_to_rad(swing_deg) * eased), slide * eased)


## Has [param by] open or shut it, which NPCs may hear. A locked door stays as it is. A player on another machine may
## call this too, from within 3 m.
func move(to_open: float, by: EarshotActor) -> void:
	if world and not world.is_host():
		world._relay.ask_host(&"_on_door", [world.get_path_to(self), to_open])
	elif not locked:
		_mover = by.id if by else 0
		open = to_open


func toggle(by: EarshotActor) -> void:
	move(0.0 if open > 0.5 else 1.0, by)


## Breaks it for good, loudly. The parent is hidden, and no longer collides.
func destroy(by: EarshotActor = null) -> void:
	_command(_send_move.bind(1.0, by.id if by else 0, Earshot.DoorFlag.DESTROY))


func _leaf() -> Node3D:
	return get_parent() as Node3D


func _shut() -> Transform3D:
	return _leaf().transform if _shut_at == null else _shut_at


func _doorway() -> Transform3D:
	return _shut() if _leaf().top_level else Shapes.global_of(_leaf().get_parent()) * _shut()


# In the leaf's own space.
func _box() -> AABB:
	return Shapes.bounds_of(Shapes.corners_of(_leaf())) if _leaf() else AABB()


func _is_in_reach_of(actor: EarshotActor) -> bool:
	var centre := _doorway() * _box().get_center()
	return centre.distance_to(actor.feet() + Vector3.UP) <= REACH_M


# The rest of its entry among the world's doors. How it stands is sent as it begins, so that all instances share a part.
func _entry() -> Dictionary:
	var kind_name: String = Kind.find_key(kind)
	return {kind = kind_name.to_lower(), material = material}


func _problems() -> PackedStringArray:
	if not _box().has_volume():
		return ["has to be the child of a body with a collision shape, which gives the size of the doorway."]
	return []


func _is_in_match() -> bool:
	return super() and _number != 0


func _begin() -> void:
	_end()
	_name = world._host.placer.name_of(self)
	_sent = {}
	_has_changed = true


# It has none until its part has been placed, and gets another if that is read again.
func _find_number() -> void:
	if _name != world._host.placer.name_of(self):
		_begin()
	if not _number:
		_number = _client.find_name(Earshot.Table.DOORS, _name)
	if _number:
		world._host.doors[_number] = self


func _step(delta: float) -> void:
	_echo_s -= delta
	if _has_changed:
		_send()
	elif _server_has_news and _echo_s <= 0.0:
		_server_has_news = false
		var door := _client.get_door(_number)
		if door:
			_show({open = door.open, locked = door.locked, destroyed = door.destroyed})
			_sent = {open = open, locked = locked}


func _send() -> void:
	if is_destroyed and not _sent:
		_send_move(1.0, 0, Earshot.DoorFlag.SILENT | Earshot.DoorFlag.DESTROY)
	elif open != _sent.get("open", NAN) and kind != Kind.WALL and not is_destroyed:
		_send_move(open, _mover, 0 if _sent else Earshot.DoorFlag.SILENT)
	if locked != _sent.get("locked", false):
		_client.lock_door(_number, locked)
	_sent = {open = open, locked = locked}
	_has_changed = false
	_mover = 0
	_echo_s = ECHO_S


func _send_move(to_open: float, by: int, flags: int) -> void:
	_client.move_door(Earshot.DoorMove.new({actor = by, door = _number, open = to_open, flags = flags}))


func _end() -> void:
	world._host.doors.erase(_number)
	_number = 0


func _view_for(listener: EarshotPlayer) -> Dictionary:
	var known := _client.get_known_door(listener.id, _number) if _is_in_match() else null
	return {open = known.open, locked = known.locked, destroyed = known.destroyed} if known else _at_start


func _show(view: Dictionary) -> void:
	open = view.open
	locked = view.locked
	_has_changed = false
	if view.destroyed and not is_destroyed:
		is_destroyed = true
		_leaf().visible = false
		_leaf().process_mode = PROCESS_MODE_DISABLED
		destroyed.emit()


func _outline() -> PackedVector3Array:
	return transform.affine_inverse() * Outlines.box(_box())
