import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const file = "tablegen.tmLanguage.json";
const grammar = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({ createOnigScanner, createOnigString })),
  loadGrammar: () => Promise.resolve(parseRawGrammar(readFileSync(file, "utf8"), file)),
}).loadGrammar("source.tablegen");

/** Writes each coloured token as «kind text», where the kind is the first word of its outermost scope. */
async function colour(text: string): Promise<string> {
  const tablegen = await grammar;
  assert.ok(tablegen);
  let state = INITIAL;
  return text.split("\n").map((line) => {
    const { tokens, ruleStack } = tablegen.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.map(({ startIndex, endIndex, scopes }) => {
      const [kind, token] = [scopes[1]?.replace(/\..*/, ""), line.slice(startIndex, endIndex)];
      return kind ? `«${kind} ${token}»` : token;
    }).join("").replace(/«(string|comment) ([^»]*)((?:»«\1 [^»]*)*)/g, (_, kind: string, first: string, rest: string) =>
      `«${kind} ${first}${rest.replaceAll(`»«${kind} `, "")}`);
  }).join("\n");
}

for (const want of [
  "«keyword class» «entity Op»<«storage bits»<«constant 4»> n «keyword =» «constant ?»>; «comment // def»",
  "«keyword def» «variable NAME»«keyword #»_ri : Pat<(add GPR:«variable $in», «constant 0xFf»), «support !if»(«constant true», a, b)>;",
  "«keyword def» 8bit : v2i64, define, 0b12;",
  "«comment /* a /* nested */ def */» «keyword def»",
  '«string "a \\" // b"» «keyword let»',
  '«string "left open»\n«keyword let»',
  '«string [{ return "a»\n«string // b }]» «keyword in»',
  "«keyword #ifdef» VECTOR\na«keyword #»define",
]) {
  const text = want.replace(/«\w+ |»/g, "");
  void test(JSON.stringify(text), async () => {
    assert.equal(await colour(text), want);
  });
}
