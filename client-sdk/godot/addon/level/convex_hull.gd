@tool
## A [ConvexPolygonShape3D] keeps only its points, and Godot shows no script its hull.

const TOLERANCE_M := 1e-4


## Clockwise from outside. Points that all lie in a plane give a sheet, and those in a line nothing.
static func faces_of(points: PackedVector3Array) -> PackedVector3Array:
	if points.size() < 3:
		return PackedVector3Array()
	var a := _farthest(points, points[0].distance_to)
	var b := _farthest(points, a.distance_to)
	var c := _farthest(points, func(point: Vector3) -> float: return (point - a).cross(b - a).length())
	if (c - a).cross(b - a).length() < TOLERANCE_M * TOLERANCE_M:
		return PackedVector3Array()
	var plane := Plane(a, b, c)
	var apex := _farthest(points, func(point: Vector3) -> float: return absf(plane.distance_to(point)))
	if absf(plane.distance_to(apex)) <= TOLERANCE_M:
		return _sheet(points, Transform3D(Basis.looking_at(plane.normal, b - a), a))
	var faces := _grown([a, b, c, a, c, b], apex)
	for point: Vector3 in points:
		faces = _grown(faces, point)
	return faces


static func _farthest(points: PackedVector3Array, distance_to: Callable) -> Vector3:
	var farthest := points[0]
	for point: Vector3 in points:
		if distance_to.call(point) > distance_to.call(farthest):
			farthest = point
	return farthest


# Takes away the faces that the point is in front of, and joins it to the rim of the hole.
static func _grown(faces: PackedVector3Array, point: Vector3) -> PackedVector3Array:
	var kept := PackedVector3Array()
	var edges: Dictionary[PackedVector3Array, bool] = {}
	for first: int in range(0, faces.size(), 3):
		var face := faces.slice(first, first + 3)
		if Plane(face[0], face[1], face[2]).distance_to(point) <= TOLERANCE_M:
			kept.append_array(face)
			continue
		for i: int in 3:
			edges[PackedVector3Array([face[i], face[(i + 1) % 3]])] = true
	for edge: PackedVector3Array in edges:
		if not edges.has(PackedVector3Array([edge[1], edge[0]])):
			kept.append_array([edge[0], edge[1], point])
	return kept


static func _sheet(points: PackedVector3Array, frame: Transform3D) -> PackedVector3Array:
	var flat := PackedVector2Array()
	for point: Vector3 in frame.inverse() * points:
		flat.append(Vector2(point.x, point.y))
	var rim := Geometry2D.convex_hull(flat)
	var faces := PackedVector3Array()
	for i: int in range(1, rim.size() - 2):
		for corner: Vector2 in [rim[0], rim[i], rim[i + 1]]:
			faces.append(frame * Vector3(corner.x, corner.y, 0))
	return faces
