-- The manual's pages, taken apart into code blocks, links and headings.
local command = require "tests.support.command"

local manual = {}

-- Fails with all that `failures_of(path)` lists, for every page.
function manual.check_pages(failures_of)
  local failures = {}
  for _, folder in ipairs { "", "docs/" } do
    for _, name in ipairs(command.list("./" .. folder, "%.md$")) do
      local found = failures_of(folder .. name)
      table.move(found, 1, #found, #failures + 1, failures)
    end
  end
  assert(#failures == 0, "\n" .. table.concat(failures, "\n"))
end

-- As GitHub makes it: lower case, without punctuation, and numbered if it has been used.
local function add_anchor(anchors, heading)
  local plain = heading:gsub("%[(.-)%]%b()", "%1"):lower():gsub("[^%w _-]", ""):gsub(" ", "-")
  local anchor, repeats = plain, 0
  while anchors[anchor] do
    repeats = repeats + 1
    anchor = plain .. "-" .. repeats
  end
  anchors[anchor] = true
end

-- Gives `blocks` of { language, line, text }, `links` of { target, line }, and a set of `anchors`.
function manual.read(path)
  local page = { blocks = {}, links = {}, anchors = {} }
  local number, block = 0, nil
  for line in io.lines(path) do
    number = number + 1
    local language = line:match "^%s*```(%S*)"
    if block and language then
      block = nil
    elseif block then
      block.text = block.text .. line .. "\n"
    elseif language then
      block = { language = language, line = number, text = "" }
      table.insert(page.blocks, block)
    else
      if line:find "^#+ " then
        add_anchor(page.anchors, line:match "^#+ +(.-)%s*$")
      end
      for target in line:gsub("%b``", ""):gmatch "%]%(([^%s)]+)" do
        table.insert(page.links, { target = target, line = number })
      end
    end
  end
  assert(not block, path .. " ends inside a code block")
  return page
end

-- Runs the command from another working folder, where a script may write what it likes.
function manual.run_in(folder, arguments)
  return folder:run(command.words(arguments))
end

return manual
