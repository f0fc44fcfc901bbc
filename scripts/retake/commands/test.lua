local internal = require("retake.core").internal
local report = require "retake.scenario.report"
local runner = require "retake.scenario.runner"
local system = require "retake.system"

local DEFAULT_TIMEOUT = 60

---@param text string
---@return { index: integer, count: integer }? shard
---@return string? expected
local function parse_shard(text)
  local index, count = text:match "^(%d+)/(%d+)$"
  index, count = math.tointeger(index), math.tointeger(count)
  if index and count and index >= 1 and index <= count then
    return { index = index, count = count }
  end
  return nil, "I/N, with I from 1 to N"
end

---@param text string
---@return number? seconds
---@return string? expected
local function parse_timeout(text)
  local seconds = tonumber(text)
  if seconds and seconds > 0 then
    return seconds
  end
  return nil, "a number of seconds above 0"
end

--- A file that does not load passes any filter: what was asked for may be in it.
---@param call retake.Call
---@param timeout number
---@return retake.Case[] mine
---@return integer found Before sharding.
local function choose_cases(call, timeout)
  local filter, shard = call.flags.filter or "", call.flags.shard or { index = 1, count = 1 }
  local mine, found = {}, 0
  for _, file in ipairs(runner.find_files(#call.operands > 0 and call.operands or { "." })) do
    for _, case in ipairs(runner.list_cases(file, timeout)) do
      if not case.index or case.name:find(filter, 1, true) then
        mine[#mine + 1] = found % shard.count + 1 == shard.index and case or nil
        found = found + 1
      end
    end
  end
  return mine, found
end

---@type retake.Command
return {
  summary = "Runs the scenarios in files named *_scenario.lua.",
  usage = "[PATH...] [FLAGS]",
  operands = { 0, math.huge },
  flags = {
    { name = "filter", value = "TEXT", help = "Only those with this in their name." },
    { name = "shard", value = "I/N", parse = parse_shard, help = "Only the Ith of N shares." },
    {
      name = "timeout",
      value = "S",
      parse = parse_timeout,
      help = ("Fails a scenario that runs for longer (%d)."):format(DEFAULT_TIMEOUT),
    },
    { name = "tap", help = "Prints the results as TAP." },
    { name = "junit", value = "FILE", help = "Also writes them as JUnit XML." },
    { name = "pictures", value = "DIR", help = "Leaves a picture of each failing tick there." },
    { name = "update", help = "Saves the takes of `t:matches_take` in place of comparing." },
    { name = "check-rewind", help = "Also replays each scenario from many ticks, and compares." },
  },
  run = function(call)
    local timeout = call.flags.timeout or DEFAULT_TIMEOUT
    local cases, found = choose_cases(call, timeout)
    local reporter = call.flags.tap and report.tap() or report.plain(system.is_terminal(io.stdout))
    if found == 0 then
      io.stderr:write(call.flags.filter and "retake: no scenario matches the filter\n"
        or "retake: no scenario was found; they are declared in files named *_scenario.lua\n")
    end
    reporter.begin(#cases)
    for number, case in ipairs(cases) do
      reporter.starting(case, number)
      runner.run_case(case, { timeout = timeout, pictures = call.flags.pictures,
        updates_takes = call.flags.update, checks_rewind = call.flags.check_rewind })
      reporter.finished(case, number)
    end
    reporter.finish(cases)
    if call.flags.junit then
      internal.write_file(call.flags.junit, report.junit(cases))
    end
    return (found == 0 or report.totals(cases).failed > 0) and 1 or 0
  end,
}
