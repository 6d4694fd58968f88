"""omp's built-in commands. The names are those of release 18.3.4; the descriptions are ours."""

BUILTINS = """\
add-dir <path>: Add a folder to the workspace
advisor [subcommand]: Switch the reviewing model on or off
agents: Configure the agents
branch,rewind: Go back to an earlier message
browser [subcommand]: Choose whether the browser shows a window
btw [question]: Ask something on the side
changelog [subcommand]: Show what releases changed
cleanse [request] [--all]: Fix the project's diagnostics
clear: Empty the context, and keep the session
collab [subcommand] [relay]: Share the session live
compact [instructions]: Summarise the context
computer [subcommand]: Switch computer use on or off
context: Show what fills the context
copy [subcommand]: Copy part of the conversation
debug: Open the debugging tools
delete: Delete the session, and start another
dirs: List the workspace's folders
dump [subcommand]: Copy the transcript to the clipboard
exit: Leave omp
export [--themes] [path]: Save the session as HTML
extended-context [subcommand]: Switch larger context windows on or off
extensions,status: Open the extensions dashboard
fast [subcommand]: Switch the faster service tier on or off
force <tool> [prompt]: Make the next turn use a tool
fork: Start a new session from an earlier message
fresh: Reset the provider's stream state
git [revision]: Open the git view
goal [objective]: Switch goal mode on or off
guided-goal [objective]: Work out a goal in conversation
handoff [focus]: Summarise the session for a successor
hotkeys: Show the keyboard shortcuts
hub: Watch the running agents
jobs: Show the background jobs
join <link>: Join a shared session
leave: Leave a shared session
live: Start voice mode
login [provider]: Sign in to a provider
logout [provider]: Sign out of a provider
loop [limit] [prompt]: Send a prompt again and again
marketplace [subcommand]: Manage plugin marketplaces
mcp <subcommand>: Manage MCP servers
memory [subcommand]: Inspect and maintain the memory
model,models: Choose the model
move [path]: Move the session to another folder
new: Start a new session
omfg <complaint>: Turn a complaint into a rule
open [subcommand]: Open a link from the conversation
pause: Pause every agent
pin [session]: Pin or unpin a session
plan [prompt]: Switch plan mode on or off
plan-review: Review the latest plan again
plugins,plugin [subcommand]: Manage the installed plugins
prewalk [subcommand]: Prepare a change of model
queue <message>: Send a message after this turn
quit,q: Leave omp
record: Start or stop recording the screen
reload-plugins: Load the plugins and commands again
remove-dir <path>: Remove a folder from the workspace
rename [title]: Rename the session
restart: Restart omp in this session
resume [session]: Continue another session
retry: Try the failed turn again
security [subcommand]: Run and inspect security scans
session [subcommand]: Inspect or manage the session
settings: Open the settings
setup,providers [subcommand]: Set up a provider
shake [subcommand]: Drop bulky content from the context
share: Publish the session at a link
skillful [subcommand]: Choose whether the model is told of skills
skills [subcommand]: Find and install skills from the registry
slow [subcommand]: Switch the slower service tier on or off
ssh <subcommand>: Manage SSH hosts
stats [options]: Open the statistics dashboard
switch [model]: Change the model for this session
tan <work>: Give side work to a background agent
todo [subcommand]: Show or change the to-do list
tools: Show the agent's tools
trace: Open the session's trace
tree: Move between the session's branches
usage [subcommand]: Show usage and limits
vibe [prompt]: Switch vibe mode on or off
wt,worktree [branch]: Move the session into a new worktree
"""
