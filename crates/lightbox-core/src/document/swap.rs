use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Armature;
use super::validate::claim;
use crate::{Id, Invalid};

/// Symbols of which one shows at a time, such as the mouths of a character. Marks say which they belong to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Swap {
    pub id: Id,
    /// What new marks of its symbols ride. With none, they follow the art beneath.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bone: Option<Id>,
    /// The first shows unless a key or a driver chooses another. A key holds a place in this list.
    pub symbols: Vec<Id>,
}

/// One symbol of one swap.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SymbolId {
    pub swap: Id,
    pub symbol: Id,
}

impl Swap {
    /// The symbol's place in the list.
    pub fn require(&self, field: &str, symbol: &Id) -> Result<usize, Invalid> {
        let missing = || {
            Invalid::new(
                field,
                format_args!("{:?} has no symbol {symbol:?}; it has {:?}", self.id, self.symbols),
            )
        };
        self.symbols.iter().position(|own| own == symbol).ok_or_else(missing)
    }

    pub(crate) fn check(&self, armature: &Armature) -> Result<(), Invalid> {
        self.bone.iter().try_for_each(|bone| armature.require("bone", bone).map(drop))?;
        Invalid::unless(!self.symbols.is_empty(), "symbols", "a swap needs at least one symbol")?;
        let mut taken = FxHashSet::default();
        self.symbols
            .iter()
            .try_for_each(|symbol| claim(&mut taken, symbol))
            .map_err(|error| Invalid::new("symbols", error.problem))
    }
}

impl Armature {
    pub fn swap(&self, id: &Id) -> Option<&Swap> {
        self.swaps.iter().find(|swap| swap.id == *id)
    }

    pub(crate) fn require_swap(&self, field: &str, id: &Id) -> Result<&Swap, Invalid> {
        self.swap(id).ok_or_else(|| Invalid::new(field, format_args!("there is no swap {id:?}")))
    }

    /// The symbol's place in its swap.
    pub fn require_symbol(&self, SymbolId { swap, symbol }: &SymbolId) -> Result<usize, Invalid> {
        self.require_swap("swap", swap)?.require("symbol", symbol)
    }
}
