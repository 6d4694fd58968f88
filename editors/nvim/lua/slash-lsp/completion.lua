-- Neovim's own completion menu, kept open while a name is typed.
local M = {}

local function reopen_in_a_name(buffer)
  if vim.api.nvim_get_current_buf() ~= buffer or vim.fn.mode() ~= 'i' or vim.fn.pumvisible() == 1 then
    return
  end
  local before = ' ' .. vim.api.nvim_get_current_line():sub(1, vim.fn.col('.') - 1)
  if before:find('[%s`][/$][%w_:-]+$') or before:find('%s@%S+$') or before:find('%s@"[^"]+$') then
    vim.lsp.completion.get()
  end
end

-- Neovim would insert only up to the first space, and so cut a quoted path or a command's space.
local function whole_text(item)
  local text = item.insertTextFormat ~= 2 and item.textEdit and item.textEdit.newText
  return text and not text:find('\n') and { word = text } or {}
end

function M.enable(client, buffer)
  -- Without `noselect`, typing `/` would insert the first command.
  local choices = vim.split(vim.go.completeopt, ',', { trimempty = true })
  if not vim.list_contains(choices, 'noselect') and not vim.list_contains(choices, 'noinsert') then
    vim.bo[buffer].completeopt = table.concat(vim.list_extend(choices, { 'menuone', 'noselect' }), ',')
  end
  vim.lsp.completion.enable(true, client.id, buffer, { autotrigger = true, convert = whole_text })
  -- Neovim closes the menu at a `-` or `:`, and never opens it if a letter follows `/` at once.
  vim.api.nvim_create_autocmd('InsertCharPre', {
    group = vim.api.nvim_create_augroup('slash-lsp.completion.' .. buffer, {}),
    buffer = buffer,
    callback = vim.schedule_wrap(function()
      reopen_in_a_name(buffer)
    end),
  })
end

return M
