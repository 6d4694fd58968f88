-- Each scenario runs in a coroutine, so that Neovim reads typed keys while it waits.
local scenarios = {}

local function wait_for(what, condition)
  local deadline, running = vim.uv.now() + 40000, coroutine.running()
  while not condition() do
    assert(vim.uv.now() < deadline, 'timed out waiting for ' .. what)
    vim.defer_fn(function()
      coroutine.resume(running)
    end, 20)
    coroutine.yield()
  end
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
end

local function shows(buffer, text)
  wait_for(text, function()
    return text_of(buffer):find(text, 1, true)
  end)
end

local function attached()
  wait_for('the server', function()
    return vim.lsp.get_clients({ bufnr = 0, name = 'slash_lsp' })[1]
  end)
  local is_indexed = false
  require('slash-lsp.client').execute(0, 'slash.list', { uri = vim.uri_from_bufnr(0) }, function()
    is_indexed = true
  end)
  wait_for('the index', function()
    return is_indexed
  end)
end

local function edit(name)
  require('slash-lsp').setup()
  vim.cmd.edit(name)
  attached()
end

local function normal_mode()
  vim.api.nvim_input('<Esc>')
  wait_for('normal mode', function()
    return vim.fn.mode() == 'n'
  end)
end

local function diagnostics(expected)
  wait_for('diagnostics: ' .. expected, function()
    local codes = vim.tbl_map(function(found)
      return found.code
    end, vim.diagnostic.get(0))
    return table.concat(codes, ' ') == expected
  end)
end

function scenarios.an_agents_prompt_has_the_projects_commands()
  edit('../tmp/xcsh-editor-1.xcsh.md')
  vim.api.nvim_input('i/')
  wait_for('the menu', function()
    return vim.fn.pumvisible() == 1
  end)
  local offered = vim.inspect(vim.fn.complete_info({ 'items' }).items)
  assert(offered:find('/zap') and not offered:find('decoy'), offered)
  assert(text_of(0) == '/', 'nothing is inserted unasked')
  vim.api.nvim_input('za<C-n><C-y> ants')
  shows(0, '/zap ants')
  assert(text_of(0) == '/zap ants', text_of(0))
  normal_mode()
  vim.cmd.SlashExpand()
  shows(0, 'Zap ants now')
  assert(text_of(0) == 'Zap ants now', text_of(0))
end

function scenarios.K_hovers()
  edit('notes.md')
  vim.api.nvim_input('fzK')
  wait_for('the hover', function()
    return vim.b.lsp_floating_preview
  end)
  local hover = vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview)
  shows(hover, 'Zap é😀 now')
  shows(hover, '.codex/commands/zap.md')
end

function scenarios.diagnostics_show_when_setup_comes_late()
  vim.cmd.edit('.xcsh/commands/bad.md')
  require('slash-lsp').setup()
  diagnostics('frontmatter-syntax')
  local found = vim.diagnostic.get(0)[1]
  assert(found.lnum == 1 and found.col == 15 and found.end_col == 22, vim.inspect(found))
end

function scenarios.a_chat_buffer_has_a_live_preview()
  require('slash-lsp').setup()
  vim.cmd.SlashChat()
  attached()
  vim.api.nvim_buf_set_lines(0, 0, -1, false, { '/zap one' })
  diagnostics('shadows')
  vim.cmd.SlashPreview()
  local preview = vim.fn.bufnr('slash-preview://expansion')
  shows(preview, 'Zap one now')
  vim.api.nvim_input('Aself')
  shows(preview, 'Zap oneself now')
end

function scenarios.a_command_file_has_a_preview()
  edit('.claude/commands/zap.md')
  vim.cmd.SlashPreview()
  shows(vim.fn.bufnr('slash-preview://expansion'), 'Zap <bug> now')
end

function scenarios.the_list_works_from_any_buffer()
  require('slash-lsp').setup()
  vim.cmd('SlashList!')
  shows(0, '/zap|1| [shadowed] Lost (via OpenAI Codex Project)')
  vim.cmd('cfirst')
  assert(vim.fn.expand('%:t') == 'bad.md')
end

