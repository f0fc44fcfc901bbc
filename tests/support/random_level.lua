-- Seeded levels of rooms, with a hero who runs through them at 4 m/s, and the score of a camera.
local retake = require "retake"

local vec3, quat = retake.vec3, retake.quat

local random_level = {}

local ROOM, WALL, HEIGHT, SPEED = 10, 0.4, 4, 4

--- Gives the boxes of a row of rooms, each { centre, size, yaw }, and a route there and back.
function random_level.plan(seed)
  local dice = retake.world { seed = seed }
  local function between(low, high) return low + (high - low) * dice:random() end
  local boxes, route = {}, {}
  local function box(x0, x1, y0, y1, z0, z1)
    local low, high = vec3(x0, y0, z0), vec3(x1, y1, z1)
    table.insert(boxes, { (low + high) / 2, high - low, 0 })
  end
  local function visit(x, z) table.insert(route, vec3(x, 0, z)) end
  local half = ROOM / 2
  local hug = half - 0.4

  local function pillars(z)
    local first = #route
    for _ = 1, 2 do
      visit(between(-hug, hug), z + between(1, ROOM - 1))
    end
    return function()
      for _ = 1, 14 do
        local at, size = vec3(between(-4, 4), 0, z + between(1.5, ROOM - 1.5)), between(0.3, 1.3)
        local is_clear = true
        for i = first, first + 2 do
          local leg = route[i + 1] - route[i]
          local along = math.min(math.max((at - route[i]):dot(leg) / leg:dot(leg), 0), 1)
          is_clear = is_clear and at:distance(route[i] + leg * along) > size * 0.71 + 0.4
        end
        if is_clear then
          table.insert(boxes, { at + vec3(0, 2, 0), vec3(size, HEIGHT, size), between(0, 90) })
        end
      end
    end
  end
  local function corridor(z, from, to)
    local width, turn = between(0.8, 1.3), z + between(3, 7)
    box(-half, from - width, 0, HEIGHT, z, turn - width)
    box(from + width, half, 0, HEIGHT, z, turn - width)
    box(-half, to - width, 0, HEIGHT, turn + width, z + ROOM)
    box(to + width, half, 0, HEIGHT, turn + width, z + ROOM)
    box(-half, half, between(2.1, 3), HEIGHT, z + between(0, 4), z + between(6, ROOM))
    visit(from, turn)
    visit(to, turn)
  end
  local function stairs(z)
    for step = 1, 7 do
      box(-half, half, 0, 0.18 * step, z + 1.5 + 0.35 * step, z + ROOM - 1.5 - 0.35 * step)
    end
    visit(between(-hug, hug), z + half)
  end
  local function corners(z)
    local side = dice:random() < 0.5 and hug or -hug
    visit(side, z + 0.7)
    visit(side, z + ROOM - 0.7)
  end
  local enemy
  local function arena(z)
    enemy = vec3(between(-1, 1), 0, z + half)
    local radius = between(1.5, 3.5)
    for i = 0, 11 do
      local angle = i * math.pi / 6
      visit(enemy.x + radius * math.sin(angle), enemy.z - radius * math.cos(angle))
    end
    visit(enemy.x, enemy.z)
  end

  local rooms = { pillars, corridor, stairs, corners, arena, pillars }
  for i = #rooms, 2, -1 do
    local j = dice:random(i)
    rooms[i], rooms[j] = rooms[j], rooms[i]
  end
  local length, door = #rooms * ROOM, 0
  box(-9, 9, -1, 0, -9, length + 9)
  box(-half - WALL, -half, 0, HEIGHT, -ROOM, length + 3)
  box(half, half + WALL, 0, HEIGHT, -ROOM, length + 3)
  box(-half, half, 0, HEIGHT, length + 3, length + 3 + WALL)
  visit(0, -2)
  visit(0, 0.9)
  for i, room in ipairs(rooms) do
    local z, next_door, width = (i - 1) * ROOM, between(-3.5, 3.5), between(0.6, 1)
    local furnish = room(z, door, next_door)
    door, z = next_door, z + ROOM
    visit(door, z - 0.9)
    if furnish then furnish() end
    visit(door, z + 0.9)
    box(-half, door - width, 0, HEIGHT, z - WALL / 2, z + WALL / 2)
    box(door + width, half, 0, HEIGHT, z - WALL / 2, z + WALL / 2)
    box(door - width, door + width, between(2.1, 2.6), HEIGHT, z - WALL / 2, z + WALL / 2)
  end
  for i = #route - 1, 2, -1 do
    table.insert(route, route[i])
  end
  return { boxes = boxes, route = route, enemy = enemy }
end

