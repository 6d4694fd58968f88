"""xcsh's built-in commands. The names are those of release 17.4.4; the descriptions are ours."""

BUILTINS = """\
settings: Open the settings
plan [prompt]: Switch plan mode on or off
model,models: Choose the model
fast: Switch the faster service tier on or off
  on: Switch it on
  off: Switch it off
  status: Show whether it is on
export [path]: Save the session as HTML
dump: Copy the transcript to the clipboard
share: Publish the session at a link
browser: Choose whether the browser tool shows a window
  headless: No window
  visible: Show the window
copy: Copy part of the last reply
  last: The whole reply
  code: Its last code block
  all: All its code blocks
  cmd: The last command run
session: Inspect or delete this session
  info: Show its details
  delete: Delete it
jobs: Show background jobs
usage: Show usage and limits
changelog: Show what is new in the agent
  full: Every release
hotkeys: Show the key bindings
tools: Show the tools the model can use
extensions,status: Manage extensions
agents: Manage subagents
branch: Branch from an earlier message
fork: Carry on in a copy of the session
tree: Move between the branches of the session
login [provider|redirect URL]: Sign in to a provider
logout: Sign out of a provider
mcp: Manage MCP servers
  add <name> [--scope project|user] [--url <url>] [-- <command...>]: Add a server
  list: List the servers
  remove <name> [--scope project|user]: Remove a server
  test <name>: Try a connection
  reauth <name>: Authorise again
  unauth <name>: Forget the authorisation
  enable <name>: Switch a server on
  disable <name>: Switch a server off
  smithery-search <keyword> [--scope project|user] [--limit <1-100>] [--semantic]: \
Search the Smithery registry
  smithery-login: Sign in to Smithery
  smithery-logout: Sign out of Smithery
  reconnect <name>: Connect again
  reload: Load the servers again
  resources: List their resources
  prompts: List their prompts
  notifications: Show their notifications
  help: Show the usage
ssh: Manage SSH hosts
  add <name> --host <host> [--user <user>] [--port <port>] [--key <keyPath>]: Add a host
  list: List the hosts
  remove <name> [--scope project|user]: Remove a host
  help: Show the usage
new: Start a new session
compact [focus instructions]: Summarise the conversation to free context
handoff [focus instructions]: Carry the work over to a new session
resume: Go back to another session
btw <question>: Ask a side question
background,bg: Detach and keep working
debug: Open the debugging tools
memory: Inspect or rebuild the agent's memory
  view: Show it
  clear: Erase it
  reset: Erase it
  enqueue: Schedule an update
  rebuild: Schedule an update
rename <title>: Give the session a title
move <path>: Change the working directory and rediscover commands
exit: Leave the agent
marketplace: Manage plugin marketplaces
  add <source>: Add a marketplace
  remove <name>: Remove a marketplace
  update [name]: Refresh the catalogues
  list: List the marketplaces
  discover [marketplace]: Browse plugins
  install [--force] [name@marketplace]: Install a plugin
  uninstall [name@marketplace]: Remove a plugin
  installed: List installed plugins
  upgrade [name@marketplace]: Upgrade plugins
  help: Show the usage
plugins: List, enable or disable plugins
  list: List the plugins
  enable <name@marketplace>: Switch a plugin on
  disable <name@marketplace>: Switch a plugin off
reload-plugins: Load the plugins again
force <tool-name> [prompt]: Make the next turn use one tool
quit: Leave the agent
profile: Manage connection profiles
  list: List the profiles
  activate <name>: Switch to a profile
  show [name]: Show a profile
  status: Show the active one
  create <name> <url> <token> [namespace]: Add a profile
  delete <name> --confirm: Remove a profile
  namespace <namespace>: Change the namespace
  env set|unset|list [KEY=VALUE ...]: Manage its variables
  set KEY=VALUE [KEY2=VALUE2 ...]: Set variables
  unset KEY [KEY2 ...]: Remove variables
"""
