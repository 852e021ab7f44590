//! The way from a mark as it is stored to the mark as it shows, and back: fixes, then lattices, then bones.

use std::sync::Arc;

use glam::{DMat2, DVec2, DVec3};
use smallvec::SmallVec;

use super::fixes::{displaced, displaced_points, inherit, summed_shift, summed_shifts, tinted};
use super::lattice::Warp;
use super::lbs::posed_form;
use super::lbs::posed_points;
use super::{LEAST_AREA, Split, blended_transform, subdivided, unposed};
use crate::Id;
use crate::document::{Drawing, Form, Mark, Placed, Showing, Stroke, SymbolId};
use crate::evaluate::Frame;
use crate::rig::Skeleton;

/// What is added to the depth of an isolated part, which puts it above all others.
pub(crate) const LIFT: f64 = 1e9;
/// The most pixels between the points of a mark that fixes or a lattice bend.
pub(crate) const BENDING_STEP: f64 = 6.0;
/// Rounds of the search for where a lattice has taken a point from.
const UNWARPING: usize = 24;

/// All that decides how the marks of one drawing show on one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Posing {
    /// Nothing for a frozen drawing.
    pub skeleton: Option<Arc<Skeleton>>,
    pub showing: Arc<Showing>,
    warps: Vec<Warp>,
    /// What took the marks from the bind pose to where they are stored, if they may have to be split.
    start: Option<Arc<Skeleton>>,
    /// If there are any, tools reach only the art of these bones.
    isolated: Vec<Id>,
    /// They reach only this symbol.
    only: Option<SymbolId>,
}

impl Frame<'_> {
    pub fn posing(&self, drawing: &Drawing) -> Posing {
        let (armature, isolated) = (&self.document.armature, self.isolated.clone());
        let lattices = armature.lattices.iter().filter(|_| !drawing.frozen);
        let warps = lattices
            .filter_map(|lattice| Warp::new(lattice, armature, &drawing.bind_pose, &self.pose))
            .collect();
        let showing = if drawing.frozen { &drawing.held } else { &self.showing }.clone();
        let start = (!drawing.bind_pose.is_empty() && !showing.depths.is_empty())
            .then(|| Arc::new(Skeleton::solve(armature, &drawing.bind_pose)));
        Posing {
            skeleton: self.skeleton_for(drawing),
            showing,
            warps,
            start,
            isolated,
            only: self.only.clone(),
        }
    }
}

impl Posing {
    /// Where the mark shows, in its own colour.
    pub fn form(&self, mark: &Mark) -> Form {
        posed_form(
            self.shaped(mark).unwrap_or_else(|| mark.form.clone()),
            mark.weights.as_ref(),
            self.skeleton.as_deref(),
        )
    }

