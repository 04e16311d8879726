-- Saves a file and reads the quickfix list.
vim.cmd.edit(vim.fn.fnameescape("my dns/main.tf"))
vim.cmd.write()
local list = vim.fn.getqflist()
local first = list[1] or {}
assert(#list == 1 and first.bufnr == vim.fn.bufnr() and first.lnum == 7 and first.type == "w", vim.inspect(list))
assert(vim.endswith(first.text, "[count-over-keys]"), first.text)

vim.fn.setline(7, '  input = "same"')
vim.cmd.write()
assert(#vim.fn.getqflist() == 0, vim.inspect(vim.fn.getqflist()))

print("all steps passed")