local faces = { { 1, 3, 4, 2 }, { 5, 6, 8, 7 }, { 1, 2, 6, 5 }, { 3, 7, 8, 4 }, { 1, 5, 7, 3 },
  { 2, 4, 8, 6 } }

local function model_of(boxes)
  local positions, indices = {}, {}
  for i, box in ipairs(boxes) do
    local size, turn = box[2], quat.axis_angle({ 0, 1, 0 }, box[3])
    for corner = 0, 7 do
      local x, y, z = corner % 2 - 0.5, corner // 2 % 2 - 0.5, corner // 4 - 0.5
      local at = box[1] + turn * vec3(x * size.x, y * size.y, z * size.z)
      table.move({ at.x, at.y, at.z }, 1, 3, #positions + 1, positions)
    end
    for _, face in ipairs(faces) do
      for _, corner in ipairs { 1, 2, 3, 1, 3, 4 } do
        table.insert(indices, 8 * (i - 1) + face[corner])
      end
    end
  end
  local mesh = { positions = positions, indices = indices }
  return retake.model { nodes = { { name = "level" } }, meshes = { mesh } }
end

function random_level.build(world, boxes, as_mesh)
  if as_mesh then return world:spawn { model = model_of(boxes), solid = true } end
  for _, box in ipairs(boxes) do
    world:spawn {
      position = box[1], rotation = { yaw = box[3] }, shape = { box = box[2] }, solid = true,
    }
  end
end

--- Spawns the hero, the enemy, a brain and the named rigs, which take turns every 100 ticks.
function random_level.play(world, level, names)
  local route = level.route
  local hero = world:spawn {
    name = "hero", position = route[1], shape = { capsule = { 0.35, 1.8 }, center = { 0, 0.9, 0 } },
  }
  local enemy = world:spawn { name = "enemy", position = level.enemy }
  local brain = world:brain { default_blend = { duration = 0.8 }, avoid_solids = #names > 1 }
  local cameras = {}
  for i, name in ipairs(names) do
    cameras[i] = name == "lock_on" and retake.rigs.lock_on(hero, enemy) or retake.rigs[name](hero)
  end
  hero.data.leg, hero.data.furthest = 2, 2
  hero:on("tick", function(dt)
    local way = vec3(route[hero.data.leg]) - vec3(hero.position.x, 0, hero.position.z)
    if way:length() < 0.2 then hero.data.leg = hero.data.leg % #route + 1 end
    hero.data.furthest = math.max(hero.data.furthest, hero.data.leg)
    hero.rotation = hero.rotation:slerp(quat.look(way:normalized()), retake.damp(0, 1, 0.3, dt))
    hero:move((way:normalized() * SPEED + vec3(0, -3, 0)) * dt)
    if world.tick % 100 == 0 then cameras[world.tick // 100 % #cameras + 1]:prioritize() end
  end)
  return brain, hero, enemy
end

--- `boxes` is a second world that has the level as boxes, since a mesh has no inside to test.
function random_level.score(world, boxes, brain, hero, seconds, fps)
  local score = { inside = 0, hidden = 0, off_screen = 0, step = 0, distance = 0, turn = 0 }
  local frames, last = math.floor(seconds * fps), nil
  for _ = 1, frames do
    world:update(1 / fps)
    local picture = brain.output
    local eye, chest = picture.position, hero.render_position + vec3(0, 1.4, 0)
    local x, y, depth = brain:project(chest)
    local function count(name, is_so) score[name] = score[name] + (is_so and 1 / frames or 0) end
    -- The corners of the rigs' near plane are 0.146 m from the eye.
    count("inside", #boxes:overlap(eye, 0.146) > 0)
    count("off_screen", depth <= 0 or math.abs(x) > 0.5 or math.abs(y) > 0.5)
    count("hidden", boxes:raycast(eye, (chest - eye):normalized(), chest:distance(eye)))
    score.distance = score.distance + chest:distance(eye) / frames
    if last then
      local cosine = math.min(picture.forward:dot(last.forward), 1)
      score.step = math.max(score.step, eye:distance(last.position))
      score.turn = math.max(score.turn, math.deg(math.acos(cosine)) * fps)
    end
    last = picture
  end
  return score
end

--- Plays one seed's level, and gives the score.
function random_level.trial(seed, as_mesh, names, seconds, fps, before)
  local level = random_level.plan(seed)
  local world, boxes = retake.world { interpolate = true }, retake.world()
  random_level.build(world, level.boxes, as_mesh)
  random_level.build(boxes, level.boxes)
  local brain, hero = random_level.play(world, level, names)
  if before then before(brain) end
  return random_level.score(world, boxes, brain, hero, seconds, fps), hero
end

return random_level
