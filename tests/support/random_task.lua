-- Writes random Lua programs that wait. A program gets `wait` and `note`, and reports through
-- `note` every value that it works with. All its variables hold integers, so any fits anywhere.
local PRELUDE = [[
local wait, note, sorted = ...
local Walker = {}
Walker.__index = Walker
function Walker:walk(n) self.steps = self.steps + n + wait(); return self.steps % 97 end
local callable = setmetatable({}, { __call = function(_, n) return n + wait() end })
local function many(...) wait(); return select("#", ...), ... end
local function sum(first, ...)
  for i = 1, select("#", ...) do first = first + (select(i, ...) or 1) end
  return first
end
local function down(n, total)
  if n == 0 then return wait() end
  if n % 2 == 0 then return down(n - 1, total + wait()) end
  return total + down(n - 1, total)
end
local function counter(n) return function() n = n + 1; return n end end
local function slowly(last, i) if i < last then return i + 1, wait() end end
local function guard(n) return setmetatable({}, { __close = function() note(n) end }) end
local walker, bag, count = setmetatable({ steps = 0 }, Walker), { 1, x = 2 }, counter(0)
]]

-- In a template, E is an expression, V a variable, F a function, N a new name and B a block. The
-- names N1 and N2 are variables inside the B that follows them.
local EXPRESSIONS = {
  "wait()", "wait()", "(E + E)", "(E * E % 101)", "(E - V)", "(E > E and E or E)", "F(E)",
  "walker:walk(E)", "callable(E)", "sum(many(E, nil, E))", "sum(E, many(many(wait())))",
  "down(E % 4, E)", "count()", "#{ E, many(E) }", "({ a = E, E }).a", "#(E .. 'x' .. E)",
  "select(2, pcall(F, E))", "select(2, pcall(wait))", "bag.x", "(E // 2 | V & 7)", "-(E)",
  "(function(...) return wait() + select('#', ...) + ... end)(E, V)",
}

local STATEMENTS = {
  "V = E", "V, V = E, E", "note(E)", "note(wait(), wait())", "bag[E % 3 + 1] = E",
  "bag.x = E", "bag = { E, x = E, old = bag.x }", "bag['k' .. E % 4] = V % 2 == 0 and E or nil",
  "if E % 2 == 0 then B elseif E % 3 == 0 then B else B end",
  "for N1 = 1, E % 3 do B end", "for N = 1, 0, -0.5 do note(N); B end",
  "for N1, N2 in ipairs { E, E } do B end", "for N1, N2 in slowly, 2, 0 do B end",
  "for N, N1 in pairs { b = E, a = E, E } do note(N); B end",
  "for N, N1 in next, { z = E, y = E } do note(N); B end",
  -- These two stay apart, because Lua 5.4.4 itself may fail to close a loop's value at a `break`.
  "for N1 in slowly, 2, 0, guard(E) do B end",
  "for N1 in slowly, 3, 0 do B if E % 2 == 0 then break end end",
  "do local N = 0; while N < 2 do N = N + 1; B end end",
  "do local N = 0; repeat local N1 = E; N = N + 1; B until N > 1 or N1 == E end",
  "for _ = 1, 2 do do local N1 = E; if E % 2 == 0 then goto N end B end ::N:: end",
  "do local N1, N2 = E, E; B end", "do local _ <close> = guard(E); B end",
  "do local N1 = E; count = function() N1 = N1 + 1; return N1 end; B end",
  "note(pcall(function() local _ <close> = guard(V); B error('line ' .. E) end))",
  "note(xpcall(function(N1) B return N1 + {} end, function(m) return m .. V end, E))",
  "note(pcall(function() B string.rep(select(2, wait())) end))",
  "for N, N1 in sorted(bag) do note(N, N1) end",
}

local function with(list, ...)
  local longer = { table.unpack(list) }
  return table.move({ ... }, 1, select("#", ...), #longer + 1, longer)
end

-- `random(n)` gives a whole number from 1 to n.
return function(random)
  local names = 0
  local function among(list) return list[random(#list)] end
  local function new_name()
    names = names + 1
    return "v" .. names
  end

  local block
  local function expand(template, scope, depth)
    local given, inner = {}, scope
    return (template:gsub("%f[%w]%u%d?%f[%W]", function(mark)
      if mark == "E" then
        local is_leaf = depth <= 0 or random(3) == 1
        return expand(among(is_leaf and { "V", "V", "wait()", tostring(random(9)) } or EXPRESSIONS),
          scope, math.min(depth - 1, 1))
      elseif mark == "V" or mark == "F" then
        return among(mark == "V" and scope.variables or scope.functions)
      elseif mark == "B" then
        return block(inner, depth - 1)
      elseif not given[mark] then
        given[mark] = new_name()
        if mark ~= "N" then
          inner = { variables = with(inner.variables, given[mark]), functions = inner.functions }
        end
      end
      return given[mark]
    end))
  end

  function block(scope, depth)
    local lines = {}
    for i = 1, depth > 0 and 1 + random(2) or 1 do
      if depth > 0 and random(5) == 1 then
        local name = new_name()
        lines[i] = ("local function %s"):format(name) .. expand("(N1) B return E end", scope, depth)
        scope = { variables = scope.variables, functions = with(scope.functions, name) }
      else
        local template = depth > 0 and among(STATEMENTS) or STATEMENTS[random(8)]
        lines[i] = expand(template, scope, depth)
      end
    end
    return table.concat(lines, among { ";\n", "; " }) .. "; note(" .. among(scope.variables) .. ");"
  end

  local top = { variables = { "a", "b" }, functions = { "math.abs", "callable" } }
  return PRELUDE .. "local a, b = 1, 2\n" .. block(top, 3) .. "\nnote(a, b, walker.steps, count())"
end
