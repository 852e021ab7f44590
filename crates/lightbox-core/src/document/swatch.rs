use serde::{Deserialize, Serialize};

use crate::{Color, Id};

/// A named colour. Marks that use it hold its colour too, and change with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Swatch {
    pub id: Id,
    pub name: String,
    pub color: Color,
}
