use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread;

use berolina_io::Control;

use super::run_in_order;
use crate::Error;

fn wait_until(condition: impl Fn() -> bool) {
    while !condition() {
        thread::yield_now();
    }
}

#[test]
fn results_come_in_order_and_work_stays_near_the_oldest_item() {
    let started = AtomicU64::new(0);
    let work = |(): &mut (), index, _: &AtomicBool| {
        started.fetch_add(1, Ordering::SeqCst);
        wait_until(|| index != 0 || started.load(Ordering::SeqCst) > 100);
        Ok::<_, Error>(index * index)
    };
    let mut squares = Vec::new();
    let deliver = |index, square| {
        assert!(started.load(Ordering::SeqCst) <= index + 3 * 64);
        squares.push(square);
        Ok(Continue(()))
    };
    run_in_order(0..1000, 3, &Control::default(), || (), work, deliver).unwrap();
    assert!(squares.into_iter().eq((0..1000).map(|index| index * index)));
}

#[test]
fn ending_or_cancelling_stops_the_work_in_flight() {
    let endless_after_5 = |(): &mut (), index, stop: &AtomicBool| {
        wait_until(|| index <= 5 || stop.load(Ordering::Relaxed));
        Ok::<_, Error>(())
    };
    let control = Control::default();
    let end = |index, ()| Ok(if index == 5 { Break(()) } else { Continue(()) });
    run_in_order(0.., 2, &control, || (), endless_after_5, end).unwrap();

    let cancel = |index, ()| {
        assert!(index <= 5);
        if index == 5 {
            control.cancel();
        }
        Ok(Continue(()))
    };
    let result = run_in_order(0.., 2, &control, || (), endless_after_5, cancel);
    assert!(matches!(result, Err(Error::Cancelled(_))));
}

#[test]
fn everything_before_a_failure_is_delivered() {
    let work = |(): &mut (), index, _: &AtomicBool| match index {
        7 => Err(Error::TooFewOpenings { found: 0 }),
        _ => Ok(()),
    };
    let mut delivered = 0;
    let count = |_, ()| {
        delivered += 1;
        Ok(Continue(()))
    };
    assert!(run_in_order(0..100, 4, &Control::default(), || (), work, count).is_err());
    assert_eq!(delivered, 7);
}

#[test]
#[should_panic(expected = "a bug")]
fn a_panic_in_a_worker_is_not_a_hang() {
    let work = |(): &mut (), index, _: &AtomicBool| {
        assert!(index != 3, "a bug");
        Ok::<_, Error>(())
    };
    let _ = run_in_order(0.., 2, &Control::default(), || (), work, |_, ()| Ok(Continue(())));
}
