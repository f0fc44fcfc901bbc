local scenario = require "retake.scenario"

for _, height in ipairs { 0.8, 1.3 } do
  scenario(("the hand lands on a %g m wall, the feet beyond it"):format(height), function(t)
    local world = t:load("vault.lua", tostring(height))
    local hero = world:find "hero"
    t:always(t:in_frame(world:find "main", hero, { offset = { 0, 1, 0 } }))
    t:eventually(function() return hero.animator.matching end, 2)
    t:eventually(function() return not hero.animator.matching end, 1)
    t:near(hero:node "left_hand", { 0.4, height + 0.03, 6 }, 0.001)
    t:run(1)
    t:near(hero.position.y, 0, 0.001)
    t:equal(hero.animator:state().name, "run")
  end)
end
