// Runs `tdinfer lsp` for TableGen files, and runs it anew when a setting changes.
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { probe, serverOf } from "./server";

let client: LanguageClient | undefined;
let pending = Promise.resolve(); // starts and stops take turns, so that there is one server at most

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("tdinfer", { log: true });
  const restart = () => {
    pending = pending.then(stop).then(() => start(log)).catch((error: unknown) => void report(error));
  };
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("tdinfer.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("tdinfer")) restart();
    }),
  );
  restart();
}

export function deactivate(): Promise<void> {
  return pending.then(stop);
}

async function start(outputChannel: vscode.LogOutputChannel): Promise<void> {
  const settings = vscode.workspace.getConfiguration("tdinfer");
  const server = serverOf(
    { path: settings.get("path", ""), includeDirs: settings.get("includeDirs", []), warnings: settings.get("warnings", []) },
    vscode.workspace.workspaceFolders?.[0]?.uri.fsPath,
  );
  await probe(server);
  client = new LanguageClient("tdinfer", server, { documentSelector: [{ scheme: "file", language: "tablegen" }], outputChannel });
  await client.start();
}

async function stop(): Promise<void> {
  const running = client;
  client = undefined;
  await running?.dispose().catch(() => undefined); // a server that has died must not keep the next from starting
}

async function report(error: unknown): Promise<void> {
  const choice = await vscode.window.showErrorMessage(error instanceof Error ? error.message : String(error), "Open Settings", "Try Again");
  if (choice === "Open Settings") await vscode.commands.executeCommand("workbench.action.openSettings", "@ext:tdinfer.tdinfer");
  if (choice === "Try Again") await vscode.commands.executeCommand("tdinfer.restart");
}
