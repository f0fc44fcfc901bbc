local Setting = require "retake.tune.setting"
local drive = require "retake.drive"
local report = require "retake.audit.report"
local script = require "retake.script"
local search = require "retake.tune.search"
local show_progress = require "retake.progress"
local system = require "retake.system"
local workers = require "retake.tune.workers"

local WRONG_CALL = 2
local DEFAULT_RUNS = 200

---@class retake.tune.Range
---@field path string
---@field low number
---@field high number
---@field setting retake.tune.Setting
---@field before number

---@param text string
---@return table? range
---@return string? expected
local function parse_range(text)
  local path, low, high = text:match "^(.+%..+)=(.-)%.%.(.+)$"
  low, high = tonumber(low or ""), tonumber(high or "")
  if low and high and low < high and high - low < math.huge then
    return { path = path, low = low, high = high }
  end
  return nil, "a setting and a range from low to high, such as chase.body.damping=0.1..2"
end

---@param least integer
---@return fun(text: string): integer?, string?
local function whole_number(least)
  return function(text)
    local number = math.tointeger(text)
    if number and number >= least then
      return number
    end
    return nil, ("a whole number, %d or more"):format(least)
  end
end

--- A range of ten times or more is searched by ratios, as from 0.1 to 0.2 matters as much as from
--- 1 to 2.
---@param range retake.tune.Range
---@return boolean
local function is_by_ratio(range)
  return range.low > 0 and range.high >= 10 * range.low
end

--- It is rounded first, so that the value which is printed is the one that was tried.
---@param range retake.tune.Range
---@param share number
---@return number
local function value_at(range, share)
  local low, high = range.low, range.high
  local value = is_by_ratio(range) and low * (high / low) ^ share or low + (high - low) * share
  local digits = 2 - math.floor(math.log(is_by_ratio(range) and value or (high - low) / 2, 10))
  value = assert(tonumber(("%." .. math.max(0, math.min(digits, 20)) .. "f"):format(value)))
  return math.max(low, math.min(high, value))
end

---@param range retake.tune.Range
---@return number share Of the nearest value to the script's own.
local function start_of(range)
  local value = math.max(range.low, math.min(range.high, range.before))
  return is_by_ratio(range) and math.log(value / range.low, range.high / range.low)
    or (value - range.low) / (range.high - range.low)
end

--- Finds each setting in a world of its own, and tries both its ends, so that a mistake shows now.
---@param call retake.Call
---@param ranges retake.tune.Range[]
local function find_settings(call, ranges)
  script.print_to_stderr()
  local world = script.run_scene(call.operands[1], call.arguments, "to be tuned")
  drive.load(world, call.flags)
  local takes = call.flags.input or {}
  local next_frame = drive.frames(world, { seconds = call.flags.seconds, input = takes[1] })
  for _, range in ipairs(ranges) do
    repeat
      range.setting = Setting.find(world, range.path) --[[@as retake.tune.Setting]]
    until range.setting or not next_frame() and error(Setting.missing(world, range.path), 0)
    range.before = range.setting:get()
  end
  for _, range in ipairs(ranges) do
    for _, value in ipairs { range.low, range.high, range.before } do
      range.setting:set(value)
    end
  end
end

