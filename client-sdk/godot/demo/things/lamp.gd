extends Usable
## Guards see by its light for as long as that is visible, which the EarshotLight under it notices by itself.

@onready var _light: Light3D = $Light


func prompt() -> String:
	return "put out the lamp" if _light.visible else "light the lamp"


func _use(_thief: Thief) -> void:
	_light.visible = not _light.visible
