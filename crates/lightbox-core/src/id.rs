//! The name by which edits refer to a layer, drawing, mark, bone or brush.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Any text but the empty one.
#[derive(Clone, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Id(Arc<str>);

impl Id {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn with_suffix(&self, suffix: &str) -> Self {
        Self(format!("{self}{suffix}").into())
    }

    /// `name`, or if that is `taken`, the first free one of `name 2`, `name 3`, ...
    pub fn unique(name: &str, taken: impl Fn(&Id) -> bool) -> Self {
        Self::try_from(name.to_owned())
            .ok()
            .filter(|id| !taken(id))
            .unwrap_or_else(|| Self::fresh(&format!("{name} "), 2, taken))
    }

    /// The first of `prefix` + `from`, `prefix` + `from + 1`, ... that is not `taken`.
    pub fn fresh(prefix: &str, from: usize, taken: impl Fn(&Id) -> bool) -> Self {
        let mut number = from;
        loop {
            let id = Self(format!("{prefix}{number}").into());
            if !taken(&id) {
                return id;
            }
            number += 1;
        }
    }
}

/// Copies of a name mostly share its text, and most names differ in their last letter.
impl PartialEq for Id {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || self.0.as_bytes().last() == other.0.as_bytes().last() && self.0 == other.0
    }
}

impl Hash for Id {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl From<&'static str> for Id {
    fn from(text: &'static str) -> Self {
        Self(text.into())
    }
}

impl TryFrom<String> for Id {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.is_empty() { Err("an id cannot be empty") } else { Ok(Self(text.into())) }
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Quoted and escaped, as messages show it.
impl fmt::Debug for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
