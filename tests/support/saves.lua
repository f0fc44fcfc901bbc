-- The one property of saves: a loaded world goes on exactly as the one that never stopped.
local saves = {}

-- `frame(world, number)` runs one frame. The save is made after frame `at`.
function saves.check_goes_on(t, build, frame, at, frames)
  local first, hashes = build(), {}
  for number = 1, at do frame(first, number) end
  local bytes = first:serialize()
  t:equal(first:difference(bytes), nil)
  hashes[at] = first:hash()
  for number = at + 1, at + frames do
    frame(first, number)
    hashes[number] = first:hash()
  end
  -- A player goes on from a save and saves again, so the last world loads what a loaded one wrote.
  local between = build()
  between:deserialize(bytes)
  for _, world in ipairs { first, (build()) } do
    world:deserialize(world == first and bytes or between:serialize())
    t:equal(tostring(world:difference(bytes)), "nil")
    t:equal(world:hash(), hashes[at])
    for number = at + 1, at + frames do
      frame(world, number)
      if world:hash() ~= hashes[number] then
        error(("the hash differs on frame %d, after a load at %d"):format(number, at))
      end
    end
  end
  return bytes
end

return saves
