// A seeded random walk of actions, after which Undo restores every earlier state.

import assert from "node:assert/strict";

import { address, onScreens } from "./harness.mjs";

const STEPS = 45;
const SEED = Number(process.env.SEED ?? 1);
const TEXTS = [
  "1. e2c4 {A remark} e7g5 (1... Nf6 2. Nc3) 2. Nf3 1-0",
  '[Variant "chess"]\n1. d4 d5 2. c4 *',
  "r3k3/8/8/8/8/8/PP6/4K2R w Kq - 0 1",
];

/** Park and Miller's generator. */
function chooser(seed) {
  let state = (seed * 2_654_435_761) % 2_147_483_647;
  return (choices) => choices[(state = (state * 48_271) % 2_147_483_647) % choices.length];
}

/** The view that is shown, and all that it shows of its game, wherever in that the board is. */
async function look(user) {
  await user.settle();
  return user.page.locator("main:not([hidden])").evaluate((main) => {
    const moves = main.querySelector(".moves")?.textContent ?? "";
    const pieces = [...main.querySelectorAll(".frame use")].map(
      (piece) => `${piece.dataset.square}${piece.classList}${piece.href.baseVal}`,
    );
    const rules = main.querySelector(".lesson figcaption").textContent;
    return [main.id, `${rules}\n${moves || pieces.toSorted()}`];
  });
}

function actionsFor(user, choose) {
  const press = (name) => async () => (await user.button(name).isEnabled()) && user.press(name);
  const all =
    (...actions) =>
    async () => {
      for (const action of actions) await action().then(() => user.settle());
    };
  const marked = (selector) =>
    user.find(".frame > .board").evaluate((board, wanted) => {
      const flipped = board.querySelector("text").textContent === "1";
      return [...board.querySelectorAll(wanted)].map((mark) => {
        const { x, y } = mark.dataset.square ? {} : mark.getBBox();
        const [file, row] = [x, y]
          .map((at) => Math.floor(at / 100))
          .map((at) => (flipped ? 7 - at : at));
        return mark.dataset.square ?? `${"abcdefgh"[file]}${8 - row}`;
      });
    }, selector);
  const move = async () => {
    if ((await user.find(".movable").count()) === 0) return;
    const fen = await user.page.locator("#import-fen").inputValue();
    const isBlack = (await user.find("#import-fen").count()) > 0 && fen.includes(" b ");
    for (let tries = 0; tries < 4; tries++) {
      await user.tap(choose(await marked(isBlack ? "use.black" : "use.white")));
      const targets = await marked(".target");
      if (targets.length > 0) return void (await user.tap(choose(targets)));
    }
  };
  const reload = () => user.reload();
  return {
    "play-view": [
      ...Array(3).fill(move),
      press("Take back"),
      async () =>
        (await user.button("Resign").isEnabled()) && all(press("Resign"), press("Yes, resign"))(),
      all(
        press("New game"),
        () => user.choosePawns(choose(["Berolina", "Sergeant"])),
        press("Start"),
      ),
      press("Analyse"),
      () => user.goTo("Analyse"),
      reload,
    ],
    "analyse-view": [
      ...Array(4).fill(move),
      press("Previous move (←)"),
      press("Previous move (←)"),
      () =>
        user
          .find("#comment")
          .fill(choose(["Good", "+1 {sic}", "Bad"]))
          .then(() => user.find("#comment").blur()),
      press("Delete from here"),
      press("Make this the main line"),
      press("New board"),
      () => user.load(choose(TEXTS)),
      () => user.load(choose(TEXTS)),
      () => user.choosePawns(choose(["Berolina", "Chess", "Crab"])),
      press("Set up pieces"),
      all(
        press("Play from here"),
        () => user.find("[name=side][value=white]").check(),
        press("Start"),
      ),
      () => user.goTo("Play"),
      reload,
    ],
    "setup-view": [
      press("Kings only"),
      press("Usual start"),
      press("Analyse"),
      press("Cancel"),
      reload,
    ],
  };
}

onScreens("after a random walk, Undo restores every earlier state", async (user) => {
  const choose = chooser(2 * SEED + Number(user.screen === "phone"));
  const actions = actionsFor(user, choose);
  const now = {};
  for (const name of ["setup", "play", "analyse"]) {
    await user.open(`${address}#${name}`);
    await user.page.locator(`#${name}-view`).waitFor();
    now[`${name}-view`] = (await look(user))[1];
  }
  let view = "analyse-view";
  /** Looks, and adds the state of all three views to a list if it is a new one. */
  const note = async (states) => {
    const [shown, content] = await look(user);
    if (now[shown] !== content) states.push({ ...Object.assign(now, { [shown]: content }) });
    view = shown;
  };

  const walked = [{ ...now }];
  for (let step = 0; step < STEPS; step++) await choose(actions[view])().then(() => note(walked));
  assert.ok(walked.length > STEPS / 4, `only ${walked.length} states`);

  for (const [button, expected] of [
    ["Undo", walked.toReversed()],
    ["Redo", walked],
  ]) {
    await user.reload();
    const met = [{ ...now }];
    while (await user.button(button).isEnabled()) await user.press(button).then(() => note(met));
    assert.deepEqual(met, expected, button);
  }
});
