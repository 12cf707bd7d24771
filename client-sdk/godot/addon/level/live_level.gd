@tool
extends RefCounted
## Follows the scene while the game runs: reads what is added or has changed, and notices what moves or goes.

## It is new, or has moved.
signal piece_placed(piece: Piece)
signal piece_removed(piece: Piece)

const Piece := preload("piece.gd")
const SceneLevel := preload("scene_level.gd")
const SceneReader := preload("scene_reader.gd")
const Solids := preload("solids.gd")

# Godot tells nobody that a body has changed, so each is looked at in turn.
const STEPS_A_ROUND := 6
const MOST_CHECKS_A_STEP := 48
# Something that keeps changing its shape is read no more often than this.
const REREAD_EVERY_S := 0.25

## By their anchors.
var pieces: Dictionary[Node, Piece] = {}

var _world: EarshotWorld
var _level: SceneLevel
var _solids: Solids
var _piece_of: Dictionary[Node, Piece] = {}
var _states: Dictionary[Node, Array] = {}
var _unchecked := []
var _movers: Dictionary[Piece, bool] = {}
var _gone: Array[Piece] = []
var _unread: Dictionary[Node, bool] = {}
# Those that have changed within a larger part, and so are likely to again.
var _apart: Dictionary[Node, bool] = {}
var _room := SceneReader.MAX_PIECES
var _now_s := 0.0


func _init(world: EarshotWorld, level: SceneLevel) -> void:
	_world = world
	_level = level
	_solids = Solids.new(world)
	for piece: Piece in level.pieces:
		_track(piece)


## These have come into the level, each with all that is under it.
func add(nodes: Array) -> void:
	var are_loose: Dictionary[Node, bool] = {}
	for node: Node in nodes:
		if Solids.makes_loose(node):
			node = node.get_parent()
			for within: Node in [node] + node.find_children("*", "", true, false):
				remove(within)
		if _solids.count_in(node, 1) == 0 or _is_in_loose(node.get_parent(), are_loose):
			continue
		while _room <= _unread.size() and node not in pieces and node.get_parent():
			node = node.get_parent()
		_unread[node] = true


func remove(node: Node) -> void:
	_unread.erase(node)
	_apart.erase(node)
	if node in pieces:
		_drop(pieces[node])
	elif node in _piece_of:
		_unread[_piece_of[node].anchor] = true
		_piece_of[node].sources.erase(node)
		_piece_of.erase(node)
		_states.erase(node)


func step(delta: float) -> void:
	_now_s += delta
	for piece: Piece in _movers:
		_follow(piece)
	if _unchecked.is_empty():
		_unchecked = _piece_of.keys()
	for i: int in mini(ceili(float(_piece_of.size()) / STEPS_A_ROUND), MOST_CHECKS_A_STEP):
		var node: Variant = _unchecked.pop_back()
		if is_instance_valid(node) and node in _piece_of:
			_check(node as Node3D)
	for node: Node in _unread.keys():
		if node not in pieces or _now_s >= pieces[node].read_s + REREAD_EVERY_S:
			_read(node)
	for piece: Piece in _gone: # last, so that nobody is without a floor while its successor is on its way
		piece_removed.emit(piece)
	_gone.clear()


# Each answer takes a look at all of a node's children, and thousands may have come at once.
static func _is_in_loose(node: Node, known: Dictionary[Node, bool]) -> bool:
	if node and node not in known:
		known[node] = Solids.is_loose(node) or _is_in_loose(node.get_parent(), known)
	return node != null and known[node]


func _track(piece: Piece) -> void:
	pieces[piece.anchor] = piece
	piece.seen_at = Piece.place_of(piece.anchor)
	_room -= int(piece.placement.is_empty() and not piece.is_empty())
	if piece.anchor is AnimatableBody3D:
		_movers[piece] = true
	for node: Node3D in piece.sources:
		_piece_of[node] = piece
		_states[node] = _solids.state_of(node)


func _drop(piece: Piece) -> void:
	pieces.erase(piece.anchor)
	_room += int(piece.placement.is_empty() and not piece.is_empty())
	_movers.erase(piece)
	for node: Node3D in piece.sources:
		_piece_of.erase(node)
		_states.erase(node)
	piece.anchor = null
	piece.sources.clear()
	_gone.append(piece)


func _follow(piece: Piece) -> void:
	var place := Piece.place_of(piece.anchor)
	if place == piece.seen_at:
		return
	piece.seen_at = place
	_movers[piece] = true
	if Piece.is_usable(place) and _is_near(Piece.stretch_of(place), piece.stretch):
		piece.frame = Piece.frame_of(place)
		piece.has_moved = true
		piece_placed.emit(piece)
	else:
		_unread[piece.anchor] = true


func _check(node: Node3D) -> void:
	var piece := _piece_of[node]
	_follow(piece)
	if piece.anchor in _unread:
		return
	var state := _solids.state_of(node)
	var has_moved := node != piece.anchor and not state.is_empty() \
			and not _is_near(piece.frame.inverse() * Piece.place_of(node), piece.sources[node])
	if has_moved or state != _states[node]:
		_unread[piece.anchor] = true
		_apart[node] = true


static func _is_near(a: Transform3D, b: Transform3D) -> bool:
	var turned := a.basis.x.distance_to(b.basis.x) + a.basis.y.distance_to(b.basis.y) + a.basis.z.distance_to(b.basis.z)
	return turned < 0.004 and a.origin.distance_to(b.origin) < 0.02


func _read(node: Node) -> void:
	if node in pieces:
		_drop(pieces[node])
	_unread.erase(node)
	var read := _read_pieces(node)
	# A sent mesh has no doors, but the world has a part for each of its doors alone.
	var stranded := read.filter(func(piece: Piece) -> bool:
		return piece.doors and piece.anchor is not EarshotDoor and piece.part_name() not in _level.parts)
	for piece: Piece in stranded:
		for door: int in piece.doors:
			_apart[instance_from_id(door) as Node] = true
	for piece: Piece in _read_pieces(node) if stranded else read:
		piece.read_s = _now_s
		_track(piece)
		piece_placed.emit(piece)


func _read_pieces(node: Node) -> Array[Piece]:
	var reader := SceneReader.new(_world)
	reader.room = _room
	reader.extent = _level.extent
	reader.apart = _apart
	reader.is_taken = func(other: Node) -> bool: return other != node and (other in pieces or other in _unread)
	reader.read(node)
	return reader.pieces
