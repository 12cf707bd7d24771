@tool
extends AudioStreamPlayer3D
## One playing sound, with a bus of its own for its filters and its reverb.

# Godot's reverb is a bank of eight combs, whose feedback runs between these two as its room size goes from 0 to 1.
const COMBS := 8.0
const COMB_DELAY_MS := 31.0
const LEAST_FEEDBACK := 0.7
const MOST_FEEDBACK := 0.98
const REVERB_WET_SCALE := 0.6

## Null once that node has gone.
var source: EarshotAudioPlayer
## Null for a sound of the game's own.
var sound: Earshot.Sound
var hint: Earshot.Hint
var priority := 0.0
## Since the server last spoke of a looping sound.
var silent_s := 0.0
var gain_db := 0.0
## When its reverb has died away.
var free_at_ms := 0

var _smoother: Earshot.Smoother
var _low_pass := AudioEffectLowPassFilter.new()
var _high_pass := AudioEffectHighPassFilter.new()
var _reverb := AudioEffectReverb.new()
var _bus_name := StringName("Earshot voice %d" % get_instance_id())


func _init() -> void:
	attenuation_filter_cutoff_hz = 20500.0 # off
	attenuation_filter_db = 0.0
	area_mask = 0
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	_low_pass.resonance = sqrt(0.5)
	_high_pass.resonance = sqrt(0.5)
	_reverb.predelay_msec = 20.0
	_reverb.predelay_feedback = 0.0
	finished.connect(func() -> void:
		if is_instance_valid(source):
			source.finished.emit())


func _exit_tree() -> void:
	stop()
	if AudioServer.get_bus_index(_bus_name) >= 0:
		AudioServer.remove_bus(AudioServer.get_bus_index(_bus_name))


func prepare(player: EarshotAudioPlayer, new_stream: AudioStream) -> void:
	stop()
	source = player
	stream = new_stream
	sound = null
	hint = null
	silent_s = 0.0
	gain_db = player.volume_db
	pitch_scale = player.pitch_scale
	unit_size = player.unit_size
	_smoother = Earshot.Smoother.new()
	if AudioServer.get_bus_index(_bus_name) < 0: # also after the game has loaded another layout
		AudioServer.add_bus()
		AudioServer.set_bus_name(AudioServer.bus_count - 1, _bus_name)
		for effect: AudioEffect in [_low_pass, _high_pass, _reverb]:
			AudioServer.add_bus_effect(AudioServer.bus_count - 1, effect)
	AudioServer.set_bus_send(AudioServer.get_bus_index(_bus_name), player.bus)
	bus = _bus_name


func is_server_loop() -> bool:
	return sound != null and sound.flags & Earshot.SoundFlag.RUNNING != 0


func mix(sdk: Earshot.Library, table: Earshot.MixTable, delta: float) -> void:
	sdk.smooth(_smoother, hint, delta)
	var category := sound.category if sound else source.category
	var voice := sdk.mix_voice(table, _smoother, category, sound.flags if sound else 0)
	var levels := sdk.to_fmod(voice) # plain gains, cutoffs and decay times, which suit Godot as well
	position = voice.acoustics.apparent_at if _smoother.started or sound else source.global_position
	priority = voice.priority
	volume_db = gain_db + voice.gain_db
	max_db = volume_db # or Godot would undo the walls' loss for a sound that is near
	_low_pass.cutoff_hz = levels.low_pass_hz
	_high_pass.cutoff_hz = levels.high_pass_hz
	_set_reverb(levels)


func _set_reverb(levels: Earshot.Fmod) -> void:
	var feedback := clampf(db_to_linear(-60.0 * COMB_DELAY_MS / levels.decay_time_ms), LEAST_FEEDBACK, MOST_FEEDBACK)
	_reverb.room_size = inverse_lerp(LEAST_FEEDBACK, MOST_FEEDBACK, feedback)
	_reverb.damping = levels.hf_decay_percent / 100.0 # in Godot, 1 is no damping
	_reverb.dry = levels.dry
	_reverb.wet = levels.reverb_send * sqrt((1.0 - feedback * feedback) / COMBS) / REVERB_WET_SCALE
	free_at_ms = Time.get_ticks_msec() + int(levels.decay_time_ms * float(levels.reverb_send > 0.0))
