extends SceneTree
## Turns the project's GDScript warnings into errors, in the addon too, and adds those that ask for types.

const PREFIX := "debug/gdscript/warnings/"
const ALSO := ["untyped_declaration", "unsafe_property_access", "unsafe_method_access"]
const WARN := 1
const ERROR := 2


func _initialize() -> void:
	for property: Dictionary in ProjectSettings.get_property_list():
		var setting: String = property.name
		if setting.begins_with(PREFIX) and property.type == TYPE_INT:
			if ProjectSettings.get_setting(setting) == WARN or setting.trim_prefix(PREFIX) in ALSO:
				ProjectSettings.set_setting(setting, ERROR)
	ProjectSettings.set_setting(PREFIX + "directory_rules", {"res://addons": 1})
	quit(ProjectSettings.save())
