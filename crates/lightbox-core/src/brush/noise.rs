//! Repeatable random numbers: a hash of where something is, never a running generator.

/// A source of unrelated numbers, all fixed by the values that it was made from.
#[derive(Clone, Copy)]
pub(super) struct Noise(u64);

impl Noise {
    pub fn of(values: &[f64]) -> Self {
        // Adding zero makes -0 and +0 one value.
        Self(values.iter().fold(0, |state, value| mix(state ^ (value + 0.0).to_bits())))
    }

    /// The number for `channel`, from 0 up to 1.
    pub fn unit(self, channel: u64) -> f64 {
        (mix(self.0.wrapping_add(channel)) >> 11) as f64 / (1u64 << 53) as f64
    }

    /// The number for `channel`, from -1 up to 1.
    pub fn signed(self, channel: u64) -> f64 {
        self.unit(channel) * 2.0 - 1.0
    }
}

/// The SplitMix64 step (Steele, Lea and Flood, 2014).
fn mix(state: u64) -> u64 {
    let state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let state = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let state = (state ^ (state >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    state ^ (state >> 31)
}
