--- A sheet of an audit's worst frames. Each is kept as a snapshot, and drawn once the run is over.
local Audit = require "retake.audit"
local internal = require("retake.core").internal
local native = require "retake.viewer.native"
local picture = require "retake.viewer.picture"
local report = require "retake.audit.report"
local script = require "retake.script"
local ui = require "retake.viewer.ui"

local COLUMNS, MOST_FRAMES = 3, 12
local WIDTH, GAP, HEADER, CAPTION = 1500, 6, 34, 38

---@class retake.audit.Sheet
---@field package audit retake.Audit
---@field package snapshots table<retake.audit.Moment, retake.Snapshot>
local Sheet = {}
Sheet.__index = Sheet

---@param audit retake.Audit
---@return retake.audit.Sheet
function Sheet.new(audit)
  return setmetatable({ audit = audit, snapshots = {} }, Sheet)
end

---@package
function Sheet:drop_all_but_the_worst()
  local wanted = {}
  for _, moment in ipairs(self.audit:worst()) do
    wanted[moment] = true
  end
  for moment, snapshot in pairs(self.snapshots) do
    if not wanted[moment] and self.audit.open[moment.kind] ~= moment then
      snapshot:destroy()
      self.snapshots[moment] = nil
    end
  end
end

--- Call it after each frame. A moment is saved each time its length doubles, so the picture is
--- from well inside it, however long it turns out to be.
function Sheet:note()
  for _, kind in ipairs(Audit.kinds) do
    local moment = self.audit.open[kind]
    if moment and not self.snapshots[moment] then
      self:drop_all_but_the_worst()
      self.snapshots[moment] = self.audit.brain.world:snapshot()
    elseif moment and moment.frames & (moment.frames - 1) == 0 then
      self.snapshots[moment]:save()
    end
  end
end

--- The worst of each kind first, then the second worst, until the sheet is full.
---@package
---@return retake.audit.Moment[]
function Sheet:choose()
  local moments, rank, place, seen = {}, {}, {}, {}
  for index, moment in ipairs(self.audit:worst()) do
    seen[moment.kind] = (seen[moment.kind] or 0) + 1
    rank[moment], place[moment] = seen[moment.kind], index
    moments[#moments + 1] = self.snapshots[moment] and moment or nil
  end
  table.sort(moments, function(a, b)
    return rank[a] < rank[b] or rank[a] == rank[b] and place[a] < place[b]
  end)
  return table.move(moments, 1, MOST_FRAMES, 1, {})
end

--- It leaves the world at the last moment that it has drawn.
---@param path string
---@param title string
function Sheet:write(path, title)
  local world, moments = self.audit.brain.world, self:choose()
  local width = (WIDTH - GAP) // COLUMNS - GAP
  local height = math.floor(width / math.max(self.audit.brain.aspect, 0.75))
  local canvas <close> = assert(native.open())
  canvas:begin(WIDTH, HEADER + (#moments + COLUMNS - 1) // COLUMNS * (height + CAPTION),
    ui.background)
  canvas:text(title .. (#moments > 0 and ": the worst frames" or ": no faults"), GAP + 2,
    HEADER / 2, 15, ui.text)
  script.stop_playback(world)
  for index, moment in ipairs(moments) do
    self.snapshots[moment]:restore()
    local x = GAP + (index - 1) % COLUMNS * (width + GAP)
    local y = HEADER + (index - 1) // COLUMNS * (height + CAPTION)
    picture.draw_brain(picture.stage(canvas, world), ui.rect(x, y, width, height), self.audit.brain,
      { guides = true })
    canvas:text(ui.fit(canvas, report.describe(moment), 12, width), x + 2, y + height + 11, 12,
      ui.red)
    canvas:text(("%.2f s, %s"):format(moment.time, moment.camera), x + 2, y + height + 26, 12,
      ui.dim)
  end
  internal.write_file(path, canvas:png())
end

return Sheet
