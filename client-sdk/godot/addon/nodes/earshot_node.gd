@tool
@abstract
class_name EarshotNode
extends Node3D
## What Earshot's nodes share. An [EarshotWorld] finds them by itself, at the start and whenever one is added.

const GROUP := &"_earshot_nodes"

## The world that this node is in. It is null until the next physics frame after the node is added.
var world: EarshotWorld

# Set only on the machine that runs the match, while this node is in it.
var _client: Earshot.Client
var _waiting: Array[Callable] = []


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		add_to_group(GROUP)
		set_notify_transform(Engine.is_editor_hint())
		if world:
			world._note_returned(self)
	elif what == NOTIFICATION_EXIT_TREE and world:
		world._note_left(self)
	elif what == NOTIFICATION_PREDELETE and world:
		world._release(self)
	elif what == NOTIFICATION_TRANSFORM_CHANGED:
		update_configuration_warnings()


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := PackedStringArray()
	for problem: String in _problems():
		warnings.append("This node " + problem)
	return warnings


# ---- What the world calls. Each kind of node overrides those that it needs. ----

# What is wrong with how it is set up, each as the rest of a sentence about the node.
func _problems() -> PackedStringArray:
	return []


# These three are called only on the machine that runs the match. _begin comes again if the match starts afresh.
func _begin() -> void:
	pass


func _step(_delta: float) -> void:
	pass


func _end() -> void:
	pass


# What one of the other machines may know of this node, which that machine's own node is then given by _show.
func _view_for(_listener: EarshotPlayer) -> Dictionary:
	return {}


func _show(_view: Dictionary) -> void:
	pass


# Lines, two points each and in this node's own space, for the editor and the overlay.
func _outline() -> PackedVector3Array:
	return []


# ---- For the nodes themselves ----

func _is_in_match() -> bool:
	return _client != null


# Gives a command with a lasting effect: now, or as soon as the server knows this node.
func _command(send: Callable) -> void:
	if _is_in_match():
		send.call()
	elif not Engine.is_editor_hint() and (not world or world.is_host()):
		_waiting.append(send)


func _send_waiting() -> void:
	var waiting := _waiting
	_waiting = []
	for send: Callable in waiting:
		send.call()


func _find_name(table: Earshot.Table, text: String) -> int:
	var found := _client.find_name(table, text)
	if text and not found:
		var table_name := str(Earshot.Table.find_key(table)).capitalize().to_lower()
		world._warn(self, 'names "%s", which is not among the world\'s %s.' % [text, table_name])
	return found


func _changed() -> void:
	if Engine.is_editor_hint():
		update_gizmos()
		update_configuration_warnings()


static func _suggest(property: Dictionary, names: Array) -> void:
	property.hint = PROPERTY_HINT_ENUM_SUGGESTION
	property.hint_string = ",".join(PackedStringArray(names))
