-- Which buffers attach to the server, and the project root of each.
local description = require('slash-lsp.description')

local M = {}

local function name_of(buffer)
  return (vim.api.nvim_buf_get_name(buffer):gsub('\\', '/'))
end

--- Whether this is a :SlashChat buffer, or a file that an agent opened in $EDITOR.
local function is_prompt(name)
  return vim.startswith(name, 'slash://') or description.current().prompt_files:match(name) ~= nil
end

function M.is_chat(buffer)
  local name = name_of(buffer)
  return vim.endswith(name, '.chat.md') or is_prompt(name)
end

function M.should_attach(buffer)
  local name = name_of(buffer)
  -- Unnamed buffers all share one URI, so the server could not tell them apart.
  if name == '' or vim.bo[buffer].buftype ~= '' then
    return false
  end
  return vim.bo[buffer].filetype == 'markdown' or is_prompt(name) or description.current().files:match(name) ~= nil
end

--- Return the buffer's project root, or the working directory if it has none.
function M.root(buffer)
  local name = name_of(buffer)
  -- A prompt file is in a temporary folder, but the agent starts Neovim in its project.
  if name == '' or name:find('^%a[%w+.-]+://') or is_prompt(name) then
    return vim.fn.getcwd()
  end
  local markers = description.current().project_markers
  local marker = vim.fs.find(markers, { path = vim.fs.dirname(name), upward = true })[1]
  local root = marker and vim.fs.dirname(marker)
  -- Markers in the home directory hold the user's commands, and do not make it a project.
  return root ~= vim.fs.normalize('~') and root or vim.fn.getcwd()
end

return M
