// A match's finished games, a page at a time, each with a link.

import { listGames } from "../api.js";
import { counted, resultText, whole } from "../format.js";
import { messageOf } from "../notice.js";
import { byId, html } from "../shared/dom.js";
import { Task, poll } from "../task.js";
import { redraw } from "../widgets/redraw.js";
import { linkToGame } from "./links.js";

/** @import { GamePage, RunLabel } from "../types.js" */

const POLL_MS = 1000;
/** @type {GamePage} */
const NO_PAGE = { total: 0, size: 0, last: 0, games: [] };

export class GameList {
  /** @type {RunLabel | undefined} */
  #run;
  #page = NO_PAGE;
  #failure = "";
  #listing = new Task();

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    const number = /** @type {HTMLInputElement} */ (byId("games-number"));
    number.form?.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#turnTo(number.valueAsNumber || null);
    });
    byId("games-older").addEventListener("click", () =>
      this.#turnTo(this.#page.last - this.#page.size),
    );
    byId("games-newer").addEventListener("click", () => {
      const { last, size, total } = this.#page;
      this.#turnTo(last + size < total ? last + size : null);
    });
  }

  get total() {
    return this.#page.total;
  }

  /** @param {RunLabel | undefined} run */
  show(run) {
    const isOther = run?.id !== this.#run?.id;
    this.#run = run;
    if (isOther) {
      [this.#page, this.#failure] = [NO_PAGE, ""];
      this.#turnTo(null);
    }
    const { total, last, size, games } = this.#page;
    byId("games").hidden = total === 0 && !this.#failure;
    byId("games-title").textContent = counted(total, "finished game");
    byId("games-error").textContent = this.#failure;
    byId("games-newer").toggleAttribute("disabled", last === total);
    byId("games-older").toggleAttribute("disabled", last <= size);
    byId("games-number").setAttribute("max", `${total}`);
    byId("games-pages").hidden = total <= size;
    redraw(byId("games-list"), [run?.name, last, games], () =>
      games.map((game, at) =>
        html(
          "a",
          { href: linkToGame(`${run?.name}`, game) },
          html("small", {}, whole(last - at)),
          html("span", {}, game.players.join(" – ")),
          html("strong", {}, resultText(game.result)),
          html(
            "small",
            {},
            `Round ${game.round} · ${game.ending} · ${counted(game.plies, "ply", "plies")}`,
          ),
        ),
      ),
    );
  }

  /** @param {number | null} last The number of the game to put first. Null follows the latest. */
  #turnTo(last) {
    const run = this.#run;
    if (!run) return this.#listing.stop();
    return poll(this.#listing, async (signal) => {
      try {
        [this.#page, this.#failure] = [await listGames(run.id, last, signal), ""];
      } catch (error) {
        signal.throwIfAborted();
        this.#failure = messageOf(error);
      }
      this.onChange();
      return POLL_MS;
    });
  }
}
