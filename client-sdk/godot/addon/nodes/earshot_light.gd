@tool
@icon("../icons/light.svg")
class_name EarshotLight
extends EarshotNode
## Lets NPCs see by the light of its parent, an [OmniLight3D] or a [SpotLight3D].
##
## It follows the light's place, range, cone, energy and visibility. A scene with one of these is dark away from them,
## down to the world's [member EarshotSettings.ambient_light].

const Outlines := preload("../debug/outlines.gd")

const SEND_EVERY_S := 0.06

## Multiplies the light's energy. At a product of 1, a player beside it is fully lit.
@export_range(0, 10, 0.01) var brightness := 1.0

var _id := 0
var _sent := {}
var _wait_s := 0.0


# Empty while it does not shine.
func _describe() -> Dictionary:
	var light := get_parent() as Light3D
	if not light or light is DirectionalLight3D or not light.is_visible_in_tree():
		return {}
	return {
		at = light.global_position,
		facing = -light.global_basis.z.normalized(),
		range_m = minf(light.get_param(Light3D.PARAM_RANGE), 500.0),
		brightness = clampf(light.light_energy * brightness, 0.0, 100.0),
		cone_deg = 2.0 * (light as SpotLight3D).spot_angle if light is SpotLight3D else 360.0,
	}


func _problems() -> PackedStringArray:
	if get_parent() is OmniLight3D or get_parent() is SpotLight3D:
		return []
	return ["has to be the child of an OmniLight3D or a SpotLight3D. For the sun, set the world's ambient light."]


func _begin() -> void:
	_id = world._host.new_id()
	_sent = {}


func _step(delta: float) -> void:
	_wait_s -= delta
	if _wait_s > 0.0:
		return
	_wait_s = SEND_EVERY_S
	var light := _describe()
	if light.is_empty():
		_end()
	elif light != _sent:
		_client.set_light(Earshot.Light.new(light.merged({id = _id})))
	_sent = light


func _end() -> void:
	if _sent:
		_client.remove_light(_id)


func _outline() -> PackedVector3Array:
	var light := _describe()
	var range_m: float = light.get("range_m", 0.0)
	var cone_deg: float = light.get("cone_deg", 0.0)
	return transform.affine_inverse() * Outlines.fan(range_m, cone_deg)
