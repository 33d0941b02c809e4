use std::sync::mpsc;

use berolina_io::{Cancelled, Control, Event};

#[test]
fn a_part_labels_its_stages_and_shares_the_cancel_flag() {
    let (sender, stages) = mpsc::channel();
    let control = Control::new(move |event| {
        if let Event::Progress { stage, done, total } = event {
            sender.send(format!("{stage} {done}/{total}")).unwrap();
        }
    });
    let part = control.part("Generation 2");
    part.progress("playing", 3, 10);
    assert_eq!(stages.try_recv().unwrap(), "Generation 2: playing 3/10");

    assert_eq!(part.check(), Ok(()));
    control.cancel();
    assert_eq!(part.check(), Err(Cancelled));
}
