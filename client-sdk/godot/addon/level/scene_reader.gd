@tool
extends RefCounted
## Walks a scene, in the tree or not, and sorts what is solid in it into pieces.

const Materials := preload("materials.gd")
const Piece := preload("piece.gd")
const Shapes := preload("shapes.gd")
const Solids := preload("solids.gd")

const PART_GROUP := &"earshot_part"
# Half of what the server takes, at the start and again later. The rest is for doors, and for what must move by itself.
const MAX_PIECES := Earshot.MAX_PLACEMENT_ID >> 1
# A scene with more is a level and not a thing, and all of it should not be sent again when a crate goes.
const MAX_SOLIDS_IN_PART := 32
const BOUNDARY_MARGIN_M := 16.0

var pieces: Array[Piece] = []
## Each door as a piece by itself, even if it is in another.
var lone_doors: Array[Piece] = []
var nodes: Array[EarshotNode] = []
## Leaves out the nodes that scripts have added, and lists them in [member unsaved].
var saved_only := false
var unsaved: Array[Node] = []
## After so many pieces, further solids join the piece that they are beneath.
var room := MAX_PIECES
## What an endless floor has to lie beneath. Reading adds to it, if there is such a floor.
var extent := AABB()
## These get pieces of their own.
var apart: Dictionary[Node, bool] = {}
## Tells which nodes to leave out, with all beneath them.
var is_taken := func(_node: Node) -> bool: return false

var _world: EarshotWorld
var _materials: Materials
var _solids: Solids
var _shape_faces: Dictionary[Shape3D, PackedVector3Array] = {}
var _boundaries: Array[Callable] = []


func _init(world: EarshotWorld) -> void:
	_world = world
	_materials = Materials.new(world)
	_solids = Solids.new(world)


func read(root: Node) -> void:
	if root is EarshotDoor:
		_add_door(root as EarshotDoor, null, Transform3D.IDENTITY)
		return
	_visit(root, null, Shapes.global_of(root.get_parent()))
	if _boundaries:
		extent = extent.merge(_bounds()) if extent.has_surface() else _bounds()
		for add_boundary: Callable in _boundaries:
			add_boundary.call(extent.grow(BOUNDARY_MARGIN_M))
		_boundaries.clear()


# `above` is relative to `piece`, which is null for the root.
func _visit(node: Node, piece: Piece, above: Transform3D) -> void:
	if is_taken.call(node) or (piece and _is_unsaved(node)):
		return
	var frame := piece.frame if piece else Transform3D.IDENTITY
	var spatial := node as Node3D
	if not spatial or spatial.top_level:
		above = frame.inverse()
	if Solids.is_loose(node):
		_visit_loose(node, piece, above)
		return
	var transform := above * spatial.transform if spatial else above
	if not Piece.is_usable(transform):
		_add_flat(spatial, frame * transform)
		return
	var is_anchor := not piece or _is_anchor(node, piece)
	if is_anchor:
		piece = Piece.new(node, frame * transform)
		piece.is_whole = node != _world._root() and (_is_declared(node) or _is_small(node))
		transform = piece.stretch
	if _solids.may_be_solid(node):
		piece.sources[spatial] = transform
	if _solids.is_solid(node):
		_add_solid(spatial, piece, transform)
	if node is EarshotNode:
		nodes.append(node)
	for child: Node in node.get_children():
		_visit(child, piece, transform)
	if is_anchor and (piece.sources or not piece.is_whole):
		pieces.append(piece)


func _visit_loose(body: Node, piece: Piece, above: Transform3D) -> void:
	for node: Node in body.find_children("*", "EarshotNode", true, false):
		if is_taken.call(node) or _is_unsaved(node):
			continue
		nodes.append(node)
		var door := node as EarshotDoor
		if door and door.get_parent() == body and door._box().has_volume():
			_add_door(door, piece, above * door._shut())


func _is_unsaved(node: Node) -> bool:
	if saved_only and not node.owner:
		unsaved.append(node)
	return saved_only and not node.owner


func _is_anchor(node: Node, within: Piece) -> bool:
	if node is not Node3D:
		return false
	if node in apart or _is_declared(node):
		return true
	if within.is_whole or pieces.size() >= room:
		return false
	return _solids.may_be_solid(node) or (not node.scene_file_path.is_empty() and _is_small(node))


static func _is_declared(node: Node) -> bool:
	return node is AnimatableBody3D or node.is_in_group(PART_GROUP)


func _is_small(node: Node) -> bool:
	return _solids.count_in(node, MAX_SOLIDS_IN_PART + 1) <= MAX_SOLIDS_IN_PART


func _add_door(door: EarshotDoor, piece: Piece, transform: Transform3D) -> void:
	if not Piece.is_usable(door._doorway()):
		_add_flat(door, door._doorway())
		return
	var lone := Piece.new(door, door._doorway())
	lone.add_door(door, lone.stretch)
	lone_doors.append(lone)
	if piece and piece.is_whole and door not in apart:
		piece.add_door(door, transform)
	else:
		pieces.append(lone)


# It gets an empty piece, so that it is read again when it grows.
func _add_flat(node: Node3D, place: Transform3D) -> void:
	if _solids.has_solid(node):
		_world._warn(node, "is scaled to nothing, so it is left out of the level for now.")
	var piece := Piece.new(node, place)
	piece.sources[node] = piece.stretch
	pieces.append(piece)


func _add_solid(node: Node3D, piece: Piece, transform: Transform3D) -> void:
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
		_add_mesh(node as CSGShape3D, Solids.mesh_of(node as CSGShape3D), piece, [transform])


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


func _bounds() -> AABB:
	var corners := PackedVector3Array()
	for piece: Piece in pieces:
		for material: String in piece.faces:
			corners += piece.frame * piece.faces[material]
	for node: EarshotNode in nodes:
		corners.append(Shapes.global_of(node).origin)
	return Shapes.bounds_of(corners)
