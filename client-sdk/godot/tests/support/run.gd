extends SceneTree
## Runs every test_ method of the cases that are named after `--`, each in an empty scene. A name may be CASE:METHOD.
## A test fails on any error or warning that it does not expect.

const Case := preload("case.gd")
const Messages := preload("messages.gd")

var _messages := Messages.new()
var _failures := 0


func _initialize() -> void:
	OS.add_logger(_messages)
	await process_frame
	for argument: String in OS.get_cmdline_user_args():
		var script := load("res://tests/cases/%s.gd" % argument.get_slice(":", 0)) as GDScript
		if not script or not script.can_instantiate():
			_failures += 1
			continue
		for method: Dictionary in script.get_script_method_list():
			var method_name: String = method.name
			if method_name.begins_with("test_") and (":" not in argument or argument.get_slice(":", 1) in method_name):
				await _run(script, method_name)
	for frame: int in 10: # for the audio thread to let go of what was played, which would count as leaked
		OS.delay_msec(30)
		await process_frame
	OS.remove_logger(_messages)
	quit(mini(_failures, 1))


# A test that has met one may wait for ever.
func _process(_delta: float) -> bool:
	if _messages.has_script_error:
		quit(1)
	return false


func _run(script: GDScript, method: String) -> void:
	var started_ms := Time.get_ticks_msec()
	var case: Case = script.new()
	case.name = "Case"
	case.messages = _messages
	root.add_child(case)
	await case.call(method)
	case.free()
	paused = false
	Engine.time_scale = 1.0
	await process_frame
	var has_failed := not _messages.take().is_empty()
	_failures += int(has_failed)
	var test := "%s:%s" % [script.resource_path.get_file().get_basename(), method]
	print("%s %s (%d ms)" % ["FAILED" if has_failed else "ok", test, Time.get_ticks_msec() - started_ms])
