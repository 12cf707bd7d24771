@tool
extends EditorDebuggerPlugin
## Asks the running game to serve Earshot's inspector, and opens that in the browser.

var _is_wanted := false


## Plays the scene first, unless a game is running.
func inspect() -> void:
	_is_wanted = true
	if not EditorInterface.is_playing_scene():
		EditorInterface.play_current_scene()
	for session: EditorDebuggerSession in get_sessions():
		if session.is_active():
			session.send_message("earshot:inspect")


func _has_capture(capture: String) -> bool:
	return capture == "earshot"


func _capture(message: String, data: Array, session_id: int) -> bool:
	if _is_wanted and message == "earshot:ready":
		get_session(session_id).send_message("earshot:inspect")
	elif _is_wanted and message == "earshot:inspector" and str(data[0]).begins_with("http://127.0.0.1:"):
		_is_wanted = false
		print("Earshot: the inspector is at ", data[0])
		OS.shell_open(str(data[0]))
	return true
