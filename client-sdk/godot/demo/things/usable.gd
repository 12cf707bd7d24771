@abstract
class_name Usable
extends Area3D
## Something that a thief can look at and use.

const REACH_M := 2.6


## What using it would do; empty if nothing.
@abstract func prompt() -> String


## On the host.
@abstract func _use(thief: Thief) -> void


## On the thief's own machine.
func use(_thief: Thief) -> void:
	_request.rpc_id(1)


@rpc("any_peer", "call_local", "reliable")
func _request() -> void:
	var thief := Thief.of_peer(get_tree(), multiplayer.get_remote_sender_id())
	if thief and prompt() and thief.global_position.distance_to(global_position) < 2.0 * REACH_M:
		_use(thief)
