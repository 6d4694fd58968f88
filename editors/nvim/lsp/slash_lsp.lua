-- What `vim.lsp.enable('slash_lsp')` reads. setup() enables this same name, so there is one client.
return require('slash-lsp.client').defaults()
