extends "../support/case.gd"
# Each kind of thing stands in a row, with a sound on one side of it and an ear on the other.

const Shapes := preload("res://addons/earshot/level/shapes.gd")

const WALL := Vector3(1, 4, 4)
const SPACING_M := 8.0

var _places: Dictionary[String, Vector3] = {}


func test_each_kind_of_shape_stops_sound() -> void:
	var solids := _solids()
	var no_walls := _no_walls()
	for what: String in solids.merged(no_walls):
		_places[what] = Vector3(0, 2, SPACING_M * _places.size())
		var node: Node3D = solids.merged(no_walls)[what]
		put(node, self, _places[what] + node.position)
	await start()
	for what: String in _places:
		var source := _places[what] + Vector3(-3, 0.1, 0.1)
		var ear := _places[what] + Vector3(3, 0.1, 0.1)
		var loss_db := world.probe(source, ear).acoustics.loss_without_distance_db
		check(loss_db > 8.0 if what in solids else loss_db < 1.0, "%s takes %.1f dB" % [what, loss_db])
		check(await is_in_sight(source, ear) == (what in no_walls), "the server agrees about " + what)


func test_closed_shapes_face_outwards_and_have_their_volume() -> void:
	var hull := ConvexPolygonShape3D.new()
	hull.points = _corners(Vector3(1, 2, 3)) + PackedVector3Array([Vector3.ZERO, Vector3(0.5, 0, 0),
			Vector3(0.5, 1, 0)])
	var volumes := {box_shape(Vector3(1, 2, 3)): 6.0, hull: 6.0, SphereShape3D.new(): PI / 6.0,
			CylinderShape3D.new(): PI / 2.0, CapsuleShape3D.new(): PI / 6.0 + PI / 4.0}
	for shape: Shape3D in volumes:
		var faces := Shapes.faces_of(shape)
		var volume := 0.0
		for i: int in range(0, faces.size(), 3):
			volume -= faces[i].dot(faces[i + 1].cross(faces[i + 2])) / 6.0
		var expected: float = volumes[shape]
		check(absf(volume / expected - 1.0) < 0.08, "%s holds %.2f, not %.2f" % [shape, expected, volume])


func test_an_endless_floor_and_a_height_map_can_be_walked_on() -> void:
	put(with_shape(StaticBody3D.new(), WorldBoundaryShape3D.new()))
	var plateau := HeightMapShape3D.new()
	plateau.map_width = 7
	plateau.map_depth = 7
	put(with_shape(StaticBody3D.new(), plateau), self, Vector3(10, 3, 0))
	var guards: Array[EarshotNpc] = [guard(Vector3.ZERO), guard(Vector3(10, 3, 0))]
	await start()
	for npc: EarshotNpc in guards:
		var goal := npc.feet() + Vector3(2.5, 0, 2.5)
		npc.investigate(goal)
		await within(8, func() -> bool: return npc.feet().distance_to(goal) < 1.5, "it walks there")


func test_materials_come_from_metadata_groups_and_names() -> void:
	var oak := EarshotMaterial.new()
	oak.name = "oak"
	oak.like = "wood"
	world.settings = EarshotSettings.new()
	world.settings.materials = [oak]
	world.material_names = {"*lawn*": "grass"}
	world.default_material = "stone"
	var expected: PackedStringArray = ["oak", "gravel", "grass", "stone"]
	var floors: Array[StaticBody3D] = []
	for i: int in expected.size():
		floors.append(box(Vector3(4 * i, -0.5, 0), Vector3(4, 1, 4)))
	floors[0].set_meta(&"earshot_material", "oak")
	floors[1].add_to_group(&"earshot_material_gravel")
	floors[2].name = "FrontLawn"
	var walker := player(Vector3(-1.5, 0, 0))
	await start()
	var sounds := record(world._relay.sound_received)
	for frame: int in 450:
		walker.body.position.x += 2.0 / 60.0
		await get_tree().physics_frame
	var surfaces := PackedStringArray()
	for arguments: Array in sounds:
		var sound: Earshot.Sound = arguments[0]
		if world.client.name_text(Earshot.Table.MATERIALS, sound.surface) not in surfaces:
			surfaces.append(world.client.name_text(Earshot.Table.MATERIALS, sound.surface))
	check(surfaces == expected, "steps on %s, not %s" % [expected, surfaces])


