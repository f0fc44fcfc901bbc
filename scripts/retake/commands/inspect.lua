local inspect_take = require "retake.inspect_take"
local retake = require "retake"

--- Deeper nodes are indented no further, so that a long chain prints in proportion to its length.
local DEEPEST_INDENT = 24

---@param bytes integer
---@return string
local function size(bytes)
  if bytes < 1 << 10 then
    return bytes .. " B"
  end
  local large = bytes >= 1 << 20
  return ("%.1f %s"):format(bytes / (large and 1 << 20 or 1 << 10), large and "MiB" or "KiB")
end

--- A file's names are not trusted to drive the terminal.
---@param text string?
---@return string
local function shown(text)
  return ((text or "(unnamed)"):gsub("%c", function(c) return ("\\x%02X"):format(c:byte()) end))
end

---@param count integer
---@param one string
---@param many string?
---@return string
local function counted(count, one, many)
  return count .. " " .. (count == 1 and one or many or one .. "s")
end

---@param text string
---@return integer
local function width(text)
  return utf8.len(text) or #text
end

--- Prints a numbered row for each item, in aligned columns; nothing at all for no items.
---@param title string
---@param items any[]
---@param cells_of fun(item: any): string[]
local function print_section(title, items, cells_of)
  local rows, widths = {}, {}
  for i, item in ipairs(items) do
    rows[i] = { tostring(i), table.unpack(cells_of(item)) }
    for column, cell in ipairs(rows[i]) do
      widths[column] = math.min(40, math.max(widths[column] or 0, width(cell)))
    end
  end
  if #rows > 0 then
    print(("\n%s (%d)"):format(title, #rows))
  end
  for _, row in ipairs(rows) do
    for column, cell in ipairs(row) do
      local padding = (" "):rep(widths[column] - width(cell))
      row[column] = cell:find "^%d" and column ~= 2 and padding .. cell or cell .. padding
    end
    print(("  " .. table.concat(row, "  ")):match "^.*%S")
  end
end

---@param nodes { name: string, parent: integer? }[]
local function print_tree(nodes)
  local children = { [0] = {} }
  for i = 1, #nodes do
    children[i] = {}
  end
  for i = #nodes, 1, -1 do
    table.insert(children[nodes[i].parent or 0], i)
  end
  print(("\nNodes (%d)"):format(#nodes))
  local pending, depths = children[0], { [0] = 0 }
  while #pending > 0 do
    local i = table.remove(pending)
    depths[i] = depths[nodes[i].parent or 0] + 1
    print(("  "):rep(math.min(depths[i], DEEPEST_INDENT)) .. shown(nodes[i].name))
    table.move(children[i], 1, #children[i], #pending + 1, pending)
  end
end

---@param mesh table
---@return string
local function mesh_features(mesh)
  local features = {}
  features[#features + 1] = mesh.skin and "skin " .. mesh.skin
  features[#features + 1] = mesh.image and "image " .. mesh.image
  if #mesh.morph_targets > 0 then
    features[#features + 1] = counted(#mesh.morph_targets, "morph target")
  end
  return table.concat(features, ", ")
end

---@param model any
local function print_memory(model)
  local clips, images = 0, 0
  for _, clip in ipairs(model.clips) do
    clips = clips + clip.bytes
  end
  for _, image in ipairs(model.images) do
    images = images + #image.bytes
  end
  print(("Memory: %s (nodes and meshes %s, images %s, clips %s)"):format(
    size(model.bytes + clips), size(math.max(0, model.bytes - images)), size(images), size(clips)))
end

---@param path string
---@param model any
local function print_model(path, model)
  print(("%s: %s, %s, %s, %s"):format(path, counted(#model.nodes, "node"),
    counted(#model.meshes, "mesh", "meshes"), counted(#model.skins, "skin"),
    counted(#model.clips, "clip")))
  print_memory(model)
  print_tree(model.nodes)
  print_section("Meshes", model.meshes, function(mesh)
    local vertices = #mesh.positions // 3
    local triangles = (mesh.indices and #mesh.indices or vertices) // 3
    return {
      shown(mesh.name), "at " .. shown(model.nodes[mesh.node].name),
      counted(vertices, "vertex", "vertices"), counted(triangles, "triangle"),
      mesh_features(mesh),
    }
  end)
  print_section("Skins", model.skins, function(skin)
    return { shown(skin.name), counted(skin.joints, "joint") }
  end)
  print_section("Images", model.images, function(image)
    return { shown(image.name), image.media_type or "", size(#image.bytes) }
  end)
  print_section("Cameras", model.cameras, function(camera)
    local lens = camera.fov and ("fov %.1f"):format(camera.fov)
      or ("ortho_size %g"):format(camera.ortho_size)
    return { shown(camera.name), "at " .. shown(model.nodes[camera.node].name), lens }
  end)
  print_section("Clips", model.clips, function(clip)
    return { shown(clip.name), ("%.3f s"):format(clip.duration), size(clip.bytes) }
  end)
  print_section("Warnings", model.warnings, function(warning) return { shown(warning) } end)
end

---@param path string
---@param take table
local function print_take(path, take)
  print(("%s: a take, version %d, of %.3f s: %s, ticks %d to %d at %d a second"):format(shown(path),
    take.version, take.duration, counted(take.frames, "frame"), take.first_tick, take.last_tick,
    take.tick_rate))
  print_section("Actions", take.actions, function(action) return { shown(action) } end)
  print_section("Markers", take.markers, function(marker)
    return { shown(marker.name), "tick " .. marker.tick }
  end)
  print_section("Subjects", take.subjects, function(subject)
    return { shown(subject.kind), shown(subject.name), shown(table.concat(subject.fields, ", ")) }
  end)
end

---@type retake.Command
return {
  summary = "Shows what a model or a take holds.",
  usage = "FILE",
  operands = { 1, 1 },
  flags = {},
  run = function(call)
    local path = call.operands[1]
    if inspect_take.is_take(path) then
      return print_take(path, inspect_take.summarize(path))
    end
    local loaded, model = pcall(retake.load_model, path)
    if not loaded then
      return 1, shown(tostring(model))
    end
    print_model(path, model)
  end,
}
