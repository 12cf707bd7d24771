@tool
extends RefCounted
## Keeps a match's level in step with the scene. Make one whenever the match starts afresh.

const Piece := preload("piece.gd")

var _world: EarshotWorld
var _client: Earshot.Client
# A piece has a placement for each mesh that it takes.
var _placements: Dictionary[Piece, Array] = {}
var _door_names: Dictionary[int, String] = {}
var _used_ids: Dictionary[int, bool] = {}
var _last_id := 0
# By the name that their part would have.
var _meshes: Dictionary[String, PackedInt32Array] = {}
var _mesh_users: Dictionary[String, int] = {}
var _last_mesh := 0


func _init(world: EarshotWorld, client: Earshot.Client) -> void:
	_world = world
	_client = client
	for piece: Piece in world._scene_level.pieces:
		var id := client.find_name(Earshot.Table.PLACEMENTS, piece.placement)
		if id:
			_placements[piece] = [Earshot.Placement.new({id = id})]
			_name_doors(piece, piece.placement)
		if not piece.anchor:
			_remove(piece)
	for piece: Piece in world._live_level.pieces.values():
		if piece.has_moved or piece not in _placements:
			_place(piece)
	world._live_level.piece_placed.connect(_place)
	world._live_level.piece_removed.connect(_remove)


## What the match calls it now; or empty.
func name_of(door: EarshotDoor) -> String:
	return _door_names.get(door.get_instance_id(), "")


func _place(piece: Piece) -> void:
	if piece not in _placements:
		_placements[piece] = [] if piece.is_empty() else _new_placements(piece)
	for placement: Earshot.Placement in _placements[piece]:
		placement.at = piece.frame.origin
		placement.rotation = Earshot.Rotation.new(Piece.rotation_of(piece.frame.basis))
		_client.place(placement)


func _new_placements(piece: Piece) -> Array:
	var part := _client.find_name(Earshot.Table.PARTS, piece.part_name())
	if part:
		var placement := Earshot.Placement.new({id = _take_id(), part = part})
		_name_doors(piece, "#%d" % placement.id)
		return [placement]
	if piece.doors:
		_world._warn(piece.anchor, "is left out, since the world has no such door. "
				+ "List its scene in the world's spawnable_scenes.")
	if piece.faces.is_empty():
		return []
	if piece.part_name() not in _meshes:
		_meshes[piece.part_name()] = _send_meshes(piece)
	_mesh_users[piece.part_name()] = _mesh_users.get(piece.part_name(), 0) + 1
	return Array(_meshes[piece.part_name()]).map(func(mesh: int) -> Earshot.Placement:
		return Earshot.Placement.new({id = _take_id(), mesh = mesh}))


func _remove(piece: Piece) -> void:
	var placements: Array = _placements.get(piece, [])
	_placements.erase(piece)
	for placement: Earshot.Placement in placements:
		_client.unplace(placement.id)
		_used_ids.erase(placement.id)
		for door: int in piece.doors:
			var door_name: String = _door_names.get(door, "") # it may have joined another piece already
			if door_name.get_slice("/", 0) in [piece.placement, "#%d" % placement.id]:
				_door_names.erase(door)
	if placements.any(func(placement: Earshot.Placement) -> bool: return placement.mesh != 0):
		_release_meshes(piece.part_name())


func _name_doors(piece: Piece, placement: String) -> void:
	for door: int in piece.doors:
		_door_names[door] = placement + "/" + piece.doors[door]


# In turn, so that a door's new name is never one that the client still has for another. With none left it gives 0,
# which the server refuses with a message.
func _take_id() -> int:
	for attempt: int in Earshot.MAX_PLACEMENT_ID:
		_last_id = _last_id % Earshot.MAX_PLACEMENT_ID + 1
		if _last_id not in _used_ids:
			_used_ids[_last_id] = true
			return _last_id
	return 0


func _send_meshes(piece: Piece) -> PackedInt32Array:
	var triangle := Earshot.Triangle.new()
	var bytes := PackedByteArray()
	for material: String in piece.faces:
		var faces := piece.faces[material]
		triangle.material = _client.find_name(Earshot.Table.MATERIALS, material)
		for first: int in range(0, faces.size(), 3):
			triangle.a = faces[first]
			triangle.b = faces[first + 1]
			triangle.c = faces[first + 2]
			bytes.append_array(triangle.to_bytes())
	var meshes := PackedInt32Array()
	var mesh_size := Earshot.MAX_TRIANGLES * triangle.to_bytes().size()
	for start: int in range(0, bytes.size(), mesh_size):
		_last_mesh += 1
		_client.set_mesh(_last_mesh, bytes.slice(start, start + mesh_size))
		meshes.append(_last_mesh)
	return meshes


func _release_meshes(part: String) -> void:
	_mesh_users[part] -= 1
	if _mesh_users[part] == 0:
		for mesh: int in _meshes[part]:
			_client.remove_mesh(mesh)
		_meshes.erase(part)
		_mesh_users.erase(part)
