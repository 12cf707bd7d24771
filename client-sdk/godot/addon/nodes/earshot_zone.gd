@tool
@icon("../icons/zone.svg")
class_name EarshotZone
extends EarshotNode
## A box of ambient noise, darkness or smoke. It may move and turn about Y, and has no effect while it is hidden.

const Outlines := preload("../debug/outlines.gd")

@export_custom(PROPERTY_HINT_NONE, "suffix:m") var size := Vector3(4, 3, 4):
	set(value):
		size = value.abs()
		_changed()
## The ambient noise that a sound has to beat at an ear inside it. A step has 58 dB at 1 m.
@export_range(0, 200, 1, "suffix:dB") var noise_db := 0.0
## How far outside the box that noise fades to nothing.
@export_range(0, 250, 0.1, "suffix:m") var noise_fade_m := 0.0
## The share of the ambient light that is missing inside it.
@export_range(0, 1) var darkness := 0.0
## How thick its smoke or foliage is. At 1, each metre takes about two thirds of the view.
@export_range(0, 100, 0.01, "suffix:/m") var obscurance_per_m := 0.0

var _id := 0
var _sent := []


func _problems() -> PackedStringArray:
	if is_inside_tree() and not global_basis.y.normalized().snappedf(0.01).is_equal_approx(Vector3.UP):
		return ["is tilted, but a zone turns only about Y."]
	return []


func _begin() -> void:
	_id = world._host.new_id()
	_sent = []


func _step(_delta: float) -> void:
	var state := [global_transform, size, noise_db, noise_fade_m, darkness, obscurance_per_m]
	if not is_visible_in_tree():
		state.clear()
		_end()
	elif state != _sent:
		var volume := Earshot.Volume.new({centre = global_position, yaw_deg = global_rotation_degrees.y})
		volume.half_m = size * global_basis.get_scale().abs() / 2.0
		_client.set_zone(Earshot.Zone.new({id = _id, volume = volume, noise_db = noise_db, noise_fade_m = noise_fade_m,
				darkness = darkness, obscurance_per_m = obscurance_per_m}))
	_sent = state


func _end() -> void:
	if _sent:
		_client.remove_zone(_id)


func _outline() -> PackedVector3Array:
	return Outlines.box(AABB(size / -2.0, size))
