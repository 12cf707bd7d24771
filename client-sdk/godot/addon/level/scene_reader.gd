@tool
extends RefCounted
## Walks a scene, in the tree or not, and sorts what is solid in it into pieces.

const Materials := preload("materials.gd")
const Piece := preload("piece.gd")
const Shapes := preload("shapes.gd")

const PART_GROUP := &"earshot_part"
# Further instances join whatever they are in, which leaves the server room for the parts that the game adds.
const MAX_INSTANCES := 1024
const BOUNDARY_MARGIN_M := 16.0

var pieces: Array[Piece] = []
var nodes: Array[EarshotNode] = []
## Leaves out the nodes that scripts have added, and lists them in [member unsaved].
var saved_only := false
var unsaved: Array[Node] = []

var _world: EarshotWorld
var _materials: Materials
var _shape_faces: Dictionary[Shape3D, PackedVector3Array] = {}
var _boundaries: Array[Callable] = []


func _init(world: EarshotWorld) -> void:
	_world = world
	_materials = Materials.new(world)


## Nothing in or under a loose body, a character or a door's leaf is a wall.
static func is_loose(node: Node) -> bool:
	if node is PhysicsBody3D and node is not StaticBody3D:
		return true
	return node.get_children().any(func(child: Node) -> bool:
		return child is EarshotDoor or child is EarshotNpc or child is EarshotPlayer)


## Whether reading would find anything, at a fraction of the cost.
func has_solid(node: Node) -> bool:
	return not is_loose(node) and (_is_solid(node) or node.get_children().any(has_solid))


## Returns the piece of whatever is in no part. With [param as_part] that is empty.
func read(root: Node, as_part: bool) -> Piece:
	var fixed := Piece.new()
	_visit(root, fixed, Shapes.global_of(root.get_parent()), as_part, true)
	if _boundaries:
		var bounds := _bounds([fixed] as Array[Piece] + pieces).grow(BOUNDARY_MARGIN_M)
		for add_boundary: Callable in _boundaries:
			add_boundary.call(bounds)
		_boundaries.clear()
	return fixed


func _visit(node: Node, piece: Piece, above: Transform3D, as_part: bool, is_root: bool) -> void:
	if not is_root and saved_only and not node.owner:
		unsaved.append(node)
		return
	if is_loose(node):
		_visit_loose(node, piece, above)
		return
	var spatial := node as Node3D
	if not spatial or spatial.top_level:
		above = piece.frame.inverse()
	var transform := above * spatial.transform if spatial else above
	if not Piece.is_usable(transform):
		if has_solid(node):
			_world._warn(node, "is scaled to nothing, so it is left out of the level.")
		return
	var is_part := as_part or (not is_root and _is_part(node))
	if is_part:
		var global := piece.frame * transform
		piece = _part_at(node, global)
		transform = _rounded(piece.frame.basis.inverse() * global.basis)
	if _is_solid(node):
		_add_solid(spatial, piece, transform)
	if node is EarshotNode:
		nodes.append(node)
	for child: Node in node.get_children():
		_visit(child, piece, transform, false, false)
	if is_part and not (piece.is_empty() and piece.sources.is_empty()):
		pieces.append(piece)


func _visit_loose(body: Node, piece: Piece, above: Transform3D) -> void:
	for node: Node in body.find_children("*", "Node3D", true, saved_only):
		if node is EarshotNode:
			nodes.append(node)
		var door := node as EarshotDoor
		if door and door.get_parent() == body and door._box().has_volume():
			piece.add_door(door, above * door._shut(), door._box())


func _is_part(node: Node) -> bool:
	var is_instance := not node.scene_file_path.is_empty() and pieces.size() < MAX_INSTANCES
	return node is Node3D and (is_instance or node is AnimatableBody3D or node.is_in_group(PART_GROUP))


static func _part_at(anchor: Node, global: Transform3D) -> Piece:
	var piece := Piece.new()
	piece.anchor = anchor
	piece.frame = Piece.frame_of(global)
	piece.scale = global.basis.get_scale()
	return piece


# So that instances of one scene get the very same triangles, however each is turned.
static func _rounded(basis: Basis) -> Transform3D:
	for axis: int in 3:
		basis[axis] = basis[axis].snappedf(1e-4) + Vector3.ZERO # which turns -0 into 0
	return Transform3D(basis)


func _is_solid(node: Node) -> bool:
	if node is MeshInstance3D or node is MultiMeshInstance3D:
		return _is_marked_solid(node)
	if node is CSGShape3D:
		return (node as CSGShape3D).use_collision and node.get_parent() is not CSGShape3D and _is_on_mask(node)
	return (node is StaticBody3D or node is GridMap) and _is_on_mask(node)


