@tool
extends Resource
## A level's bake, as a resource, so that Godot exports it with the game.

## Of the world that was baked. A scene that no longer gives this one is baked again.
@export_storage var fingerprint := ""
@export_storage var bytes := PackedByteArray()
