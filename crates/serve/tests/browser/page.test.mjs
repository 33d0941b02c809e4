// The pages as their users meet them. All the tests start here, so that one browser serves them.

import { runTests } from "./harness.mjs";

for (const name of [
  "walk",
  "watching",
  "jobs",
  "playing",
  "rules",
  "keeping",
  "links",
  "outages",
  "teaching",
  "reports",
])
  await import(`./${name}.mjs`);
runTests();
