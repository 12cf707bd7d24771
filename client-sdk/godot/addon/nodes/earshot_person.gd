@tool
@abstract
class_name EarshotPerson
extends EarshotActor
## What players and NPCs share. Their feet are at the bottom of the parent's collision shapes, or else at this node.

signal life_changed(life: Earshot.Life)

const Shapes := preload("../level/shapes.gd")

const EYE_SHARE := 0.92

## Changes to its archetype, for this one alone.
@export var tuning: EarshotArchetype:
	set(value):
		if tuning and tuning.changed.is_connected(_changed):
			tuning.changed.disconnect(_changed)
		tuning = value
		if tuning:
			tuning.fallback_like = _base_kind()
			tuning.changed.connect(_changed)
		_changed()
## The players' team that it is on. With 0, its faction decides who its enemies are.
@export_range(0, 65535) var team := 0:
	set(value):
		team = value
		if _is_in_match():
			_client.set_team(id, team)

## How it moves. Footsteps follow this or its speed, whichever is louder, and crouching also makes it harder to see.
var gait := Earshot.Gait.WALK
var is_prone := false
## Change it with [method set_life].
var life := Earshot.Life.AWAKE

var _sole_y := NAN
var _untuned: EarshotArchetype


## One who is knocked out wakes after [param seconds], or with 0 never.
func set_life(new_life: Earshot.Life, seconds := 0.0) -> void:
	_command(func() -> void: _client.set_life(id, new_life, seconds))


## Reports a wound, which alarms an NPC.
func damage(attacker: EarshotActor = null) -> void:
	if _is_in_match():
		_client.damage(attacker.id if attacker else 0, id)


func feet() -> Vector3:
	if is_nan(_sole_y) or Engine.is_editor_hint():
		var corners := Shapes.corners_of(body)
		_sole_y = Shapes.bounds_of(corners).position.y if corners else position.y
	return Shapes.global_of(body) * Vector3(position.x, _sole_y, position.z)


func _catalogue() -> String:
	return "archetypes"


func _tuning() -> EarshotResource:
	return tuning


# Its archetype, as far as that is known without a server.
func _traits() -> EarshotArchetype:
	if not tuning and not _untuned:
		_untuned = EarshotArchetype.new()
	var traits := tuning if tuning else _untuned
	traits.fallback_like = _base_kind()
	return traits


# Its ears are there too.
func _eye() -> Vector3:
	var traits := _traits()
	var height_m := traits.body_crouch_height_m if gait == Earshot.Gait.CROUCH else traits.body_height_m
	return feet() + Vector3.UP * EYE_SHARE * (traits.body_prone_height_m if is_prone else height_m)


func _send_pose() -> void:
	var stance := Earshot.Stance.CROUCHING if gait == Earshot.Gait.CROUCH else Earshot.Stance.STANDING
	_pose(gait, Earshot.Stance.PRONE if is_prone else stance)


func _note_life(new_life: Earshot.Life) -> void:
	if new_life != life:
		life = new_life
		life_changed.emit(life)


func _view_for(listener: EarshotPlayer) -> Dictionary:
	var view := super(listener)
	return view.merged({life = life}) if view.in_view else view


func _show(view: Dictionary) -> void:
	super(view)
	var new_life: Earshot.Life = view.get("life", life)
	_note_life(new_life)
