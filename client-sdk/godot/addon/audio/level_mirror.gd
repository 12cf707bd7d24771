@tool
extends RefCounted
## For the game's own sounds, on a machine that has no server: a match with nobody in it, which follows this machine's
## scene and doors.

const Placer := preload("../level/placer.gd")

const STEPS_TO_CONNECT := 8

var server := Earshot.Server.new()

var _world: EarshotWorld
var _client := Earshot.Client.new()
var _placer: Placer
# By the door's number: how far it is open.
var _sent: Dictionary[int, float] = {}


## The world's level has to be ready.
func _init(world: EarshotWorld) -> void:
	_world = world
	server.create(world._level, world._server_def())
	_client.create(Earshot.Options.new({role = Earshot.Role.HOST}))
	_client.connect_local(server)
	for i: int in STEPS_TO_CONNECT:
		step(0.0)


func step(delta: float) -> void:
	if _placer:
		_send_doors()
	_client.flush()
	server.step(delta)
	_client.update(server.get_info().time_s)
	var event := _client.poll()
	while event:
		if event.type == Earshot.EventType.CONNECTED:
			_placer = Placer.new(_world, _client)
		elif event.type == Earshot.EventType.DOOR_REMOVED:
			_sent.clear()
		event = _client.poll()
	var index := 0
	while _client.actor_at(index): # the world's NPCs would open doors
		_client.remove(_client.actor_at(index).id)
		index += 1


func _send_doors() -> void:
	for node: EarshotNode in _world._nodes:
		var door := node as EarshotDoor
		var number := _client.find_name(Earshot.Table.DOORS, _placer.name_of(door)) if door else 0
		if not number:
			continue
		var open := 1.0 if door.is_destroyed else door.open
		if open != _sent.get(number, NAN):
			_sent[number] = open
			var flags := Earshot.DoorFlag.SILENT | (Earshot.DoorFlag.DESTROY if door.is_destroyed else 0)
			_client.move_door(Earshot.DoorMove.new({door = number, open = open, flags = flags}))
