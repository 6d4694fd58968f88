"""The values for which Claude Code ignores a whole settings file.

Each key was tried on the agent. It forgives a bad value under most of those that are not here.
"""

import re
from collections.abc import Iterator
from typing import Any

from slash_lsp.catalog.config_files import strings, tables
from slash_lsp.catalog.manifests import LIST, OBJECT, TEXT, Shape
from slash_lsp.formats.json import JsonPath

# A dot leads into an object, and `*` is any key.
_SWITCHES = """agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp
    allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly
    allowNestedModelAccessUnderForceLogin alwaysThinkingEnabled attribution.sessionUrl
    autoCompactEnabled autoContinueAtUsageLimit autoDreamEnabled autoMemoryEnabled
    autoMode.classifyAllShell autoScrollEnabled autoUploadSessions axScreenReader
    bashEditDiffEnabled channelsEnabled disableAgentView disableAllHooks disableArtifact
    disableBundledSkills disableClaudeAiConnectors disableCommandPluginSources
    disableDirectMcpSkills disableMcpEvents disableRemoteControl disableReplyCheck
    disableSideloadFlags disableSkillShellExecution disableWindowsBashCommandSplit disableWorkflows
    emojiCompletionEnabled enableAllProjectMcpServers enableArtifact enableWorkflows
    enforceAvailableModels fastMode fastModePerSessionOptIn fileCheckpointingEnabled
    forceRemoteSettingsRefresh idleCompaction includeCoAuthoredBy includeGitInstructions
    inputNeededNotifEnabled isolatePeerMachines permissions.blockReadsOutsideWorkingDirectories
    permissions.blockWritesOutsideWorkingDirectories permissions.denyInsteadOfPrompting
    permissions.webFetchAllowRulesSkipAsk precomputeCompactionEnabled prefersReducedMotion
    promptSuggestionEnabled remoteControlAtStartup respectGitignore respondToBashCommands
    sandbox.allowAppleEvents sandbox.allowManagedExcludedCommandsOnly
    sandbox.allowNestedUserNamespaces sandbox.allowNewRepositories sandbox.allowUnsandboxedCommands
    sandbox.autoAllowBashIfSandboxed sandbox.credentials.allowPlaintextInject
    sandbox.enableWeakerNestedSandbox sandbox.enableWeakerNetworkIsolation sandbox.enabled
    sandbox.failIfUnavailable sandbox.filesystem.allowManagedReadPathsOnly
    sandbox.filesystem.disabled sandbox.network.allowAllUnixSockets
    sandbox.network.allowLocalBinding sandbox.network.allowManagedDomainsOnly
    sandbox.network.strictAllowlist showClearContextOnPlanAccept showMessageTimestamps
    showThinkingSummaries showTurnDuration skipAutoPermissionPrompt
    skipDangerousModePermissionPrompt skipWebFetchPreflight spinnerTipsEnabled
    statusLine.hideVimModeIndicator switchModelsOnFlag syncClaudeAiPlugins syncClaudeAiSkills
    syntaxHighlightingDisabled terminalProgressBarEnabled terminalTitleFromRename todoFeatureEnabled
    useAutoModeDuringPlan verbose voice.autoSubmit voice.enabled voiceEnabled
    wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled wslInheritsWindowsSettings"""
_TEXTS = """$schema advisorModel agent apiKeyHelper attribution.commit attribution.pr
    attributionProject autoMemoryDirectory awsAuthRefresh awsCredentialExport claudeMd
    customHeadersHelper downloadsMirrorUrl fileSuggestion.command gcpAuthRefresh language
    minimumVersion model modelOverrides.* otelHeadersHelper outputStyle plansDirectory
    pluginTrustMessage prUrlTemplate processWrapper proxyAuthHelper remote.defaultEnvironmentId
    requiredMaximumVersion requiredMinimumVersion sandbox.ripgrep.command statusLine.command
    timeFormat timeZone"""
_TEXT_LISTS = """allowedHttpHookUrls autoMode.allow autoMode.environment autoMode.hard_deny
    autoMode.soft_deny availableModels claudeMdExcludes companyAnnouncements fallbackModel
    httpHookAllowedEnvVars permissions.additionalDirectories pluginSuggestionMarketplaces
    sandbox.excludedCommands sandbox.filesystem.allowRead sandbox.filesystem.allowWrite
    sandbox.filesystem.denyRead sandbox.filesystem.denyWrite sandbox.ignoreViolations.*
    sandbox.network.allowMachLookup sandbox.network.allowUnixSockets sandbox.network.allowedDomains
    sandbox.network.deniedDomains sandbox.network.trustGitOverSsh sandbox.ripgrep.args
    spinnerVerbs.verbs worktree.sparsePaths worktree.symlinkDirectories"""
