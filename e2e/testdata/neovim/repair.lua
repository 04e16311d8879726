-- Renames a resource and migrates another, each with its code action, and saves.

local function rules()
  return vim.tbl_map(function(d) return d.code end, vim.diagnostic.get(0))
end

local function await(step, want)
  local met = vim.wait(60000, function() return vim.deep_equal(rules(), want) end, 20)
  assert(met, ("%s: got %s, want %s"):format(step, vim.inspect(vim.diagnostic.get(0)), vim.inspect(want)))
end

local function repair(rule, title)
  await(rule, { rule })
  vim.api.nvim_win_set_cursor(0, { vim.diagnostic.get(0)[1].lnum + 1, 0 })
  vim.lsp.buf.code_action({ apply = true, filter = function(a) return vim.startswith(a.title, title) end })
  await(title, {})
  vim.cmd.wall()
end

vim.cmd.edit("database.tf")
vim.cmd([[1s/"main"/"main_db"/]])
repair("missing-move", "Add moved block")

vim.cmd.edit("hosts.tf")
repair("count-over-list", "Migrate")

print("all steps passed")
