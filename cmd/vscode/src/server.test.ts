import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { test } from "node:test";
import { probe, serverOf } from "./server";

const defaults = { path: "", includeDirs: [], warnings: [] };

void test("each setting is one flag", () => {
  const server = serverOf({ path: "~/go/bin/tdinfer", includeDirs: ["my headers", "~", "--root"], warnings: ["all", "no-forced-type"] }, "/llvm");
  assert.equal(server.command, homedir() + "/go/bin/tdinfer");
  assert.deepEqual(server.args, [
    "lsp", "-I" + path.resolve("/llvm/my headers"), "-I" + homedir(), "-I" + path.resolve("/llvm/--root"), "-Wall", "-Wno-forced-type",
  ]);
});

void test("a workspace cannot choose the program", () => {
  const manifest = JSON.parse(readFileSync("package.json", "utf8")) as {
    contributes: { configuration: { properties: Record<string, { scope?: string }> } };
  };
  assert.equal(manifest.contributes.configuration.properties["tdinfer.path"]?.scope, "machine");
  assert.deepEqual(serverOf(defaults, "/llvm"), { command: "tdinfer", args: ["lsp"], options: { cwd: homedir() } });
});

void test("a missing program is named, with the remedy", async () => {
  await assert.rejects(probe(serverOf({ ...defaults, path: "/no/tdinfer" })), /"\/no\/tdinfer" was not found.*tdinfer\.path/);
});

void test("a program that refuses its flags is quoted", async () => {
  const running = (script: string) => probe({ ...serverOf(defaults), command: process.execPath, args: ["-e", script] });
  await running("process.stdin.resume()");
  await assert.rejects(running("console.error('no such warning\\nusage'); process.exit(2)"), /did not start: no such warning$/);
});
