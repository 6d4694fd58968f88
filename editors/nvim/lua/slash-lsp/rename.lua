-- Applies a rename whole or not at all.
--
-- Neovim checks the version of the first file only. It also asks about doubtful places file by
-- file, and on "No" drops that file's certain edits too, while the command is still renamed.
local M = {}

--- Return the edit's `{ textDocument, edits }` steps, without the file operations.
local function documents_of(edit)
  local documents = vim.tbl_filter(function(change)
    return change.textDocument ~= nil
  end, edit.documentChanges or {})
  for uri, edits in pairs(edit.changes or {}) do
    table.insert(documents, { textDocument = { uri = uri }, edits = edits })
  end
  return documents
end

local function is_as_on_disk(buffer)
  local is_read, lines = pcall(vim.fn.readfile, vim.api.nvim_buf_get_name(buffer))
  -- With mixed line ends, the buffer keeps the carriage returns that readfile() drops.
  local held = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n') .. '\n'
  return is_read and table.concat(lines, '\n') .. '\n' == held:gsub('\r\n', '\n')
end

--- Return why the server's positions may be wrong in this document, if they may.
local function why_stale(document)
  local buffer = vim.uri_to_bufnr(document.uri)
  local name = vim.fn.fnamemodify(vim.uri_to_fname(document.uri), ':~:.')
  if type(document.version) == 'number' then
    local is_same = document.version == vim.lsp.util.buf_versions[buffer]
    return not is_same and ('%s has just changed. Try again.'):format(name) or nil
  end
  if vim.bo[buffer].modified then
    return ('Save %s first.'):format(name)
  end
  if vim.api.nvim_buf_is_loaded(buffer) and not is_as_on_disk(buffer) then
    return ('%s has changed on disk. Reload it first.'):format(name)
  end
end

local function is_doubtful(edit, text_edit)
  local annotation = text_edit.annotationId and edit.changeAnnotations[text_edit.annotationId]
  return annotation and annotation.needsConfirmation == true
end

--- Ask about one place. Return 1 for yes, 2 for no, and another number to cancel the rename.
local function ask(uri, text_edit)
  local buffer, line = vim.uri_to_bufnr(uri), text_edit.range.start.line
  vim.fn.bufload(buffer)
  local text = vim.api.nvim_buf_get_lines(buffer, line, line + 1, false)[1] or ''
  local name = vim.fn.fnamemodify(vim.uri_to_fname(uri), ':~:.')
  local question = ('%s:%d: %s\nRename here too?'):format(name, line + 1, vim.fn.strcharpart(text, 0, 200))
  return vim.fn.confirm(question, '&Yes\n&No\n&Cancel', 2)
end

--- Keep the doubtful edits that the user confirms. Return false if the user cancels.
local function confirm(edit, document)
  local kept = {}
  for _, text_edit in ipairs(document.edits) do
    local answer = is_doubtful(edit, text_edit) and ask(document.textDocument.uri, text_edit) or 1
    if answer == 1 then
      table.insert(kept, { range = text_edit.range, newText = text_edit.newText })
    elseif answer ~= 2 then
      return false
    end
  end
  document.edits = kept
  return true
end

---@type lsp.Handler
function M.handler(failure, edit, context)
  if failure then
    return vim.notify('slash-lsp: ' .. failure.message, vim.log.levels.ERROR)
  end
  if not edit then
    return vim.notify('slash-lsp: there is no command here.', vim.log.levels.WARN)
  end
  local documents = documents_of(edit)
  for _, document in ipairs(documents) do
    local reason = why_stale(document.textDocument)
    if reason then
      return vim.notify('slash-lsp: nothing was renamed. ' .. reason, vim.log.levels.ERROR)
    end
  end
  for _, document in ipairs(documents) do
    if not confirm(edit, document) then
      return
    end
  end
  vim.lsp.util.apply_workspace_edit(edit, vim.lsp.get_client_by_id(context.client_id).offset_encoding)
end

return M