func _add_solid(node: Node3D, piece: Piece, transform: Transform3D) -> void:
	piece.sources[node] = transform
	if node is StaticBody3D:
		_add_body(node as StaticBody3D, piece, transform)
	elif node is GridMap:
		_add_grid(node as GridMap, piece, transform)
	elif node is MultiMeshInstance3D:
		_add_multimesh(node as MultiMeshInstance3D, piece, transform)
	elif node is MeshInstance3D:
		_add_mesh(node as MeshInstance3D, (node as MeshInstance3D).mesh, piece, [transform])
	else:
		node.call(&"_update_shape") # Godot would do so only at the end of the frame
		var transform_and_mesh := (node as CSGShape3D).get_meshes()
		var mesh: Mesh = transform_and_mesh[1] if transform_and_mesh else null
		_add_mesh(node as CSGShape3D, mesh, piece, [transform])


func _is_on_mask(node: Node) -> bool:
	return node.get(&"collision_layer") & _world.collision_mask != 0


# A mesh has no layer. It takes that of a static body which has no shapes, or else counts if it names a material.
func _is_marked_solid(mesh: Node) -> bool:
	var body := mesh.get_parent() as StaticBody3D
	if body:
		return _is_on_mask(body) and body.get_shape_owners().is_empty()
	return not Materials.named_by(mesh).is_empty()


func _add_body(body: StaticBody3D, piece: Piece, transform: Transform3D) -> void:
	for shape_owner: int in body.get_shape_owners():
		if body.is_shape_owner_disabled(shape_owner):
			continue
		var holder := body.shape_owner_get_owner(shape_owner) as Node3D
		var material := _materials.of(holder if holder else body, body.physics_material_override)
		var placed := transform * body.shape_owner_get_transform(shape_owner)
		for i: int in body.shape_owner_get_shape_count(shape_owner):
			_add_shape(body.shape_owner_get_shape(shape_owner, i), material, piece, placed)


func _add_shape(shape: Shape3D, material: String, piece: Piece, transform: Transform3D) -> void:
	if shape is WorldBoundaryShape3D:
		var plane := piece.frame * transform * (shape as WorldBoundaryShape3D).plane
		_boundaries.append(func(bounds: AABB) -> void:
			piece.add_faces(material, Shapes.patch_of(plane, bounds), piece.frame.inverse()))
		return
	if shape not in _shape_faces:
		_shape_faces[shape] = Shapes.faces_of(shape)
	piece.add_faces(material, _shape_faces[shape], transform)


func _add_grid(grid: GridMap, piece: Piece, transform: Transform3D) -> void:
	for item: int in grid.mesh_library.get_item_list() if grid.mesh_library else PackedInt32Array():
		var shapes_and_transforms := grid.mesh_library.get_item_shapes(item)
		var material := _materials.of(grid, null, grid.mesh_library.get_item_name(item))
		var cells := grid.get_used_cells_by_item(item)
		cells.sort()
		for cell: Vector3i in cells:
			var turned := grid.get_cell_item_basis(cell) * grid.cell_scale
			var placed := transform * Transform3D(turned, grid.map_to_local(cell))
			for i: int in range(0, shapes_and_transforms.size(), 2):
				var shape: Shape3D = shapes_and_transforms[i]
				var within_cell: Transform3D = shapes_and_transforms[i + 1]
				_add_shape(shape, material, piece, placed * within_cell)


# From the buffer, since a headless Godot keeps that and not the transforms.
func _add_multimesh(instance: MultiMeshInstance3D, piece: Piece, transform: Transform3D) -> void:
	var multimesh := instance.multimesh
	if not multimesh or multimesh.transform_format != MultiMesh.TRANSFORM_3D:
		return
	var buffer := multimesh.buffer
	var stride := 12 + 4 * int(multimesh.use_colors) + 4 * int(multimesh.use_custom_data)
	if buffer.size() < stride * multimesh.instance_count:
		_world._warn(instance, "is left out of the level. A headless Godot keeps only its buffer, so set that.")
		return
	var copies: Array[Transform3D] = []
	var shown := multimesh.visible_instance_count
	for i: int in shown if shown >= 0 else multimesh.instance_count:
		var m := buffer.slice(i * stride, i * stride + 12)
		copies.append(transform * Transform3D(Vector3(m[0], m[4], m[8]), Vector3(m[1], m[5], m[9]),
				Vector3(m[2], m[6], m[10]), Vector3(m[3], m[7], m[11])))
	_add_mesh(instance, multimesh.mesh, piece, copies)


func _add_mesh(node: GeometryInstance3D, mesh: Mesh, piece: Piece, copies: Array[Transform3D]) -> void:
	for surface: int in mesh.get_surface_count() if mesh else 0:
		if mesh is ArrayMesh and (mesh as ArrayMesh).surface_get_primitive_type(surface) != Mesh.PRIMITIVE_TRIANGLES:
			continue
		var look := node.material_override if node.material_override else mesh.surface_get_material(surface)
		var material := _materials.of(node, look)
		var faces := Shapes.faces_in(mesh.surface_get_arrays(surface))
		for transform: Transform3D in copies:
			piece.add_faces(material, faces, transform)


func _bounds(all: Array[Piece]) -> AABB:
	var corners := PackedVector3Array()
	for piece: Piece in all:
		for material: String in piece.faces:
			corners += piece.frame * piece.faces[material]
	for node: EarshotNode in nodes:
		corners.append(Shapes.global_of(node).origin)
	return Shapes.bounds_of(corners)
