@tool
extends RefCounted
## Keeps the server's level in step with the scene: places what is added, moves what moves and removes what goes.

const Piece := preload("piece.gd")
const SceneLevel := preload("scene_level.gd")
const SceneReader := preload("scene_reader.gd")

const SOURCES_CHECKED_A_STEP := 32
const ADVICE := "Only a whole part can change: an instanced scene, an AnimatableBody3D, " \
		+ 'or a node in the group "earshot_part".'


class Placed:
	var piece: Piece
	var transform: Transform3D
	## One for each mesh that it takes; none until the server has been told of it.
	var placements: Array[Earshot.Placement] = []


class Source:
	var node: Node3D
	var path: String
	var piece: Piece
	var transform: Transform3D


var _world: EarshotWorld
var _level: SceneLevel
var _placed: Dictionary[Node, Placed] = {}
var _gone: Array[Placed] = []
var _sources: Array[Source] = []
var _next_source := 0
var _used_ids: Dictionary[int, bool] = {}
var _meshes: Dictionary[String, PackedInt32Array] = {}
var _mesh_users: Dictionary[String, int] = {}
var _last_mesh := 0


func _init(world: EarshotWorld, level: SceneLevel) -> void:
	_world = world
	_level = level
	_watch(level.fixed)
	for piece: Piece in level.placed:
		_track(piece)


## [param node] has come into the level with all that is under it.
func add(node: Node) -> void:
	if node is CollisionShape3D and node.get_parent() is StaticBody3D and not _is_within_loose(node):
		_world._warn(node, "was added to a body that is already in the level, so Earshot leaves it out. " + ADVICE)
	var reader := SceneReader.new(_world)
	reader.read(node, true)
	if reader.pieces and not _is_within_loose(node):
		for piece: Piece in reader.pieces:
			_track(piece)


func remove(node: Node) -> void:
	if node in _placed:
		_placed[node].piece.anchor = null
		_placed[node].piece.sources.clear()
		_gone.append(_placed[node])
		_placed.erase(node)


## The match starts afresh, with the level as the world has it.
func begin(client: Earshot.Client) -> void:
	_used_ids.clear()
	_meshes.clear()
	_mesh_users.clear()
	for placed: Placed in _placed.values() + _gone:
		placed.placements.clear()
		placed.transform = placed.piece.frame
	for piece: Piece in _level.placed:
		var id := client.find_name(Earshot.Table.PLACEMENTS, piece.placement)
		if piece.anchor:
			_placed[piece.anchor].placements.append(Earshot.Placement.new({id = id}))
		else:
			client.unplace(id)


func step(client: Earshot.Client) -> void:
	for placed: Placed in _gone:
		_unplace(client, placed)
	_gone.clear()
	for anchor: Node in _placed:
		var placed := _placed[anchor]
		var transform := _transform_of(anchor)
		var is_new := placed.placements.is_empty()
		if is_new:
			_prepare(client, placed)
		if is_new or transform != placed.transform:
			_move(client, placed, transform)
	for i: int in mini(SOURCES_CHECKED_A_STEP, _sources.size()):
		_check_next_source()


static func _is_within_loose(node: Node) -> bool:
	var above := node.get_parent()
	return above != null and (SceneReader.is_loose(above) or _is_within_loose(above))


static func _transform_of(anchor: Node) -> Transform3D:
	return (anchor as Node3D).global_transform if anchor is Node3D else Transform3D.IDENTITY


func _track(piece: Piece) -> void:
	var placed := Placed.new()
	placed.piece = piece
	_placed[piece.anchor] = placed
	_watch(piece)


func _move(client: Earshot.Client, placed: Placed, transform: Transform3D) -> void:
	placed.transform = transform
	if transform.basis.get_scale().distance_to(placed.piece.scale) > 0.01:
		_world._warn(placed.piece.anchor, "has been scaled, but a part keeps its size. Scale it before you add it.")
	if not Piece.is_usable(transform):
		return
	for placement: Earshot.Placement in placed.placements:
		placement.at = transform.origin
		placement.rotation = Earshot.Rotation.new(Piece.rotation_of(transform.basis))
		client.place(placement)


