extends AudioStreamWAV
## A sound made of a few tones and some noise, so that the demo needs no recordings.

@export var seconds := 0.2
@export var tones_hz := PackedFloat32Array()
## What the tones' pitch has been multiplied by at the end.
@export var glide := 1.0
@export_range(0, 1) var noise := 0.0
## Near 0 the noise is a rumble, and at 1 a hiss.
@export_range(0, 1) var brightness := 0.5
## By how much it has died away at the end. With 0 it loops.
@export var decay_db := 50.0


func _init() -> void:
	_render.call_deferred() # once the values above have been loaded


func _render() -> void:
	var count := int(seconds * mix_rate)
	var samples := PackedByteArray()
	samples.resize(2 * count)
	var hiss := 0.0
	var turns_per_hz := 0.0
	for i: int in count:
		var progress := float(i) / count
		turns_per_hz += lerpf(1.0, glide, progress) / mix_rate
		hiss = lerpf(hiss, randf_range(-1.0, 1.0) / sqrt(brightness), brightness)
		var value := hiss * noise
		for hz: float in tones_hz:
			value += sin(TAU * hz * turns_per_hz) * (1.0 - noise) / tones_hz.size()
		var envelope := minf(i / 60.0, 1.0) * db_to_linear(-decay_db * progress) if decay_db else 1.0
		samples.encode_s16(2 * i, int(clampf(value * envelope * 0.7, -1.0, 1.0) * 32767.0))
	format = FORMAT_16_BITS
	data = samples
	loop_mode = LOOP_DISABLED if decay_db else LOOP_FORWARD
	loop_end = count
	# A stream that is playing as the game quits outlives GDScript, so Godot would crash if it still had a script.
	set_script.call_deferred(null)
