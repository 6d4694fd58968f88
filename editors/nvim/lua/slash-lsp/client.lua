-- The LSP client: its configuration, startup and server commands.
local buffers = require('slash-lsp.buffers')
local description = require('slash-lsp.description')

local M = { NAME = 'slash_lsp' }

-- The `autocomplete` option of setup().
local autocomplete

M.INSTALL_ADVICE = 'Run `pipx install .` in a clone of slash-lsp, or pass `cmd` to setup().'

function M.is_installed()
  return vim.fn.executable(vim.lsp.config[M.NAME].cmd[1]) == 1
end

local function warn_missing()
  vim.notify_once('slash-lsp: the server was not found. ' .. M.INSTALL_ADVICE, vim.log.levels.WARN)
end

local function enable_code_lens(buffer)
  if vim.lsp.codelens.enable then
    return vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
  local function refresh()
    vim.lsp.codelens.refresh({ bufnr = buffer })
  end
  vim.api.nvim_create_autocmd({ 'BufEnter', 'DiagnosticChanged' }, { buffer = buffer, callback = refresh })
  refresh()
end

--- Call `callback` once the description has loaded, unless the buffer is gone by then.
---@param notify function Reports a failure.
local function when_described(buffer, notify, callback)
  description.load(vim.lsp.config[M.NAME], function(failure)
    if failure then
      notify('slash-lsp: ' .. failure, vim.log.levels.ERROR)
    elseif vim.api.nvim_buf_is_loaded(buffer) then
      callback()
    end
  end)
end

--- Call `on_root` with the buffer's project root, if the buffer should attach.
local function root_dir(buffer, on_root)
  when_described(buffer, vim.notify_once, function()
    if buffers.should_attach(buffer) then
      on_root(buffers.root(buffer))
    end
  end)
end

local function on_attach(client, buffer)
  local has_completion_plugin = package.loaded['cmp'] or package.loaded['blink.cmp']
  if autocomplete or (autocomplete == nil and not has_completion_plugin) then
    require('slash-lsp.completion').enable(client, buffer)
  end
  if buffers.is_chat(buffer) then
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  else
    enable_code_lens(buffer)
  end
end

--- Return the configuration that setup() and `vim.lsp.config()` add to.
---@return vim.lsp.Config
function M.defaults()
  -- There is no `filetypes` list, because the server's globs can match any filetype.
  return {
    cmd = { 'slash-lsp', '--stdio' },
    settings = { slash = vim.empty_dict() },
    root_dir = root_dir,
    capabilities = { experimental = { slashChecksBuffers = true } },
    handlers = { ['textDocument/rename'] = require('slash-lsp.rename').handler },
    commands = {
      ['slash.preview'] = function(_, context)
        require('slash-lsp.preview').open(context.bufnr)
      end,
      ['slash.showContext'] = function(_, context)
        require('slash-lsp.preview').open_context(context.bufnr)
      end,
    },
    -- Without setup(), nothing else creates the :Slash* commands.
    on_init = function()
      require('slash-lsp.commands').create()
    end,
    on_attach = on_attach,
  }
end

---@param options slash-lsp.Options
function M.enable(options)
  autocomplete = options.autocomplete
  vim.lsp.config(M.NAME, { cmd = options.cmd, settings = { slash = options.settings } })
  if not M.is_installed() then
    return warn_missing()
  end
  vim.lsp.enable(M.NAME)
  -- A plugin manager may call setup() after the first file has been opened.
  local filetypes = vim.lsp.config[M.NAME].filetypes
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    local filetype = vim.bo[buffer].filetype
    if filetype ~= '' and (not filetypes or vim.list_contains(filetypes, filetype)) then
      root_dir(buffer, function()
        M.start(buffer)
      end)
    end
  end
end

--- Return the client for a buffer's project, starting it if needed.
---@param options? { attach: boolean } Whether to attach the buffer; the default is true.
function M.start(buffer, options)
  if not M.is_installed() then
    return warn_missing()
  end
  local config = vim.tbl_extend('force', vim.lsp.config[M.NAME], { root_dir = buffers.root(buffer) })
  local id = vim.lsp.start(config, { bufnr = buffer, attach = options and options.attach })
  return id and vim.lsp.get_client_by_id(id)
end

local function request(client, buffer, command, argument, on_result)
  vim.wait(10000, function()
    return client.initialized or client:is_stopped()
  end)
  local parameters = { command = command, arguments = { argument } }
  client:request('workspace/executeCommand', parameters, function(failure, result)
    if failure then
      vim.notify('slash-lsp: ' .. failure.message, vim.log.levels.ERROR)
    elseif on_result then
      on_result(result)
    end
  end, buffer)
end

--- Run a server command, and pass its result to `on_result`.
function M.execute(buffer, command, argument, on_result)
  local attached = vim.lsp.get_clients({ name = M.NAME, bufnr = buffer })[1]
  if attached then
    return request(attached, buffer, command, argument, on_result)
  end
  if not M.is_installed() then
    return warn_missing()
  end
  -- The project root depends on the server's markers.
  when_described(buffer, vim.notify, function()
    local client = M.start(buffer, { attach = false })
    if client then
      request(client, buffer, command, argument, on_result)
    end
  end)
end

--- Return the `{uri, position}` of a window's cursor. Warns and returns nil if it is not attached.
function M.cursor(window)
  local client = vim.lsp.get_clients({ name = M.NAME, bufnr = vim.api.nvim_win_get_buf(window) })[1]
  if not client then
    return vim.notify('slash-lsp is not attached to this buffer. Try :SlashChat.', vim.log.levels.WARN)
  end
  local place = vim.lsp.util.make_position_params(window, client.offset_encoding)
  return { uri = place.textDocument.uri, position = place.position }
end

--- Return a JSON value, with null converted to nil.
function M.present(value)
  return value ~= vim.NIL and value or nil
end

--- Return the code of an expand result's error, if it has one.
function M.error_code(result)
  return (M.present(result.error) or {}).code
end

return M
