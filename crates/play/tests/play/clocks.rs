use std::time::Duration;

use berolina_play::{Limit, TimeControl};

#[test]
fn time_controls_are_read_to_the_millisecond() {
    for (text, moves, base, increment, written) in [
        ("2+0.02", None, 2000, 20, "2+0.02"),
        ("0.5+0.005", None, 500, 5, "0.5+0.005"),
        ("40/60", Some(40), 60_000, 0, "40/60"),
        (" 40 / 1:30 + 1.001 ", Some(40), 90_000, 1001, "40/90+1.001"),
    ] {
        let control: TimeControl = text.parse().unwrap();
        assert_eq!(control.moves(), moves);
        assert_eq!(control.base(), Duration::from_millis(base));
        assert_eq!(control.increment(), Duration::from_millis(increment));
        assert_eq!(control.to_string(), written);
    }
}

#[test]
fn bad_time_controls_say_why() {
    for (text, cause) in [
        ("", "number of seconds"),
        ("-1+1", "number of seconds"),
        ("NaN", "number of seconds"),
        ("2+0,02", "number of seconds"),
        ("0+1", "at least a millisecond"),
        ("0/60", "positive whole number"),
        ("1+0.0005", "whole milliseconds"),
        ("inf", "limit"),
    ] {
        let message = text.parse::<TimeControl>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_limit_names_all_its_parts() {
    let mut limit = Limit::clock("2+0.02".parse().unwrap());
    limit.depth = Some(8);
    assert_eq!(limit.to_string(), "2+0.02, depth 8");
    assert!(limit.is_timed() && !Limit::nodes(1).is_timed());
}
