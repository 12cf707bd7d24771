@tool
extends RefCounted
## Finds what a surface is made of.

const META := &"earshot_material"
const GROUP_PREFIX := "earshot_material_"

var _world: EarshotWorld
var _known: Array = EarshotMaterial.BUILT_IN.keys()


func _init(world: EarshotWorld) -> void:
	_world = world
	for material: EarshotMaterial in world.settings.materials if world.settings else []:
		_known.append(material.name if material else "")


## The material that the node itself names, by metadata or by a group; or empty.
static func named_by(node: Node) -> String:
	for group: String in node.get_groups():
		if group.begins_with(GROUP_PREFIX) and not node.has_meta(META):
			return group.trim_prefix(GROUP_PREFIX)
	return str(node.get_meta(META, ""))


## The nearest that says wins: [param resource], which is a surface's material, then [param label], which is the name of
## a [GridMap]'s item, then the node and those above it.
func of(node: Node, resource: Resource = null, label := "") -> String:
	var found := str(resource.get_meta(META, "")) if resource else ""
	if resource and found.is_empty():
		found = _from_table([resource.resource_name, resource.resource_path.get_file().get_basename()])
	found = found if found else _from_table([label])
	var above := node
	while above and found.is_empty() and above is not Viewport:
		found = named_by(above)
		found = found if found else _from_table([above.name] + Array(above.get_groups()))
		above = above.get_parent()
	found = found if found else _world.default_material
	if found in _known:
		return found
	_world._warn(node, 'is made of "%s", which is not a material, so it counts as concrete.' % found, found)
	return "concrete"


func _from_table(names: Array) -> String:
	for pattern: String in _world.material_names:
		for candidate: String in names:
			if candidate.matchn(pattern):
				return _world.material_names[pattern]
	return ""
