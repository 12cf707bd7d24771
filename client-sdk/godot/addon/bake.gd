extends SceneTree
## Bakes levels without the editor:
## [codeblock lang=text]
## godot --headless --script addons/earshot/bake.gd -- res://level.tscn
## [/codeblock]

const Baking := preload("editor/baking.gd")


func _initialize() -> void:
	var paths := Array(OS.get_cmdline_user_args())
	if paths.is_empty():
		printerr("usage: godot --headless --script addons/earshot/bake.gd -- SCENE...")
	quit(2 if paths.is_empty() else 0 if paths.all(_bake) else 1)


# The scene stays out of the tree, so the game does not start.
func _bake(path: String) -> bool:
	var scene := load(path) as PackedScene if ResourceLoader.exists(path) else null
	if not scene:
		printerr("Earshot: %s is not a scene." % path)
		return false
	var instance := scene.instantiate()
	var worlds := instance.find_children("*", "EarshotWorld")
	if worlds.is_empty():
		printerr("Earshot: %s has no EarshotWorld." % path)
	var is_baked := not worlds.is_empty() and Baking.bake(worlds[0] as EarshotWorld)
	instance.free()
	return is_baked
