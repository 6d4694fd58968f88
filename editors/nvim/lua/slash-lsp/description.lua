-- The server's file patterns and project markers, from `slash-lsp --describe`.
local M = {}

local TIMEOUT_MILLISECONDS = 15000

-- The output assumed when the server gives none.
local FALLBACK = {
  files = { '**/.slash-lsp.toml', '**/commands/**/*.toml' },
  promptFiles = {},
  projectMarkers = { '.slash-lsp.toml' },
}

---@class slash-lsp.Description
---@field files vim.lpeg.Pattern Matches the files that define or configure commands.
---@field prompt_files vim.lpeg.Pattern Matches the files that agents open in $EDITOR.
---@field project_markers string[]
---@field failure? string Why this is the fallback, if it is.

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

local function fallback(failure)
  return vim.tbl_extend('error', compile(FALLBACK), { failure = failure })
end

local function parse(run)
  if run.code ~= 0 then
    return fallback('exit code ' .. run.code)
  end
  local is_valid, description = pcall(function()
    return compile(vim.json.decode(run.stdout))
  end)
  return is_valid and description or fallback('unexpected output')
end

--- Run the server with `--describe`, and call `on_done` once with a description.
local function describe(config, on_done)
  local is_done = false
  local finish = vim.schedule_wrap(function(make, argument)
    if not is_done then
      is_done = true
      on_done(make(argument))
    end
  end)
  local command = vim.list_extend(vim.deepcopy(config.cmd), { '--describe' })
  if command[1]:find('[/\\]') then
    command[1] = vim.fn.fnamemodify(command[1], ':p')
  end
  -- Any file triggers this, so it must not pick up programs or modules from the project.
  local options = { cwd = config.cmd_cwd or vim.uv.os_homedir(), env = config.cmd_env }
  local has_started, process = pcall(vim.system, command, options, function(run)
    finish(parse, run)
  end)
  if not has_started then
    return finish(fallback, tostring(process))
  end
  -- vim.system's own timeout keeps waiting if a child process holds the pipes open.
  vim.defer_fn(function()
    if not is_done then
      finish(fallback, 'timed out')
      process:kill('sigkill')
    end
  end, TIMEOUT_MILLISECONDS)
end

local cache = {}

--- Call `callback` with the description. Each command line is asked once, in the background.
---@param config vim.lsp.Config
---@param callback fun(description: slash-lsp.Description)
function M.load(config, callback)
  if not vim.deep_equal(cache.cmd, config.cmd) then
    cache = { cmd = config.cmd }
  end
  local entry = cache
  if entry.description then
    return callback(entry.description)
  end
  if entry.waiting then
    return table.insert(entry.waiting, callback)
  end
  entry.waiting = { callback }
  describe(config, function(description)
    -- Those who waited for a replaced command line would start a second server with it.
    if entry ~= cache then
      return
    end
    entry.description = description
    for _, waiting in ipairs(entry.waiting) do
      waiting(description)
    end
  end)
end

--- Return the description, or the fallback until it has loaded.
---@return slash-lsp.Description
function M.current()
  return cache.description or fallback('no answer yet')
end

return M
