--- What kind of file a name or some bytes are, as far as a page cares.
local formats = {}

local kinds = {
  glb = "model", gltf = "model", vrm = "model", vrma = "model", fbx = "model", bvh = "model",
  dae = "model", wav = "sound", ogg = "sound", take = "take", save = "save", lua = "script",
}

---@param path string
---@return "model"|"sound"|"take"|"save"|"script"|nil
function formats.kind_of(path)
  return kinds[path:lower():match "%.(%w+)$"]
end

--- The viewer tells a sound by its contents, whatever its name.
---@param bytes string
---@return boolean
function formats.is_sound(bytes)
  return bytes:find "^OggS" ~= nil or bytes:find "^RIFF....WAVE" ~= nil
end

--- Assimp and Draco are each larger than the rest of the runtime, so it has neither.
---@param path string
---@param bytes string
---@return string? complaint
function formats.check_model(path, bytes)
  local required = bytes:match '"extensionsRequired"%s*:%s*(%b[])' or ""
  local what = path:lower():find "%.dae$" and "COLLADA"
    or required:find("KHR_draco_mesh_compression", 1, true) and "Draco meshes"
  return what and ("%s: a page cannot read %s. Save the model as a plain .glb"):format(path, what)
    or nil
end

return formats
