-- The :Slash* commands.
local client = require('slash-lsp.client')

local M = {}

local function expand()
  local place = client.cursor(0)
  if place then
    client.execute(vim.api.nvim_get_current_buf(), 'slash.expandInPlace', place)
  end
end

local function preview()
  require('slash-lsp.preview').open(vim.api.nvim_get_current_buf())
end

local function quickfix_item(command)
  local status = client.present(command.interceptedBy) and 'shadowed' or command.status
  local parts = { command.description, ('(%s)'):format(command.source) }
  if status ~= 'active' then
    table.insert(parts, 1, ('[%s]'):format(status))
  end
  local path = client.present(command.path)
  local text = table.concat(parts, ' '):gsub('%c', ' ')
  return { filename = path, lnum = path and 1, module = command.typed:gsub('%c', ' '), text = text }
end

local function list(call)
  local buffer = vim.api.nvim_get_current_buf()
  local argument = { all = call.bang, uri = vim.uri_from_bufnr(buffer) }
  client.execute(buffer, 'slash.list', argument, function(listing)
    -- The user's own commands go above the many built-ins.
    local own, others = {}, {}
    for _, command in ipairs(listing.commands) do
      table.insert(client.present(command.path) and own or others, quickfix_item(command))
    end
    local title = ('Slash commands (%s)'):format(listing.host)
    vim.fn.setqflist({}, ' ', { title = title, items = vim.list_extend(own, others) })
    vim.cmd('botright copen')
  end)
end

local function chat(call)
  local buffer = vim.api.nvim_create_buf(true, true)
  vim.api.nvim_buf_set_name(buffer, 'slash://chat/' .. buffer)
  vim.cmd.sbuffer({ count = buffer, mods = call.smods })
  vim.bo[buffer].filetype = 'markdown'
  client.start(buffer)
end

function M.create()
  local define = vim.api.nvim_create_user_command
  define('SlashExpand', expand, { desc = 'Replace the slash command with what the model gets' })
  define('SlashPreview', preview, { desc = 'Show what the model gets, as you type' })
  define('SlashList', list, { bang = true, desc = 'List slash commands; with !, inactive ones too' })
  define('SlashChat', chat, { desc = 'Open a scratch buffer for one message' })
end

return M
