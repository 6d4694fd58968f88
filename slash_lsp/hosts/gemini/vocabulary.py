"""The keys and the placeholder of Gemini CLI's TOML commands."""

from slash_lsp.hosts.shared.toml_files import TomlVocabulary
from slash_lsp.prompts.vocabulary import Key, Term

_ARGS = Term("args", "All the arguments, with each run of whitespace made one space.", "helper")
VOCABULARY = TomlVocabulary(
    Key("prompt", "What the model gets. Required."),
    Key("description", "What completion says of it."),
    terms=[_ARGS],
)
