-- Which buffers the server attends to, and which project each belongs to.
local M = {}

local PROJECT_MARKERS =
  { '.xcsh', '.claude', '.codex', '.opencode', '.gemini', '.agents', '.slash-lsp.toml', '.git' }

-- What each agent opens in $EDITOR.
local AGENT_PROMPTS = {
  '/xcsh%-editor%-[^/]*%.md$',
  '%.xcsh%.md$',
  '/claude%-prompt%-[^/]*%.md$',
  '/' .. ('%d'):rep(13) .. '%.md$',
  '/gemini%-edit%-[^/]*/buffer%.txt$',
  '/editor/%.tmp[^/]*%.md$',
}

local function name_of(buffer)
  return (vim.api.nvim_buf_get_name(buffer):gsub('\\', '/'))
end

local function is_agent_prompt(name)
  return vim.iter(AGENT_PROMPTS):any(function(pattern)
    return name:find(pattern) ~= nil
  end)
end

function M.is_chat(buffer)
  local name = name_of(buffer)
  return vim.startswith(name, 'slash://') or vim.endswith(name, '.chat.md') or is_agent_prompt(name)
end

--- Nil for a buffer that is none of the server's business.
function M.root(buffer)
  local name = name_of(buffer)
  -- An agent's prompt lies in a temporary folder; the agent started us in its project.
  if is_agent_prompt(name) or vim.startswith(name, 'slash://') then
    return vim.fn.getcwd()
  end
  local filetype = vim.bo[buffer].filetype
  local is_ours = name:find('/commands/.*%.toml$') or vim.endswith(name, '/.slash-lsp.toml')
  -- Unnamed buffers all share one URI, so the server could not tell them apart.
  if name == '' or filetype == 'text' or (filetype == 'toml' and not is_ours) then
    return nil
  end
  local marker = vim.fs.find(PROJECT_MARKERS, { path = vim.fs.dirname(name), upward = true })[1]
  local root = marker and vim.fs.dirname(marker)
  -- The folders in home hold the user's commands. They do not make it a project.
  return root ~= vim.fs.normalize('~') and root or vim.fn.getcwd()
end

return M
