// Shows the view that the address names, as in `#analyse` or `#watch/0`.

import { AnalyseView } from "./analyse/analyse.js";
import { SetupView } from "./analyse/setup.js";
import { capitalised } from "./format.js";
import { withdrawNotice } from "./notice.js";
import { PlayView } from "./play/play.js";
import { byId } from "./shared/dom.js";
import { WatchView } from "./watch/watch.js";

/** @import { Handover, View } from "./types.js" */

/** @type {Handover} */
const handover = {
  analyse(game, flipped = false) {
    analyse.open(game, flipped);
    location.hash = "analyse";
  },
  play(start) {
    location.hash = "play";
    play.offerGame(start);
  },
  setUp(start, flipped) {
    setup.open(start, flipped);
    location.hash = "setup";
  },
};

const play = new PlayView(handover);
const analyse = new AnalyseView(handover);
const setup = new SetupView(handover);
/** @type {Map<string, View>} */
const views = new Map(Object.entries({ play, analyse, setup, watch: new WatchView(handover) }));

/** @returns {void} */
function leaveAll() {
  for (const view of views.values()) view.leave();
}

/** @returns {void} */
function followAddress() {
  const [wanted, ...detail] = location.hash.slice(1).split("/");
  const name = views.has(wanted) ? wanted : "play";
  leaveAll();
  withdrawNotice();
  for (const each of views.keys()) byId(`${each}-view`).hidden = each !== name;
  for (const link of document.querySelectorAll("header nav a")) {
    const isCurrent = link.getAttribute("href") === `#${name === "setup" ? "analyse" : name}`;
    link.ariaCurrent = isCurrent ? "page" : null;
  }
  document.title = `${capitalised(name)} · Berolina`;
  scrollTo(0, 0);
  views.get(name)?.enter(detail.join("/"));
}

addEventListener("hashchange", followAddress);
// A browser may freeze a page that it leaves, with its requests still open.
addEventListener("pagehide", leaveAll);
addEventListener("pageshow", (event) => event.persisted && followAddress());
followAddress();
