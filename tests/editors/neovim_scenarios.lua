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
  vim.api.nvim_input('za<C-n><C-y>ants')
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

function scenarios.a_buffer_that_is_no_file_belongs_to_the_working_directory()
  require('slash-lsp').setup()
  for _, name in ipairs({ 'slash-preview://context', 'oil:///elsewhere/', 'health://' }) do
    vim.cmd('cclose | enew | setlocal buftype=nofile')
    vim.api.nvim_buf_set_name(0, name)
    vim.cmd('SlashList!')
    shows(0, '/zap|1| [shadowed] Lost (via OpenAI Codex Project)')
    local clients = vim.lsp.get_clients()
    assert(#clients == 1 and clients[1].root_dir == vim.fn.getcwd(), clients[#clients].root_dir)
  end
end

function scenarios.the_context_shows_the_listing_for_a_model()
  vim.fn.writefile({ 'host = "claude"' }, '.slash-lsp.toml')
  vim.fn.mkdir('.claude/skills/pdf', 'p')
  vim.fn.writefile({ '---', 'description: Reads PDFs', '---', 'Read' }, '.claude/skills/pdf/SKILL.md')
  edit('.claude/skills/pdf/SKILL.md')
  vim.cmd('SlashContext claude-sonnet-4-5')
  wait_for('the window', function()
    return vim.fn.bufnr('slash-preview://context') ~= -1
  end)
  shows(vim.fn.bufnr('slash-preview://context'), 'Claude Code on claude-sonnet-4-5: [###')
  shows(vim.fn.bufnr('slash-preview://context'), '- pdf: Reads PDFs')
end

function scenarios.a_new_skill_is_created_for_the_chosen_agent_and_opened()
  require('slash-lsp').setup()
  assert(vim.deep_equal(vim.fn.getcompletion('SlashNew s', 'cmdline'), { 'skill' }))
  vim.ui.select = function(hosts, _, choose)
    choose(vim.iter(hosts):find(function(host)
      return host.name == 'claude'
    end))
  end
  vim.cmd('SlashNew skill ship')
  shows(0, 'name: ship')
  assert(vim.fn.expand('%:.') == '.claude/skills/ship/SKILL.md', vim.fn.expand('%'))
  attached()
  local said
  vim.notify = function(message)
    said = message
  end
  vim.cmd('SlashNew command zap')
  wait_for('the refusal', function()
    return said and said:find('already exists')
  end)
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

local function fails_without_a_description(wrapper, failure)
  local messages, expected = {}, ('`--describe` failed (%s)'):format(failure)
  vim.notify = function(message)
    table.insert(messages, message)
  end
  setup_with(wrapper)
  vim.cmd.edit('.xcsh/commands/bad.md')
  wait_for('the error', function()
    return messages[1]
  end)
  create('other.md')
  assert(#messages == 1 and messages[1]:find(expected, 1, true), vim.inspect(messages))
  assert(#vim.lsp.get_clients({ _uninitialized = true }) == 0 and vim.v.errmsg == '', vim.v.errmsg)
  vim.cmd.checkhealth('slash-lsp')
  shows(0, 'ERROR ' .. expected)
end

function scenarios.a_server_without_a_description_gets_an_error()
  fails_without_a_description('older', 'exit code 2')
end

function scenarios.an_invalid_description_gets_an_error()
  fails_without_a_description('garbled', 'unexpected output')
end

function scenarios.a_hanging_description_times_out()
  fails_without_a_description('hanging', 'timed out')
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

local function write(name, lines)
  vim.fn.mkdir(vim.fs.dirname(name), 'p')
  vim.fn.writefile(lines, name)
end

function scenarios.package_manifests_and_extensions_attach()
  require('slash-lsp').setup()
  for _, name in ipairs({
    '.claude-plugin/plugin.json',
    '.claude-plugin/marketplace.json',
    '.codex-plugin/plugin.json',
    'gemini-extension.json',
    'opencode.jsonc',
    '.xcsh/extensions/go.ts',
  }) do
    create(name)
    attached()
  end
  assert_one_client()
end

local function offers(name)
  wait_for(name .. ' in the menu', function()
    local menu = vim.fn.complete_info({ 'matches', 'pum_visible' })
    return menu.pum_visible == 1 and vim.iter(menu.matches):any(function(item)
      return item.abbr == name
    end)
  end)
end

local PICK = {
  claude = { '.claude/commands/pick.md', 'Pick $1.' },
  gemini = { '.gemini/commands/pick.toml', 'prompt = "Take {{args}}."' },
}

--- Open a note in a new project that has /pick for each of these hosts, and nothing else.
local function edit_in_project(folder, hosts)
  for _, host in ipairs(hosts) do
    write(folder .. '/' .. PICK[host][1], { PICK[host][2] })
  end
  edit(folder .. '/note.md')
end

function scenarios.each_project_follows_its_own_agent_with_no_question_or_setting()
  vim.ui.select, vim.notify = error, error
  for host, text in pairs({ claude = 'Pick two.', gemini = 'Take one two.' }) do
    edit_in_project('../' .. host, { host })
    vim.api.nvim_input('i/pic')
    offers('/pick')
    vim.api.nvim_input('k one two')
    shows(0, '/pick one two')
    normal_mode()
    vim.api.nvim_input('0lK')
    wait_for('the hover', function()
      return vim.b.lsp_floating_preview
    end)
    shows(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview), text)
    vim.cmd.SlashExpand()
    shows(0, text)
    local printed = vim.fn.system({ 'slash-lsp', 'expand', '--cwd', '../' .. host, '--json', '/pick one two' })
    assert(vim.trim(text_of(0)) == vim.trim(vim.json.decode(printed).text), printed)
    vim.cmd('silent write')
  end
  assert(vim.v.errmsg == '', vim.v.errmsg)
  vim.cmd.checkhealth('slash-lsp')
  shows(0, 'Host claude (Claude Code): found .claude')
  shows(0, 'Host gemini (Gemini CLI): found .gemini')
end

function scenarios.an_ambiguous_command_is_previewed_for_each_agent_and_asked_about()
  edit_in_project('../both', { 'claude', 'gemini' })
  vim.api.nvim_buf_set_lines(0, 0, -1, false, { '/pick one two' })
  vim.cmd.SlashPreview()
  local preview = vim.fn.bufnr('slash-preview://expansion')
  shows(preview, '<!-- Claude Code -->\nPick two.')
  shows(preview, '<!-- Gemini CLI -->\nTake one two.')
  vim.ui.select = function(choices, options, choose)
    assert(vim.deep_equal(vim.tbl_map(options.format_item, choices), { 'Claude Code', 'Gemini CLI' }))
    choose(choices[2])
  end
  vim.cmd.SlashExpand()
  shows(0, 'Take one two.')
  vim.cmd.SlashList()
  shows(0, '/pick|1| claude: ')
  shows(0, '/pick|1| gemini: ')
end

local function open_prompt_with_code_review()
  write('.slash-lsp.toml', { 'host = "claude"' })
  write('.claude/commands/dev/code-review.md', { 'Review' })
  edit('../tmp/claude-prompt-1.md')
end

local function accepts_code_review()
  offers('/dev:code-review')
  -- Claude Code's own /code-review comes first.
  vim.api.nvim_input('<C-n><C-n><C-y>!')
  shows(0, '!')
  assert(text_of(0) == '/dev:code-review !', text_of(0))
end

function scenarios.a_sentence_completes_a_file_a_subagent_and_a_skill()
  write('src/deep/auth.py', { 'import os' })
  write('docs/release notes.md', { 'Notes' })
  write('.claude/agents/critic.md', { '---', 'name: critic', 'description: Finds faults', '---', 'Judge.' })
  write('.claude/skills/tidy-up/SKILL.md', { '---', 'description: Tidies for $5', '---', 'Tidy.' })
  edit('../tmp/claude-prompt-1.md')
  vim.api.nvim_input('i')
  for _, step in ipairs({
    { 'Have @agent-cri', '@agent-critic', 'Have @agent-critic ' },
    { 'read @auth', 'src/deep/auth.py', 'read @src/deep/auth.py' },
    { ' and @release', 'docs/release notes.md', '@"docs/release notes.md"' },
    { ' with /tidy', '/tidy-up', '/tidy-up ' },
  }) do
    local typed = text_of(0) .. step[1]
    vim.api.nvim_input(step[1])
    shows(0, typed)
    offers(step[2])
    vim.api.nvim_input('<C-n><C-y>')
    shows(0, step[3])
  end
  local sentence = 'Have @agent-critic read @src/deep/auth.py and @"docs/release notes.md" with /tidy-up '
  assert(text_of(0) == sentence, text_of(0))
  normal_mode()
  vim.api.nvim_win_set_cursor(0, { 1, #sentence - 3 })
  vim.lsp.buf.hover()
  wait_for('the hover', function()
    return vim.b.lsp_floating_preview
  end)
  local hover = text_of(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview))
  assert(hover:find('$5', 1, true) and not hover:find('\\', 1, true), hover)
end

function scenarios.completion_follows_typing_inside_a_name()
  open_prompt_with_code_review()
  vim.api.nvim_input('i')
  for key in ('/code-rev'):gmatch('.') do
    local typed = text_of(0) .. key
    vim.api.nvim_input(key)
    shows(0, typed)
    offers('/dev:code-review')
  end
  accepts_code_review()
end

function scenarios.completion_follows_fast_typing_inside_a_name()
  open_prompt_with_code_review()
  vim.api.nvim_input('i/')
  offers('/dev:code-review')
  vim.api.nvim_input('code-rev')
  shows(0, '/code-rev')
  accepts_code_review()
end

function scenarios.completion_opens_when_typing_outruns_the_menu()
  open_prompt_with_code_review()
  vim.api.nvim_input('i/code-rev')
  shows(0, '/code-rev')
  accepts_code_review()
end

function scenarios.omni_completion_matches_inside_a_name()
  open_prompt_with_code_review()
  vim.api.nvim_buf_set_lines(0, 0, -1, false, { '/code-rev' })
  vim.api.nvim_input('A<C-x><C-o>')
  accepts_code_review()
end

--- Return the highlighted text in the signature window.
local function active_parameter()
  local window = vim.b.lsp_floating_preview
  if not (window and vim.api.nvim_win_is_valid(window)) then
    return nil
  end
  local buffer = vim.api.nvim_win_get_buf(window)
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(buffer, -1, 0, -1, { details = true })) do
    local _, row, column, details = unpack(mark)
    if details.hl_group == 'LspSignatureActiveParameter' then
      return vim.api.nvim_buf_get_text(buffer, row, column, details.end_row, details.end_col, {})[1]
    end
  end
end

function scenarios.signature_help_highlights_the_current_argument()
  write('.claude/commands/ship.md', { '---', 'argument-hint: <café> <to>', '---', '$1 $2' })
  edit('../tmp/xcsh-editor-1.xcsh.md')
  for _, step in ipairs({ { 'i/ship a', '<café>' }, { ' b', '<to>' } }) do
    vim.api.nvim_input(step[1] .. '<C-s>')
    wait_for('the highlight on ' .. step[2], function()
      return active_parameter() == step[2]
    end)
  end
end

function scenarios.a_rename_lands_in_an_unsaved_opencode_json()
  write('.slash-lsp.toml', { 'host = "opencode"' })
  write('opencode.json', { '{', '  "command": { "test": { "template": "Run the test" } }', '}' })
  write('use.md', { '/test' })
  edit('opencode.json')
  local configuration = vim.api.nvim_get_current_buf()
  vim.api.nvim_buf_set_lines(0, 1, 2, false, {
    '  "theme": "dark",',
    '  "username": "é😀", "command": { "test": { "template": "Run the test" } }',
  })
  local expected = text_of(0):gsub('"test"', '"check"')
  edit('use.md')
  vim.api.nvim_win_set_cursor(0, { 1, 2 })
  vim.lsp.buf.rename('check')
  shows(0, '/check')
  assert(text_of(configuration) == expected, text_of(configuration))
  assert(#vim.fn.readfile('opencode.json') == 3, 'the unsaved lines were saved')
end

--- Rename /zap to /swat beside two doubtful places, giving one of `answers` for each.
local function rename_answering(answers)
  write('use.md', { '/zap', '', 'See /zap first', '', 'And /zap again' })
  edit('use.md')
  local questions = {}
  vim.fn.confirm = function(question)
    table.insert(questions, question)
    return answers[#questions]
  end
  vim.api.nvim_win_set_cursor(0, { 1, 2 })
  vim.lsp.buf.rename('swat')
  wait_for('the questions', function()
    return #questions == #answers
  end)
  assert(vim.startswith(questions[1], 'use.md:3: See /zap first'), questions[1])
end

function scenarios.declining_a_doubtful_place_keeps_the_other_edits()
  rename_answering({ 2, 1 })
  assert(text_of(0) == '/swat\n\nSee /zap first\n\nAnd /swat again', text_of(0))
  assert(vim.uv.fs_stat('.claude/commands/swat.md'))
end

function scenarios.cancelling_at_a_doubtful_place_renames_nothing()
  rename_answering({ 1, 3 })
  assert(not vim.bo.modified and vim.uv.fs_stat('.claude/commands/zap.md'))
end

function scenarios.a_rename_stops_if_a_buffer_changes_meanwhile()
  write('use.md', { '/zap' })
  edit('use.md')
  local other, message = vim.api.nvim_get_current_buf(), ''
  edit('notes.md')
  vim.notify = function(text)
    message = message .. text
  end
  vim.api.nvim_win_set_cursor(0, { 1, 7 })
  local parameters = vim.tbl_extend('error', vim.lsp.util.make_position_params(0, 'utf-8'), { newName = 'swat' })
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  -- Any earlier, and a slow server would see the change before it answers.
  client:request('textDocument/rename', parameters, function(...)
    vim.api.nvim_buf_set_lines(other, 0, 0, false, { 'A new line' })
    client.handlers['textDocument/rename'](...)
  end, 0)
  wait_for('the refusal', function()
    return message:find('use.md has just changed', 1, true)
  end)
  assert(text_of(other) == 'A new line\n/zap' and not vim.bo.modified, text_of(other))
  assert(vim.uv.fs_stat('.claude/commands/zap.md'))
end

local RULES = { '{ "permissions": { "allow": [', '  "Bash(git status:*)",', '  "Skill(deploy)"', '] } }' }

--- Rename a skill from its own file, and return the refusal, if any.
local function rename_skill()
  local message
  vim.notify = function(text)
    message = text
  end
  edit('.claude/skills/deploy/SKILL.md')
  vim.lsp.buf.rename('rollout')
  wait_for('the rename', function()
    return message or vim.uv.fs_stat('.claude/skills/rollout')
  end)
  return message
end

function scenarios.a_rename_edits_no_unattached_buffer_that_differs_from_its_file()
  local settings, script = '.claude/settings.json', '.claude/skills/deploy/run.sh'
  write('.slash-lsp.toml', { 'host = "claude"' })
  write('.claude/skills/deploy/SKILL.md', { 'Deploy' })
  write(settings, RULES)
  write(script, { 'cat .claude/skills/deploy/notes.txt' })
  vim.o.autoread = false
  for _, name in ipairs({ settings, script }) do
    vim.cmd.edit(name)
    vim.api.nvim_buf_set_lines(0, 0, 0, false, { '' })
    assert(rename_skill() == ('slash-lsp: nothing was renamed. Save %s first.'):format(name))
    vim.cmd.buffer(name)
    vim.cmd('silent write')
  end
  write(settings, RULES)
  assert(rename_skill():find(settings .. ' has changed on disk', 1, true))
  vim.cmd('silent! bwipeout! ' .. settings)
  assert(rename_skill() == nil)
  assert(text_of(vim.fn.bufnr(settings)) == table.concat(RULES, '\n'):gsub('deploy', 'rollout'))
  assert(text_of(vim.fn.bufnr('rollout/run.sh')) == '\ncat .claude/skills/rollout/notes.txt')
end

vim.schedule(coroutine.wrap(function()
  local passed, failure = xpcall(scenarios[vim.env.SCENARIO], debug.traceback)
  io.stdout:write(passed and 'passed' or '')
  io.stderr:write(passed and '' or failure .. '\n' .. text_of(0))
  vim.cmd(passed and 'qall!' or 'cquit')
end))
