-- The server's file patterns and project markers, from `slash-lsp --describe`.
local M = {}

local TIMEOUT_MILLISECONDS = 15000

---@class slash-lsp.Description
---@field files vim.lpeg.Pattern Matches the files that define or configure commands.
---@field prompt_files vim.lpeg.Pattern Matches the files that agents open in $EDITOR.
---@field project_markers string[]

local function any_of(globs)
  local pattern = vim.lpeg.P(false)
  for _, glob in ipairs(globs) do
    pattern = pattern + vim.glob.to_lpeg(glob)
  end
  return pattern
end

local function compile(output)
  return {
    files = any_of(output.files),
    prompt_files = any_of(output.promptFiles),
    project_markers = vim.list_extend({ '.git' }, output.projectMarkers),
  }
end

--- Return a run's description, or nil and the reason.
local function parse(run)
  if run.code ~= 0 then
    return nil, 'exit code ' .. run.code
  end
  local is_valid, description = pcall(function()
    return compile(vim.json.decode(run.stdout))
  end)
  if is_valid then
    return description
  end
  return nil, 'unexpected output'
end

--- Run the server with `--describe`. Call `on_done` once: with a description, or nil and the reason.
local function describe(config, on_done)
  local is_done = false
  local function finish(description, reason)
    if not is_done then
      is_done = true
      on_done(description, reason)
    end
  end
  local command = vim.list_extend(vim.deepcopy(config.cmd), { '--describe' })
  if command[1]:find('[/\\]') then
    command[1] = vim.fn.fnamemodify(command[1], ':p')
  end
  -- Any file triggers this, so it must not pick up programs or modules from the project.
  local options = { cwd = config.cmd_cwd or vim.uv.os_homedir(), env = config.cmd_env }
  local on_exit = vim.schedule_wrap(function(run)
    finish(parse(run))
  end)
  local has_started, process = pcall(vim.system, command, options, on_exit)
  if not has_started then
    return vim.schedule_wrap(finish)(nil, tostring(process))
  end
  -- vim.system's own timeout keeps waiting if a child process holds the pipes open.
  vim.defer_fn(function()
    if not is_done then
      process:kill('sigkill')
      finish(nil, 'timed out')
    end
  end, TIMEOUT_MILLISECONDS)
end

local cache = {}

--- Call `callback` once the server has answered or failed. Each command line is asked once.
---@param config vim.lsp.Config
---@param callback fun(failure?: string)
function M.load(config, callback)
  if not vim.deep_equal(cache.cmd, config.cmd) then
    cache = { cmd = config.cmd }
  end
  local entry = cache
  if entry.description or entry.failure then
    return callback(entry.failure)
  end
  if entry.waiting then
    return table.insert(entry.waiting, callback)
  end
  entry.waiting = { callback }
  describe(config, function(description, reason)
    -- Those who waited for a replaced command line would start a second server with it.
    if entry ~= cache then
      return
    end
    entry.description = description
    entry.failure = reason and ('`--describe` failed (%s). Reinstall the server, then restart Neovim.'):format(reason)
    for _, waiting in ipairs(entry.waiting) do
      waiting(entry.failure)
    end
  end)
end

--- Return the description. Until it has loaded, it matches no file.
---@return slash-lsp.Description
function M.current()
  return cache.description or compile({ files = {}, promptFiles = {}, projectMarkers = {} })
end

return M
