-- A save finds what lies inside a constant by its keys, before and after an edit.
local command = require "tests.support.command"
local scenario = require "retake.scenario"

local MAIN = [[
local retake = require "retake"
local world = retake.world { locals = true }
%s
world:after(0.1, function() %s end)
world:after(0.3, function() print(%s) end)
return world
]]

-- Saves between the two timers. Gives what a new process prints, with `old` edited to `new`.
local function load_after(game, old, new)
  local folder <close> = command.folder()
  local function write(edit)
    folder:write("main.lua", edit(MAIN:format(game.setup, game.play, game.result)))
    folder:write("items.lua", edit(game.items or ""))
  end
  write(tostring)
  local status, output = folder:run("run", "main.lua", "--seconds", "0.2", "--save", "a.save")
  assert(status == 0, output)
  write(function(text) return old and text:gsub(old, new) or text end)
  return (select(2, folder:run("run", "main.lua", "--load", "a.save")):gsub("%s+", " "))
end

local ITEMS = [[require("retake").constant {
  weapons = { sword = { damage = 1 }, axe = { damage = 5 } },
  drops = { { gold = 2 }, { gold = 7 } } }]]

for place, setup in pairs { ["a module"] = 'require "items"', ["a local"] = ITEMS } do
  local game = {
    items = "return " .. ITEMS,
    setup = ("local ITEMS = %s local hero = { weapon = ITEMS.weapons.sword }"):format(setup),
    play = "hero.weapon, hero.drop = ITEMS.weapons.axe, ITEMS.drops[2]",
    result = "hero.weapon.damage, hero.drop.gold, hero.weapon == ITEMS.weapons.axe",
  }
  scenario(("the parts of a constant in %s take their edited values"):format(place), function(t)
    t:equal(load_after(game, "damage = 5", "damage = 6"), "6 7 true ")
  end)
  scenario(("a part that is gone from a constant in %s is named"):format(place), function()
    command.expect(load_after(game, "axe = {", "mace = {"), "the part 'weapons.axe' of a constant")
  end)
end

scenario("a function from a constant is that constant's again", function(t)
  local game = {
    setup = [[local STATES = retake.constant {
        idle = function() return "zzz" end, run = function() return "pant" end }
      local state = STATES.idle]],
    play = "state = STATES.run", result = "state(), state == STATES.run",
  }
  t:equal(load_after(game), "pant true ")
  t:equal(load_after(game, "zzz", "snore"), "pant true ")
end)

for name, spell in pairs { ["a sibling"] = "SPELLS.ice", ["one from play"] = "hurt(10)" } do
  scenario("a constant's closure keeps its variables when its place goes to " .. name, function(t)
    t:equal(load_after {
      setup = [[local function hurt(amount) return function() return amount end end
        local SPELLS = retake.constant { fire = hurt(1), ice = hurt(10) }
        local cast = SPELLS.fire]],
      play = "cast = " .. spell, result = "cast(), SPELLS.fire()",
    }, "10 1 ")
  end)
end
