@tool
@abstract
class_name EarshotResource
extends Resource
## A part of a world's settings. It stores only the values that you change, and shows the rest as they are inherited.

## The changed values, by paths such as [code]sight/range_m[/code].
@export_storage var overrides: Dictionary = {}:
	set(value):
		overrides = value.duplicate(true) # or a duplicate of the resource would share them

## The entry that this one starts from if it names none. The node that holds it sets this.
var fallback_like := "":
	set(value):
		if value != fallback_like:
			fallback_like = value
			notify_property_list_changed()

# The generated classes fill these in: the catalogue's built-in entries; for each property that is a list of resources,
# its path and whether it is a catalogue; and the mixes that `mix/preset` chooses among.
var _built_in: Dictionary = {}
var _lists: Dictionary = {}
var _presets: Dictionary = {}


## As a world file has it. An entry of a catalogue has its name as the key "name".
func to_dictionary() -> Dictionary:
	var result := {}
	for path: String in overrides:
		_put(result, path, overrides[path])
	for property: String in _lists:
		var path: String = _lists[property][0]
		var is_catalogue: bool = _lists[property][1]
		var items: Array[Dictionary] = []
		for item: EarshotResource in get(property):
			if item:
				items.append(item.to_dictionary())
		if items:
			@warning_ignore("incompatible_ternary")
			_put(result, path, _by_name(items) if is_catalogue else items)
	return result


static func _by_name(items: Array[Dictionary]) -> Dictionary:
	var catalogue := {}
	for item: Dictionary in items:
		var key: String = item.get("name", "")
		item.erase("name")
		catalogue[key] = item
	return catalogue


static func _put(into: Dictionary, path: String, value: Variant) -> void:
	var keys := path.split("/")
	for key: String in keys.slice(0, -1):
		into = into.get_or_add(key, {})
	into[keys[-1]] = value


static func _find(within: Variant, path: String) -> Variant:
	for key: String in path.split("/"):
		var members: Dictionary = within if within is Dictionary else {}
		within = members.get(key)
	return within


func _base() -> String:
	var entry_name: String = overrides.get("name", "")
	return overrides.get("like", entry_name if entry_name in _built_in else fallback_like)


func _inherited(path: String, default: Variant) -> Variant:
	var value: Variant = null
	if path.begins_with("mix/"):
		value = _find(_presets.get(overrides.get("mix/preset")), path.trim_prefix("mix/"))
	var base := _base()
	while value == null and base in _built_in and path != "like":
		var entry: Dictionary = _built_in[base]
		value = _find(entry, path)
		base = entry.get("like", "")
	return default if value == null else value


func _read(path: String, default: Variant) -> Variant:
	var value: Variant = overrides[path] if path in overrides else _inherited(path, default)
	var list: Array = value if value is Array else []
	return list.duplicate() if value is Array else value


func _write(path: String, value: Variant, default: Variant) -> void:
	if value is PackedFloat64Array or value is PackedStringArray:
		value = type_convert(value, TYPE_ARRAY)
	# What one of the game's own entries passes on is not known here, so a value that is set over it is always kept.
	var is_inherited := (_base().is_empty() or _base() in _built_in) and _same(value, _inherited(path, default))
	if is_inherited or _same(value, ""):
		overrides.erase(path)
	else:
		overrides[path] = value
	if path in ["name", "like", "mix/preset"]:
		notify_property_list_changed()
	emit_changed()


# JSON makes no difference between 1 and 1.0.
static func _same(a: Variant, b: Variant) -> bool:
	return str(JSON.parse_string(JSON.stringify(a))) == str(JSON.parse_string(JSON.stringify(b)))


func _path_of(property: String) -> String:
	for path: String in overrides:
		if path.replace("/", "_") == property:
			return path
	return ""


func _is_setting(property: String) -> bool:
	return not (property in _lists or property in ["overrides", "script"] or property.begins_with("resource_"))


func _validate_property(property: Dictionary) -> void:
	var property_name: String = property.name
	if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and _is_setting(property_name):
		property.usage &= ~PROPERTY_USAGE_STORAGE


func _property_can_revert(property: StringName) -> bool:
	return _is_setting(property) and property in self


func _property_get_revert(property: StringName) -> Variant:
	if not _property_can_revert(property):
		return null
	var kept := overrides
	overrides = kept # a copy
	overrides.erase(_path_of(property))
	var inherited: Variant = get(property)
	overrides = kept
	return inherited
