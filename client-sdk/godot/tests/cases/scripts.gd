extends "../support/case.gd"


func test_every_script_passes_godots_checks() -> void:
	check(ProjectSettings.get_setting("debug/gdscript/warnings/untyped_declaration") == 2, "strict.gd has run")
	check(_load_all("res://") > 50, "the addon, the demo and the tests are all here")


func test_those_checks_reach_into_the_addon() -> void:
	var script := GDScript.new()
	script.resource_path = "res://addons/earshot/untyped.gd"
	script.source_code = "var count = 1\n"
	check(script.reload() != OK and not messages.take().is_empty(), "an untyped variable is an error")


func _load_all(folder: String) -> int:
	var count := 0
	for file: String in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			count += 1
			var script: GDScript = load(folder.path_join(file))
			check(script.can_instantiate() or script.is_abstract(), file + " compiles")
	for inner: String in DirAccess.get_directories_at(folder):
		count += _load_all(folder.path_join(inner))
	return count
