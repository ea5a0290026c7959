-- Edits the example of docs/guides/editors.md with the keys that the page names. See check.sh.
local function await(what, condition)
  assert(vim.wait(20000, condition, 10), "no " .. what)
end

local function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "tx", false)
end

local function floating_text()
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    if vim.api.nvim_win_get_config(window).relative ~= "" then
      return table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false), "\n")
    end
  end
  return ""
end

local function close_others(window)
  vim.api.nvim_set_current_win(window)
  vim.cmd("silent only")
end

local function check()
  local window = vim.api.nvim_get_current_win()
  await("warning", function() return #vim.diagnostic.get(0) == 1 end)
  local warning = vim.diagnostic.get(0)[1]
  assert(warning.lnum == 5 and warning.col == 16 and warning.end_col == 29, vim.inspect(warning))
  press("6G<C-w>d")
  await("diagnostic shown", function() return floating_text():find("arith.constant", 1, true) end)
  close_others(window)

  press("6G0/IsSmall<CR>K")
  await("hover", function() return floating_text():find("IsSmall%(a: Attr%).*Holds for 0") end)
  close_others(window)
  press("<C-]>")
  await("definition", function() return vim.api.nvim_win_get_cursor(0)[1] == 3 end)

  press("grr")
  await("references", function() return #vim.fn.getqflist() == 2 end)
  close_others(window)
  press("gO")
  await("outline", function() return #vim.fn.getloclist(window) == 2 end)
  close_others(window)

  -- Insert mode would end with the keys, so the answer is awaited from within it.
  vim.keymap.set("i", "<F2>", function()
    vim.wait(20000, function() return vim.fn.pumvisible() == 1 or vim.api.nvim_get_current_line():find("constant") end, 10)
  end)
  press("6G0/nt><CR>2s<C-x><C-o><F2><C-y><Esc>")
  assert(vim.fn.getline(6):find("op<arith.constant> {", 1, true), vim.fn.getline(6))
  await("end of the warning", function() return #vim.diagnostic.get(0) == 0 end)

  press('6Go("😀", gone);<Esc>')
  await("error", function() return #vim.diagnostic.get(0) == 1 end)
  local found = vim.diagnostic.get(0)[1]
  assert(vim.fn.getline(7):sub(found.col + 1, found.end_col) == "gone", vim.inspect(found))
end

vim.schedule(function()
  local ok, failure = pcall(check)
  io.stderr:write("\n", ok and "" or failure .. "\n")
  vim.cmd(ok and "qall!" or "cquit")
end)
