@tool
## Shapes as lines, two points each.

const STEP_DEG := 7.5


## A level sector about -Z. At 360 degrees it is a ring.
static func fan(radius: float, angle_deg: float) -> PackedVector3Array:
	var steps := maxi(1, ceili(angle_deg / STEP_DEG))
	var rim := PackedVector3Array()
	for i: int in steps + 1:
		rim.append(Vector3.FORWARD.rotated(Vector3.UP, deg_to_rad(angle_deg) * (float(i) / steps - 0.5)) * radius)
	var sides: PackedVector3Array = [Vector3.ZERO, rim[0], Vector3.ZERO, rim[-1]]
	return joined(rim) if angle_deg >= 360.0 else joined(rim) + sides


static func box(bounds: AABB) -> PackedVector3Array:
	var lines := PackedVector3Array()
	for corner: int in 8:
		for axis: int in [1, 2, 4]:
			if not corner & axis:
				lines.append_array([bounds.get_endpoint(corner), bounds.get_endpoint(corner | axis)])
	return lines


static func joined(points: PackedVector3Array) -> PackedVector3Array:
	var lines := PackedVector3Array()
	for i: int in points.size() - 1:
		lines.append_array([points[i], points[i + 1]])
	return lines
