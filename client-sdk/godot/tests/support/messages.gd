extends Logger
## Collects the errors and warnings in Godot's output.

var has_script_error := false

var _lines := PackedStringArray()
var _lock := Mutex.new()


func take() -> PackedStringArray:
	_lock.lock()
	var lines := _lines
	_lines = []
	has_script_error = false
	_lock.unlock()
	return lines


func _log_error(_function: String, _file: String, _line: int, code: String, rationale: String, _notify: bool,
		type: int, _backtraces: Array[ScriptBacktrace]) -> void:
	_lock.lock()
	has_script_error = has_script_error or type == ERROR_TYPE_SCRIPT
	_lines.append(code + rationale)
	_lock.unlock()
