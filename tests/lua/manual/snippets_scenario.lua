local scenario = require "retake.scenario"
local command = require "tests.support.command"
local manual = require "tests.support.manual"

local function failures_of_scripts(path)
  local failures = {}
  for _, block in ipairs(manual.read(path).blocks) do
    if block.language == "lua" then
      local folder <close> = command.folder()
      -- The blank lines make an error's line number the page's own.
      folder:write("block.lua", ("\n"):rep(block.line) .. block.text)
      local status, output = manual.run_in(folder, "run block.lua --seconds 1")
      if status ~= 0 then
        failures[#failures + 1] = ("%s:%d:\n%s"):format(path, block.line, output)
      end
    end
  end
  return failures
end

scenario("every Lua block of the manual runs by itself", function()
  manual.check_pages(failures_of_scripts)
end)

scenario("a block that fails is reported with its line", function(t)
  local folder <close> = command.folder()
  local failures = failures_of_scripts(folder:write("page.md",
    "# Page\n```lua\nrequire('retake').wrld()\n```\n```lua\nprint 'fine'\n```\n"))
  t:equal(#failures, 1)
  command.expect(failures[1], "block.lua:3:")
end)
