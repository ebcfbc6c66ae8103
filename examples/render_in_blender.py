"""Render a model with a few pieces lifted out: `blender -b -P render_in_blender.py -- puzzle.glb out.jpg`."""

import math
import random
import sys

import bpy
import numpy

numpy.__dict__.setdefault("bool", bool)  # Blender 3.4's importer uses an alias that NumPy has dropped

model, picture = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=model)
scene = bpy.context.scene
pieces = list(scene.objects)
width = 2 * max(piece.location.x for piece in pieces)

random.seed(3)
for piece in sorted(pieces, key=lambda piece: piece.location.y - piece.location.x)[:5]:
    piece.rotation_mode = "XYZ"
    piece.rotation_euler.z = random.uniform(-0.7, 0.7)
    piece.location.x += 0.7 * (piece.location.x - 0.24 * width)
    piece.location.y += 0.7 * (piece.location.y + 0.08 * width)

bpy.ops.mesh.primitive_plane_add(size=10 * width)
bpy.ops.object.light_add(type="SUN", rotation=(0.6, -0.5, 0))
bpy.context.object.data.energy, bpy.context.object.data.angle = 2.6, 0.3
bpy.ops.object.camera_add(location=(0.1 * width, -1.45 * width, 1.55 * width), rotation=(math.radians(41), 0, 0))
scene.camera = bpy.context.object
scene.camera.data.clip_start = 0.01
scene.world = bpy.data.worlds.new("sky")
scene.world.color = (0.35, 0.35, 0.38)
scene.view_settings.view_transform = "Standard"
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 32, False
scene.render.resolution_x, scene.render.resolution_y = 1200, 720
scene.render.image_settings.file_format, scene.render.filepath = "JPEG", picture
bpy.ops.render.render(write_still=True)
