@tool
extends RefCounted
## The patrol of an NPC that was added during the match. The SDK takes only a post for one, so this moves its post.

const ARRIVED_M := 0.6

var _stops: Array[Dictionary]
var _index := -1
var _at: Vector3
var _wait_s := 0.0


func _init(stops: Array[Dictionary], back_and_forth: bool) -> void:
	_stops = stops
	if back_and_forth and stops.size() > 2:
		_stops += stops.slice(-2, 0, -1)


func step(npc: EarshotNpc, client: Earshot.Client, delta: float) -> void:
	var offset := npc.feet() - _at
	if Vector2(offset.x, offset.z).length() < ARRIVED_M and absf(offset.y) < 1.5:
		_wait_s -= delta
	if _wait_s < 0.0 or _index < 0:
		_index = (_index + 1) % _stops.size()
		_at = _stops[_index].at
		_wait_s = _stops[_index].wait_s
		client.set_post(Earshot.Post.new({npc = npc.id, at = _at, facing = _stops[_index].facing}))
