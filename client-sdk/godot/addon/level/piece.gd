@tool
extends RefCounted
## Triangles and doors that move as one: the fixed level, or a part.

## The node that it moves with; null for the fixed level.
var anchor: Node
## Where it was when it was read, with no scale. All else here is relative to that.
var frame := Transform3D.IDENTITY
var scale := Vector3.ONE
## By material, anticlockwise from the front.
var faces: Dictionary[String, PackedVector3Array] = {}
var doors: Dictionary[String, EarshotDoor] = {}
var door_entries: Array[Dictionary] = []
## The nodes that its triangles came from, and where each was.
var sources: Dictionary[Node3D, Transform3D] = {}
## Its name among the world's `placed`, if it was there at the start.
var placement := ""

var _part_name := ""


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
	var result := stem
	var count := 1
	while result in taken:
		count += 1
		result = "%s_%d" % [stem, count]
	return result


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


## [param transform] is that of the leaf while it is shut, and [param box] is in the leaf's own space.
func add_door(door: EarshotDoor, transform: Transform3D, box: AABB) -> void:
	var centre := transform * box.get_center()
	var half := box.size * transform.basis.get_scale().abs() / 2.0
	var door_name := unique_name(door.get_parent(), doors)
	var entry := {"name": door_name, "min": numbers_of(centre - half), "max": numbers_of(centre + half)}
	doors[door_name] = door
	door_entries.append(entry.merged(rotation_of(transform.basis)).merged(door._entry()))


## Tells each door what the server calls it.
func name_doors(prefix: String) -> void:
	for door_name: String in doors:
		if is_instance_valid(doors[door_name]):
			doors[door_name]._name = prefix + door_name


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
