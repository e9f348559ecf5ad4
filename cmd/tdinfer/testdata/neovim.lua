-- Plays a user who adds a vector class, sees the old pattern turn ambiguous, takes the quick fix and writes on.
-- It keeps to what Neovim 0.7 has, and checks inlay hints where there are any.
local function await(what, holds)
  assert(vim.wait(60000, holds, 10), 'gave up waiting for ' .. what)
end

-- Waits for a floating window that shows a text, and closes it.
local function await_float(text)
  await(text, function()
    for _, window in ipairs(vim.api.nvim_list_wins()) do
      local shown = table.concat(vim.fn.getbufline(vim.fn.winbufnr(window), 1, '$'), '\n')
      if vim.api.nvim_win_get_config(window).relative ~= '' and shown:find(text, 1, true) then
        vim.api.nvim_win_close(window, true)
        return true
      end
    end
  end)
end

local function play()
  vim.cmd('edit BPFInstrInfo.td')
  local patterns = vim.api.nvim_get_current_buf()
  if vim.fn.has('nvim-0.11') == 1 then
    await('inlay hints', function() return #vim.lsp.inlay_hint.get({ bufnr = patterns }) > 0 end)
  end

  vim.cmd('split BPFRegisterInfo.td')
  vim.fn.append(0, '#define VECTOR')
  await('the ambiguity', function() return #vim.diagnostic.get(patterns) == 1 end)
  local fault = vim.diagnostic.get(patterns)[1]
  assert(fault.code == 'ambiguous-type', fault.code)
  assert(#(vim.lsp.get_clients or vim.lsp.get_active_clients)() == 1, 'each file has its own server')

  vim.cmd('wincmd p')
  vim.api.nvim_win_set_cursor(0, { fault.lnum + 1, fault.col })
  vim.ui.select = function(choices, _, choose) choose(choices[1]) end
  vim.lsp.buf.code_action()
  await('the fix', function() return vim.bo.modified and #vim.diagnostic.get(patterns) == 0 end)
  vim.cmd('write')

  vim.fn.search([[(op \zsGPR]])
  vim.lsp.buf.hover()
  await_float('ADD_ri')

  vim.fn.search([[(SRA_ri (SHL_ri \zsGPR]])
  vim.lsp.buf.signature_help()
  await_float('(SHL_ri GPR:$a, simm32:$b)')

  vim.lsp.buf.definition()
  await('the definition', function() return vim.fn.getline('.'):find('^def GPR') ~= nil end)

  vim.lsp.buf.rename('Scalar')
  await('the new name', function() return vim.fn.getbufline(patterns, 35)[1]:find('(set Scalar:$dst', 1, true) ~= nil end)

  -- The menu opens only in insert mode, which lasts only once the script has returned.
  vim.cmd('buffer ' .. patterns)
  vim.api.nvim_create_autocmd('CompleteChanged', {
    callback = function()
      local first = vim.fn.complete_info().items[1].word
      print('offered first: ' .. first)
      vim.schedule(function() vim.cmd(first:find('^SHL_r') and 'qall!' or 'cquit') end)
    end,
  })
  vim.defer_fn(function() print('gave up waiting for completion') vim.cmd('cquit') end, 60000)
  vim.api.nvim_input('Godef : Pat<lt>(rotl Scalar:$a, Scalar:$n), (SH<C-X><C-O>')
end

local passed, failure = pcall(play)
if not passed then
  print(failure)
  vim.cmd('cquit')
end
