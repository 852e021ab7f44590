use std::sync::Arc;

use glam::{DMat2, DVec3};
use serde::{Deserialize, Serialize};

use super::{Armature, Mark, is_default};
use crate::{Color, Id, Invalid, limits};

/// How a mark differs at one stop of a driver: a drawn corrective, or one extreme of a morph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fix {
    pub stop: Id,
    /// For each control point, or for none: how far it moves along x and y where the mark is stored, and the natural
    /// logarithm of how much wider it gets.
    #[serde(default, skip_serializing_if = "<[DVec3]>::is_empty")]
    pub shifts: Arc<[DVec3]>,
    /// What is added to how much of the mark shows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fade: f64,
    /// The colour that it turns to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tint: Option<Color>,
}

impl Fix {
    pub(super) fn check(&self, points: usize, armature: &Armature) -> Result<(), Invalid> {
        armature.require_stop("stop", &self.stop)?;
        let count = self.shifts.len();
        Invalid::unless(
            count == 0 || count == points,
            "shifts",
            format_args!("has {count} entries for {points} points"),
        )?;
        let is_sound =
            |shift: &DVec3| shift.abs().cmple(DVec3::new(limits::COORDINATE, limits::COORDINATE, 20.0)).all();
        Invalid::unless(self.shifts.iter().all(is_sound), "shifts", "are out of range")?;
        Invalid::outside(-1e3..=1e3, "fade", self.fade)
    }
}

impl Mark {
    pub fn fix(&self, stop: &Id) -> Option<&Fix> {
        self.fixes.iter().find(|fix| fix.stop == *stop)
    }

    /// Changes its fix at a stop, which it has only while that does something.
    pub(crate) fn change_fix(&mut self, stop: &Id, change: impl FnOnce(&mut Fix)) {
        let none = Fix { stop: stop.clone(), shifts: Arc::default(), fade: 0.0, tint: None };
        let mut fix =
            self.fixes.extract_if(.., |fix| fix.stop == *stop).next().unwrap_or_else(|| none.clone());
        change(&mut fix);
        if fix.shifts.iter().all(|&shift| shift == DVec3::ZERO) {
            fix.shifts = Arc::default();
        }
        if fix != none {
            self.fixes.insert(self.fixes.partition_point(|other| other.stop < *stop), fix);
        }
    }

    /// Adds to the shifts of its fix at a stop. There is one for each point.
    pub(crate) fn shift_at(&mut self, stop: &Id, shifts: impl IntoIterator<Item = DVec3>) {
        self.change_fix(stop, |fix| {
            fix.shifts = shifts
                .into_iter()
                .enumerate()
                .map(|(at, shift)| shift + fix.shifts.get(at).unwrap_or(&DVec3::ZERO))
                .collect()
        });
    }

    /// Whether no stop ever shows it.
    pub(crate) fn is_lost(&self) -> bool {
        self.latent && self.fixes.iter().all(|fix| fix.fade <= 0.0)
    }

    /// Its fixes, with new shifts made from the old.
    pub(crate) fn fixes_with(&self, new: impl Fn(&[DVec3]) -> Arc<[DVec3]>) -> Vec<Fix> {
        let with = |fix: &Fix| {
            if fix.shifts.is_empty() { fix.clone() } else { Fix { shifts: new(&fix.shifts), ..fix.clone() } }
        };
        self.fixes.iter().map(with).collect()
    }

    /// Its fixes, for when the space round each point has been turned and stretched.
    pub(crate) fn fixes_through(&self, matrix: impl Fn(usize) -> DMat2) -> Vec<Fix> {
        self.fixes_with(|shifts| {
            shifts
                .iter()
                .enumerate()
                .map(|(at, shift)| (matrix(at) * shift.truncate()).extend(shift.z))
                .collect()
        })
    }

    /// The mark with a new form, each of whose points lies some fraction of the way from one old point to another.
    /// Its weights and fixes go with them.
    pub(crate) fn resampled(&self, form: super::Form, places: &[(usize, usize, f64)]) -> Self {
        let between = |shifts: &[DVec3]| {
            places.iter().map(|&(from, to, t)| shifts[from] + (shifts[to] - shifts[from]) * t).collect()
        };
        let weights = self.weights.as_ref().map(|weights| weights.resampled(places.iter().copied()));
        Self { form, weights, fixes: self.fixes_with(between), ..self.clone() }
    }
}