_OBJECTS = """autoMode enabledPlugins env modelOverrides permissions pluginConfigs pluginConfigs.*
    remote sandbox sandbox.credentials sandbox.credentials.sigv4 sandbox.filesystem
    sandbox.ignoreViolations sandbox.network sandbox.network.tlsTerminate skillOverrides voice
    worktree"""
_OBJECT_LISTS = """allowedChannelPlugins allowedMarketplaces blockedMarketplaces
    sandbox.credentials.awsPairs sandbox.credentials.envVars sandbox.credentials.files sshConfigs
    strictKnownMarketplaces"""
_CHOICES = {
    "permissions.defaultMode": "acceptEdits auto bypassPermissions default dontAsk manual plan",
    "fileSuggestion.type": "command",
    "statusLine.type": "command",
    "permissions.disableBypassPermissionsMode": "disable",
    "permissions.disableAutoMode": "disable",
    "disableAutoMode": "disable",
    "disableDeepLinkRegistration": "disable",
    "skillOverrides.*": "on name-only user-invocable-only off",
    "worktree.baseRef": "fresh head",
    "workflowSizeGuideline": "unrestricted small medium large",
    "defaultShell": "bash powershell",
    "parentSettingsBehavior": "first-wins merge",
    "managedSourcesBehavior": "first-wins merge",
    "sandbox.credentials.preset": "standard none",
    "feedbackDrafts": "notify quiet off",
    "spinnerVerbs.mode": "append replace",
    "autoUpdatesChannel": "latest stable rc",
    "tui": "default fullscreen",
    "voice.mode": "hold tap",
    "daemonColdStart": "transient ask",
    "defaultView": "chat transcript",
}


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _is_count(value: Any) -> bool:
    return _is_number(value) and 0 <= value < 2**53 and value % 1 == 0


def _is_text_list(value: object) -> bool:
    return strings(value) == value


def _one_of(choices: str) -> Shape:
    words = re.sub(r", (?=\S+$)", " or ", ", ".join(f"`{word}`" for word in choices.split()))
    return lambda value: value in choices.split(), words


def _with_keys(first: str, second: str) -> Shape:
    words = f"an object with `{first}` and `{second}`"
    return lambda value: isinstance(value, dict) and first in value and second in value, words


_GROUPS: dict[str, Shape] = {
    _SWITCHES: (lambda value: isinstance(value, bool), "true or false"),
    _TEXTS: TEXT,
    _TEXT_LISTS: (_is_text_list, "a list of strings"),
    _OBJECTS: OBJECT,
    _OBJECT_LISTS: (lambda value: tables(value) == value, "a list of objects"),
    **{key: _one_of(choices) for key, choices in _CHOICES.items()},
    "permissions.allow permissions.deny permissions.ask": LIST,
    "sandbox.filesystem.deny": (
        lambda value: isinstance(value, list) and all(type(v) in (str, dict) for v in value),
        "a list of paths",
    ),
    "sandbox.network.allowLocalPorts": (
        lambda value: isinstance(value, list) and all(map(_is_count, value)),
        "a list of ports",
    ),
    "fileSuggestion statusLine": _with_keys("type", "command"),
    "spinnerVerbs": _with_keys("mode", "verbs"),
    "sandbox.ripgrep": (
        lambda v: isinstance(v, dict) and "command" in v,
        "an object with `command`",
    ),
    "attribution": (lambda value: isinstance(value, (dict, bool)), "an object"),
    "enabledPlugins.*": (lambda v: isinstance(v, bool) or _is_text_list(v), "true or false"),
    "enabledMcpjsonServers disabledMcpjsonServers forceLoginOrgUUID": (
        lambda value: isinstance(value, str) or _is_text_list(value),
        "a list of strings",
    ),
    "statusLine.padding sandbox.network.httpProxyPort sandbox.network.socksProxyPort": (
        _is_number,
        "a number",
    ),
    "cleanupPeriodDays skillListingMaxDescChars": (
        lambda value: _is_count(value) and value > 0,
        "a whole number above 0",
    ),
    "desktopSessionCleanupPeriodDays": (_is_count, "a whole number"),
    "feedbackSurveyRate": (lambda v: _is_number(v) and 0 <= v <= 1, "a number from 0 to 1"),
    "skillListingBudgetFraction": (
        lambda value: _is_number(value) and 0 < value <= 1,
        "a number above 0 and at most 1",
    ),
}
_SHAPES = {tuple(key.split(".")): shape for keys, shape in _GROUPS.items() for key in keys.split()}
_PARENTS = {keys[:-1] for keys in _SHAPES}


def fatal_values(values: dict[str, Any], *above: str) -> Iterator[tuple[JsonPath, str]]:
    """Yield the keys that lead to each such value, with what it must be."""
    for key, value in values.items():
        keys = (*above, key)
        shape = _SHAPES.get(keys) or _SHAPES.get((*above, "*"))
        if shape and not shape[0](value):
            yield keys, shape[1]
        elif keys in _PARENTS and isinstance(value, dict):
            yield from fatal_values(value, *keys)
