@tool
extends RefCounted
## Which nodes are solid, and whether one has changed.

const Materials := preload("materials.gd")

var _world: EarshotWorld
# How often each shape has changed, by its id.
var _revisions: Dictionary[int, int] = {}


func _init(world: EarshotWorld) -> void:
	_world = world


## Nothing in or under a loose body, a character or a door's leaf is a wall.
static func is_loose(node: Node) -> bool:
	return (node is PhysicsBody3D and node is not StaticBody3D) or node.get_children().any(makes_loose)


static func makes_loose(child: Node) -> bool:
	return child is EarshotDoor or child is EarshotPerson


static func mesh_of(shape: CSGShape3D) -> Mesh:
	var transform_and_mesh := shape.get_meshes()
	return transform_and_mesh[1] if transform_and_mesh else null


func is_solid(node: Node) -> bool:
	if node is CSGShape3D:
		return (node as CSGShape3D).use_collision and may_be_solid(node) and _is_on_mask(node)
	if node is StaticBody3D:
		return _is_on_mask(node) and not _is_switched_off(node as StaticBody3D)
	if node is GridMap:
		return _is_on_mask(node)
	return (node is MeshInstance3D or node is MultiMeshInstance3D) and _is_marked_solid(node)


## Now, or once the game has changed its layers.
func may_be_solid(node: Node) -> bool:
	if node is CSGShape3D:
		return node.get_parent() is not CSGShape3D
	return node is StaticBody3D or node is GridMap or is_solid(node)


func has_solid(node: Node) -> bool:
	return not is_loose(node) and (is_solid(node) or node.get_children().any(has_solid))


## The doors and the nodes that may be solid, from [param node] down. It stops counting at [param enough].
func count_in(node: Node, enough: int) -> int:
	if is_loose(node):
		return int(node.get_children().any(func(child: Node) -> bool: return child is EarshotDoor))
	var count := int(may_be_solid(node))
	for child: Node in node.get_children():
		count += count_in(child, enough - count) if count < enough else 0
	return count


## Differs whenever the node's own triangles would, and is far cheaper to get. Empty while it is not solid.
func state_of(node: Node3D) -> Array:
	if node is EarshotDoor:
		return [true]
	if not is_solid(node):
		return []
	if node is StaticBody3D:
		return _state_of_body(node as StaticBody3D)
	if node is GridMap:
		return [node.get(&"data"), (node as GridMap).mesh_library, (node as GridMap).cell_size]
	if node is CSGShape3D:
		return [_digest_of(mesh_of(node as CSGShape3D))]
	if node is MeshInstance3D:
		return [(node as MeshInstance3D).mesh]
	var multimesh := (node as MultiMeshInstance3D).multimesh
	return [multimesh, multimesh.instance_count, multimesh.visible_instance_count] if multimesh else []


func _is_on_mask(node: Node) -> bool:
	return node.get(&"collision_layer") & _world.collision_mask != 0


# Only by its own mode: NPCs still need a level that is disabled while it loads, or a room that is while it is far.
static func _is_switched_off(body: StaticBody3D) -> bool:
	return body.process_mode == Node.PROCESS_MODE_DISABLED and body.disable_mode == StaticBody3D.DISABLE_MODE_REMOVE


# A mesh has no layer. It takes that of a static body which has no shapes, or else counts if it names a material.
func _is_marked_solid(mesh: Node) -> bool:
	var body := mesh.get_parent() as StaticBody3D
	if body:
		return is_solid(body) and body.get_shape_owners().is_empty()
	return not Materials.named_by(mesh).is_empty()


func _state_of_body(body: StaticBody3D) -> Array:
	var state := []
	for shape_owner: int in body.get_shape_owners():
		for i: int in 0 if body.is_shape_owner_disabled(shape_owner) else body.shape_owner_get_shape_count(shape_owner):
			var shape := body.shape_owner_get_shape(shape_owner, i)
			var id := shape.get_instance_id()
			if not shape.changed.is_connected(_on_shape_changed):
				shape.changed.connect(_on_shape_changed.bind(id))
			state.append_array([id, _revisions.get(id), body.shape_owner_get_transform(shape_owner)])
	return state


func _on_shape_changed(id: int) -> void:
	_revisions[id] = _revisions.get(id, 0) + 1


# Godot makes a new mesh whenever CSG may have changed, and often it has not.
static func _digest_of(mesh: Mesh) -> int:
	if mesh and not mesh.has_meta(&"_earshot_digest"):
		mesh.set_meta(&"_earshot_digest", range(mesh.get_surface_count()).map(mesh.surface_get_arrays).hash())
	return mesh.get_meta(&"_earshot_digest") if mesh else 0
