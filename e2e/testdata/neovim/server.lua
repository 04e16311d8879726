-- Uses the language server through Neovim's own commands. A failed step raises an
-- error, which makes Neovim exit 1.

-- shown lists the current buffer's findings as "rule: the text underlined".
local function shown()
  return vim.tbl_map(function(d)
    local text = vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})
    return ("%s: %s"):format(d.code, table.concat(text, "\n"))
  end, vim.diagnostic.get(0))
end

local function await(step, want)
  local met = vim.wait(60000, function() return vim.deep_equal(shown(), want) end, 20)
  assert(met, ("%s: got %s, want %s"):format(step, vim.inspect(shown()), vim.inspect(want)))
end

-- choose runs the code action whose title has a prefix, on the first finding's line.
local function choose(prefix)
  vim.api.nvim_win_set_cursor(0, { vim.diagnostic.get(0)[1].lnum + 1, 0 })
  vim.lsp.buf.code_action({ apply = true, filter = function(a) return vim.startswith(a.title, prefix) end })
end

local function line(n) return vim.fn.getline(n) end

local by_key = { "count-over-keys: keys(var.hosts)" }
vim.cmd.edit(vim.fn.fnameescape("my dns/main.tf"))
await("open", by_key)

vim.fn.search("keys(")
vim.lsp.buf.hover()
assert(vim.wait(60000, function() return vim.b.lsp_floating_preview ~= nil end, 20), "no hover")
local page = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview), 0, -1, true)
assert(page[1]:find("count-over-keys", 1, true), vim.inspect(page))

local faulty = line(7)
vim.fn.setline(7, '  input = "same"')
await("unsaved edit", {})
vim.fn.setline(7, faulty)
await("edit taken back", by_key)

choose("Ignore count-over-keys for")
await("ignore", {})
assert(line(5) == "# tfsteady:ignore count-over-keys", line(5))

local misplaced = { "route-target-mismatch: gateway_id" }
vim.cmd.edit("net/routes.tofu")
for _, title in ipairs({ "Rename", "Apply all" }) do
  await("open with CRLF", misplaced)
  choose(title)
  await(title, {})
  assert(line(6):find("^  /%* é😀 %*/ nat_gateway_id += data.aws_nat_gateway.egress.id$"), line(6))
  vim.cmd.undo()
end

vim.cmd.edit("web/boot.tftpl")
vim.fn.setline(1, "echo é😀 ${name} ${HOME}")
await("template", { "unescaped-template: ${HOME}" })

print("all steps passed")
