@tool
extends Node
## Starts the local player's sounds, and keeps each one's hint up to date: from the server, or from the level itself.

const LevelMirror := preload("level_mirror.gd")
const Voice := preload("voice.gd")

const MAX_VOICES := 32
const LOOP_TIMEOUT_S := 2.0

var _world: EarshotWorld
var _voices: Array[Voice] = []
var _mirror: LevelMirror


func _init(world: EarshotWorld) -> void:
	_world = world
	name = "Mixer"
	world._relay.sound_received.connect(_on_sound)


func restart() -> void:
	_mirror = null
	for voice: Voice in _voices:
		if voice.sound: # the game's own play on
			voice.stop()


func voices_of(player: EarshotAudioPlayer) -> Array[Voice]:
	return _voices.filter(func(voice: Voice) -> bool: return voice.playing and voice.source == player)


func stop(player: EarshotAudioPlayer) -> void:
	for voice: Voice in voices_of(player):
		voice.stop()


func ask(source: Vector3, ear: Vector3) -> Earshot.Hint:
	var query := Earshot.ProbeQuery.new({source = source, ear = ear})
	if _world._host and _world._host.server:
		return _world._host.server.ask(query)
	if not _mirror and _world._level and _world._level.get_progress().state == Earshot.LevelState.READY:
		_mirror = LevelMirror.new(_world)
	return _mirror.server.ask(query) if _mirror else null


func step(delta: float) -> void:
	if delta == 0.0:
		return
	if _mirror:
		_mirror.step(delta)
	for node: EarshotNode in _world._nodes:
		var player := node as EarshotAudioPlayer
		if player and player._is_waiting:
			player._is_waiting = false
			stop(player)
			_start(player, player.stream, null, null)
	for voice: Voice in _voices:
		if not voice.sound and not (is_instance_valid(voice.source) and voice.source.is_inside_tree()):
			voice.stop()
		if voice.playing:
			_update(voice, delta)


func _on_sound(sound: Earshot.Sound, hint: Earshot.Hint) -> void:
	if sound.flags & (Earshot.SoundFlag.RUNNING | Earshot.SoundFlag.STOPPED):
		for voice: Voice in _voices:
			if voice.playing and voice.is_server_loop() and voice.sound.instance == sound.instance:
				voice.silent_s = LOOP_TIMEOUT_S if sound.flags & Earshot.SoundFlag.STOPPED else 0.0
				voice.hint = hint
				return
	var player := _player_for(sound) if not sound.flags & Earshot.SoundFlag.STOPPED else null
	if player:
		var surface := _world._relay.ears.name_text(Earshot.Table.MATERIALS, sound.surface)
		var stream: AudioStream = player.surface_streams.get(surface, player.stream)
		_start(player, stream, sound, hint)


func _player_for(sound: Earshot.Sound) -> EarshotAudioPlayer:
	var kind := _world._relay.ears.name_text(Earshot.Table.SOUND_KINDS, sound.kind)
	var emitter := _world._relay._actor_of(sound.emitter)
	var best: EarshotAudioPlayer = null
	for node: EarshotNode in _world._nodes:
		var player := node as EarshotAudioPlayer
		if not player or player.kind != kind:
			continue
		if sound.game_id and player._game_id() == sound.game_id:
			return player
		var actor := EarshotActor.of(player)
		if (actor and actor == emitter) or (not actor and not best):
			best = player
	return best


func _start(player: EarshotAudioPlayer, stream: AudioStream, sound: Earshot.Sound, hint: Earshot.Hint) -> void:
	if not stream:
		return
	var voice := _spare_voice()
	voice.prepare(player, stream)
	voice.sound = sound
	if sound:
		var recipe := _world._relay.ears.get_recipe(sound.recipe)
		var layer: Earshot.LayerChoice = _world._relay.sdk.vary(recipe, sound).layers[0]
		voice.gain_db += -sound.fade_db if sound.flags & Earshot.SoundFlag.RUNNING else layer.gain_db
		voice.pitch_scale *= layer.pitch
	voice.hint = hint if sound else _own_hint(player)
	voice.mix(_world._relay.sdk, _world._relay.mix_table, 0.0)
	voice.play()


# One whose reverb has died away; else a new one; else one that has ended; else the one that matters least.
func _spare_voice() -> Voice:
	var best: Voice = null
	for voice: Voice in _voices:
		if not best or _rank(voice) < _rank(best):
			best = voice
	if _voices.size() < MAX_VOICES and (not best or best.playing or best.free_at_ms > Time.get_ticks_msec()):
		best = Voice.new()
		_voices.append(best)
		add_child(best)
	return best


static func _rank(voice: Voice) -> Array:
	return [int(voice.playing), voice.priority if voice.playing else 0.0, voice.free_at_ms]


func _update(voice: Voice, delta: float) -> void:
	if not voice.sound:
		voice.hint = _own_hint(voice.source)
		voice.gain_db = voice.source.volume_db
		voice.pitch_scale = voice.source.pitch_scale
	elif not voice.sound.flags & Earshot.SoundFlag.DETACHED:
		var latest := _world._relay.ears.get_hint(Earshot.SELF, voice.sound.emitter)
		voice.hint = latest if latest else voice.hint
	voice.mix(_world._relay.sdk, _world._relay.mix_table, delta)
	voice.silent_s += delta
	if voice.is_server_loop() and voice.silent_s >= LOOP_TIMEOUT_S:
		voice.stop()


# The level says how it arrives, and the server how much its actor matters.
func _own_hint(player: EarshotAudioPlayer) -> Earshot.Hint:
	var hint := ask(player.global_position, _ear())
	var actor := EarshotActor.of(player)
	var ranked := _world._relay.ears.get_hint(Earshot.SELF, actor.id) if hint and actor else null
	if ranked:
		hint.bucket = ranked.bucket
		hint.relation = ranked.relation
		hint.importance = ranked.importance
	return hint


func _ear() -> Vector3:
	var player := _world.local_player()
	if player and player.body:
		return player._eye()
	var listener: Node3D = get_viewport().get_audio_listener_3d()
	listener = listener if listener else get_viewport().get_camera_3d()
	return listener.global_position if listener else Vector3.ZERO
