// Runs the real program, in a folder of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";

export const folder = mkdtempSync(join(tmpdir(), "berolina-"));
const programs = [];

export function write(name, text) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
}

export function start(line) {
  const program = spawn(process.env.BEROLINA, line.split(" "), { cwd: folder });
  program.errors = "";
  program.stderr.on("data", (text) => (program.errors += text));
  program.ended = once(program, "exit");
  programs.push(program);
  return program;
}

export async function run(line) {
  const program = start(line);
  program.stdout.resume();
  assert.equal((await program.ended)[0], 0, `${line}: ${program.errors}`);
}

export function stop(program, signal = "SIGTERM") {
  program.kill(signal);
  return program.ended;
}

/** The server, with its `address` and `port`. */
export async function serve(flags, port = 0) {
  const program = start(`serve --port ${port} ${flags}`.trim());
  const failure = program.ended.then(() => assert.fail(`serve ${flags}: ${program.errors}`));
  const [address] = await Promise.race([once(createInterface(program.stdout), "line"), failure]);
  return Object.assign(program, { address, port: new URL(address).port });
}

/** Makes something when it is first wanted, and only then. */
export function shared(make) {
  let made;
  return () => (made ??= make());
}

export async function cleanUp() {
  await Promise.all(programs.map((program) => stop(program)));
  rmSync(folder, { recursive: true });
}
