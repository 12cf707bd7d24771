extends Usable

const DOORS_LAYER := 4

@export var door: EarshotDoor


func _ready() -> void:
	door.moved.connect(_on_moved)


func prompt() -> String:
	return "shut the door" if door.open > 0.5 else "open the door"


func _use(thief: Thief) -> void:
	door.toggle(thief.actor)


# So that it never swings into a thief.
func _on_moved(open: float) -> void:
	(get_parent() as PhysicsBody3D).set_collision_layer_value(DOORS_LAYER, open == 0.0)
