@tool
extends EditorNode3DGizmoPlugin
## An NPC's cones, hearing ranges and patrol, a door's box, a light's reach and a zone's box.

const Outlines := preload("../debug/outlines.gd")


func _init() -> void:
	create_material("outline", Color(1.0, 0.8, 0.25))
	create_material("hearing", Color(0.35, 0.75, 1.0))
	create_material("patrol", Color(0.5, 1.0, 0.55), false, true)


func _get_gizmo_name() -> String:
	return "Earshot"


func _has_gizmo(node: Node3D) -> bool:
	return node is EarshotNode


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var node := gizmo.get_node_3d() as EarshotNode
	var npc := node as EarshotNpc
	# Ranges are long, so those of every guard and lamp at once would hide the level.
	if node is EarshotDoor or node is EarshotZone or _is_selected(node):
		_add(gizmo, node._outline(), "outline")
	if npc and _is_selected(npc):
		_add(gizmo, npc._hearing_outline(), "hearing")
	if npc:
		var stops := PackedVector3Array(npc._patrol_stops().map(func(stop: Dictionary) -> Vector3: return stop.at))
		stops += stops.slice(0, 0 if npc.patrol_back_and_forth else 1)
		_add(gizmo, npc.global_transform.affine_inverse() * Outlines.joined(stops), "patrol")


static func _is_selected(node: Node) -> bool:
	var selected := EditorInterface.get_selection().get_selected_nodes()
	return node in selected or node.get_parent() in selected


func _add(gizmo: EditorNode3DGizmo, lines: PackedVector3Array, material: String) -> void:
	if lines:
		gizmo.add_lines(lines, get_material(material, gizmo))
