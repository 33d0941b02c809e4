// What Watch makes of each job's stored results.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { onScreens } from "./harness.mjs";
import { folder, run, serve, shared, write } from "./programs.mjs";

const summaryOf = (job) => JSON.parse(readFileSync(join(folder, "jobs", job, "summary.json")));

const jobs = shared(async () => {
  write("search.toml", "nodes = 30\nbatch = 8\nopenings = { depth = 1 }");
  write("tree.toml", "nodes = 30\nbatch = 8\nreplies = { nodes = 100 }\nopenings = { depth = 1 }");
  write("odds.txt", "Odds: chess gives its queen");
  write(
    "train.toml",
    `selfplay = { games = 10, nodes = 10 }
    test = { pairs = 100, nodes = 1 }
    measure = { pairs = 10, nodes = 1, resamples = 0 }`,
  );
  write(
    "mute.sh",
    "while read -r w _; do case $w in uci) echo uciok;; isready) echo readyok;; go) exit;; esac; done",
  );
  await run("selfplay --games 40 --nodes 20 --out few.games");
  for (const line of [
    "train --config train.toml --generations 1",
    "spsa --games 8 --nodes 50 --measure-pairs 2",
    "study --from few.games",
    "handicap --config search.toml --handicaps odds.txt --games 4 --fresh-games 8",
    "openings --config tree.toml --games 16",
    "match builtin uci:/bin/sh,arg=mute.sh,name=mute --variant chess --games 4 --nodes 20",
  ])
    await run(`${line} --out jobs/${line.split(" ")[0]}`);
  return serve("jobs");
});

onScreens(
  "each job shows its own answer, and a match says that forfeits decided it",
  async (user) => {
    const server = await jobs();
    for (const [job, answer] of [
      ["match", /^Forfeits decide this result: 4 of 4 games/],
      ["train", /^After 1 of 1 generation/],
      ["spsa", /^After 8 games/],
      ["study", summaryOf("study").findings[0]],
      ["handicap", summaryOf("handicap").answer],
      ["openings", summaryOf("openings").answer],
    ]) {
      await user.open(`${server.address}#watch?run=jobs/${job}`);
      await user.sees(".answer", answer);
      await user.sees(".state", "Finished");
      await user.hasInView(".answer");
      assert.doesNotMatch(await user.text("#run-results"), /undefined|NaN|\[object/);
      assert.deepEqual(await user.clippedTables(), [], job);
      await user.photograph(`the results of ${job}`);
    }
    await user.press("Explore the tree on the analysis board");
    await user.sees("#explorer h2", "Opening tree jobs/openings");
    assert.deepEqual(await user.clippedTables(), []);
  },
);
