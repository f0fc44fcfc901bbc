-- Draws the game with LÖVE's meshes. Retake writes its matrices straight into a shader's data.
local ffi = require "ffi"

local MAX_JOINTS = 128

-- A mesh with no skin has one joint, which is its node. A colour with no alpha is the floor.
local SHADER = [[
#pragma language glsl3
varying vec3 place, facing;
#ifdef VERTEX
attribute vec3 normal;
attribute vec4 joints, weights;
uniform mat4 view, projection, bones[128];
vec4 position(mat4 unused, vec4 vertex) {
  mat4 moved = mat4(0);
  for (int i = 0; i < 4; i++) moved += weights[i] * bones[int(joints[i])];
  place = (moved * vertex).xyz;
  facing = mat3(moved) * normal;
  return projection * view * vec4(place, 1);
}
#else
vec4 effect(vec4 color, Image image, vec2 uv, vec2 screen) {
  float light = 0.6 + 0.4 * dot(normalize(facing), vec3(0.36, 0.8, 0.48));
  float tile = mod(floor(place.x) + floor(place.z), 2.0);
  return color.a > 0.0 ? vec4(pow(color.rgb * light, vec3(1.0 / 2.2)), 1)
                       : vec4(0.2, 0.4 + 0.2 * tile, 0.2, 1);
}
#endif
]]

local FORMAT = {
  { "VertexPosition", "float", 3 },
  { "normal", "float", 3 },
  { "joints", "float", 4 },
  { "weights", "float", 4 },
}
local IDENTITY = ffi.new("rtk_mat4", { { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 } })
local UP = { x = 0, y = 1, z = 0 }

---@param mesh any An rtk_mesh.
---@return any
local function upload(mesh)
  local vertices = {}
  for i = 0, mesh.vertex_count - 1 do
    local at, normal = mesh.positions[i], mesh.normals ~= nil and mesh.normals[i] or UP
    local vertex = { at.x, at.y, at.z, normal.x, normal.y, normal.z, 0, 0, 0, 0, 1, 0, 0, 0 }
    for j = 0, mesh.joints ~= nil and 3 or -1 do
      vertex[7 + j], vertex[11 + j] = mesh.joints[4 * i + j], mesh.weights[4 * i + j]
    end
    vertices[i + 1] = vertex
  end
  local uploaded = love.graphics.newMesh(FORMAT, vertices, "triangles", "static")
  if mesh.indices ~= nil then
    local indices = love.data.newByteData(ffi.string(mesh.indices, 4 * mesh.index_count))
    uploaded:setVertexMap(indices, "uint32")
  end
  return uploaded
end

---@param rtk table<string, any>
---@param game love_example.Game
---@return fun() draw
return function(rtk, game)
  local world, model = game.world, rtk.model_contents(game.model)
  local shader, meshes, skins = love.graphics.newShader(SHADER), {}, {}
  for i = 0, model.mesh_count - 1 do
    local mesh = model.meshes[i]
    local node = ffi.cast("const char *", model.meshes + i) + ffi.offsetof("rtk_mesh", "node")
    meshes[i] = upload(mesh)
    skins[i] = mesh.skin ~= rtk.NO_INDEX and model.skins[mesh.skin]
      or ffi.new("rtk_skin", nil, ffi.cast("const int32_t *", node), IDENTITY, 1)
    assert(skins[i].joint_count <= MAX_JOINTS, "a skin has more than 128 joints")
  end
  local corners = ffi.new("rtk_vec3[6]", { { -99, 0, -99 }, { -99, 0, 99 }, { 99, 0, -99 },
    { 99, 0, -99 }, { -99, 0, 99 }, { 99, 0, 99 } })
  local floor = upload { vertex_count = 6, positions = corners }

  local data = love.data.newByteData(MAX_JOINTS * ffi.sizeof "rtk_mat4")
  local matrices = ffi.cast("rtk_mat4 *", data:getFFIPointer())
  local camera, placement = ffi.new "rtk_camera", ffi.new "rtk_mat4"
  local pose = ffi.new "const rtk_pose *[1]"

  ---@param name string
  ---@param matrix any
  local function send(name, matrix)
    matrices[0] = matrix
    shader:send(name, data, "column", 0, ffi.sizeof "rtk_mat4")
  end

  return function()
    love.graphics.clear(0.6, 0.8, 1, 1)
    love.graphics.setDepthMode("less", true)
    love.graphics.setShader(shader)
    rtk.check(rtk.brain_output(world, game.brain, camera), world)
    local aspect = love.graphics.getWidth() / love.graphics.getHeight()
    send("view", rtk.camera_view_matrix(camera))
    send("projection", rtk.camera_projection_matrix(camera, aspect, rtk.DEPTH_MINUS_ONE_TO_ONE))
    send("bones", IDENTITY)
    love.graphics.setColor(0, 0, 0, 0)
    love.graphics.draw(floor)

    rtk.check(rtk.entity_pose(world, game.hero, pose), world)
    rtk.check(rtk.entity_matrix(world, game.hero, placement), world)
    for i = 0, model.mesh_count - 1 do
      if rtk.entity_mesh_visible(world, game.hero, i) then
        local color = model.meshes[i].material.color
        rtk.pose_skin_matrices(pose[0], skins[i], placement, matrices)
        shader:send("bones", data, "column")
        love.graphics.setColor(color.r, color.g, color.b, color.a)
        love.graphics.draw(meshes[i])
      end
    end
  end
end
