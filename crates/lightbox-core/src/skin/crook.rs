//! Weights for a line that is drawn in the crook of a joint, where they change fast and the art lies over itself.

use glam::DVec2;

use super::beneath::{JOINT_REACH, STEP};
use super::{blended_transform, segment_ends};
use crate::document::{Bone, Form, Row, Weights};
use crate::evaluate::Frame;
use crate::geometry::{Segment, degrees_between};

/// The most degrees that a new line may turn through in the bind pose, beyond what it does as drawn.
const CRUMPLED: f64 = 45.0;
/// The most pixels by which it may stick farther out of the art there.
const STRAYING: f64 = 3.0;
/// So many of its points are tried for that.
const PROBES: usize = 24;
/// A line can go over to a bone that has this share of its weight.
const CLAIM: f64 = 0.15;

/// A new line, or the border of a new fill, as it shows.
pub(super) struct Crook<'a> {
    pub frame: &'a Frame<'a>,
    pub points: &'a [DVec2],
}

impl Crook<'_> {
    fn at_rest(&self, row: &Row, at: usize) -> DVec2 {
        blended_transform(row, &self.frame.skeleton).inverse().transform_point2(self.points[at])
    }

    /// In the crook of a joint, weights change so fast that a short line would be a scribble once the joint is straight.
    /// They are evened out until it is not.
    pub fn uncrumple(&self, rows: &mut [Row]) {
        let allowed = turning(self.points.iter().copied()) + CRUMPLED;
        let bone = rows[rows.len() / 2].strongest().and_then(|bone| self.frame.document.armature.bone(bone));
        let widest = bone.map_or(0.0, |bone| self.frame.skeleton.segment(bone).length()) * JOINT_REACH / STEP;
        for stride in [0.05, 0.1, 0.15, 0.25, 0.1, 0.3, 0.15].map(|share| (widest * share).ceil() as usize) {
            if turning(rows.iter().enumerate().map(|(at, row)| self.at_rest(row, at))) <= allowed {
                return;
            }
            even_out(rows, stride);
        }
        // A line that lies wholly at the joint can do with one row, which keeps it straight.
        if rows.len() as f64 <= 1.5 * widest {
            let mean = rows.iter().flat_map(Row::iter).collect::<Row>().normalized();
            mean.into_iter().for_each(|mean| rows.fill(mean));
        }
    }

    /// Undoing an even blend throws a point far from the joint, and so a fold would be a whisker on the straight limb.
    /// The line goes over to one of its bones as far as it takes to stay on the art. `art` gives the marks round it, each in
    /// the bind pose and as it shows.
    pub fn keep_within<'f>(&self, rows: &mut [Row], art: impl Iterator<Item = (&'f Weights, [&'f Form; 2])>) {
        let Some(mean) = rows.iter().flat_map(Row::iter).collect::<Row>().normalized() else { return };
        let mut claims = Vec::from_iter(mean.iter().filter(|own| own.1 >= CLAIM));
        claims.sort_by(|a, b| b.1.total_cmp(&a.1));
        let bones = Vec::from_iter(mean.iter().filter_map(|(id, _)| self.frame.document.armature.bone(id)));
        if bones.len() < 2 || self.frame.pose.is_empty() {
            return;
        }
        let art =
            Vec::from_iter(art.filter(|(own, _)| claims.iter().any(|(id, _)| own.bones().contains(id))));
        let limb = |side: usize, place: &dyn Fn(&Bone) -> Segment| Limb {
            bones: bones.iter().map(|bone| place(bone)).collect(),
            edges: art.iter().flat_map(|(_, forms)| edges(forms[side])).collect(),
        };
        let (rest, shown) = (limb(0, &Bone::segment), limb(1, &|bone| self.frame.skeleton.segment(bone)));
        let probes = (0..PROBES).map(|probe| probe * (self.points.len() - 1) / (PROBES - 1));
        let probes = Vec::from_iter(probes.map(|at| (at, shown.beyond(self.points[at]))));
        let straying = |rows: &[Row]| {
            probes
                .iter()
                .map(|&(at, drawn)| rest.beyond(self.at_rest(&rows[at], at)) - drawn)
                .fold(0.0, f64::max)
        };
        let mut least = straying(rows);
        let (drawn, ways) =
            (rows.to_vec(), [0.5, 0.75, 1.0].map(|share| claims.iter().map(move |own| (own.0, share))));
        for (bone, share) in ways.into_iter().flatten() {
            if least <= STRAYING {
                return;
            }
            let firmer = Vec::from_iter(drawn.iter().map(|row| row.toward(&Row::of(bone), share)));
            let own = straying(&firmer);
            if own < least - 1.0 {
                least = own;
                rows.clone_from_slice(&firmer);
            }
        }
    }
}

/// Some bones, and the lines and edges of their art.
struct Limb {
    bones: Vec<Segment>,
    edges: Vec<Segment>,
}

impl Limb {
    /// How far a point lies outside the art, on the way out from the nearest bone.
    fn beyond(&self, point: DVec2) -> f64 {
        let Some(bone) = self.bones.iter().min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
        else {
            return 0.0;
        };
        let from = bone.at(bone.project(point));
        let ray = Segment(from, point + (point - from).normalize_or_zero() * bone.length() * JOINT_REACH);
        let last = self.edges.iter().filter_map(|&edge| ray.crossing(edge)).reduce(f64::max);
        last.map_or(0.0, |last| (from.distance(point) - last * ray.length()).max(0.0))
    }
}

fn edges(form: &Form) -> impl Iterator<Item = Segment> + use<> {
    let points = form.positions();
    segment_ends(form).into_iter().enumerate().map(move |(from, to)| Segment(points[from], points[to]))
}

/// Takes each row halfway to the mean of those `stride` before and after it.
pub(super) fn even_out(rows: &mut [Row], stride: usize) {
    let old = rows.to_vec();
    for (at, row) in rows.iter_mut().enumerate() {
        let (before, after) = (&old[at.saturating_sub(stride)], &old[(at + stride).min(old.len() - 1)]);
        if before != after {
            *row = old[at].toward(&before.toward(after, 0.5), 0.5);
        }
    }
}

/// The degrees that a line turns through, either way.
fn turning(points: impl Iterator<Item = DVec2>) -> f64 {
    let points = Vec::from_iter(points);
    points.array_windows().map(|[a, b, c]| degrees_between(b - a, c - b).abs()).sum()
}
