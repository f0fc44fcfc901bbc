-- The command gives Lua its small blocks from pages of its own, and all others from malloc.
local scenario = require "retake.scenario"

scenario("tables keep their contents as they grow and shrink through every size", function(t)
  local lists = {}
  for length = 1, 40 do
    lists[length] = {}
    for _, list in ipairs(lists) do
      list[#list + 1] = ("x"):rep(7 * #list) .. length
    end
  end
  for first, list in ipairs(lists) do
    for index = #list, 4, -1 do
      t:equal(table.remove(list), ("x"):rep(7 * (index - 1)) .. first + index - 1)
    end
    list.resized = true -- A new key makes Lua fit the array to what is left.
  end
  collectgarbage()
  for first, list in ipairs(lists) do
    t:equal(list[1], tostring(first))
  end
end)

scenario("small values go on being made once the pages have run out", function(t)
  local PADDING, COUNT = ("x"):rep(200), 200000 -- They take 46 MB, and the pages hold 32 MiB.
  local texts, wrong = {}, 0
  for index = 1, COUNT do
    texts[index] = PADDING .. index
  end
  for index = 1, COUNT, 2 do
    texts[index] = false
  end
  collectgarbage()
  for index = 1, COUNT do
    texts[index] = texts[index] or PADDING .. index
  end
  for index, text in ipairs(texts) do
    wrong = wrong + (text == PADDING .. index and 0 or 1)
  end
  t:equal({ #texts, wrong }, { COUNT, 0 })
end)