    /// The control points that `painted` would give, for a stroke that is only moved. It spares a copy of the stroke, whose
    /// brush every thread would then be counting references to.
    pub fn plain_points<'m>(&self, mark: &'m Mark) -> Option<(&'m Stroke, Arc<[Placed]>)> {
        let Form::Stroke(stroke) = &mark.form else { return None };
        let is_plain = self.showing.presence(mark) == 1.0
            && mark.fixes.iter().all(|fix| fix.tint.is_none())
            && self.warps_of(mark).next().is_none();
        is_plain.then(|| {
            let shaped = summed_shift(mark, &self.showing).map(|shift| displaced_points(stroke, shift));
            match mark.weights.as_ref().zip(self.skeleton.as_deref()) {
                Some((weights, skeleton)) => (stroke, posed_points(stroke, shaped, weights, skeleton)),
                None => (stroke, shaped.unwrap_or_else(|| stroke.points())),
            }
        })
    }

    /// Where the mark shows, tinted and faded: exactly what a bake writes down. Nothing if it does not show.
    pub fn painted(&self, mark: &Mark) -> Option<Form> {
        let presence = self.showing.presence(mark);
        let mut form = (presence > 0.0).then(|| self.form(mark))?;
        if mark.fixes.iter().any(|fix| fix.tint.is_some()) {
            tinted(mark, &self.showing).into_iter().for_each(|color| form.set_color(color));
        }
        if presence < 1.0 {
            form.fade(self.opacity(mark));
        }
        Some(form)
    }

    /// It rises faster than the mark's presence, so that a mark stays nearly solid while it gives way to a copy of itself.
    pub fn opacity(&self, mark: &Mark) -> f64 {
        let presence = self.showing.presence(mark);
        presence * (2.0 - presence)
    }

    /// Whether tools can touch the mark.
    pub fn reaches(&self, mark: &Mark) -> bool {
        let owns_a_point = || {
            self.depth(mark) > LIFT / 2.0
                || mark.rows().any(|row| row.share(|bone| self.isolated.contains(bone)) >= 0.5)
        };
        self.showing.presence(mark) > 0.0
            && (self.only.is_none() || self.only == mark.symbol)
            && (self.isolated.is_empty() || owns_a_point())
    }

    /// A mark that is mostly an isolated bone's is lifted whole.
    fn depth_of(&self, bone: &Id, mark: &Mark) -> f64 {
        let is_lifted = self.isolated.iter().any(|own| own == bone || Some(own) == mark.part());
        self.showing.depth(bone) + if is_lifted { LIFT } else { 0.0 }
    }

    /// Whether marks are painted in the order of their list.
    pub fn is_flat(&self) -> bool {
        self.showing.depths.is_empty() && self.isolated.is_empty()
    }

    /// The depth of most of the mark.
    pub fn depth(&self, mark: &Mark) -> f64 {
        (!self.is_flat()).then(|| mark.part()).flatten().map_or(0.0, |bone| self.depth_of(bone, mark))
    }

    /// The depth of each of the mark's bones; or just one, if that is all that there is.
    pub(crate) fn depths(&self, mark: &Mark) -> SmallVec<[f64; 6]> {
        match mark.weights.as_ref().filter(|_| !self.is_flat()) {
            Some(weights) => weights.bones().iter().map(|bone| self.depth_of(bone, mark)).collect(),
            None => SmallVec::from_slice(&[0.0]),
        }
    }

    /// How the mark falls into parts at these depths. It is measured in the bind pose, so a commit does not move the joins.
    pub(crate) fn split(&self, mark: &Mark, depths: &[f64]) -> Split {
        let Some(start) = self.start.as_deref().filter(|_| depths.len() > 1) else {
            return Split::new(mark, depths);
        };
        let back = mark.rows().zip(mark.form.positions()).map(|(row, point)| {
            let width: f64 = row.iter().map(|(bone, weight)| start.motion(bone).width * weight).sum();
            let shift = (blended_transform(&row, start).inverse().transform_point2(point) - point)
                .extend(-libm::log(width));
            if shift.is_finite() { shift } else { DVec3::ZERO }
        });
        Split::new(&Mark { form: displaced(&mark.form, &Vec::from_iter(back)), ..mark.clone() }, depths)
    }

    /// Whether `painted` may give something else for the mark under the other.
    pub(crate) fn differs(&self, other: &Self, mark: &Mark) -> bool {
        let has_moved = match (&mark.weights, &self.skeleton, &other.skeleton) {
            (None, ..) | (_, None, None) => false,
            (Some(weights), Some(own), Some(other)) if own.keep_volume == other.keep_volume => {
                weights.bones().iter().any(|bone| own.motion(bone) != other.motion(bone))
            }
            _ => true,
        };
        has_moved
            || self.showing.presence(mark) != other.showing.presence(mark)
            || mark.fixes.iter().any(|fix| self.showing.weight(&fix.stop) != other.showing.weight(&fix.stop))
            || self.warps_of(mark).ne(other.warps_of(mark))
    }

    fn warps_of(&self, mark: &Mark) -> impl Iterator<Item = &Warp> {
        self.warps.iter().filter(|warp| warp.bones.iter().any(|bone| mark.follows(bone)))
    }

    /// How far the lattices move each of the mark's points, when those lie at `points`.
    fn warping(&self, mark: &Mark, points: impl Iterator<Item = DVec2>) -> Vec<DVec3> {
        let warps = SmallVec::<[&Warp; 2]>::from_iter(self.warps_of(mark));
        let offsets = points.zip(mark.rows()).map(|(point, row)| {
            warps
                .iter()
                .map(|warp| warp.offset(point) * row.share(|bone| warp.bones.contains(bone)))
                .sum::<DVec2>()
                .extend(0.0)
        });
        offsets.collect()
    }

    /// The form that the bones then move, unless that is the stored one.
    pub(crate) fn shaped(&self, mark: &Mark) -> Option<Form> {
        let fixed = summed_shifts(mark, &self.showing).map(|shifts| displaced(&mark.form, &shifts));
        if self.warps_of(mark).next().is_none() {
            return fixed;
        }
        let form = fixed.as_ref().unwrap_or(&mark.form);
        Some(displaced(form, &self.warping(mark, form.positions().into_iter())))
    }

    /// The mark to store, so that `shaped` gives the form of this one.
    pub(crate) fn unshaped(&self, mark: Mark) -> Mark {
        self.unfixed(self.unwarped(mark))
    }

    fn unwarped(&self, mark: Mark) -> Mark {
        if self.warps_of(&mark).next().is_none() {
            return mark;
        }
        let points = mark.form.positions();
        let mut back = vec![DVec3::ZERO; points.len()];
        for _ in 0..UNWARPING {
            let offsets =
                self.warping(&mark, points.iter().zip(&back).map(|(point, back)| point + back.truncate()));
            back.iter_mut().zip(offsets).for_each(|(back, offset)| *back = back.lerp(-offset, 0.6));
        }
        Mark { form: displaced(&mark.form, &back), ..mark }
    }

    pub(crate) fn unfixed(&self, mark: Mark) -> Mark {
        let Some(mut shifts) = summed_shifts(&mark, &self.showing) else { return mark };
        shifts.iter_mut().for_each(|shift| *shift = -*shift);
        Mark { form: displaced(&mark.form, &shifts), ..mark }
    }

    /// The mark to store, so that it shows where `shown` lies.
    pub(crate) fn unposed(&self, shown: Mark) -> Mark {
        self.unshaped(unposed(shown, self.skeleton.as_deref()))
    }

    /// The same for a new mark. Unless it has fixes of its own, it takes on those of the `others` round it that belong to
    /// its swap, or if none does, that show and share its part.
    pub(crate) fn settled_among(&self, mut shown: Mark, others: &[Arc<Mark>]) -> Mark {
        let (part, swap) = (shown.part(), shown.symbol.as_ref().map(|own| &own.swap));
        let is_kin = |other: &Mark| other.symbol.as_ref().is_some_and(|own| Some(&own.swap) == swap);
        let has_kin = others.iter().any(|other| is_kin(other));
        let shares_part = |other: &Mark| {
            self.showing.presence(other) > 0.0
                && part.map_or(other.weights.is_none(), |part| other.follows(part))
        };
        let donors = &Vec::from_iter(
            others.iter().filter(|other| if has_kin { is_kin(other) } else { shares_part(other) }),
        );
        let inherits = shown.fixes.is_empty()
            && donors.iter().flat_map(|donor| &donor.fixes).any(|fix| !fix.shifts.is_empty());
        if inherits {
            shown = subdivided(&shown, BENDING_STEP);
        }
        let mut mark = self.unwarped(unposed(shown, self.skeleton.as_deref()));
        if inherits {
            inherit(&mut mark, donors, &self.showing);
        }
        self.unfixed(mark)
    }

    /// How the bones turn and stretch the space round one of the mark's points. Where that cannot be undone, they do not.
    pub(crate) fn matrix(&self, mark: &Mark, point: usize) -> DMat2 {
        let matrix = mark
            .weights
            .as_ref()
            .zip(self.skeleton.as_deref())
            .map(|(weights, skeleton)| blended_transform(&weights.at(point), skeleton).matrix2);
        matrix.filter(|matrix| matrix.determinant().abs() > LEAST_AREA).unwrap_or(DMat2::IDENTITY)
    }

    /// The mark with each point shifted as it shows: at one stop, or with none, in every pose.
    pub(crate) fn reshaped(
        &self,
        mut mark: Mark,
        shifts: impl IntoIterator<Item = DVec3>,
        stop: Option<&Id>,
    ) -> Mark {
        let stored = |(point, shift): (usize, DVec3)| match shift == DVec3::ZERO {
            true => shift,
            false => (self.matrix(&mark, point).inverse() * shift.truncate()).extend(shift.z),
        };
        let shifts = Vec::from_iter(shifts.into_iter().enumerate().map(stored));
        match stop {
            Some(stop) => mark.shift_at(stop, shifts),
            None => mark.form = displaced(&mark.form, &shifts),
        }
        mark
    }
}
