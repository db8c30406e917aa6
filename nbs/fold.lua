-- Folds a page's imports, and its long source cells, unless a cell says otherwise.
local LONGEST = 35

function CodeBlock(block)
  if not block.classes:includes("cell-code") or block.attributes["code-fold"] then
    return nil
  end
  local text, names = "\n" .. block.text, {}
  local _, lines = text:gsub("\n", "")
  for keyword, name in text:gmatch("\n(%l+) ([%w_]+)") do
    if keyword == "def" or keyword == "class" then
      table.insert(names, "`" .. name .. "`")
    end
  end
  if #names == 0 and text:find("\nfrom __future__") then
    block.attributes["code-summary"] = "Imports"
  elseif lines > LONGEST then
    local shown = table.concat(names, ", ", 1, math.min(#names, 4)) .. (#names > 4 and " and more" or "")
    block.attributes["code-summary"] = #names > 0 and "Source of " .. shown or "Source"
  else
    return nil
  end
  block.attributes["code-fold"] = "true"
  return block
end
