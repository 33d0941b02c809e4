// The reports and the replay page, opened as files.

import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { onScreens } from "./harness.mjs";
import { folder, run, shared, write } from "./programs.mjs";
import { eventually } from "./user.mjs";

const fileOf = (name) => pathToFileURL(join(folder, name)).href;

const replay = shared(async () => {
  write(
    "a.pgn",
    `[White "</script><b>"]
    [Variant "berolina-vs-chess"]
    [FEN "4k3/1P6/8/8/4p3/8/4P3/4K2R w K - 0 7"]
    7. O-O {+9.00/5} e3 {-8.50/4} 8. b7a8=Q+ {+M9} 1-0

    [Variant "berolina"]
    [FEN "4k3/8/8/8/4p3/8/5P2/4K3 w - - 0 1"]
    1. f2d4 e4xe3 *

    1. e4 {<b>Bold</b>} e5 ${"Nf3 Nf6 Ng1 Ng8 ".repeat(30)} *`.replace(/^ +/gm, ""),
  );
  await run("view a.pgn --out a.html");
  return fileOf("a.html");
});

const piecesOn = (user) =>
  user
    .find("#board use")
    .evaluateAll((pieces) =>
      pieces
        .map((it) => `${it.dataset.square} ${it.classList} ${it.href.baseVal.slice(7)}`)
        .join(", "),
    );

onScreens("the replay page steps through games", async (user) => {
  await user.open(`${await replay()}#2.1`);
  assert.equal(
    await piecesOn(user),
    "e8 black k, d4 white inverted, e4 black inverted, e1 white k",
  );
  assert.ok(await user.find("#evaluation").isHidden(), "there are no scores to draw");
  await user.type("ArrowRight");
  assert.equal(await piecesOn(user), "e8 black k, e3 black inverted, e1 white k");

  await user.find("#picker").selectOption({ index: 0 });
  await user.type("End", "ArrowLeft");
  assert.equal(
    await piecesOn(user),
    "e8 black k, b7 white inverted, e3 black p, e2 white inverted, f1 white r, g1 white k",
  );
  await user.sees("#status", "7... e3 (+8.50, depth 4)");
  await user.press("b7a8=Q+");
  await user.press("Flip");
  await eventually(() => user.page.url(), /#1\.3-flipped$/);
  await user.sees("#top-player", "</script><b>");
  const points = await user
    .find("#graph .curve")
    .evaluateAll((curves) => curves.map((it) => it.points.length - 1));
  assert.deepEqual(points, [2, 1]);

  await user.open(`${await replay()}#3.42-flipped`);
  await user.sees("#moves .comment", "<b>Bold</b>");
  assert.match(await piecesOn(user), /^h1 /);
  await user.find("#moves button").nth(44).dblclick();
  await eventually(() => user.page.url(), /#3\.45-flipped$/);
  await user.page.evaluate(() => {
    navigator.clipboard.writeText = async (text) => void (window.copied = text);
  });
  await user.press("Copy link");
  assert.equal(await user.page.evaluate(() => window.copied), user.page.url());
  assert.equal(await user.find("b").count(), 0);
});

onScreens(
  "a replay link opens its own game after a player is added, or a message",
  async (user) => {
    const name = `replayed-${user.screen}`;
    const line = `--games 24 --nodes 20 --threads 1 --out ${name}`;
    await run(`match builtin material ${line}`);
    await user.open(fileOf(`${name}/report.html`));
    await user.find("a:has-text('Replay sample games')").click();
    await user.find("#picker").selectOption({ index: 18 });
    await user.press("Next move");
    await eventually(() => user.page.url(), /#g\w+\.1$/);
    const [link, moves] = [user.page.url(), await user.text("#moves")];

    await run(`match builtin material builtin-0.1 ${line}`);
    await user.page.goto("about:blank");
    await user.open(link);
    await user.sees("#moves", moves);
    for (const [missing, cause] of [
      ["99", /game “99”/],
      ["g0000", /game “g0000”/],
      ["1.999", /ply 999/],
    ]) {
      await user.open(link.replace(/#.*/, `#${missing}`));
      await user.sees("#missing:visible", cause);
      assert.ok(await user.find("#viewer").isHidden());
    }
    await user.find("a:has-text('Back to the report')").click();
    await user.page.waitForURL(/report\.html$/);
  },
);

const reports = shared(async () => {
  write(
    "match.toml",
    ["</script><b>", 'a"b', "c"]
      .map((name) => `[[players]]\nname = '${name}'\nweights = 'material'\n`)
      .join(""),
  );
  await run("match --config match.toml --games 4 --nodes 30 --out match");
  for (const variant of ["berolina", "chess"])
    await run(`selfplay --variant ${variant} --games 400 --nodes 20 --out ${variant}.games`);
  await run("study --from berolina.games --from chess.games --out study");
  await run("tune berolina.games --epochs 2 --out tuned.toml --report tune.html");
});

onScreens("reports hide no value beyond the screen's edge", async (user) => {
  await reports();
  for (const page of ["match/report.html", "tune.html", "study/report.html"]) {
    await user.open(fileOf(page));
    const hidden = await user.page.evaluate(() => {
      for (const folded of document.querySelectorAll("details")) folded.open = true;
      const parts = [document.documentElement, ...document.querySelectorAll(".table")];
      return parts
        .filter((it) => it.scrollWidth > it.clientWidth)
        .map((it) => it.querySelector("tr").textContent);
    });
    assert.deepEqual(hidden, [], page);
    // A squeezed cell breaks its number over several lines.
    const squeezed = await user
      .find(".wide td.number:visible")
      .evaluateAll((cells) => cells.filter((it) => it.clientWidth < 40).length);
    assert.equal(squeezed, 0, page);
    assert.equal(await user.find("b").count(), 0);
    assert.ok((await user.find("svg").count()) > 0);
    await user
      .find(":is(.table:has(svg), .table:not(main:has(td svg) *))")
      .first()
      .evaluate((table) => table.scrollIntoView());
    await user.photograph(`tables of ${page}`);
  }
  await user.find("a[href^='samples/']").first().click();
  await user.find("#moves button").first().waitFor();
});
