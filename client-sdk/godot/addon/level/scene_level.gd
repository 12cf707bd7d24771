@tool
extends RefCounted
## The world that a scene amounts to. A running game, the editor and the bake command all get it from here.

const BakedLevel := preload("baked_level.gd")
const Piece := preload("piece.gd")
const SceneReader := preload("scene_reader.gd")

const SERVER_FOLDER := "res://earshot_server"

var pieces: Array[Piece]
var extent: AABB
## One piece for each part of the world, by the part's name.
var parts: Dictionary[String, Piece] = {}
## Nodes that scripts added before the start, and that a baked level therefore lacks.
var unsaved: Array[Node]
var npc_names: Array
var failure := ""

var _world: EarshotWorld
var _json: Dictionary


static func baked_path_of(world: EarshotWorld) -> String:
	var scene := world.owner.scene_file_path if world.owner else ""
	return scene.get_basename() + ".earshot.res" if scene else ""


func _init(world: EarshotWorld, saved_only: bool) -> void:
	_world = world
	_json = world.settings.to_dictionary() if world.settings else {}
	var reader := SceneReader.new(world)
	reader.saved_only = saved_only
	reader.read(world._root())
	pieces = reader.pieces
	extent = reader.extent
	unsaved = reader.unsaved
	_add_parts(reader)
	_add_placements()
	_add_npcs(reader.nodes)
	_add_kinds(reader)
	for scene: PackedScene in world.spawnable_scenes:
		if scene:
			_add_spawnable(scene)


func is_empty() -> bool:
	return parts.is_empty()


func fingerprint() -> String:
	return JSON.stringify(_json).md5_text() # the parts are named after their triangles


## Starts to bake, unless [param baked] is of this very world. Gives null, and sets [member failure], if it cannot.
func open(baked: BakedLevel = null) -> Earshot.Level:
	var level := Earshot.Level.new()
	var cache := ProjectSettings.globalize_path("user://earshot_cache")
	var is_open: bool
	if baked and baked.fingerprint == fingerprint():
		is_open = level.create(Earshot.LevelDef.new(), "", "", cache) and not level.use_baked(baked.bytes)
	else:
		if baked:
			_world._warn(_world, "has changed since its level was baked, so it bakes now. Press Bake to ship it.")
		is_open = level.create(Earshot.LevelDef.new(), "", JSON.stringify(_json), cache) and _add_triangles(level)
	if is_open and not level.bake():
		return level
	failure = level.last_reason()
	return null


## Writes the bake that ships with the game, and a world for a dedicated server. It blocks while [param level] bakes.
func write(level: Earshot.Level) -> bool:
	var baked_path := baked_path_of(_world)
	var scene := _world.owner.scene_file_path.trim_prefix("res://").get_basename()
	var stem := ProjectSettings.globalize_path(SERVER_FOLDER.path_join(scene))
	DirAccess.make_dir_recursive_absolute(stem.get_base_dir())
	FileAccess.open(SERVER_FOLDER.path_join(".gdignore"), FileAccess.WRITE) # or Godot would import the meshes
	if level.write_world(stem + ".json") or level.write_baked(stem + ".earshot"):
		failure = level.last_reason()
		return false
	var baked := BakedLevel.new()
	baked.fingerprint = fingerprint()
	baked.bytes = FileAccess.get_file_as_bytes(stem + ".earshot")
	var error := ResourceSaver.save(baked, baked_path)
	if error:
		failure = "%s cannot be written: %s" % [baked_path, error_string(error)]
		return false
	print("Earshot: wrote %s for the game, and %s.earshot and .json for earshot-server." % [baked_path, stem])
	return true


func _add_triangles(level: Earshot.Level) -> bool:
	for part: String in parts:
		var piece := parts[part]
		for material: String in piece.faces:
			if level.add_triangles(part, material, piece.faces[material], PackedInt32Array()):
				return false
	return true


func _section(key: String) -> Dictionary:
	return _json.get_or_add(key, {})


func _add_parts(reader: SceneReader) -> void:
	for piece: Piece in reader.pieces + reader.lone_doors:
		if not piece.is_empty():
			parts[piece.part_name()] = piece
			_section("parts")[piece.part_name()] = {doors = piece.door_entries}


func _add_placements() -> void:
	var entries := {}
	for piece: Piece in pieces:
		if piece.is_empty():
			continue
		var named := piece.anchor.get_parent() if piece.anchor is EarshotDoor else piece.anchor
		piece.placement = Piece.unique_name(named, entries)
		var entry := {name = piece.placement, part = piece.part_name(), at = Piece.numbers_of(piece.frame.origin)}
		entries[piece.placement] = entry.merged(Piece.rotation_of(piece.frame.basis))
	_json["placed"] = entries.values()


func _add_npcs(nodes: Array[EarshotNode]) -> void:
	var entries := {}
	for node: EarshotNode in nodes:
		var npc := node as EarshotNpc
		if npc and npc.body:
			npc._name = Piece.unique_name(npc.body, entries)
			entries[npc._name] = npc._entry()
	_json["npcs"] = entries.values()
	npc_names = entries.keys()


func _add_kinds(reader: SceneReader) -> void:
	for node: EarshotNode in reader.nodes:
		var actor := node as EarshotActor
		if actor and actor._tuning():
			_section(actor._catalogue())[actor._kind_name()] = actor._kind_entry()
		if node is EarshotLight:
			_json.get_or_add("ambient_light", EarshotSettings.new().ambient_light) # or the world would be fully lit


func _add_spawnable(scene: PackedScene) -> void:
	var instance := scene.instantiate()
	var reader := SceneReader.new(_world)
	reader.read(instance)
	_add_parts(reader)
	_add_kinds(reader)
	instance.free()
