//! The page's files, built into the program.

use berolina_report::replay::shared;

use crate::http::Reply;

macro_rules! files {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../assets/", $name)))),*]
    };
}

const OWN: &[(&str, &str)] = files![
    "icon.svg",
    "style/base.css",
    "style/game.css",
    "style/watch.css",
    "api.js",
    "format.js",
    "main.js",
    "notice.js",
    "storage.js",
    "task.js",
    "tree.js",
    "analyse/analyse.js",
    "analyse/engine.js",
    "analyse/explorer.js",
    "analyse/import.js",
    "analyse/terms.js",
    "analyse/review.js",
    "analyse/setup.js",
    "play/new-game.js",
    "play/play.js",
    "watch/jobs.js",
    "watch/live-boards.js",
    "watch/match.js",
    "watch/watch.js",
    "widgets/board-input.js",
    "widgets/figures.js",
    "widgets/game-board.js",
    "widgets/move-list.js",
    "widgets/navigation.js",
    "widgets/pawns.js",
    "widgets/promotion.js",
    "widgets/save.js",
];

const SHARED: &[(&str, &str)] = &[
    ("shared/board.css", shared::BOARD_CSS),
    ("shared/board.js", shared::BOARD_JS),
    ("shared/dom.js", shared::DOM_JS),
];

pub(crate) fn find(path: &str) -> Option<Reply> {
    let wanted = path.strip_prefix('/')?;
    if wanted.is_empty() {
        let page =
            include_str!("../assets/index.html").replace("<!-- pieces -->", shared::PIECES_SVG);
        return Some(Reply::asset("index.html", page));
    }
    let (name, text) = OWN.iter().chain(SHARED).find(|(name, _)| *name == wanted)?;
    Some(Reply::asset(name, *text))
}
