@tool
@icon("../icons/audio_player.svg")
class_name EarshotAudioPlayer
extends EarshotNode
## Plays a sound from where it seems to come from, with its walls' filter, its room's reverb and its bucket's gain.
##
## With a [member kind], it plays whenever the server says that the local player hears a sound of that kind. Under an
## actor's body it plays that actor's sounds, and elsewhere those of anybody who has no player of their own.
## [br][br]
## Without one, it is the game's own sound: [method play] starts it on this machine, and no NPC hears it.

## One of its sounds has played to the end.
@warning_ignore("unused_signal")
signal finished

@export var stream: AudioStream:
	set(value):
		stream = value
		_changed()
## One of the world's kinds of sound, such as [code]footstep[/code]. Empty for a sound of the game's own.
@export var kind := ""
## By the material that was stepped on or struck, in place of [member stream].
@export var surface_streams: Dictionary[String, AudioStream] = {}
@export_range(-80, 24, 0.1, "suffix:dB") var volume_db := 0.0
@export_range(0.01, 4, 0.01) var pitch_scale := 1.0
## Within this it is at full volume. Beyond, it loses 6 dB each time the length of its path doubles.
@export_range(0.1, 100, 0.1, "suffix:m") var unit_size := 3.0
## Calls [method play] as the node is ready.
@export var autoplay := false
@export var bus := &"Master"
## For a sound of the game's own under an actor: which of the mix's categories gives its bucket's gain.
@export var category := Earshot.Category.PROPS

## Whether one of its sounds is playing.
var playing: bool:
	get:
		return _is_waiting or (world != null and not world._mixer.voices_of(self).is_empty())

var _is_waiting := false


func _ready() -> void:
	if autoplay and not Engine.is_editor_hint():
		play()


func _validate_property(property: Dictionary) -> void:
	if property.name == "kind":
		_suggest(property, EarshotSoundKind.BUILT_IN.keys())
	elif property.name == "bus":
		_suggest(property, range(AudioServer.bus_count).map(AudioServer.get_bus_name))


## With a [member kind], this makes that noise in the match, so NPCs and the other players hear it too. Call it on the
## host, or for a player on its own machine.
func play() -> void:
	if kind.is_empty():
		_is_waiting = true
		return
	var actor := EarshotActor.of(self)
	if actor:
		actor._noise(kind, 0.0, _game_id())
	elif world:
		world._noise_at(kind, {at = global_position, game_id = _game_id()})


func stop() -> void:
	_is_waiting = false
	if world:
		world._mixer.stop(self)


# The same on every machine, so that each plays the noise from this node's twin.
func _game_id() -> int:
	return str(world.get_path_to(self)).hash() & 0x7FFFFFFF if world and is_inside_tree() else 0


func _problems() -> PackedStringArray:
	return ["has no stream to play."] if Engine.is_editor_hint() and not stream and surface_streams.is_empty() else []


func _begin() -> void:
	_find_name(Earshot.Table.SOUND_KINDS, kind)
