//! The error for a value that a document cannot hold, and the checks that raise it.

use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::DVec2;

use crate::limits;

/// What is wrong, and the path of the field that holds it, such as `points[3]`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{problem}", if field.is_empty() { String::new() } else { format!("field `{field}`: ") })]
pub struct Invalid {
    pub field: String,
    pub problem: String,
}

impl Invalid {
    pub fn new(field: impl Display, problem: impl Display) -> Self {
        Self { field: field.to_string(), problem: problem.to_string() }
    }

    /// The same problem, seen from the value that holds this one under `parent`.
    pub fn within(self, parent: impl Display) -> Self {
        let dot = if self.field.is_empty() || self.field.starts_with('[') { "" } else { "." };
        Self { field: format!("{parent}{dot}{}", self.field), problem: self.problem }
    }

    /// Fails with `problem` unless `holds`.
    pub fn unless(holds: bool, field: impl Display, problem: impl Display) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::new(field, problem)) }
    }

    /// Fails unless `value` is in `range`. NaN is in no range.
    pub fn outside<T>(range: RangeInclusive<T>, field: impl Display, value: T) -> Result<(), Self>
    where
        T: PartialOrd + Display,
    {
        let (least, most) = (range.start(), range.end());
        Self::unless(
            range.contains(&value),
            field,
            format_args!("must be from {least} to {most}, not {value}"),
        )
    }

    pub(crate) fn bad_point(field: impl Display, point: DVec2) -> Result<(), Self> {
        Self::unless(
            point.abs().cmple(DVec2::splat(limits::COORDINATE)).all(),
            field,
            format_args!("must lie within {} px of the origin", limits::COORDINATE),
        )
    }

    /// Fails unless `frame` is a frame number that a document can have.
    pub fn bad_frame(field: impl Display, frame: u32) -> Result<(), Self> {
        Self::outside(0..=limits::FRAMES - 1, field, frame)
    }

    /// Runs `check` on each item, naming the first that fails as `field[index]`.
    pub fn in_each<T>(
        field: &str,
        items: impl IntoIterator<Item = T>,
        mut check: impl FnMut(T) -> Result<(), Self>,
    ) -> Result<(), Self> {
        (items.into_iter().enumerate()).try_for_each(|(index, item)| {
            check(item).map_err(|error| error.within(format_args!("{field}[{index}]")))
        })
    }
}

impl From<serde_path_to_error::Error<serde_json::Error>> for Invalid {
    fn from(error: serde_path_to_error::Error<serde_json::Error>) -> Self {
        let at_root = error.path().iter().next().is_none();
        let field = if at_root { String::new() } else { error.path().to_string() };
        let mut problem = error.inner().to_string();
        // serde names what it expected in Rust's terms.
        for (term, words) in [
            ("expected u32", "expected a whole number, 0 or more"),
            ("expected f64", "expected a number"),
            ("expected a sequence of 2 f64 values", "expected two numbers, as [x, y]"),
            ("expected an array of length 3", "expected three numbers, as [x, y, pressure]"),
        ] {
            problem = problem.replace(term, words);
        }
        Self { field, problem }
    }
}
