//! Planted trends, verdicts by budget, the first move between unlike armies, and a second engine.

use berolina_io::Random;
use berolina_stats::{elo_from_score, score_from_elo};

use super::synthetic::*;
use crate::balance::measure::{Analysis, Evidence, Measure, Sample, Trend};
use crate::balance::report::verdict;

fn at(nodes: u64, name: &str, elo: f64, games: usize, random: &mut Random) -> Sample {
    let mut sample = planted_lead(&variant(name), elo, games, random);
    (sample.nodes, sample.primary) = (Some(nodes), nodes == 400);
    sample
}

#[test]
fn a_planted_trend_is_recovered_and_covered() {
    let mut random = Random::new(14, 0);
    // White's score gains one point with each doubling in Berolina, and none in chess.
    let plan = [("chess", 0.0), ("berolina", 0.01)].into_iter().flat_map(|(name, slope)| {
        [(0, 300), (2, 300), (4, 150)].map(|(doublings, games)| {
            (name, 100 << doublings, games, 0.51 + slope * f64::from(doublings))
        })
    });
    let (mut samples, leads): (Vec<_>, Vec<_>) = plan
        .map(|(name, nodes, games, score)| {
            (at(nodes, name, 0.0, games, &mut random), vec![elo_from_score(score); games])
        })
        .unzip();
    let mut trials = Trials::default();
    for _ in 0..200 {
        samples
            .iter_mut()
            .zip(&leads)
            .for_each(|(sample, leads)| replay(sample, leads, &mut random));
        let mut trends = Trend::all(&samples);
        trends.retain(|trend| trend.measure == Measure::WhiteScore);
        let [chess, berolina] = &trends[..] else { panic!("each variant has a trend") };
        trials.add([
            (chess.per_doubling, 0.0),
            (berolina.per_doubling, 0.01),
            (berolina.against_control.unwrap(), 0.01),
        ]);
    }
    trials.assert_recovered("the trend in White's score", 0.003);
}

#[test]
fn a_variant_is_called_balanced_only_at_the_budgets_that_show_it() {
    let mut random = Random::new(15, 0);
    let budgets = [(100, 0.0, 2000), (400, 0.0, 2000), (1600, 35.0, 400), (6400, 100.0, 1500)];
    let samples =
        budgets.map(|(nodes, elo, games)| at(nodes, "berolina", elo, games, &mut random)).into();
    let said =
        verdict::paragraphs(&Analysis::new(Evidence { samples, ..Evidence::default() }, 0.05));
    assert_eq!(
        said[0],
        "Berolina is balanced at 100 and 400 nodes a move and favours White at 6,400 nodes a move, \
         but the games cannot tell at 1,600 nodes a move."
    );
    assert!(
        said[1].contains("at 6,400 nodes a move, White scored 6") && said[1].contains("rises by"),
        "{said:?}"
    );
}

#[test]
fn a_gap_between_the_armies_is_told_from_a_first_move_that_is_worth_less() {
    let mut random = Random::new(16, 0);
    let mut analyse = |first_move: f64| {
        let leads = [
            ("chess", 60.0),
            ("berolina", 60.0),
            ("berolina-vs-chess", first_move - 200.0),
            ("chess-vs-berolina", first_move + 200.0),
        ];
        let samples = leads.map(|(name, elo)| at(400, name, elo, 3000, &mut random)).into();
        // An extra move gives 50 Elo, but nothing to the Berolina army against the orthodox one.
        let gain = |name| if name == "berolina-vs-chess" { 0.0 } else { 100.0 };
        let extra_moves =
            leads.map(|(name, elo)| at(400, name, elo + gain(name), 1500, &mut random)).into();
        Analysis::new(Evidence { samples, extra_moves, ..Evidence::default() }, 0.05)
            .first_move
            .remove(0)
    };
    let flattened = analyse(60.0);
    let score = (score_from_elo(260.0) + score_from_elo(-140.0)) / 2.0;
    assert!(
        covers(Some(flattened.elo.difference()), 0.0) && covers(Some(flattened.flattened), score)
    );
    assert!(!covers(Some(flattened.score.difference()), 0.0));

    let lessened = analyse(15.0);
    assert_near(Some(lessened.elo.difference()), -45.0, 15.0);
    let [berolina, chess] = lessened.extra_move.map(|gain| gain.map(|it| it.difference()));
    assert_near(berolina, -50.0, 20.0);
    assert_near(chess, 0.0, 20.0);
}

#[test]
fn the_answer_says_where_two_engines_disagree() {
    let mut random = Random::new(17, 0);
    let mut play = |berolina| {
        [("chess", 20.0), ("berolina", berolina)]
            .map(|(name, elo)| at(400, name, elo, 2000, &mut random))
    };
    let (samples, mut replication) = (play(20.0).into(), Vec::from(play(-40.0)));
    replication.iter_mut().for_each(|sample| sample.engine = Some("Other 1.0".to_owned()));
    let analysis = Analysis::new(Evidence { samples, replication, ..Evidence::default() }, 0.05);
    let said = verdict::paragraphs(&analysis).pop().unwrap();
    let expected = "Other 1.0 disagrees with the built-in engine on White's score in berolina and how far \
                    White's score in berolina is from that in chess. The two do not clearly differ on";
    assert!(said.starts_with(expected), "{said}");
}
