// Shows the view that the address names, with what the address says that it holds.

import {
  forgetAddress,
  isLoadedFromOwnAddress,
  isOwnAddress,
  parseAddress,
  showAddress,
} from "./address.js";
import { AnalyseView } from "./analyse/analyse.js";
import { isReloaded, listeners, sheets } from "./desk/desk.js";
import { linkTo, readLink } from "./desk/links.js";
import { startToolbar } from "./desk/toolbar.js";
import { countDoubleClicksOnce } from "./double-click.js";
import { capitalised } from "./format.js";
import { messageOf, withdrawNotice } from "./notice.js";
import { PlayView } from "./play/play.js";
import { SetupView } from "./setup/setup.js";
import { byId } from "./shared/dom.js";
import { Task } from "./task.js";
import { GameView } from "./watch/game.js";
import { WatchView } from "./watch/watch.js";

/** @import { View } from "./types.js" */

/** @type {Map<string, View>} */
const views = new Map(
  Object.entries({
    play: new PlayView(sheets.play),
    analyse: new AnalyseView(sheets.analyse),
    setup: new SetupView(sheets.setup),
    watch: new WatchView(),
    game: new GameView(),
  }),
);
/** @type {Record<string, string | undefined>} The tabs of the views that have none of their own. */
const TABS = { setup: "analyse", game: "watch" };

const opening = new Task();
let shown = "";

/** @param {string} name A view's, "missing", or nothing. */
function switchTo(name) {
  views.get(shown)?.leave();
  shown = name;
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== `${name}-view`;
  for (const link of document.querySelectorAll("header nav a"))
    link.ariaCurrent = link.getAttribute("href") === `#${TABS[name] ?? name}` ? "page" : null;
  if (name) document.title = `${capitalised(name)} · Berolina`;
}

/** @returns {void} */
function draw() {
  views.get(shown)?.draw();
  if (shown in sheets) showAddress(linkTo(sheets[shown]));
}

/**
 * An address that the page wrote says less than its sheet holds, so only a link replaces a sheet.
 * @param {boolean} isLink
 * @returns {void}
 */
function followAddress(isLink) {
  const { view, fields } = parseAddress(location.hash);
  forgetAddress();
  withdrawNotice();
  switchTo("");
  opening.start(
    async (signal) => {
      if (!views.has(view)) throw new Error(`there is no view called “${view}”`);
      const sheet = sheets[view];
      if (sheet && isLink && fields.size > 0 && location.hash !== linkTo(sheet)) {
        const saved = await readLink(view, fields);
        signal.throwIfAborted();
        sheet.replace("opening a link", saved);
      }
      switchTo(view);
      scrollTo(0, 0);
      views.get(view)?.enter?.(fields);
      draw();
    },
    (error) => {
      byId("missing-cause").textContent = messageOf(error);
      switchTo("missing");
    },
  );
}

countDoubleClicksOnce();
startToolbar();
listeners.push((sheet) => sheet.name === shown && draw());
addEventListener("hashchange", () => followAddress(!isOwnAddress()));
// A browser may freeze a page that it leaves, with its requests still open.
addEventListener("pagehide", () => views.get(shown)?.leave());
addEventListener("pageshow", (event) => event.persisted && followAddress(!isOwnAddress()));
followAddress(!(isReloaded && isLoadedFromOwnAddress()));
