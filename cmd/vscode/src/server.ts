// How the settings become a command line. Nothing here needs the editor.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";

export interface Settings {
  path: string;
  includeDirs: readonly string[];
  warnings: readonly string[];
}

export interface Server {
  command: string;
  args: string[];
  options: { cwd: string };
}

/**
 * The server runs in the home folder, not the workspace: Windows, and a relative entry of PATH anywhere,
 * would otherwise let an untrusted workspace supply the program.
 */
export function serverOf(settings: Settings, workspace = homedir()): Server {
  return {
    command: expandHome(settings.path || "tdinfer"),
    args: [
      "lsp",
      ...settings.includeDirs.map((dir) => "-I" + path.resolve(workspace, expandHome(dir))),
      ...settings.warnings.map((code) => "-W" + code),
    ],
    options: { cwd: homedir() },
  };
}

function expandHome(file: string): string {
  return file.replace(/^~(?=$|[/\\])/, homedir);
}

/** Tries the server on empty input, and rejects with words for the user if it is missing or refuses its flags. */
export function probe({ command, args, options }: Server): Promise<void> {
  return new Promise((resolve, reject) => {
    const child = execFile(command, args, { ...options, timeout: 30_000 }, (error, _, stderr) => {
      if (!error) {
        resolve();
      } else if (error.code === "ENOENT") {
        reject(new Error(`"${command}" was not found. Run "go install ./cmd/tdinfer" in a clone of tdinfer, then put it on PATH or set tdinfer.path.`));
      } else {
        reject(new Error(`"${command}" did not start: ${stderr.split("\n", 1).join() || error.message}`));
      }
    });
    child.stdin?.end();
  });
}
