/** Each way in which the server can be unavailable: what happened, and what to do about it. */

export type Remedy = "Install" | "Reinstall" | "Try Again" | "Restart" | "Set Path" | "Show Log";

export interface Failure {
  message: string;
  /** The buttons of its notification. With none, it gets no notification. */
  remedies: Remedy[];
}

export const NOT_INSTALLED: Failure = {
  message:
    "The slash-lsp server is not installed. The extension can install it in its own storage, " +
    "and will download its dependencies.",
  remedies: ["Install", "Set Path"],
};

export const NO_INSTALLER: Failure = {
  message:
    "The slash-lsp server needs uv, or Python 3.11 or later with venv (python3-venv on Debian " +
    "and Ubuntu). Install one of them, then try again.",
  remedies: ["Try Again", "Set Path"],
};

export const STORAGE_UNUSABLE: Failure = {
  message:
    "The slash-lsp server could not be copied to the extension's storage. Check that the disk " +
    "has room, or reinstall the extension.",
  remedies: ["Install", "Show Log"],
};

export const NO_ENVIRONMENT: Failure = {
  message:
    "No Python environment could be created for the slash-lsp server. Install Python 3.11 or " +
    "later, or go online so that uv can download it.",
  remedies: ["Install", "Show Log"],
};

export const NO_DEPENDENCIES: Failure = {
  message:
    "The slash-lsp server's dependencies could not be installed. Check your connection to PyPI " +
    "or your package index, or install slash-lsp from a clone and set its path.",
  remedies: ["Install", "Set Path", "Show Log"],
};

export const CANCELLED: Failure = {
  message: "Installing the slash-lsp server was cancelled.",
  remedies: [],
};

export const KEEPS_CRASHING: Failure = {
  message: "The slash-lsp server keeps crashing, so it was stopped. The log may say why.",
  remedies: ["Restart", "Show Log"],
};

export const COPY_KEEPS_CRASHING: Failure = {
  message: "The extension's copy of the slash-lsp server keeps crashing. Reinstall it.",
  remedies: ["Reinstall", "Restart", "Show Log"],
};

export const BROKEN_COPY: Failure = {
  message: "The extension's copy of the slash-lsp server did not start. Reinstall it.",
  remedies: ["Reinstall", "Show Log"],
};

export function broken(program: string): Failure {
  return {
    message: `The slash-lsp server at ${program} did not start. Reinstall it, or set another path.`,
    remedies: ["Try Again", "Set Path", "Show Log"],
  };
}

export function wrongPath(configured: string): Failure {
  return {
    message:
      `slash.serverPath is not the absolute path of a program: ${configured}. ` +
      "Correct it, or clear it to find or install slash-lsp automatically.",
    remedies: ["Set Path", "Try Again"],
  };
}

export function notUpgraded({ message, remedies }: Failure): Failure {
  return { message: `${message} Until then, the previous server is used.`, remedies };
}
