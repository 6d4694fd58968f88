-- :checkhealth slash-lsp
local M = {}

local function check_description(config)
  local is_done, failure
  require('slash-lsp.description').load(config, function(reason)
    is_done, failure = true, reason
  end)
  vim.wait(20000, function()
    return is_done
  end)
  if failure then
    return vim.health.error(failure)
  end
  vim.health.ok('File patterns loaded from the server')
end

local function check_hosts(client)
  local reply = client:request_sync('workspace/executeCommand', { command = 'slash.hosts' }, 10000)
  if not (reply and reply.result) then
    return vim.health.error('The server did not name its hosts.', 'Upgrade it, then restart Neovim.')
  end
  for _, host in ipairs(reply.result.hosts) do
    vim.health.info(('Host %s (%s): %s'):format(host.name, host.agent, host.reason))
  end
end

function M.check()
  vim.health.start('slash-lsp')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or later is required.')
  end
  local client = require('slash-lsp.client')
  local config = vim.lsp.config[client.NAME]
  if not client.is_installed() then
    return vim.health.error(config.cmd[1] .. ' was not found.', client.INSTALL_ADVICE)
  end
  -- Early releases of 0.11 cannot tell.
  if vim.lsp.is_enabled and not vim.lsp.is_enabled(client.NAME) then
    return vim.health.error('The server is not enabled.', "Add require('slash-lsp').setup() to init.lua.")
  end
  local run = vim.system(vim.list_extend(vim.deepcopy(config.cmd), { '--version' })):wait(10000)
  if run.code ~= 0 then
    return vim.health.error('The server failed to start: ' .. vim.trim(run.stderr), client.INSTALL_ADVICE)
  end
  vim.health.ok(('%s at %s'):format(vim.trim(run.stdout), vim.fn.exepath(config.cmd[1])))
  check_description(config)
  local running = vim.lsp.get_clients({ name = client.NAME })
  for _, each in ipairs(running) do
    vim.health.ok('Serving ' .. each.root_dir)
    check_hosts(each)
  end
  if #running == 0 then
    vim.health.info('Not running: it starts with the first Markdown or command file, or :SlashChat.')
  end
  vim.health.info('`slash-lsp doctor` in a shell lists the folders that are searched.')
end

return M
