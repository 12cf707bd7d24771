"""Builds a lopsided room with markers and exports it beside this file: blender -b -P tests/models/lodge.py

Blender is Z up, so its (x, y, z) is (x, z, -y) in Earshot.
"""
import math
from pathlib import Path

import bpy  # type: ignore[import]


def box(name, material, centre, size, turn_deg=(0, 0, 0)):
    bpy.ops.mesh.primitive_cube_add(size=1, location=centre, rotation=[math.radians(d) for d in turn_deg])
    made = bpy.context.object
    made.name, made.scale = name, size
    made.data.materials.append(bpy.data.materials.get(material) or bpy.data.materials.new(material))
    return made


def empty(name, at, turn_deg=(0, 0, 0)):
    bpy.ops.object.empty_add(location=at, rotation=[math.radians(d) for d in turn_deg])
    bpy.context.object.name = name
    return bpy.context.object


bpy.ops.wm.read_factory_settings(use_empty=True)
box("Floor", "M_Planks", (4, 3, -0.25), (12, 10, 0.5))
box("West", "Brick.001", (-1.9, 3, 1.5), (0.2, 10, 3))
box("Mirrored", "Plaster", (8, 6, 1.5), (-0.2, 4, 3))
box("SkyDome", "M_Sky", (0, 0, 0), (900, 900, 900))
box("earshot_door_gate", "Oak", (3, 1, 1.1), (1.2, 0.06, 2.2), (0, 0, 30))["earshot_locked"] = 1
box("Skylight", "Glass", (5, 5, 4), (2, 1, 0.01), (20, 10, 70))["earshot"] = '{"as": "window", "open": 0.25}'
box("earshot_zone_smoke", "Plaster", (1, 5, 1), (2, 3, 2))["earshot_obscurance_per_m"] = 0.5
empty("earshot_spawn_start", (0, 1, 0), (0, 0, 90))
empty("earshot_npc_sentry", (6, 2, 0))
empty("earshot_patrol_sentry_10", (6, 7, 0))["earshot_wait_s"] = 2.5
empty("earshot_patrol_sentry_2", (6, 3, 0))
lamp = empty("Lamp", (2, 2, 2.5), (90, 0, 0))
lamp["earshot"], lamp["earshot_range_m"], lamp["other_tool"] = "light", 7, "not ours"

stem = str(Path(__file__).resolve().with_suffix(""))
bpy.ops.export_scene.gltf(filepath=stem + ".glb", export_extras=True, export_normals=False, export_texcoords=False)
bpy.ops.export_scene.fbx(filepath=stem + ".fbx", use_custom_props=True)
bpy.ops.export_scene.fbx(filepath=stem + "_z_up.fbx", use_custom_props=True, axis_forward="Y", axis_up="Z")
bpy.ops.wm.obj_export(filepath=stem + ".obj", export_uv=False, export_normals=False, forward_axis="Y", up_axis="Z")
Path(stem + ".mtl").unlink()
