use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, Serializer};

use super::Mark;
use crate::Id;

/// What the drivers and keys have chosen on a frame, besides the pose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Showing {
    /// How much each stop counts, where that is more than 0.
    #[serde(skip_serializing_if = "FxHashMap::is_empty", serialize_with = "sorted")]
    pub stops: FxHashMap<Id, f64>,
    /// By swap.
    #[serde(skip_serializing_if = "FxHashMap::is_empty", serialize_with = "sorted")]
    pub symbols: FxHashMap<Id, Id>,
    /// By bone, where that is not 0.
    #[serde(skip_serializing_if = "FxHashMap::is_empty", serialize_with = "sorted")]
    pub depths: FxHashMap<Id, f64>,
}

fn sorted<T: Serialize, S: Serializer>(map: &FxHashMap<Id, T>, to: S) -> Result<S::Ok, S::Error> {
    BTreeMap::from_iter(map).serialize(to)
}

impl Showing {
    pub fn weight(&self, stop: &Id) -> f64 {
        self.stops.get(stop).copied().unwrap_or(0.0)
    }

    pub fn depth(&self, bone: &Id) -> f64 {
        self.depths.get(bone).copied().unwrap_or(0.0)
    }

    /// How much of the mark shows, from 0 to 1.
    pub fn presence(&self, mark: &Mark) -> f64 {
        let is_chosen =
            mark.symbol.as_ref().is_none_or(|own| self.symbols.get(&own.swap) == Some(&own.symbol));
        Some(self.fading(mark).min(1.0)).filter(|&presence| is_chosen && presence > 1e-6).unwrap_or(0.0)
    }

    /// The same for its fixes alone, without bounds.
    pub(crate) fn fading(&self, mark: &Mark) -> f64 {
        let fading = mark.fixes.iter().filter(|fix| fix.fade != 0.0);
        fading.fold(f64::from(!mark.latent), |sum, fix| sum + fix.fade * self.weight(&fix.stop))
    }
}
