-- A test that skips anything is never reported as passed, and the summary says why it skipped.
local command = dofile "tests/support/command.lua"
local scenario = require "retake.scenario"

local PASSES = 'require "retake.scenario"("adds", function(t) t:equal(1 + 1, 2) end)\n'
local FAILS = 'require "retake.scenario"("errs", function(t) t:equal(1 + 1, 3) end)\n'
local SKIPS = 'require "retake.scenario"("flies", function(t) t:skip "no wings" end)\n'

-- Runs a file of scenarios as scripts/test.sh does, through CTest.
local function run(text, ci, has_shared)
  local folder <close> = command.folder()
  local _, paths =
    command.shell("realpath tests/support/run_test.sh " .. command.quote(command.path))
  local runner, retake = paths:match "(.-)\n(.-)\n"
  folder:write("CTestTestfile.cmake", ([[
    add_test(bird "%s" "%s" "%s" test "%s")
    set_tests_properties(bird PROPERTIES SKIP_RETURN_CODE 77)
  ]]):format(runner, folder.path .. (has_shared and "" or "/absent"), retake,
    folder:write("bird_scenario.lua", text)))
  return command.shell(("CI=%s bash -c 'source scripts/common.sh && run_tests \"$0\"' %s")
    :format(ci, command.quote(folder.path)))
end

scenario("a partly skipped file fails in CI when the shared folder is present", function(t)
  local status, output = run(PASSES .. SKIPS, "true", true)
  assert(status ~= 0, output)
  command.expect(output, "Nothing may be skipped in CI")
  t:equal(run(PASSES, "true", true), 0)
end)

scenario("elsewhere it is skipped, and the summary gives the scenario and the reason", function(t)
  for _, case in ipairs { { "", true }, { "true", false } } do
    local status, output = run(PASSES .. SKIPS, table.unpack(case))
    t:equal(status, 0, output)
    command.expect(output, "bird (Skipped)")
    command.expect(output, "What was skipped, and why:\n  bird: flies\n       no wings\n")
  end
end)

scenario("a skip does not hide a failure", function()
  local status, output = run(SKIPS .. FAILS, "", false)
  assert(status ~= 0, output)
  command.expect(output, "bird (Failed)")
end)
