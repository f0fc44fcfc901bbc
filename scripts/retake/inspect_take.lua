--- What `retake inspect` says of a take.
local retake = require "retake"

local inspect_take = {}

local MAGIC = "\x89TAKE"

--- By its first bytes, or by its name, so that a damaged take is still reported as one.
---@param path string
---@return boolean
function inspect_take.is_take(path)
  local file <close> = io.open(path, "rb")
  return file and file:read(#MAGIC) == MAGIC or path:lower():find "%.take$" ~= nil
end

--- Plain data, to print or to write as JSON.
---@param path string
---@return table
function inspect_take.summarize(path)
  local take = retake.load_take(path)
  return {
    version = take.version, tick_rate = take.tick_rate, duration = take.duration,
    first_tick = take.first_tick, last_tick = take.last_tick, frames = take.frame_count,
    actions = take.actions, markers = { table.unpack(take.markers) }, subjects = take.subjects,
  }
end

return inspect_take
