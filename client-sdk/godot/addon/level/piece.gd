@tool
extends RefCounted
## Triangles and doors that move as one, which the server has as a placed part.

const Shapes := preload("shapes.gd")

## The node that it moves with; null once that has gone, or has been read again.
var anchor: Node
## Where it is, with no scale. All else here is relative to that.
var frame := Transform3D.IDENTITY
## The rest of its anchor's transform, which its triangles have taken up.
var stretch := Transform3D.IDENTITY
## Whether it takes in all that is beneath its anchor, and not just what there is no room for.
var is_whole := true
## By material, anticlockwise from the front.
var faces: Dictionary[String, PackedVector3Array] = {}
## Each one's name, by the instance id of its [EarshotDoor].
var doors: Dictionary[int, String] = {}
var door_entries: Array[Dictionary] = []
## The nodes that its triangles and doors came from, and where each was.
var sources: Dictionary[Node3D, Transform3D] = {}
## Its name among the world's `placed`, if it was there at the start.
var placement := ""

var has_moved := false
## Its anchor's transform, when that was last looked at.
var seen_at: Transform3D
var read_s := -INF

var _part_name := ""


func _init(node: Node, place: Transform3D) -> void:
	anchor = node
	stretch = Transform3D(place.basis)
	if is_usable(place):
		frame = frame_of(place)
		stretch = stretch_of(place)


## For a door, that of its leaf while it is shut.
static func place_of(node: Node) -> Transform3D:
	var door := node as EarshotDoor
	return door._doorway() if door else Shapes.global_of(node)


# Rounded, so that instances of one scene get the very same triangles, however each is turned.
static func stretch_of(transform: Transform3D) -> Transform3D:
	var basis := frame_of(transform).basis.inverse() * transform.basis
	for axis: int in 3:
		basis[axis] = basis[axis].snappedf(1e-4) + Vector3.ZERO # which turns -0 into 0
	return Transform3D(basis)


static func frame_of(transform: Transform3D) -> Transform3D:
	return Transform3D(Basis(transform.basis.get_rotation_quaternion()), transform.origin)


static func is_usable(transform: Transform3D) -> bool:
	return transform.is_finite() and absf(transform.basis.determinant()) > 1e-12


## As JSON, rounded so that a float's last bits do not change a world.
static func numbers_of(vector: Vector3) -> Array[float]:
	return [snappedf(vector.x, 1e-4) + 0.0, snappedf(vector.y, 1e-4) + 0.0, snappedf(vector.z, 1e-4) + 0.0]


static func rotation_of(basis: Basis) -> Dictionary:
	var angles := numbers_of((basis.get_rotation_quaternion().get_euler() * (180.0 / PI)).snappedf(0.001))
	return {yaw_deg = angles[1], pitch_deg = angles[0], roll_deg = angles[2]}


## A name that a world file takes, and that is not among [param taken].
static func unique_name(node: Node, taken: Dictionary) -> String:
	var stem := RegEx.create_from_string("[^A-Za-z0-9_]").sub(String(node.name).left(24), "_", true)
	while stem in taken:
		stem += "_%d" % taken.size()
	return stem


func is_empty() -> bool:
	return faces.is_empty() and doors.is_empty()


func add_faces(material: String, clockwise: PackedVector3Array, transform: Transform3D) -> void:
	if clockwise.is_empty():
		return
	var placed := transform * clockwise
	if transform.basis.determinant() > 0.0:
		placed.reverse()
	if material not in faces:
		faces[material] = PackedVector3Array()
	faces[material].append_array(placed)


## [param transform] is that of the leaf while it is shut.
func add_door(door: EarshotDoor, transform: Transform3D) -> void:
	var box := door._box()
	var centre := transform * box.get_center()
	var half := box.size * transform.basis.get_scale().abs() / 2.0
	var door_name := "door_%d" % (doors.size() + 1)
	var entry := {"name": door_name, "min": numbers_of(centre - half), "max": numbers_of(centre + half)}
	doors[door.get_instance_id()] = door_name
	door_entries.append(entry.merged(rotation_of(transform.basis)).merged(door._entry()))
	sources[door] = transform


## The same for all pieces with the same contents, so that they share one part.
func part_name() -> String:
	if _part_name.is_empty():
		var digest := HashingContext.new()
		digest.start(HashingContext.HASH_MD5)
		digest.update(JSON.stringify([faces.keys(), door_entries]).to_utf8_buffer())
		for material: String in faces:
			digest.update(var_to_bytes(faces[material]))
		_part_name = "part_" + digest.finish().hex_encode().left(12)
	return _part_name