function scenarios.a_quick_fix_applies()
  edit('.xcsh/commands/bad.md')
  diagnostics('frontmatter-syntax')
  vim.api.nvim_win_set_cursor(0, { 2, 0 })
  vim.ui.select = function(choices, _, choose)
    assert(choices[1].action.title == 'Quote the value', choices[1].action.title)
    choose(choices[1])
  end
  vim.lsp.buf.code_action({ context = { only = { 'quickfix' } } })
  shows(0, 'argument-hint: "[a] [b]"')
  diagnostics('')
end

function scenarios.a_rename_moves_the_file_and_its_invocations()
  edit('notes.md')
  vim.api.nvim_win_set_cursor(0, { 1, 7 })
  vim.lsp.buf.rename('swat')
  shows(0, 'Try `/swat é😀`')
  assert(vim.uv.fs_stat('.claude/commands/swat.md') and not vim.uv.fs_stat('.claude/commands/zap.md'))
end

function scenarios.another_hosts_files_attach()
  vim.fn.mkdir('.gemini/commands', 'p')
  vim.fn.mkdir('../tmp/gemini-edit-abc123', 'p')
  vim.fn.writefile({ 'prompt = "Go {{args}}"' }, '.gemini/commands/go.toml')
  vim.fn.writefile({ '/go home' }, '../tmp/gemini-edit-abc123/buffer.txt')
  edit('../tmp/gemini-edit-abc123/buffer.txt')
  vim.cmd.SlashExpand()
  shows(0, 'Go home')
  vim.fn.writefile({ 'host = "gemini"' }, '.slash-lsp.toml')
  vim.cmd('edit! .gemini/commands/go.toml')
  vim.api.nvim_buf_set_lines(0, 0, -1, false, { 'prompt = oops' })
  diagnostics('frontmatter-syntax')
end

function scenarios.health_and_help()
  require('slash-lsp').setup()
  vim.cmd.checkhealth('slash-lsp')
  shows(0, 'OK slash-lsp ')
  shows(0, 'OK File patterns loaded')
  vim.cmd.help(':SlashExpand')
  assert(vim.fn.expand('%:t') == 'slash-lsp.txt')
end

function scenarios.a_missing_server_says_how_to_install_it()
  require('slash-lsp').setup({ cmd = { 'no-such-program' } })
  vim.cmd.edit('notes.md')
  vim.cmd.checkhealth('slash-lsp')
  shows(0, 'pipx install')
end

--- Set the plugin up with one of the wrappers in servers.py.
local function setup_with(wrapper)
  require('slash-lsp').setup({ cmd = { vim.fs.abspath('../servers/' .. wrapper), '--stdio' } })
end

local function create(name)
  vim.fn.mkdir(vim.fs.dirname(name), 'p')
  vim.fn.writefile({}, name)
  vim.cmd.edit(name)
  return vim.api.nvim_get_current_buf()
end

local function root_of(buffer)
  local client = vim.lsp.get_clients({ bufnr = buffer, name = 'slash_lsp' })[1]
  return client and client.root_dir
end

function scenarios.files_of_any_filetype_attach_if_they_match()
  require('slash-lsp').setup()
  local others = { create('package.json'), create('src/index.ts'), create('a.toml'), create('a.txt') }
  for _, name in ipairs({ 'opencode.json', '.xcsh/commands/go/index.ts', '.slash-lsp.toml' }) do
    create(name)
    attached()
  end
  assert(not vim.iter(others):any(root_of))
end

function scenarios.every_agents_prompt_belongs_to_the_working_directory()
  require('slash-lsp').setup()
  for _, name in ipairs({ 'claude-prompt-1.md', 'a.xcsh.md', '1700000000000.md', 'editor/.tmpAb12Cd.md' }) do
    create('../tmp/' .. name)
    attached()
    assert(root_of(0) == vim.fn.getcwd(), name)
    assert(vim.lsp.inlay_hint.is_enabled({ bufnr = 0 }), name)
  end
end

function scenarios.patterns_and_markers_come_from_the_server()
  setup_with('toy')
  create('nested/.toy/a.json')
  attached()
  assert(root_of(0) == vim.fs.abspath('nested'), root_of(0))
  create('nested/toy-prompt-1.txt')
  attached()
  assert(root_of(0) == vim.fn.getcwd(), root_of(0))
  assert(vim.deep_equal(vim.fn.readfile('../described-in'), { vim.env.HOME }))
