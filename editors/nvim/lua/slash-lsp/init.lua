local M = {}

---@class slash-lsp.Options
---@field cmd? string[] The server's command line.
---@field settings? table The server's `slash` settings, such as `host`.
---@field autocomplete? boolean Open Neovim's own completion menu on `/`.

---@param options? slash-lsp.Options
function M.setup(options)
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.notify('slash-lsp needs Neovim 0.11 or later.', vim.log.levels.ERROR)
  end
  require('slash-lsp.client').enable(options or {})
  require('slash-lsp.commands').create()
end

return M
