-- The :Slash* commands.
local client = require('slash-lsp.client')

local M = {}

local function agent_of(host)
  return host.agent
end

local function expand()
  local place, buffer, tick = client.cursor(0), vim.api.nvim_get_current_buf(), vim.b.changedtick
  if not place then
    return
  end
  local function replace(host)
    if not vim.api.nvim_buf_is_loaded(buffer) or vim.b[buffer].changedtick ~= tick then
      return vim.notify('slash-lsp: the text changed, so nothing was expanded.', vim.log.levels.WARN)
    end
    client.execute(buffer, 'slash.expandInPlace', vim.tbl_extend('error', place, { host = host }))
  end
  local trial = vim.tbl_extend('error', place, { preview = true, inPlace = true })
  client.execute(buffer, 'slash.expand', trial, function(result)
    if client.error_code(result) ~= 'ambiguous-host' then
      return replace()
    end
    vim.ui.select(result.hosts, { prompt = 'Whose command do you mean?', format_item = agent_of }, function(host)
      return host and replace(host.name)
    end)
  end)
end

local function preview()
  require('slash-lsp.preview').open(vim.api.nvim_get_current_buf())
end

local function context(call)
  require('slash-lsp.preview').open_context(vim.api.nvim_get_current_buf(), call.fargs[1])
end

local function quickfix_item(command, names_host)
  local status = client.present(command.interceptedBy) and 'shadowed' or command.status
  local parts = { command.description, ('(%s)'):format(command.source) }
  if status ~= 'active' then
    table.insert(parts, 1, ('[%s]'):format(status))
  end
  if names_host then
    table.insert(parts, 1, command.host .. ':')
  end
  local path = client.present(command.path)
  local text = table.concat(parts, ' '):gsub('%c', ' ')
  return { filename = path, lnum = path and 1, module = command.typed:gsub('%c', ' '), text = text }
end

local function list(call)
  local buffer = vim.api.nvim_get_current_buf()
  local argument = { all = call.bang, uri = vim.uri_from_bufnr(buffer) }
  client.execute(buffer, 'slash.list', argument, function(listing)
    local hosts = { listing.host }
    for _, command in ipairs(listing.commands) do
      if not vim.list_contains(hosts, command.host) then
        table.insert(hosts, command.host)
      end
    end
    -- The user's own commands go above the many built-ins.
    local own, others = {}, {}
    for _, command in ipairs(listing.commands) do
      table.insert(client.present(command.path) and own or others, quickfix_item(command, #hosts > 1))
    end
    local title = ('Slash commands (%s)'):format(table.concat(hosts, ', '))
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

local KINDS = { 'command', 'skill' }

local function new(call)
  local buffer, kind, name = vim.api.nvim_get_current_buf(), call.fargs[1], call.fargs[2]
  if #call.fargs ~= 2 or not vim.list_contains(KINDS, kind) then
    return vim.notify('slash-lsp: use :SlashNew command NAME, or :SlashNew skill NAME.', vim.log.levels.ERROR)
  end
  local function label(host)
    return ('%s (%s)'):format(host.agent, host.name)
  end
  local function create(host)
    local argument = { uri = vim.uri_from_bufnr(buffer), kind = kind, name = name, host = host }
    client.execute(buffer, 'slash.new', argument, function(result)
      if client.present(result.uri) then
        -- A split leaves an agent's prompt, or unsaved text, in view.
        local open = vim.api.nvim_buf_get_name(0) == '' and not vim.bo.modified and 'edit' or 'split'
        return vim.cmd(('%s %s %s'):format(call.mods, open, vim.fn.fnameescape(vim.uri_to_fname(result.uri))))
      end
      vim.ui.select(result.hosts, { prompt = 'Which agent is it for?', format_item = label }, function(chosen)
        return chosen and create(chosen.name)
      end)
    end)
  end
  create()
end

local function complete_kind(lead, line)
  local is_first = line:match('Slash%a*%s+%S*$')
  return vim.tbl_filter(function(kind)
    return is_first and vim.startswith(kind, lead)
  end, KINDS)
end

function M.create()
  local define = vim.api.nvim_create_user_command
  define('SlashExpand', expand, { desc = 'Replace the slash command with what the model gets' })
  define('SlashPreview', preview, { desc = 'Show what the model gets, as you type' })
  define('SlashContext', context, { nargs = '?', desc = 'Show the listing of skills that the model gets' })
  define('SlashList', list, { bang = true, desc = 'List slash commands; with !, inactive ones too' })
  define('SlashNew', new, { nargs = '*', complete = complete_kind, desc = 'Create a command or a skill' })
  define('SlashChat', chat, { desc = 'Open a scratch buffer for one message' })
end

return M