---@param call retake.Call
---@param take string|false
---@param point retake.tune.Point|false
---@return string[] words
local function audit_call(call, take, point)
  local flags, words = call.flags, { call.operands[1], "--json" }
  ---@param flag string
  ---@param value any
  local function add(flag, value)
    words[#words + 1] = value and ("--%s=%s"):format(flag, value) or nil
  end
  add("input", take)
  for _, flag in ipairs { "seconds", "load", "brain", "subject" } do
    add(flag, flags[flag])
  end
  for _, layer in ipairs(flags.layer or {}) do
    add("layer", layer)
  end
  for axis, share in ipairs(point or {}) do
    add("set", ("%s=%s"):format(flags.vary[axis].path, value_at(flags.vary[axis], share)))
  end
  words[#words + 1] = "--"
  return table.move(call.arguments, 1, #call.arguments, #words + 1, words)
end

--- Gives each point's figures, as the mean over the takes. `false` is the script as it stands.
---@param call retake.Call
---@param points (retake.tune.Point|false)[]
---@param on_done fun()
---@return table<string, number>[]
local function audit_points(call, points, on_done)
  local takes, calls, means = call.flags.input or { false }, {}, {}
  for _, point in ipairs(points) do
    for _, take in ipairs(takes) do
      calls[#calls + 1] = audit_call(call, take, point)
    end
  end
  local results = workers.audit_all(calls, call.flags.jobs or system.cores(), on_done)
  for index, figures in ipairs(results) do
    local point = (index - 1) // #takes + 1
    means[point] = means[point] or {}
    for key, value in pairs(figures) do
      means[point][key] = (means[point][key] or 0) + value / #takes
    end
  end
  return means
end

---@param ranges retake.tune.Range[]
---@param point retake.tune.Point
---@param before table<string, number>
---@param after table<string, number>
---@return string
local function describe(ranges, point, before, after)
  local rows, lua, width = {}, {}, 0
  rows[1] = { "", "before", "after" }
  rows[2] = { "score", ("%.4g"):format(before.score), ("%.4g"):format(after.score) }
  for _, figure in ipairs(report.figures) do
    rows[#rows + 1] = { figure.label, report.show(figure, before[figure.key]),
      report.show(figure, after[figure.key]) }
  end
  rows[#rows + 1] = { "", "", "" }
  for axis, range in ipairs(ranges) do
    local value = value_at(range, point[axis])
    range.setting:set(value)
    rows[#rows + 1] = { range.path, ("%.4g"):format(range.before), ("%.6g"):format(value) }
    lua[axis] = range.setting:as_lua()
  end
  for _, row in ipairs(rows) do
    width = math.max(width, #row[1])
  end
  for index, row in ipairs(rows) do
    rows[index] = ("  %s%s %10s %10s"):format(row[1], (" "):rep(width - #row[1]), row[2], row[3])
      :gsub("%s+$", "")
  end
  return ("%s\n\n-- Paste this after the cameras are made:\n%s"):format(
    table.concat(rows, "\n"), table.concat(lua, "\n"))
end

---@type retake.Command
return {
  summary = "Searches settings for the best audit score, and prints the Lua to paste.",
  usage = "SCRIPT --vary PATH=LOW..HIGH... [FLAGS] [-- ARGS]",
  operands = { 1, 1 },
  flags = {
    { name = "vary", value = "PATH=A..B", many = true, parse = parse_range,
      help = "The settings to search, such as chase.body.damping=0.1..2." },
    { name = "input", value = "TAKE", many = true, help = "The takes to play. Their mean counts." },
    drive.seconds_flag,
    drive.load_flag,
    { name = "runs", value = "N", parse = whole_number(2),
      help = ("How many settings to try (%d)."):format(DEFAULT_RUNS) },
    { name = "seed", value = "N", parse = whole_number(0),
      help = "Another seed, another search (1)." },
    { name = "jobs", value = "N", parse = whole_number(1), help = "Runs at once (one a core)." },
    { name = "brain", value = "NAME", help = "As for audit." },
    { name = "subject", value = "NAME", help = "As for audit." },
    { name = "layer", value = "NAME", many = true, help = "As for audit." },
  },
  run = function(call)
    local flags, start = call.flags, {}
    if not flags.vary then
      return WRONG_CALL, "tune needs a setting to search: --vary chase.body.damping=0.1..2"
    end
    find_settings(call, flags.vary)
    for axis, range in ipairs(flags.vary) do
      start[axis] = start_of(range)
    end
    local runs, done, figures_of = flags.runs or DEFAULT_RUNS, 0, {}
    local total = (runs + 1) * #(flags.input or { false })
    local function on_done()
      done = done + 1
      show_progress(done, total, "runs")
    end

    local before = audit_points(call, { false }, on_done)[1]
    ---@param points retake.tune.Point[]
    local function score(points)
      local scores = {}
      for index, figures in ipairs(audit_points(call, points, on_done)) do
        scores[index], figures_of[points[index]] = figures.score, figures
      end
      return scores
    end
    local best = search { start = start, runs = runs, seed = flags.seed or 1, score = score }
    io.stdout:write(best.score < before.score
      and describe(flags.vary, best.point, before, figures_of[best.point])
      or ("None of %d runs beat the script's own score of %.4g."):format(runs, before.score), "\n")
  end,
}
