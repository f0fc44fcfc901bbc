--- `--trace`: a CSV with a row for each named entity, its animator, and each brain, on every tick.
local internal = require("retake.core").internal

local trace = {}

local HEADER = "tick,time,kind,name,x,y,z,qx,qy,qz,qw,fov,state,next,progress"

--- A spreadsheet would run text that starts like a formula, so that gets an apostrophe.
---@param text string?
---@return string
local function cell(text)
  text = (text or ""):gsub("^[=+@\t\r-]", "'%0")
  return text:find '[",\r\n]' and '"' .. text:gsub('"', '""') .. '"' or text
end

---@param position retake.Vec3
---@param rotation retake.Quat
---@return string
local function place(position, rotation)
  return ("%.7g,%.7g,%.7g,"):format(position:unpack())
    .. ("%.7g,%.7g,%.7g,%.7g"):format(rotation:unpack())
end

---@param from string?
---@param to string?
---@param progress number?
---@return string
local function change(from, to, progress)
  return ("%s,%s,%s"):format(cell(from), cell(to), progress and ("%.7g"):format(progress) or "")
end

---@param world retake.World
---@param rows string[]
local function add_rows(world, rows)
  local clock = ("%d,%.9g"):format(world.tick, world.time)
  for _, entity in ipairs(world:entities()) do
    local name, animator = entity.name, entity.animator
    if name then
      rows[#rows + 1] = ("%s,entity,%s,%s,,,,"):format(clock, cell(name),
        place(entity.world_position, entity.world_rotation))
    end
    if animator and (name or animator.name) then
      local state = animator:state()
      rows[#rows + 1] = ("%s,animator,%s,,,,,,,,,%s"):format(clock, cell(name or animator.name),
        change(state.name, state.next, state.progress))
    end
  end
  for _, brain in ipairs(world:objects "brain") do
    local output, blend, live = brain.output, brain.blend, brain.live
    rows[#rows + 1] = ("%s,brain,%s,%s,%.7g,%s"):format(clock, cell(brain.name),
      place(output.position, output.rotation), output.fov,
      blend and change(blend.from and blend.from.name, blend.to and blend.to.name, blend.weight)
        or change(live and live.name))
  end
end

--- Starts to trace a world.
---@param world retake.World
---@return fun(path: string) save
function trace.start(world)
  local rows = { HEADER }
  internal.watch(world, { tick = function() add_rows(world, rows) end })
  return function(path)
    internal.write_file(path, table.concat(rows, "\n") .. "\n")
  end
end

return trace
