-- Plays one frame of the arena. The frames are of uneven length, as a real game's are.
return function(world, frame)
  local input = world.input
  input:set("move", { math.sin(frame / 70) / 2, 0, 0.8 })
  input:set("fire", frame % 45 == 0)
  input:set("jump", frame % 170 == 0)
  input:set("lock", frame == 200)
  input:add("look", { 0.7, 0, 0 })
  world:update((1 + frame % 3) / 110)
end
