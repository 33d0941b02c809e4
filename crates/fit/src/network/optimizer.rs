//! AdamW (Loshchilov and Hutter, 2019). It knows nothing of networks.

const FIRST_DECAY: f32 = 0.9;
const SECOND_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;
/// Added to each gradient. The moments of an unused weight would otherwise decay to subnormal
/// floats, which many processors handle a hundred times more slowly.
const FLOOR: f32 = 1e-15;

/// One step of the optimizer.
#[derive(Clone, Copy)]
pub(crate) struct AdamW {
    /// The step size, with the correction for the moments' start at zero.
    rate: f32,
    /// The share of each weight that decay leaves.
    kept: f32,
}

impl AdamW {
    /// Steps are numbered from 1.
    pub(crate) fn step(number: u64, rate: f64, weight_decay: f64) -> AdamW {
        let filled = |decay: f32| 1.0 - libm::pow(decay.into(), number as f64);
        AdamW {
            rate: (rate * filled(SECOND_DECAY).sqrt() / filled(FIRST_DECAY)) as f32,
            kept: (1.0 - rate * weight_decay) as f32,
        }
    }

    pub(crate) fn with_share_of_decay(self, share: f32) -> AdamW {
        AdamW { kept: 1.0 - share * (1.0 - self.kept), ..self }
    }

    /// Moves the weights, and updates the first and second moments of their gradient.
    #[inline(always)]
    pub(crate) fn apply<const N: usize>(
        self,
        weights: &mut [f32; N],
        [firsts, seconds]: [&mut [f32; N]; 2],
        gradient: &[f32; N],
    ) {
        let (mut moved, mut first, mut second) = (*weights, *firsts, *seconds);
        for index in 0..N {
            let slope = gradient[index] + FLOOR;
            first[index] = FIRST_DECAY * first[index] + (1.0 - FIRST_DECAY) * slope;
            second[index] = SECOND_DECAY * second[index] + (1.0 - SECOND_DECAY) * slope * slope;
            let direction = first[index] / (second[index].sqrt() + EPSILON);
            moved[index] = self.kept * moved[index] - self.rate * direction;
        }
        (*weights, *firsts, *seconds) = (moved, first, second);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn under_a_steady_gradient_each_step_is_the_rate_after_decay() {
        let (mut weights, mut firsts, mut seconds) = ([1.0; 3], [0.0; 3], [0.0; 3]);
        for number in 1..=2 {
            let adam = AdamW::step(number, 0.1, 0.5);
            adam.apply(&mut weights, [&mut firsts, &mut seconds], &[3.0, -0.02, 0.0]);
        }
        // Twice over, 95% of the weight and then 0.1 against the gradient.
        for (weight, expected) in weights.into_iter().zip([0.7075, 1.0975, 0.9025]) {
            assert!((weight - expected).abs() < 1e-4, "{weights:?}");
        }
    }
}
