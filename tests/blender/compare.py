"""Runs inside Blender for scripts/check_blender.sh, and fails if it shows other than Retake did."""
import json
import math
import pathlib
import sys

import bpy
from mathutils import Vector

sys.dont_write_bytecode = True
sys.path.append(str(pathlib.Path(__file__).parents[2] / "scripts"))
from blender_import import import_shots, read_cuts

LIMITS = {"place (mm)": 1, "direction (degrees)": 0.1, "field of view (degrees)": 0.1}


def z_up(vector):
    x, y, z = vector
    return Vector((x, -z, y))


def degrees_between(a, b):
    return math.degrees(math.atan2(a.cross(b).length, a.dot(b)))


def vertical_fov(camera, scene):
    """Measures the frame that Blender would render, so the sensor and its fit both count."""
    corner = camera.data.view_frame(scene=scene)[0]
    return 2 * math.degrees(math.atan(abs(corner.y / corner.z)))


glb, expected_path = sys.argv[sys.argv.index("--") + 1:]
expected = json.loads(pathlib.Path(expected_path).read_text(encoding="utf-8"))
cameras = import_shots(glb, expected["tick_rate"])
whole_picture = cameras[read_cuts(glb)[0]["brain"]]
scene = bpy.context.scene
scene.render.resolution_y = 9000
scene.render.resolution_x = round(9000 * expected["aspect"])

worst = dict.fromkeys(LIMITS, 0)


def note(what, error):
    worst[what] = max(worst[what], error)


for number, tick in enumerate(expected["ticks"], start=1):
    scene.frame_set(number)
    # No vcam has the picture of a blend. Only the brain's camera has that.
    for camera in [whole_picture] + ([] if tick["blending"] else [scene.camera]):
        matrix = camera.matrix_world
        note("place (mm)", 1000 * (matrix.translation - z_up(tick["position"])).length)
        for name, axis in ("forward", (0, 0, -1)), ("up", (0, 1, 0)):
            direction = matrix.to_3x3() @ Vector(axis)
            note("direction (degrees)", degrees_between(direction, z_up(tick[name])))
        note("field of view (degrees)", abs(vertical_fov(camera, scene) - tick["fov"]))
    for entity in tick["entities"]:
        place = scene.objects[entity["name"]].matrix_world.translation
        note("place (mm)", 1000 * (place - z_up(entity["position"])).length)

print(f"Blender {bpy.app.version_string}, {len(expected['ticks'])} ticks, {len(cameras)} cameras")
for what, limit in LIMITS.items():
    print(f"  {what}: at most {worst[what]:.5f}; the limit is {limit}")
if any(worst[what] > limit for what, limit in LIMITS.items()):
    raise SystemExit(1)