end

function scenarios.a_slow_description_blocks_nothing()
  local early = create('nested/.toy/a.ts')
  setup_with('gated')
  vim.api.nvim_buf_delete(create('closed.md'), {})
  vim.cmd.SlashChat()
  attached()
  assert(not root_of(early))
  vim.fn.writefile({}, '../gate')
  wait_for('the early buffer', function()
    return root_of(early) == vim.fs.abspath('nested')
  end)
  assert(vim.v.errmsg == '', vim.v.errmsg)
end

function scenarios.the_list_uses_the_project_of_an_unattached_buffer()
  create('nested/.claude/commands/inner.md')
  create('nested/main.c')
  require('slash-lsp').setup()
  vim.cmd.SlashList()
  shows(0, '/inner')
end

local function works_without_a_description(wrapper, failure)
  local messages = {}
  vim.notify = function(message)
    table.insert(messages, message)
  end
  setup_with(wrapper)
  vim.cmd.edit('.xcsh/commands/bad.md')
  diagnostics('frontmatter-syntax')
  create('.gemini/commands/go.toml')
  attached()
  assert(#messages == 0 and vim.v.errmsg == '', vim.inspect(messages) .. vim.v.errmsg)
  vim.cmd.checkhealth('slash-lsp')
  shows(0, ('`--describe` failed (%s)'):format(failure))
end

function scenarios.an_older_server_works()
  works_without_a_description('older', 'exit code 2')
end

function scenarios.an_invalid_description_is_ignored()
  works_without_a_description('garbled', 'unexpected output')
end

function scenarios.a_hanging_description_times_out()
  works_without_a_description('hanging', 'timed out')
end

function scenarios.lsp_enable_works_without_setup()
  vim.lsp.enable('slash_lsp')
  local other = create('package.json')
  create('opencode.json')
  attached()
  assert(not root_of(other))
  vim.cmd.edit('.xcsh/commands/bad.md')
  diagnostics('frontmatter-syntax')
  vim.cmd.edit('../tmp/xcsh-editor-1.xcsh.md')
  attached()
  vim.api.nvim_buf_set_lines(0, 0, -1, false, { '/zap ants' })
  vim.cmd.SlashExpand()
  shows(0, 'Zap ants now')
  vim.cmd.checkhealth('slash-lsp')
  shows(0, 'OK Serving ' .. vim.fn.getcwd())
end

function scenarios.lsp_config_survives_setup()
  vim.lsp.config('slash_lsp', { cmd = { vim.fs.abspath('../servers/toy'), '--stdio' } })
  require('slash-lsp').setup()
  create('nested/.toy/a.json')
  attached()
  assert(root_of(0) == vim.fs.abspath('nested'), root_of(0))
end

function scenarios.health_says_when_nothing_enabled_the_server()
  vim.cmd.checkhealth('slash-lsp')
  shows(0, 'The server is not enabled')
end

local function assert_one_client()
  local clients = vim.lsp.get_clients({ _uninitialized = true })
  assert(#clients == 1, #clients .. ' clients')
end

function scenarios.lsp_enable_after_setup_starts_no_second_client()
  edit('notes.md')
  vim.lsp.enable('slash_lsp')
  vim.cmd.edit('.xcsh/commands/bad.md')
  diagnostics('frontmatter-syntax')
  assert_one_client()
end

function scenarios.setup_after_lsp_enable_starts_no_second_client()
  vim.lsp.enable('slash_lsp')
  vim.cmd.edit('notes.md')
  edit('.xcsh/commands/bad.md')
  diagnostics('frontmatter-syntax')
  assert_one_client()
end

vim.schedule(coroutine.wrap(function()
  local passed, failure = xpcall(scenarios[vim.env.SCENARIO], debug.traceback)
  io.stdout:write(passed and 'passed' or '')
  io.stderr:write(passed and '' or failure .. '\n' .. text_of(0))
  vim.cmd(passed and 'qall!' or 'cquit')
end))
