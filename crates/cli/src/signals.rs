//! Ctrl-C and its kin.

use std::io;

use berolina_io::Control;
use signal_hook::consts::signal::*;
use signal_hook::flag;

/// The exit status after a signal.
pub(crate) const INTERRUPTED: u8 = 130;

#[cfg(unix)]
const SIGNALS: [i32; 3] = [SIGINT, SIGTERM, SIGHUP];
#[cfg(windows)]
const SIGNALS: [i32; 3] = [SIGINT, SIGTERM, SIGBREAK];

/// Makes a first signal cancel the job, and a second end the program. A signal that the parent
/// ignored, as `nohup` does a hang-up, stays ignored.
pub(crate) fn cancel_on_signals(control: &Control) -> io::Result<()> {
    for signal in SIGNALS {
        // SAFETY: ignoring a signal runs no code of ours. It is the one portable way to learn how
        // the signal was handled.
        if unsafe { libc::signal(signal, libc::SIG_IGN) } != libc::SIG_IGN {
            let cancelled = control.shared_cancel_flag();
            flag::register_conditional_shutdown(signal, INTERRUPTED.into(), cancelled.clone())?;
            flag::register(signal, cancelled)?;
        }
    }
    Ok(())
}
