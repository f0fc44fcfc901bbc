"""Imports a file from `retake export --shots` into Blender, with its cuts and zooms.

    blender --python scripts/blender_import.py -- scene.glb [FRAMES_A_SECOND]
"""
import json
import math
import struct
import sys

import bpy
import numpy

# The importer of Blender 3.4 uses this name, which numpy 1.24 no longer has.
numpy.bool = bool


def read_glb(path):
    """Returns the JSON, which follows a header of 20 bytes, and the binary chunk after it."""
    with open(path, "rb") as file:
        (length,) = struct.unpack("<12xI4x", file.read(20))
        return json.loads(file.read(length)), file.read()[8:]


def read_cuts(path):
    """Returns the cuts of the first brain."""
    cuts = read_glb(path)[0]["scenes"][0].get("extras", {}).get("cuts")
    if not cuts:
        raise ValueError(f"{path} has no cuts: export it with --shots")
    return [cut for cut in cuts if cut["brain"] == cuts[0]["brain"]]


def key_zooms(path, cameras, fps):
    """Blender's importer leaves out the keys of a field of view, so this adds them."""
    document, binary = read_glb(path)

    def floats(index):
        accessor = document["accessors"][index]
        offset = document["bufferViews"][accessor["bufferView"]]["byteOffset"]
        return struct.unpack_from(f"<{accessor['count']}f", binary, offset)

    animation = document["animations"][0]
    for channel in animation["channels"]:
        target = channel["target"].get("extensions", {}).get("KHR_animation_pointer")
        if not target or not target["pointer"].endswith("/yfov"):
            continue
        camera = cameras[document["cameras"][int(target["pointer"].split("/")[2])]["name"]].data
        sampler = animation["samplers"][channel["sampler"]]
        times, angles = floats(sampler["input"]), floats(sampler["output"])
        action = camera.animation_data_create().action = bpy.data.actions.new(camera.name)
        keys = action.fcurves.new("lens").keyframe_points
        keys.add(len(times))
        for key, time, angle in zip(keys, times, angles):
            key.co = time * fps, camera.sensor_height / 2 / math.tan(angle / 2)
            key.interpolation = "LINEAR"


def import_shots(path, fps):
    """Replaces the open file's contents, and returns the camera objects by name."""
    cuts = read_cuts(path)
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = fps
    bpy.ops.import_scene.gltf(filepath=path)
    cameras = {each.data.name: each for each in scene.objects if each.type == "CAMERA"}
    key_zooms(path, cameras, fps)
    for cut in cuts:
        frame = math.ceil((cut["time"] - 1e-6) * fps)
        scene.timeline_markers.new(cut["camera"], frame=frame).camera = cameras[cut["camera"]]
    scene.camera = cameras[cuts[0]["camera"]]
    scene.frame_start = 0
    scene.frame_end = round(max(action.frame_range[1] for action in bpy.data.actions))
    return cameras


if __name__ == "__main__":
    arguments = sys.argv[sys.argv.index("--") + 1:]
    import_shots(arguments[0], int(arguments[1]) if len(arguments) > 1 else 30)
