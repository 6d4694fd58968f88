"""xcsh's built-in commands. The names are those of release 17.4.4; the descriptions are ours."""

from slash_lsp.catalog.entries import BUILT_IN, Declaration, Entry, Subcommand

_SENDS_PROMPT = "xcsh then sends any prompt that follows, by itself; that is not previewed."


def _builtin(
    name: str,
    description: str,
    hint: str | None = None,
    *subcommands: tuple[str, str],
    alias: str | None = None,
    caveat: str | None = None,
) -> Entry:
    """Make a built-in.

    With neither a hint nor subcommands, it declines a message with arguments.
    """
    parsed = tuple(
        Subcommand(usage.partition(" ")[0], usage.partition(" ")[2] or None, summary)
        for usage, summary in subcommands
    )
    hint = hint or ("<subcommand>" if parsed else None)
    declaration = Declaration(description, hint, parsed, bool(hint), caveat=caveat)
    return Entry(name, BUILT_IN, aliases=(alias,) if alias else (), declaration=declaration)


BUILTINS = (
    _builtin("settings", "Open the settings"),
    _builtin("plan", "Switch plan mode on or off", "[prompt]", caveat=_SENDS_PROMPT),
    _builtin("model", "Choose the model", alias="models"),
    _builtin(
        "fast",
        "Switch the faster service tier on or off",
        None,
        ("on", "Switch it on"),
        ("off", "Switch it off"),
        ("status", "Show whether it is on"),
    ),
    _builtin("export", "Save the session as HTML", "[path]"),
    _builtin("dump", "Copy the transcript to the clipboard"),
    _builtin("share", "Publish the session at a link"),
    _builtin(
        "browser",
        "Choose whether the browser tool shows a window",
        None,
        ("headless", "No window"),
        ("visible", "Show the window"),
    ),
    _builtin(
        "copy",
        "Copy part of the last reply",
        None,
        ("last", "The whole reply"),
        ("code", "Its last code block"),
        ("all", "All its code blocks"),
        ("cmd", "The last command run"),
    ),
    _builtin(
        "session",
        "Inspect or delete this session",
        None,
        ("info", "Show its details"),
        ("delete", "Delete it"),
    ),
    _builtin("jobs", "Show background jobs"),
    _builtin("usage", "Show usage and limits"),
    _builtin("changelog", "Show what is new in the agent", None, ("full", "Every release")),
    _builtin("hotkeys", "Show the key bindings"),
    _builtin("tools", "Show the tools the model can use"),
    _builtin("extensions", "Manage extensions", alias="status"),
    _builtin("agents", "Manage subagents"),
    _builtin("branch", "Branch from an earlier message"),
    _builtin("fork", "Carry on in a copy of the session"),
    _builtin("tree", "Move between the branches of the session"),
    _builtin("login", "Sign in to a provider", "[provider|redirect URL]"),
    _builtin("logout", "Sign out of a provider"),
    _builtin(
        "mcp",
        "Manage MCP servers",
        None,
        ("add <name> [--scope project|user] [--url <url>] [-- <command...>]", "Add a server"),
        ("list", "List the servers"),
        ("remove <name> [--scope project|user]", "Remove a server"),
        ("test <name>", "Try a connection"),
        ("reauth <name>", "Authorise again"),
        ("unauth <name>", "Forget the authorisation"),
        ("enable <name>", "Switch a server on"),
        ("disable <name>", "Switch a server off"),
        (
            "smithery-search <keyword> [--scope project|user] [--limit <1-100>] [--semantic]",
            "Search the Smithery registry",
        ),
        ("smithery-login", "Sign in to Smithery"),
        ("smithery-logout", "Sign out of Smithery"),
        ("reconnect <name>", "Connect again"),
        ("reload", "Load the servers again"),
        ("resources", "List their resources"),
        ("prompts", "List their prompts"),
        ("notifications", "Show their notifications"),
        ("help", "Show the usage"),
    ),
    _builtin(
        "ssh",
        "Manage SSH hosts",
        None,
        (
            "add <name> --host <host> [--user <user>] [--port <port>] [--key <keyPath>]",
            "Add a host",
        ),
        ("list", "List the hosts"),
        ("remove <name> [--scope project|user]", "Remove a host"),
        ("help", "Show the usage"),
    ),
    _builtin("new", "Start a new session"),
    _builtin("compact", "Summarise the conversation to free context", "[focus instructions]"),
    _builtin("handoff", "Carry the work over to a new session", "[focus instructions]"),
    _builtin("resume", "Go back to another session"),
    _builtin("btw", "Ask a side question", "<question>"),
    _builtin("background", "Detach and keep working", alias="bg"),
    _builtin("debug", "Open the debugging tools"),
    _builtin(
        "memory",
        "Inspect or rebuild the agent's memory",
        None,
        ("view", "Show it"),
        ("clear", "Erase it"),
        ("reset", "Erase it"),
        ("enqueue", "Schedule an update"),
        ("rebuild", "Schedule an update"),
    ),
    _builtin("rename", "Give the session a title", "<title>"),
    _builtin("move", "Change the working directory and rediscover commands", "<path>"),
    _builtin("exit", "Leave the agent"),
    _builtin(
        "marketplace",
        "Manage plugin marketplaces",
        None,
        ("add <source>", "Add a marketplace"),
        ("remove <name>", "Remove a marketplace"),
        ("update [name]", "Refresh the catalogues"),
        ("list", "List the marketplaces"),
        ("discover [marketplace]", "Browse plugins"),
        ("install [--force] [name@marketplace]", "Install a plugin"),
        ("uninstall [name@marketplace]", "Remove a plugin"),
        ("installed", "List installed plugins"),
        ("upgrade [name@marketplace]", "Upgrade plugins"),
        ("help", "Show the usage"),
    ),
    _builtin(
        "plugins",
        "List, enable or disable plugins",
        None,
        ("list", "List the plugins"),
        ("enable <name@marketplace>", "Switch a plugin on"),
        ("disable <name@marketplace>", "Switch a plugin off"),
    ),
    _builtin("reload-plugins", "Load the plugins again"),
    _builtin(
        "force", "Make the next turn use one tool", "<tool-name> [prompt]", caveat=_SENDS_PROMPT
    ),
    _builtin("quit", "Leave the agent"),
    _builtin(
        "profile",
        "Manage connection profiles",
        None,
        ("list", "List the profiles"),
        ("activate <name>", "Switch to a profile"),
        ("show [name]", "Show a profile"),
        ("status", "Show the active one"),
        ("create <name> <url> <token> [namespace]", "Add a profile"),
        ("delete <name> --confirm", "Remove a profile"),
        ("namespace <namespace>", "Change the namespace"),
        ("env set|unset|list [KEY=VALUE ...]", "Manage its variables"),
        ("set KEY=VALUE [KEY2=VALUE2 ...]", "Set variables"),
        ("unset KEY [KEY2 ...]", "Remove variables"),
    ),
)
