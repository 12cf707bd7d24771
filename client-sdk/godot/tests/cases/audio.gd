extends "../support/case.gd"
# These listen to what Godot's own mixer puts out.

const RATE_HZ := 44100

var _capture := AudioEffectCapture.new()


func _enter_tree() -> void:
	_capture.buffer_length = 10
	AudioServer.add_bus_effect(0, _capture)


func _exit_tree() -> void:
	AudioServer.remove_bus_effect(0, 0)


func test_the_games_own_sound_gets_duller_as_a_door_shuts() -> void:
	await _listen_as_the_door_shuts("")


func test_a_sound_from_the_server_gets_duller_as_a_door_shuts() -> void:
	await _listen_as_the_door_shuts("shout")


func test_a_sound_comes_from_the_doorway_and_rings_in_the_room() -> void:
	var door := two_rooms()
	door.open = 1
	door.swing_deg = 0
	_listener(Vector3(-1.5, 0, 2.5))
	var speaker := _speaker("", Vector3(2, 1.5, 2.5), _noise(0.05))
	await start()
	await _listen(0.1) # in which the mixer fades out what an earlier test was playing
	var finished := record(speaker.finished)
	speaker.play()
	var frames := await _listen(0.6)
	var direct := _power(frames.slice(0, _onset(frames) + int(0.02 * RATE_HZ)))
	check(direct.x > 2.0 * direct.y, "it is on the left, though its source is straight ahead: %s" % direct)
	var tail := _power(frames.slice(_onset(frames) + int(0.12 * RATE_HZ))).length() / _power(frames).length()
	check(tail > 0.01 and tail < 0.7, "a tail with %.3f of the energy" % tail)
	check(finished.size() == 1 and not speaker.playing, "it has finished")


func test_a_bucket_sets_the_gain() -> void:
	world.settings = EarshotSettings.new()
	world.settings.mix_categories_props_gain_db = [0, -20, -20, -20]
	ground()
	_listener(Vector3(-3, 0, 0))
	var npc := guard(Vector3(3, 0, 0))
	var speaker := _speaker("", Vector3(3, 1.5, 0), _noise(8))
	speaker.reparent(npc.body)
	await start()
	speaker.play()
	await play(2)
	var major := _power(await _listen(0.2)).length()
	var rival := guard(Vector3(3, 0, 3))
	await play(0.2)
	world.client.importance(Earshot.Importance.new({actor = rival.id, importance = 120.0, seconds = 60.0}))
	await play(4)
	var minor := _power(await _listen(0.2)).length()
	npc.body.free()
	await play(0.1)
	check(_power(await _listen(0.2)).length() < 0.01 * minor, "its sound goes with it")
	check(major > 30.0 * minor,
			"put out of the high bucket it loses 20 dB, not %.1f" % (linear_to_db(major / minor) / 2))


func _listen_as_the_door_shuts(kind: String) -> void:
	var door := two_rooms()
	door.open = 1
	_listener(Vector3(-3, 0, 0))
	var speaker := _speaker(kind, Vector3(3, 1.5, 0), _noise(8))
	await start()
	var heard: Array[PackedVector2Array] = []
	for open: float in [1.0, 0.0]:
		door.open = open
		await play(1)
		speaker.stop()
		speaker.play()
		await play(0.5)
		heard.append(await _listen(0.25))
	var brightness := heard.map(_brightness)
	check(brightness[1] < 0.5 * brightness[0], "duller: %s" % [brightness])
	check(_power(heard[1]).x < 0.2 * _power(heard[0]).x and _power(heard[1]).x > 0.0, "quieter, and still heard")


func _listener(feet: Vector3) -> void:
	put(Camera3D.new(), player(feet).body, Vector3(0, 0.65, 0))


func _speaker(kind: String, at: Vector3, stream: AudioStream) -> EarshotAudioPlayer:
	var speaker := EarshotAudioPlayer.new()
	speaker.kind = kind
	speaker.stream = stream
	return put(speaker, self, at)


func _noise(seconds: float) -> AudioStreamWAV:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var samples := PackedByteArray()
	for i: int in int(seconds * RATE_HZ):
		samples.append(random.randi_range(-40, 40) & 0xFF)
	var stream := AudioStreamWAV.new()
	stream.data = samples
	return stream


# The mixer's thread keeps the real time, and has a block or two under way.
func _listen(seconds: float) -> PackedVector2Array:
	_capture.clear_buffer()
	var count := int((seconds + 0.2) * RATE_HZ)
	await in_real_time(func() -> bool: return _capture.get_frames_available() >= count, "audio is mixed")
	return _capture.get_buffer(count).slice(0 if seconds > 0.5 else int(0.2 * RATE_HZ))


func _onset(frames: PackedVector2Array) -> int:
	return Array(frames).find_custom(func(frame: Vector2) -> bool: return frame.length() > 1e-3)


func _power(frames: PackedVector2Array) -> Vector2:
	var sum := Vector2.ZERO
	for frame: Vector2 in frames:
		sum += frame * frame
	return sum


# The energy of the steps between samples, against that of the samples: 2 for white noise, and less as treble goes.
func _brightness(frames: PackedVector2Array) -> float:
	var steps := PackedVector2Array()
	for i: int in frames.size() - 1:
		steps.append(frames[i + 1] - frames[i])
	return _power(steps).length() / _power(frames).length()
