class_name Pickup
extends Usable
## A gem, or a bottle to throw.

signal taken

@export var is_gem := false


func _process(delta: float) -> void:
	if is_gem:
		rotate_y(delta)


func prompt() -> String:
	return "" if not visible else "take the gem" if is_gem else "take the bottle"


func _use(thief: Thief) -> void:
	visible = false
	thief.bottles += int(not is_gem)
	taken.emit()
