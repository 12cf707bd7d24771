@tool
## What the classes in earshot.gd have besides their generated calls. Each destroys its C object when it is freed.
##
## No script names the extension's class as a type, so all of them still parse when the library is missing.

const NATIVE_CLASS := &"EarshotNative"


static func is_library_loaded() -> bool:
	return ClassDB.class_exists(NATIVE_CLASS)


class LibraryHandle:
	## How the latest call ended: an [enum Earshot.Status].
	var last_status: int

	var _native: RefCounted = ClassDB.instantiate(NATIVE_CLASS)
	var _reason := PackedByteArray()

	func _init() -> void:
		_reason.resize(Earshot.REASON_SIZE)

	## Why the latest call failed, for a person to read.
	func last_reason() -> String:
		var reason := _reason.get_string_from_utf8()
		return reason if reason else _native.call(&"earshot_status_text", last_status)

	static func _text(text: String) -> PackedByteArray:
		return text.to_utf8_buffer() + PackedByteArray([0]) if text else PackedByteArray()

	static func _bytes_of(struct: Earshot.Struct) -> PackedByteArray:
		return struct._bytes if struct else PackedByteArray()

	static func _start_of(struct: Earshot.Struct) -> int:
		return struct._start if struct else 0

	func _written(capacity: int, write: Callable) -> PackedByteArray:
		var bytes := PackedByteArray()
		var length := PackedByteArray([0, 0, 0, 0])
		bytes.resize(capacity)
		last_status = write.call(bytes, length)
		if last_status == Earshot.Status.TOO_SMALL and length.decode_u32(0) > capacity:
			return _written(length.decode_u32(0), write)
		bytes.resize(0 if last_status else length.decode_u32(0))
		return bytes


class ClientHandle extends LibraryHandle:
	## [param on_log] takes an [enum Earshot.LogLevel] and a line of text.
	func create(options: Earshot.Options, on_log := Callable()) -> bool:
		last_status = _native.call(&"create_client", options._bytes, options._start, on_log)
		return not last_status


class LevelHandle extends LibraryHandle:
	func create(def: Earshot.LevelDef, path := "", settings := "", cache_folder := "") -> bool:
		last_status = _native.call(&"create_level", def._bytes, def._start, _reason, 0,
				_text(path), _text(settings), _text(cache_folder), null)
		return not last_status


class ServerHandle extends LibraryHandle:
	func create(level: LevelHandle, def: Earshot.ServerDef, record := "", on_log := Callable()) -> bool:
		last_status = _native.call(&"create_server", def._bytes, def._start, _reason, 0, level._native,
				_text(record), on_log)
		return not last_status


class ProbeHandle extends LibraryHandle:
	func create(level: LevelHandle) -> bool:
		last_status = _native.call(&"create_probe", level._native, null)
		return not last_status
