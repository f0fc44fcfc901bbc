local Audit = require "retake.audit"
local Setting = require "retake.tune.setting"
local drive = require "retake.drive"
local json = require "retake.json"
local paths = require "retake.paths"
local report = require "retake.audit.report"
local retake = require "retake"
local script = require "retake.script"

local WRONG_CALL = 2

---@param figure retake.audit.Figure
---@return retake.Flag
local function limit_flag(figure)
  local is_share = figure.unit == "share"
  return {
    name = report.limit_name(figure):gsub("_", "-"),
    value = is_share and "SHARE" or figure.unit == "metres" and "M" or "N",
    help = ("Fails past this: %s%s."):format(figure.label, figure.default and " (0)" or ""),
    parse = function(text)
      local percent = is_share and tonumber(text:match "^(.*)%%$" or "")
      local limit = percent and percent / 100 or tonumber(text)
      if limit and limit >= 0 and (limit <= 1 or not is_share) then
        return limit
      end
      return nil, is_share and "a share of the frames, such as 2% or 0.02" or "a number, 0 or more"
    end,
  }
end

---@param text string
---@return { path: string, value: number }? change
---@return string? expected
local function parse_change(text)
  local path, value = text:match "^(.+%..+)=(.+)$"
  if tonumber(value or "") then
    return { path = path, value = tonumber(value) }
  end
  return nil, "a setting and a number, such as chase.body.damping=0.5"
end

--- Gives a function that makes the changes whose objects exist, and names one that still waits.
---@param world retake.World
---@param changes { path: string, value: number }[]
---@return fun(): string? path
local function changer(world, changes)
  local waiting = changes
  return function()
    local still = {}
    for _, change in ipairs(waiting) do
      local setting = Setting.find(world, change.path)
      if setting then
        setting:set(change.value)
      else
        still[#still + 1] = change
      end
    end
    waiting = still
    return still[1] and still[1].path
  end
end

---@param world retake.World
---@param flags table<string, any>
---@return retake.Audit
local function start(world, flags)
  local brain = flags.brain and world:find(flags.brain, "brain")
    or not flags.brain and world:objects("brain")[1]
    or error(flags.brain and ("there is no brain '%s'"):format(flags.brain)
      or "the world has no brain, and so no picture to audit", 0)
  local name = flags.subject
  return Audit.start(brain, {
    layers = flags.layer,
    subject = name and function() return world:find(name, "entity")
      or world:find(name, "group") end,
  })
end

---@param call retake.Call
---@return retake.audit.Report
local function run(call)
  local flags, path = call.flags, call.operands[1]
  local take = flags.input and retake.load_take(flags.input)
  local world, own_score = script.run_scene(path, call.arguments, "to be audited")
  drive.load(world, flags)
  local audit, make_changes = start(world, flags), changer(world, flags.set or {})
  local sheet = flags.sheet and require("retake.audit.sheet").new(audit)
  local next_frame = drive.frames(world, { seconds = flags.seconds, input = take })
  local waiting, has_subject = make_changes(), not flags.subject
  while next_frame() do
    waiting = waiting and make_changes()
    has_subject = has_subject or world:find(flags.subject) ~= nil
    if sheet then
      sheet:note()
    end
  end

  local figures, layer_fault = audit:report(), audit.layers:fault()
  if waiting or not has_subject then
    error(waiting and Setting.missing(world, waiting)
      or ("--subject: nothing is called '%s'"):format(flags.subject), 0)
  elseif layer_fault then
    error("--layer: " .. layer_fault, 0)
  elseif figures.frames == 0 then
    error("no frame had a live vcam, so there is nothing to audit", 0)
  elseif type(own_score) == "function" then
    local score = own_score(figures)
    figures.score = type(score) == "number" and score - score == 0 and score
      or error(("%s: its score must be a finite number, not %s"):format(path, score), 0)
  end
  if sheet then
    sheet:write(flags.sheet, paths.name(path))
  end
  drive.save(world, flags)
  return figures
end

---@type retake.Command
local command = {
  summary = "Scores the camera over a whole run, and lists its worst moments.",
  usage = "SCRIPT [FLAGS] [-- ARGS]",
  operands = { 1, 1 },
  flags = {
    drive.seconds_flag,
    drive.input_flag,
    drive.load_flag,
    drive.save_flag,
    { name = "json", help = "Prints the report as JSON." },
    { name = "sheet", value = "FILE.png", help = "Draws the worst frames." },
    { name = "brain", value = "NAME", help = "The brain to audit (the first)." },
    { name = "subject", value = "NAME", help = "Who should be seen (each vcam's own target)." },
    { name = "layer", value = "NAME", many = true, help = "Only solids on these layers count." },
    { name = "set", value = "PATH=N", many = true, parse = parse_change,
      help = "Changes settings first, such as chase.body.damping=0.5." },
  },
  run = function(call)
    local flags = call.flags
    if flags.sheet and not flags.sheet:lower():find "%.png$" then
      return WRONG_CALL, flags.sheet .. ": the sheet is a .png"
    elseif flags.json then
      script.print_to_stderr()
    end
    local figures = run(call)
    local breaches = report.breaches(figures, flags)
    io.stdout:write(flags.json and json.encode(figures) or report.text(figures), "\n")
    if #breaches > 0 then
      return 1, "the audit failed:\n  " .. table.concat(breaches, "\n  ")
    end
  end,
}

for _, figure in ipairs(report.figures) do
  table.insert(command.flags, limit_flag(figure))
end

return command
