@tool
## Godot's shapes as triangles: three corners each, clockwise from the front, as Godot has them.

const ConvexHull := preload("convex_hull.gd")

# Sound does not notice finer detail, and a bake takes longer with it.
const SEGMENTS := 16
const RINGS := 7


## Empty for a shape with no surface, and for a [WorldBoundaryShape3D], which has no end.
static func faces_of(shape: Shape3D) -> PackedVector3Array:
	if shape is ConcavePolygonShape3D:
		return (shape as ConcavePolygonShape3D).get_faces()
	if shape is ConvexPolygonShape3D:
		return ConvexHull.faces_of((shape as ConvexPolygonShape3D).points)
	if shape is HeightMapShape3D:
		return _height_map(shape as HeightMapShape3D)
	if shape is BoxShape3D:
		var box := BoxMesh.new()
		box.size = (shape as BoxShape3D).size
		return faces_in(box.get_mesh_arrays())
	if shape is SphereShape3D:
		return _rounded((shape as SphereShape3D).radius, 2.0 * (shape as SphereShape3D).radius)
	if shape is CapsuleShape3D:
		return _rounded((shape as CapsuleShape3D).radius, (shape as CapsuleShape3D).height)
	if shape is CylinderShape3D:
		var radius := (shape as CylinderShape3D).radius
		var top := (shape as CylinderShape3D).height / 2.0
		return _revolved([Vector2(0, top), Vector2(radius, top), Vector2(radius, -top), Vector2(0, -top)])
	return PackedVector3Array()


## [param arrays] are those of one of a mesh's surfaces.
static func faces_in(arrays: Array) -> PackedVector3Array:
	var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX] if arrays[Mesh.ARRAY_INDEX] else PackedInt32Array()
	var faces := PackedVector3Array()
	for index: int in indices:
		faces.append(vertices[index])
	return faces if indices else vertices


## The part of a plane that lies beneath, or beside, all of [param bounds].
static func patch_of(plane: Plane, bounds: AABB) -> PackedVector3Array:
	var centre := plane.project(bounds.get_center())
	var along := plane.normal.cross(Vector3.BACK if absf(plane.normal.z) < 0.9 else Vector3.UP).normalized()
	var across := plane.normal.cross(along)
	along *= along.abs().dot(bounds.size) / 2.0
	across *= across.abs().dot(bounds.size) / 2.0
	var first := centre - along - across
	var opposite := centre + along + across
	return [first, opposite, centre + along - across, first, centre - along + across, opposite]


## The corners of the collision shapes of a body and its children, in the body's own space. Triggers are left out.
static func corners_of(node: Node) -> PackedVector3Array:
	var corners := PackedVector3Array()
	if node is Area3D:
		return corners
	var body := node as CollisionObject3D
	for shape_owner: int in body.get_shape_owners() if body else PackedInt32Array():
		for i: int in body.shape_owner_get_shape_count(shape_owner):
			var faces := faces_of(body.shape_owner_get_shape(shape_owner, i))
			corners += body.shape_owner_get_transform(shape_owner) * faces
	for child: Node in node.get_children():
		if child is Node3D:
			corners += (child as Node3D).transform * corners_of(child)
	return corners


static func bounds_of(corners: PackedVector3Array) -> AABB:
	var bounds := AABB(corners[0], Vector3.ZERO) if corners else AABB()
	for corner: Vector3 in corners:
		bounds = bounds.expand(corner)
	return bounds


## As [member Node3D.global_transform], also for a scene that is not in the tree.
static func global_of(node: Node) -> Transform3D:
	var spatial := node as Node3D
	if not spatial:
		return Transform3D.IDENTITY
	if spatial.is_inside_tree():
		return spatial.global_transform
	return spatial.transform if spatial.top_level else global_of(spatial.get_parent()) * spatial.transform


static func _rounded(radius: float, height: float) -> PackedVector3Array:
	var outline := PackedVector2Array()
	for ring: int in RINGS + 3:
		var is_upper := ring * 2 <= RINGS + 1
		var angle := PI * (ring if is_upper else ring - 1) / (RINGS + 1)
		var centre := (height / 2.0 - radius) * (1.0 if is_upper else -1.0)
		outline.append(Vector2(snappedf(sin(angle), 1e-6) * radius, cos(angle) * radius + centre))
	return _revolved(outline)


# The outline runs from top to bottom, with the radius in x.
static func _revolved(outline: PackedVector2Array) -> PackedVector3Array:
	var faces := PackedVector3Array()
	for segment: int in SEGMENTS:
		var near := Basis(Vector3.UP, TAU * segment / SEGMENTS)
		var far := Basis(Vector3.UP, TAU * ((segment + 1) % SEGMENTS) / SEGMENTS)
		for i: int in outline.size() - 1:
			var upper := Vector3(outline[i].x, outline[i].y, 0)
			var lower := Vector3(outline[i + 1].x, outline[i + 1].y, 0)
			if upper.x > 0.0 and upper != lower:
				faces.append_array([near * upper, far * upper, near * lower])
			if lower.x > 0.0 and upper != lower:
				faces.append_array([far * upper, far * lower, near * lower])
	return faces


# A height that is not a number is a hole.
static func _height_map(shape: HeightMapShape3D) -> PackedVector3Array:
	var width := shape.map_width
	var heights := shape.map_data
	var corner := Vector3(width - 1, 0, shape.map_depth - 1) / -2.0
	var faces := PackedVector3Array()
	for z: int in shape.map_depth - 1:
		for x: int in width - 1:
			var first := z * width + x
			var right := corner + Vector3(x + 1, heights[first + 1], z)
			var back := corner + Vector3(x, heights[first + width], z + 1)
			if is_finite(heights[first] + right.y + back.y):
				faces.append_array([corner + Vector3(x, heights[first], z), right, back])
			if is_finite(heights[first + width + 1] + right.y + back.y):
				faces.append_array([right, corner + Vector3(x + 1, heights[first + width + 1], z + 1), back])
	return faces
