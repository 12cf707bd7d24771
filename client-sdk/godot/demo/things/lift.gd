extends AnimatableBody3D
## Goes up and down all night. Earshot takes an AnimatableBody3D for a part of the level, and follows it.

@export var rise_m := 3.4
@export var ride_s := 3.0
@export var wait_s := 3.0

var time_s := 0.0

@onready var _bottom_m := position.y


func _physics_process(delta: float) -> void:
	time_s += delta
	var since_bottom_s := pingpong(time_s, ride_s + wait_s) - wait_s / 2.0
	position.y = _bottom_m + rise_m * smoothstep(0.0, ride_s, since_bottom_s)
