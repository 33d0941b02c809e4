use berolina_stats::{EloModel, Error, PairCounts, Sprt, Verdict};

use crate::simulation::{assert_rate, draw, generator};

const MODELS: [EloModel; 2] = [EloModel::Normalized, EloModel::Logistic];

#[test]
fn unusable_settings_are_refused() {
    assert_eq!(Sprt::new(5.0, 5.0, EloModel::Logistic), Err(Error::BoundsOutOfOrder(5.0, 5.0)));
    assert!(Sprt::new(f64::NAN, 5.0, EloModel::Logistic).is_err());
    let too_wide = Sprt::new(0.0, 250.0, EloModel::Normalized).unwrap_err();
    assert_eq!(
        too_wide.to_string(),
        "the SPRT bound 250 is outside the limit of ±200 for normalized Elo"
    );
    let test = Sprt::new(0.0, 250.0, EloModel::Logistic).unwrap();
    assert_eq!(test.with_error_rates(0.05, 0.0), Err(Error::ErrorRate(0.0)));
    assert!("bayes".parse::<EloModel>().is_err());
}

#[test]
fn the_verdict_follows_walds_bounds() {
    let test =
        Sprt::new(0.0, 5.0, EloModel::Normalized).unwrap().with_error_rates(0.05, 0.1).unwrap();
    // ln(0.1 / 0.95) = −2.2513 and ln(0.9 / 0.05) = 2.8904.
    let verdicts = [-2.252, -2.251, 2.890, 2.891].map(|llr| test.verdict(llr));
    assert_eq!(verdicts, [Verdict::H0, Verdict::Open, Verdict::Open, Verdict::H1]);
    assert_eq!(test.llr(&PairCounts::default()), 0.0);
}

#[test]
fn the_ratio_is_finite_and_symmetric_at_the_extremes() {
    let sizes = [0, 1, 40, 1_000_000_000_000];
    for code in 0..sizes.len().pow(5) {
        let pairs = PairCounts::new(std::array::from_fn(|cell| sizes[code >> (2 * cell) & 3]));
        let reversed = PairCounts::new(std::array::from_fn(|cell| pairs.counts()[4 - cell]));
        for (model, bound) in [(MODELS[0], 200.0), (MODELS[0], 2.0), (MODELS[1], 1000.0)] {
            let llr = Sprt::new(0.0, bound, model).unwrap().llr(&pairs);
            let mirrored = Sprt::new(-bound, 0.0, model).unwrap().llr(&reversed);
            let tolerance = 1e-4 * llr.abs().max(1.0);
            assert!(
                (llr + mirrored).abs() < tolerance,
                "{pairs:?} {model} {bound}: {llr}, {mirrored}"
            );
        }
    }
}

/// Chances for the five kinds of pair that give exactly this Elo, by the definitions of the two
/// scales.
fn chances_with_elo(elo: f64, model: EloModel) -> [f64; 5] {
    // Tilting a symmetric distribution this way moves its mean and keeps its second moment about ½.
    let second_moment = 0.06;
    let lead = match model {
        EloModel::Logistic => 1.0 / (1.0 + 10_f64.powf(-elo / 400.0)) - 0.5,
        _ => {
            let t = 2_f64.sqrt() * elo * 10_f64.ln() / 800.0;
            t * (second_moment / (1.0 + t * t)).sqrt()
        }
    };
    let tilt = lead / second_moment;
    let level = [0.06, 0.24, 0.4, 0.24, 0.06];
    std::array::from_fn(|cell| level[cell] * (1.0 + tilt * (cell as f64 / 4.0 - 0.5)))
}

/// Runs whole tests with one hypothesis true, looking after every pair, and counts the wrong
/// verdicts.
fn wrong_verdicts(test: &Sprt, truth: Verdict, trials: usize) -> usize {
    let (elo0, elo1) = test.hypotheses();
    let chances = chances_with_elo(if truth == Verdict::H0 { elo0 } else { elo1 }, test.model());
    let mut rng = generator(2);
    let mut run = || {
        let mut counts = [0; 5];
        loop {
            counts[draw(&chances, &mut rng)] += 1;
            match test.verdict(test.llr(&PairCounts::new(counts))) {
                Verdict::Open => {}
                verdict => return verdict,
            }
        }
    };
    (0..trials).filter(|_| run() != truth).count()
}

fn check_error_rates(elo1: f64, trials: usize) {
    for model in MODELS {
        let test = Sprt::new(0.0, elo1, model).unwrap().with_error_rates(0.05, 0.1).unwrap();
        for (truth, claimed) in [(Verdict::H0, 0.05), (Verdict::H1, 0.1)] {
            let what = format!("{model} SPRT on [0, {elo1}], wrong under {truth}");
            assert_rate(&what, wrong_verdicts(&test, truth, trials), trials, claimed);
        }
    }
}

#[test]
fn the_error_rates_are_as_claimed() {
    check_error_rates(30.0, 500);
}

#[test]
#[ignore = "needs half a minute"]
fn the_error_rates_are_as_claimed_in_long_tests() {
    check_error_rates(15.0, 2500);
}
