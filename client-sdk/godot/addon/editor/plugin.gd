@tool
extends EditorPlugin
## The editor's extras. The nodes work without this.

const Gizmos := preload("gizmos.gd")
const InspectorLink := preload("inspector_link.gd")

var _gizmos: Gizmos
var _link: InspectorLink
var _button: Button


func _enter_tree() -> void:
	_gizmos = Gizmos.new()
	_link = InspectorLink.new()
	_button = Button.new()
	_button.text = "Inspect"
	# From its text, since in a fresh checkout nothing has been imported yet.
	var icon := FileAccess.get_file_as_string("res://addons/earshot/icons/world.svg")
	_button.icon = DPITexture.create_from_string(icon, EditorInterface.get_editor_scale())
	_button.tooltip_text = "Play the scene, and open Earshot's inspector in the browser: who hears what, and why."
	_button.theme_type_variation = &"FlatButton"
	_button.pressed.connect(_link.inspect)
	add_node_3d_gizmo_plugin(_gizmos)
	add_debugger_plugin(_link)
	add_control_to_container(CONTAINER_SPATIAL_EDITOR_MENU, _button)
	EditorInterface.get_selection().selection_changed.connect(_refresh)
	get_undo_redo().version_changed.connect(_refresh)


func _exit_tree() -> void:
	get_undo_redo().version_changed.disconnect(_refresh)
	EditorInterface.get_selection().selection_changed.disconnect(_refresh)
	remove_control_from_container(CONTAINER_SPATIAL_EDITOR_MENU, _button)
	remove_debugger_plugin(_link)
	remove_node_3d_gizmo_plugin(_gizmos)
	_button.free()


# A node's gizmo and warnings depend on other nodes too, such as its parent's shapes and its patrol.
func _refresh() -> void:
	get_tree().call_group(EarshotNode.GROUP, &"_changed")
	get_tree().call_group(EarshotWorld.GROUP, &"update_configuration_warnings")
