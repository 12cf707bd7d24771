@tool
extends RefCounted
## One of the SDK's structs, held as the bytes that C lays it out in. A struct inside another shares its bytes.

var _bytes: PackedByteArray
var _start: int
var _size: int


func _init(size: int, has_size: bool, fields: Dictionary, within: Earshot.Struct, at: int) -> void:
	_size = size
	if within:
		_bytes = within._bytes
		_start = within._start + at
		return
	_bytes.resize(size)
	if has_size:
		_bytes.encode_u32(0, size)
	for field: StringName in fields:
		if field in self:
			set(field, fields[field])
		else:
			push_error('Earshot: this struct has no field "%s".' % field)


func to_bytes() -> PackedByteArray:
	return _get_bytes(0, _size)


func _get_bytes(at: int, length: int) -> PackedByteArray:
	return _bytes.slice(_start + at, _start + at + length)


func _set_bytes(at: int, length: int, value: PackedByteArray) -> void:
	for i: int in length:
		_bytes[_start + at + i] = value[i] if i < value.size() else 0


func _get_vector3(at: int) -> Vector3:
	at += _start
	return Vector3(_bytes.decode_float(at), _bytes.decode_float(at + 4), _bytes.decode_float(at + 8))


func _set_vector3(at: int, value: Vector3) -> void:
	for axis: int in 3:
		_bytes.encode_float(_start + at + 4 * axis, value[axis])


func _set_struct(at: int, value: Earshot.Struct) -> void:
	_set_bytes(at, value._size, value.to_bytes())


func _get_text(at: int, length: int) -> String:
	return _get_bytes(at, length).get_string_from_utf8()


func _set_text(at: int, length: int, value: String) -> void:
	value = value.left(length)
	while value.to_utf8_buffer().size() >= length:
		value = value.left(-1)
	_set_bytes(at, length, value.to_utf8_buffer())
