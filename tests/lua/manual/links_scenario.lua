local scenario = require "retake.scenario"
local command = require "tests.support.command"
local manual = require "tests.support.manual"
local system = require "retake.system"

local function why_broken(path, target)
  local file, anchor = target:match "^([^#]*)#?(.*)$"
  file = file == "" and path or (path:match "^.*/" or "") .. file
  if not system.kind_of(file) then
    return "there is no such file"
  elseif anchor ~= "" and file:find "%.md$" and not manual.read(file).anchors[anchor] then
    return "there is no such heading"
  end
end

local function broken_links(path)
  local failures = {}
  for _, link in ipairs(manual.read(path).links) do
    local reason = not link.target:find "^%a+:" and why_broken(path, link.target)
    if reason then
      failures[#failures + 1] = ("%s:%d: %s: %s"):format(path, link.line, link.target, reason)
    end
  end
  return failures
end

scenario("every relative link of the manual leads to a file and a heading", function()
  manual.check_pages(broken_links)
end)

scenario("a missing file and a missing heading are reported", function(t)
  local folder <close> = command.folder()
  local page = folder:write("page.md", table.concat({
    "# The `retake.body` table", "[good](#the-retakebody-table), [bad](#body), [gone](gone.md)",
    "```lua", "print '[no link](here)'", "```",
  }, "\n"))
  t:equal(broken_links(page), {
    page .. ":2: #body: there is no such heading", page .. ":2: gone.md: there is no such file",
  })
end)