func _prepare(client: Earshot.Client, placed: Placed) -> void:
	var piece := placed.piece
	var part := client.find_name(Earshot.Table.PARTS, piece.part_name())
	if part:
		placed.placements.append(Earshot.Placement.new({id = _take_id(), part = part}))
		piece.name_doors("#%d/" % placed.placements[0].id)
		return
	if piece.doors:
		_world._warn(piece.anchor, "has doors, which are left out. List its scene in the world's spawnable_scenes.")
	if piece.part_name() not in _meshes:
		_meshes[piece.part_name()] = _send_meshes(client, piece)
	_mesh_users[piece.part_name()] = _mesh_users.get(piece.part_name(), 0) + 1
	for mesh: int in _meshes[piece.part_name()]:
		placed.placements.append(Earshot.Placement.new({id = _take_id(), mesh = mesh}))


func _unplace(client: Earshot.Client, placed: Placed) -> void:
	for placement: Earshot.Placement in placed.placements:
		client.unplace(placement.id)
		_used_ids.erase(placement.id)
	var part := placed.piece.part_name()
	if placed.placements and placed.placements[0].mesh:
		_mesh_users[part] -= 1
		if _mesh_users[part] == 0:
			for mesh: int in _meshes[part]:
				client.remove_mesh(mesh)
			_meshes.erase(part)
			_mesh_users.erase(part)


func _take_id() -> int:
	var id := 1
	while id in _used_ids:
		id += 1
	_used_ids[id] = true
	return id


func _send_meshes(client: Earshot.Client, piece: Piece) -> PackedInt32Array:
	var triangle := Earshot.Triangle.new()
	var bytes := PackedByteArray()
	for material: String in piece.faces:
		var faces := piece.faces[material]
		triangle.material = client.find_name(Earshot.Table.MATERIALS, material)
		for first: int in range(0, faces.size(), 3):
			triangle.a = faces[first]
			triangle.b = faces[first + 1]
			triangle.c = faces[first + 2]
			bytes.append_array(triangle.to_bytes())
	var meshes := PackedInt32Array()
	var mesh_size := Earshot.MAX_TRIANGLES * triangle.to_bytes().size()
	for start: int in range(0, bytes.size(), mesh_size):
		_last_mesh += 1
		client.set_mesh(_last_mesh, bytes.slice(start, start + mesh_size))
		meshes.append(_last_mesh)
	return meshes


# ---- What is baked into a piece cannot follow the scene, so the game is told when that changes. ----

func _watch(piece: Piece) -> void:
	for node: Node3D in piece.sources:
		var source := Source.new()
		source.node = node
		source.path = _world._path_to(node)
		source.piece = piece
		source.transform = piece.sources[node]
		if node != piece.anchor:
			_sources.append(source)


func _check_next_source() -> void:
	_next_source = (_next_source + 1) % _sources.size()
	var source := _sources[_next_source]
	var change := _change_of(source) if source.piece.sources else ""
	if change:
		_world._warn(null, "%s has been %s, but is still in the level as it was. %s" % [source.path, change, ADVICE])
	if change or source.piece.sources.is_empty():
		_sources[_next_source] = _sources[-1]
		_sources.pop_back()


func _change_of(source: Source) -> String:
	if not is_instance_valid(source.node) or not source.node.is_inside_tree():
		return "freed or removed"
	var frame := _transform_of(source.piece.anchor)
	if not Piece.is_usable(frame):
		return ""
	var unscaled := Piece.frame_of(frame).scaled_local(frame.basis.get_scale() / source.piece.scale)
	var change := (unscaled * source.transform).affine_inverse() * source.node.global_transform
	for corner: Vector3 in [Vector3.ZERO, Vector3.RIGHT, Vector3.UP, Vector3.BACK]:
		if corner.distance_to(change * corner) > 0.02:
			return "moved or scaled"
	return ""
