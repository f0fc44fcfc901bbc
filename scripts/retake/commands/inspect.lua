local inspect_save = require "retake.inspect_save"
local inspect_take = require "retake.inspect_take"
local inspect_model = require "retake.inspect_model"
local json = require "retake.json"
local retake = require "retake"

--- Deeper nodes are indented no further, so that a long chain prints in proportion to its length.
local DEEPEST_INDENT = 24

--- A long capture has hundreds, which the JSON lists in full.
local MOST_FOOTFALLS = 6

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
  if mesh.morph_targets > 0 then
    features[#features + 1] = counted(mesh.morph_targets, "morph target")
  end
  return table.concat(features, ", ")
end

---@param travel table?
---@return string
local function root_travel(travel)
  return travel and ("travels %.2f on %s"):format(travel.distance, shown(travel.node)) or "in place"
end

---@param velocity number[]
---@return string
local function direction(velocity)
  local degrees = math.floor(math.deg(math.atan(velocity[1], velocity[3])) + 0.5)
  if degrees == 0 or math.abs(degrees) == 180 then
    return degrees == 0 and "along +Z" or "along -Z"
  end
  return ("at %d° from +Z to %sX"):format(math.abs(degrees), degrees > 0 and "+" or "-")
end

---@param footfalls retake.Footfall[]
---@return string
local function steps(footfalls)
  local shown_steps = {}
  for i, step in ipairs(footfalls) do
    if i > MOST_FOOTFALLS then
      shown_steps[i] = ("and %d more"):format(#footfalls - MOST_FOOTFALLS)
      break
    end
    shown_steps[i] = ("%s %.2f-%.2f"):format(step.foot, step.down, step.up)
  end
  return #footfalls > 0 and "footfalls: " .. table.concat(shown_steps, ", ") or "no footfalls"
end

---@param clips table[]
local function print_gaits(clips)
  local moving = {}
  for _, clip in ipairs(clips) do
    if clip.gait and (clip.gait.speed > 0 or #clip.gait.footfalls > 0) then
      moving[#moving + 1] = clip
    end
  end
  print_section("Gaits", moving, function(clip)
    local gait = clip.gait
    return {
      shown(clip.name), ("%.2f a second"):format(gait.speed),
      gait.speed > 0 and direction(gait.velocity) or "", steps(gait.footfalls),
    }
  end)
end

---@param humanoid table
local function print_humanoid(humanoid)
  if not humanoid.mapped then
    return print("\nHumanoid: no: " .. shown(humanoid.reason))
  end
  local bones = {}
  for bone in retake.pairs(humanoid.bones) do
    bones[#bones + 1] = bone
  end
  print_section("Humanoid bones", bones, function(bone)
    return { bone, shown(humanoid.bones[bone]) }
  end)
end

---@param model table From inspect_model.summarize.
local function print_model(model)
  print(("%s: %s, %s, %s, %s"):format(model.file, counted(#model.nodes, "node"),
    counted(#model.meshes, "mesh", "meshes"), counted(#model.skins, "skin"),
    counted(#model.clips, "clip")))
  local memory = model.memory
  print(("Memory: %s (nodes and meshes %s, images %s, clips %s)"):format(
    size(memory.total), size(memory.geometry), size(memory.images), size(memory.clips)))
  print_tree(model.nodes)
  print_section("Meshes", model.meshes, function(mesh)
    return {
      shown(mesh.name), "at " .. shown(model.nodes[mesh.node].name),
      counted(mesh.vertices, "vertex", "vertices"), counted(mesh.triangles, "triangle"),
      mesh_features(mesh),
    }
  end)
  print_section("Skins", model.skins, function(skin)
    return { shown(skin.name), counted(skin.joints, "joint") }
  end)
  print_section("Images", model.images, function(image)
    return { shown(image.name), image.media_type or "", size(image.bytes) }
  end)
  print_section("Cameras", model.cameras, function(camera)
    local lens = camera.fov and ("fov %.1f"):format(camera.fov)
      or ("ortho_size %g"):format(camera.ortho_size)
    return { shown(camera.name), "at " .. shown(model.nodes[camera.node].name), lens }
  end)
  print_section("Splines", model.splines, function(spline)
    local shape = spline.closed and "closed" or "open"
    return { shown(spline.name), ("%.2f m"):format(spline.length), shape }
  end)
  print_section("Springs", model.springs, function(spring) return { shown(spring.node) } end)
  print_section("Clips", model.clips, function(clip)
    return {
      shown(clip.name), ("%.3f s"):format(clip.duration), size(clip.bytes),
      root_travel(clip.root_travel),
    }
  end)
  print_gaits(model.clips)
  print_humanoid(model.humanoid)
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

---@param path string
---@param save table
local function print_save(path, save)
  print(("%s: a save, version %d, of %s, by release %s: tick %d at %d a second"):format(shown(path),
    save.version, counted(save.bytes, "byte"), shown(save.release), save.tick, save.tick_rate))
  print_section("Objects", save.objects, function(each)
    return { shown(each.kind), tostring(each.count) }
  end)
  print_section("Assets", save.assets, function(asset)
    return { shown(asset.kind or ""), shown(asset.name or "") }
  end)
  print_section("Functions", save.functions, function(place) return { shown(place) } end)
end

---@type retake.Command
return {
  summary = "Shows what a model, a take or a save holds.",
  usage = "FILE",
  operands = { 1, 1 },
  flags = { { name = "json", help = "Prints it as JSON." } },
  run = function(call)
    local path = call.operands[1]
    if inspect_save.is_save(path) then
      local save = inspect_save.summarize(path)
      if call.flags.json then
        return print(json.encode(save))
      end
      return print_save(path, save)
    elseif inspect_take.is_take(path) then
      local take = inspect_take.summarize(path)
      if call.flags.json then
        return print(json.encode(take))
      end
      return print_take(path, take)
    end
    local loaded, model = pcall(retake.load_model, path)
    if not loaded then
      return 1, shown(tostring(model))
    end
    local summary = inspect_model.summarize(path, model)
    if call.flags.json then
      return print(json.encode(summary))
    end
    print_model(summary)
  end,
}
