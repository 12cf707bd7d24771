@tool
## What the Bake button and the bake command do.

const SceneLevel := preload("../level/scene_level.gd")

const REPORT_EVERY_MS := 3000


## The editor goes on meanwhile.
static func bake_in_background(world: EarshotWorld) -> void:
	var scene_level := _read(world)
	var level := _open(scene_level)
	var tree := world.get_tree()
	var report_ms := 0
	while level and level.get_progress().state == Earshot.LevelState.BAKING:
		if Time.get_ticks_msec() >= report_ms:
			report_ms = Time.get_ticks_msec() + REPORT_EVERY_MS
			print("Earshot: baking, %d%% done." % int(100.0 * level.get_progress().done))
		await tree.process_frame
	if level and is_instance_valid(world) and _write(scene_level, level):
		# By name, since an exported game has no such class, and loads this script too.
		var files: Object = Engine.get_singleton(&"EditorInterface").call(&"get_resource_filesystem")
		files.call(&"scan")


static func bake(world: EarshotWorld) -> bool:
	var scene_level := _read(world)
	var level := _open(scene_level)
	return level != null and _write(scene_level, level)


static func _read(world: EarshotWorld) -> SceneLevel:
	world._warned.clear()
	var problems := world._get_configuration_warnings()
	if SceneLevel.baked_path_of(world).is_empty():
		problems.append("Save the scene first, with this node beneath its root.")
	if problems:
		push_error("Earshot: %s cannot be baked. %s" % [world.name, problems[0]])
		return null
	return SceneLevel.new(world, true)


static func _open(scene_level: SceneLevel) -> Earshot.Level:
	var level := scene_level.open() if scene_level else null
	if scene_level and not level:
		push_error("Earshot: the level cannot be baked: " + scene_level.failure)
	return level


static func _write(scene_level: SceneLevel, level: Earshot.Level) -> bool:
	if not scene_level.write(level):
		push_error("Earshot: the level cannot be baked: " + scene_level.failure)
		return false
	var index := 0
	while level.warning_at(index):
		push_warning("Earshot: " + level.warning_at(index))
		index += 1
	return true