func _corners(size: Vector3) -> PackedVector3Array:
	return PackedVector3Array(range(8).map(AABB(size / -2.0, size).get_endpoint))


func _solids() -> Dictionary[String, Node3D]:
	var sphere := SphereShape3D.new()
	sphere.radius = 2
	var capsule := CapsuleShape3D.new()
	capsule.height = 6
	capsule.radius = 2
	var cylinder := CylinderShape3D.new()
	cylinder.height = 4
	cylinder.radius = 2
	var hull := ConvexPolygonShape3D.new()
	hull.points = _corners(WALL)
	var ridge := HeightMapShape3D.new()
	ridge.map_width = 3
	ridge.map_depth = 7
	ridge.map_data = PackedFloat32Array(range(21).map(func(i: int) -> float: return 3.0 if i % 3 == 1 else -3.0))
	var solids: Dictionary[String, Node3D] = {}
	for shape: Shape3D in [box_shape(WALL), sphere, capsule, cylinder, hull, _wall_mesh().create_trimesh_shape(),
			ridge]:
		solids[shape.get_class()] = with_shape(StaticBody3D.new(), shape)
	solids["a mirrored and stretched box"] = with_shape(StaticBody3D.new(), box_shape(Vector3.ONE))
	solids["a mirrored and stretched box"].scale = WALL * Vector3(-1, 1, 1)
	return solids.merged({"a polygon": _polygon(), "CSG": _csg(false), "a GridMap": _grid(),
			"a MultiMesh": _multimesh(true)})


func _no_walls() -> Dictionary[String, Node3D]:
	var loose := RigidBody3D.new()
	loose.freeze = true
	var other_layer := with_shape(StaticBody3D.new(), box_shape(WALL))
	other_layer.collision_layer = 2
	var disabled := with_shape(StaticBody3D.new(), box_shape(WALL))
	(disabled.get_child(0) as CollisionShape3D).disabled = true
	return {
		"a trigger": with_shape(Area3D.new(), box_shape(WALL)),
		"a loose body": with_shape(loose, box_shape(WALL)),
		"a character": with_shape(CharacterBody3D.new(), box_shape(WALL)),
		"another layer": other_layer,
		"a disabled shape": disabled,
		"a hole cut in CSG": _csg(true),
		"a MultiMesh that is only scenery": _multimesh(false),
	}


func _wall_mesh() -> BoxMesh:
	var mesh := BoxMesh.new()
	mesh.size = WALL
	return mesh


func _polygon() -> StaticBody3D:
	var body := StaticBody3D.new()
	var polygon := CollisionPolygon3D.new()
	polygon.polygon = [Vector2(-0.5, -2), Vector2(0.5, -2), Vector2(0.5, 2), Vector2(-0.5, 2)]
	polygon.depth = 4
	body.add_child(polygon)
	return body


func _csg(has_hole: bool) -> CSGBox3D:
	var wall := CSGBox3D.new()
	wall.size = WALL
	wall.use_collision = true
	if has_hole:
		var hole: CSGBox3D = put(CSGBox3D.new(), wall)
		hole.size = Vector3(2, 3, 3)
		hole.operation = CSGShape3D.OPERATION_SUBTRACTION
	return wall


# The wall is a slab that its cell turns upright, a few cells from the grid's origin.
func _grid() -> GridMap:
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [box_shape(Vector3(4, 1, 4)), Transform3D.IDENTITY])
	grid.set_cell_item(Vector3i(1, 2, 3), 0, grid.get_orthogonal_index_from_basis(Basis(Vector3.BACK, PI / 2.0)))
	grid.position = -grid.map_to_local(Vector3i(1, 2, 3))
	return grid


func _multimesh(is_solid: bool) -> MultiMeshInstance3D:
	var instance := MultiMeshInstance3D.new()
	instance.multimesh = MultiMesh.new()
	instance.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	instance.multimesh.mesh = _wall_mesh()
	instance.multimesh.instance_count = 2
	instance.multimesh.buffer = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0] + [1, 0, 0, 0, 0, 1, 0, 6, 0, 0, 1, 0]
	instance.position.y = -6
	if is_solid:
		instance.set_meta(&"earshot_material", "brick")
	return instance
