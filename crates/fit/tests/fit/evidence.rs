use berolina_engine::{Term, Weights};
use berolina_fit::linear::{DEFAULT_RESAMPLES, Evidence, Fit, Settings, Tuner, report};
use berolina_io::Control;
use berolina_report::{Chart, Diagram, Page};
use berolina_rules::Variant;

use crate::support::*;

fn explained(start: &Weights, settings: &Settings, games: Vec<Game>) -> (Fit, Evidence) {
    let (tuner, control) = (Tuner::new(start, settings, 1, 1).unwrap(), Control::default());
    let data = tuner.collect(games, &control).unwrap();
    let fit = tuner.fit(&data, &control).unwrap();
    let evidence = tuner.evidence(&data, &fit, DEFAULT_RESAMPLES, &control).unwrap();
    (fit, evidence)
}

#[test]
fn intervals_cover_planted_values_about_as_often_as_they_claim() {
    let truth = planted(&Variant::berolina());
    let exact = exact_games(&truth, 1.0, 400);
    let terms =
        ["isolated", "doubled", "bishop_pawns", "bishop_pair", "tempo", "king_zone_attacks"];
    let settings = settings(|s| {
        (s.k, s.prior, s.validation, s.only) =
            (Some(1.0), 0.0, 0.0, terms.map(String::from).into());
    });
    let (mut covered, mut total) = (0, 0);
    for seed in 0..12 {
        let (fit, evidence) = explained(&truth, &settings, noisy_games(&exact, seed));
        for term in terms.map(term) {
            for (case, planted) in truth.values(0, term).iter().enumerate() {
                let (mg, eg) = evidence.support(0, term, case).unwrap().margins.unwrap();
                let found = fit.weights().values(0, term)[case];
                covered += u32::from(f32::from(found.mg - planted.mg).abs() <= mg);
                covered += u32::from(f32::from(found.eg - planted.eg).abs() <= eg);
                total += 2;
            }
        }
    }
    let coverage = f64::from(covered) / f64::from(total);
    assert!((0.89..0.995).contains(&coverage), "{covered} of {total}");
}

#[test]
fn occurrences_are_counted_and_frozen_terms_get_no_interval() {
    let start = Weights::material(&Variant::berolina());
    let games = exact_games(&start, 1.0, 60);
    let (fit, evidence) = explained(&start, &settings(|s| s.freeze = vec!["tempo".into()]), games);
    let (summary, tempo) = (fit.summary(), evidence.support(0, term("tempo"), 0).unwrap());
    assert_eq!(tempo.occurrences, summary.positions + summary.validation_positions);
    assert_eq!((tempo.games, tempo.margins), (summary.games, None));

    let stored = serde_json::to_string(&evidence).unwrap();
    assert_eq!(
        serde_json::from_str::<Evidence>(&stored).unwrap().support(0, term("tempo"), 0),
        Some(tempo)
    );
    let mut page = Page::new("");
    report::explain(&mut page, fit.weights(), Some(&evidence));
    assert!(page.all_charts().any(|chart| chart.title() == "Predicted against actual score"));
    assert!(page.all_charts().any(|chart| chart.title() == "Knight, endgame: orthodox"));
}

/// The page's diagrams, as their men.
fn diagrams(weights: &Weights) -> Vec<String> {
    let mut page = Page::new("");
    report::explain(&mut page, weights, None);
    let html = page.to_html().unwrap();
    let cells = html.split("<td").skip(1).filter_map(|cell| cell.split("</td>").next());
    let pictures = cells.filter_map(|cell| cell.split("aria-label=\"").nth(1));
    pictures.map(|rest| rest.split('"').next().unwrap().to_owned()).collect()
}

#[test]
fn every_pawn_term_has_a_diagram_that_suits_the_pawn() {
    let pawn_terms: Vec<Term> =
        Term::all().filter(|term| term.family().is_pawn_structure()).collect();
    let supported = pawn_terms.iter().position(|term| term.name() == "supported").unwrap();
    let expected = [
        ("berolina-vs-chess", ["Pd3 Pd4", "Pc4 Pd3"]),
        ("sergeant-vs-berolina-plus", ["Pd3 Pd4", "Pd3 Pd4"]),
    ];
    for (name, expected) in expected {
        let mut weights = Weights::material(&Variant::parse(name, &[]).unwrap());
        // The fourth rank becomes the case that matters most.
        (0..2).for_each(|army| weights.values_mut(army, term("supported"))[2].mg = 10);
        let diagrams = diagrams(&weights);
        assert_eq!(diagrams.len(), 2 * pawn_terms.len(), "{name}");
        for (army, expected) in diagrams.chunks(pawn_terms.len()).zip(expected) {
            let mut men: Vec<&str> = army[supported].split(' ').collect();
            men.sort_unstable();
            assert_eq!(men.join(" "), expected, "{name}");
        }
    }
}

#[test]
fn a_diagram_rings_the_pawn_that_earns_the_term() {
    let mut illustrator = report::Illustrator::new(&Weights::material(&Variant::berolina()), 0);
    // A Berolina pawn defends the square ahead of it, and steps along diagonals.
    let (d3, d4) = (19, 27);
    let pair = Diagram::new("Pd4 Pd3", "8/8/8/8/3P4/3P4/8/8").inverted_pawns(true, true);
    let [c4, e4, c5, e5] = [26, 28, 34, 36];
    let pair = pair.dot(c4).dot(e4).dot(c5).dot(e5);
    let drawn =
        |diagram: Diagram| berolina_report::Sheet::of([&Chart::from(diagram)]).to_svg().unwrap();
    let on_the_fourth_rank = drawn(illustrator.diagram(term("supported"), 2).unwrap());
    assert_eq!(on_the_fourth_rank, drawn(pair.clone().ring(d4)));
    assert_ne!(on_the_fourth_rank, drawn(pair.ring(d3)));
}
