use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The way from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Ease {
    Linear,
    /// Starts slowly.
    EaseIn,
    /// Ends slowly.
    EaseOut,
    #[default]
    EaseInOut,
    /// Flows through the keys, and never beyond them.
    Smooth,
    /// Stays until the next key.
    Hold,
}

impl Ease {
    /// The share of the move that is done after `t` of its time, for `t` from 0 up to 1.
    pub fn progress(self, t: f64) -> f64 {
        match self {
            Self::Linear => t,
            Self::EaseIn => t * t,
            Self::EaseOut => t * (2.0 - t),
            Self::EaseInOut | Self::Smooth => crate::geometry::smoothstep(t),
            Self::Hold => 0.0,
        }
    }
}
