-- Split windows that show what the model gets: an expansion as you type, and the listing of skills.
local client = require('slash-lsp.client')

local M = {}

local function explain(result)
  local failure = client.present(result.error)
  return client.present(result.text) or (failure and failure.message) or result.stages[#result.stages].detail
end

local function open_window(name, syntax)
  local buffer = vim.fn.bufnr(name)
  if buffer == -1 then
    buffer = vim.api.nvim_create_buf(false, true)
    vim.api.nvim_buf_set_name(buffer, name)
    vim.bo[buffer].bufhidden = 'wipe'
    vim.bo[buffer].modeline = false
    vim.bo[buffer].syntax = syntax
    vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = buffer })
  end
  if vim.fn.bufwinid(buffer) == -1 then
    vim.wo[vim.api.nvim_open_win(buffer, false, { split = 'right' })].linebreak = true
  end
  return buffer
end

local function fill(buffer, text)
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(text, '\n'))
  vim.bo[buffer].modifiable = false
end

local function show(buffer, result)
  fill(buffer, explain(result))
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    vim.wo[window].winbar = client.present(result.text) and 'The model gets' or 'Nothing is sent'
  end
end

--- Pass `on_result` a result whose text is each host's expansion, under the agent's name.
local function expand_each(source, request, hosts, on_result)
  local parts = {}
  for index, host in ipairs(hosts) do
    client.execute(source, 'slash.expand', vim.tbl_extend('error', request, { host = host.name }), function(result)
      parts[index] = ('<!-- %s -->\n%s'):format(host.agent, explain(result))
      if vim.tbl_count(parts) == #hosts then
        on_result({ text = table.concat(parts, '\n\n') })
      end
    end)
  end
end

--- Expand the invocation at the cursor, or else the command file itself.
local function expand(source, place, on_result)
  local request = vim.tbl_extend('force', place, { preview = true })
  client.execute(source, 'slash.expand', request, function(result)
    if client.error_code(result) == 'ambiguous-host' then
      expand_each(source, request, result.hosts, on_result)
    elseif client.error_code(result) == 'no-invocation' then
      client.execute(source, 'slash.expand', { uri = place.uri, file = true }, on_result)
    else
      on_result(result)
    end
  end)
end

function M.open(source)
  if not client.cursor(vim.fn.bufwinid(source)) then
    return
  end
  local buffer = open_window('slash-preview://expansion', 'markdown')
  local latest = 0

  local function update()
    local window = vim.fn.bufwinid(source)
    local place = vim.api.nvim_buf_is_valid(buffer) and window ~= -1 and client.cursor(window)
    if not place then
      return true -- This removes the autocommand.
    end
    latest = latest + 1
    local mine = latest
    expand(source, place, function(result)
      if mine == latest and vim.api.nvim_buf_is_valid(buffer) then
        show(buffer, result)
      end
    end)
  end

  vim.api.nvim_create_autocmd({ 'TextChanged', 'TextChangedI', 'TextChangedP', 'CursorMoved' }, {
    group = vim.api.nvim_create_augroup('slash-lsp.preview', {}),
    buffer = source,
    callback = update,
  })
  update()
end

function M.open_context(source, model)
  client.execute(source, 'slash.context', { uri = vim.uri_from_bufnr(source), model = model }, function(result)
    fill(open_window('slash-preview://context', ''), result.report)
  end)
end

return M
