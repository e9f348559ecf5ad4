-- Plays a user who adds a vector class, sees the old pattern turn ambiguous and takes the quick fix.
local function await(what, holds)
  assert(vim.wait(60000, holds, 10), 'gave up waiting for ' .. what)
end

vim.cmd.edit('BPFInstrInfo.td')
local patterns = vim.api.nvim_get_current_buf()
await('inlay hints', function() return #vim.lsp.inlay_hint.get({ bufnr = patterns }) > 0 end)

vim.cmd.split('BPFRegisterInfo.td')
vim.fn.append(0, '#define VECTOR')
await('the ambiguity', function() return #vim.diagnostic.get(patterns) == 1 end)
local fault = vim.diagnostic.get(patterns)[1]
assert(fault.code == 'ambiguous-type', fault.code)
assert(#vim.lsp.get_clients() == 1, 'each file has its own server')
print(('%d:%d: %s'):format(fault.lnum + 1, fault.col + 1, fault.message))

vim.cmd.wincmd('p')
vim.api.nvim_win_set_cursor(0, { fault.lnum + 1, fault.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
await('the fix', function() return vim.bo.modified and #vim.diagnostic.get(patterns) == 0 end)
print(vim.fn.getline('.'))
vim.cmd.write()

vim.fn.search([[(op \zsGPR]])
vim.lsp.buf.hover()
await('the hover', function() return vim.b.lsp_floating_preview ~= nil end)
local hover = table.concat(vim.fn.getbufline(vim.fn.winbufnr(vim.b.lsp_floating_preview), 1, '$'), '\n')
assert(hover:find('i64') and hover:find('ADD_ri'), hover)

vim.lsp.buf.definition()
await('the definition', function() return vim.fn.getline('.'):find('^def GPR') ~= nil end)
