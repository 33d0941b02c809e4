//! Adam (Kingma and Ba, 2015).

use crate::linear::prior::Prior;

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.995;

/// Weights stay in a range where the engine's sums cannot overflow, whatever the data says.
const MAX_CENTIPAWNS: f32 = 4000.0;

pub(crate) struct Adam {
    momentum: Vec<f32>,
    variance: Vec<f32>,
    /// Each decay rate to the power of the steps taken.
    decayed: (f64, f64),
}

impl Adam {
    pub(crate) fn new(len: usize) -> Self {
        Self { momentum: vec![0.0; len], variance: vec![0.0; len], decayed: (1.0, 1.0) }
    }

    /// Moves each free value downhill by up to about `rate` centipawns.
    pub(crate) fn step(&mut self, values: &mut [f32], gradient: &[f32], prior: &Prior, rate: f32) {
        self.decayed.0 *= f64::from(MOMENTUM_DECAY);
        self.decayed.1 *= f64::from(VARIANCE_DECAY);
        let momentum_scale = (1.0 / (1.0 - self.decayed.0)) as f32;
        let variance_scale = (1.0 / (1.0 - self.decayed.1)) as f32;
        // Slices of one length let the loop vectorise.
        let len = values.len();
        let (momentum, variance) = (&mut self.momentum[..len], &mut self.variance[..len]);
        let gradient = &gradient[..len];
        let (freedom, stiffness) = (&prior.freedom[..len], &prior.stiffness[..len]);
        for at in 0..len {
            let slope = gradient[at];
            // The tiny terms keep idle entries from decaying into slow subnormal numbers.
            momentum[at] += (1.0 - MOMENTUM_DECAY) * (slope - momentum[at]) + 1e-30;
            variance[at] += (1.0 - VARIANCE_DECAY) * (slope * slope - variance[at]) + 1e-24;
            // Plain Adam takes full steps on faint gradients. This damping keeps a rare term from
            // overshooting the point where its anchor's pull would balance the data's.
            let damping = rate * stiffness[at];
            let spread = (variance[at] * variance_scale).sqrt() + damping;
            let moved = values[at] - rate * momentum[at] * momentum_scale / spread;
            values[at] += freedom[at] * (moved.clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS) - values[at]);
        }
    }
}
