//! The line repair that lays a stretch of a line onto a new path.

use glam::DVec2;

use crate::document::Form;
use crate::geometry::{Segment, length_through, nearest_on, smoothstep};
use crate::morph::Path;

/// A line and the path are compared, and tied together, at so many places.
const PLACES: usize = 48;
/// Within this share of the radius, other marks go all the way with the line.
const CORE: f64 = 0.15;

pub(super) struct Redraw {
    /// The stretch of the old line, and how far each of its places moves.
    old: Vec<DVec2>,
    shifts: Vec<DVec2>,
    radius: f64,
}

/// Points evenly along a line, with both ends.
fn evenly(line: &[DVec2]) -> Vec<DVec2> {
    Path::new(line.to_vec()).samples::<PLACES>().into()
}

fn segments(line: &[DVec2]) -> impl Iterator<Item = Segment> {
    line.array_windows().map(|&[from, to]| Segment(from, to))
}

/// The ways along a line from the place nearest one end of the path to that nearest the other. A loop has two.
fn stretches(mut line: Vec<DVec2>, is_ring: bool, ends: [DVec2; 2]) -> Vec<Vec<DVec2>> {
    line.extend(is_ring.then(|| line[0]));
    let [Some(from), Some(to)] = ends.map(|end| nearest_on(segments(&line), end)) else { return Vec::new() };
    let is_loop = line[0].distance(line[line.len() - 1]) < length_through(&line) * 0.03;
    let (count, is_onward) = (line.len(), (from.index, from.t) <= (to.index, to.t));
    let [first, last] = [from, to].map(|place| Segment(line[place.index], line[place.index + 1]).at(place.t));
    let onward = (from.index + 1..=to.index + if is_onward { 0 } else { count }).map(|at| line[at % count]);
    let back =
        (to.index + 1..=from.index + if is_onward { count } else { 0 }).rev().map(|at| line[at % count]);
    let ways = [(is_onward, Vec::from_iter(onward)), (!is_onward, Vec::from_iter(back))];
    ways.into_iter()
        .filter(|way| way.0 || is_loop)
        .map(|way| [vec![first], way.1, vec![last]].concat())
        .collect()
}

impl Redraw {
    /// Takes the line that lies most nearly along the path, and a stroke sooner than the edge of a fill. Nothing if none
    /// lies within `radius` of it on average.
    pub fn new(forms: impl Iterator<Item = Form>, path: &[DVec2], radius: f64) -> Option<Self> {
        let new = evenly(Some(path).filter(|path| length_through(path) > 2.0)?);
        let ends = [new[0], new[PLACES - 1]];
        let candidates = forms.flat_map(|form| match form {
            Form::Stroke(_) => {
                Vec::from_iter(stretches(form.positions(), false, ends).into_iter().map(|line| (1.0, line)))
            }
            Form::Fill(fill) => fill
                .contours
                .iter()
                .flat_map(|contour| stretches(contour.clone(), true, ends))
                .map(|line| (1.2, line))
                .collect(),
        });
        let costs = candidates.map(|(bias, line)| {
            let old = evenly(&line);
            (
                bias * old.iter().zip(&new).map(|(old, new)| old.distance(*new)).sum::<f64>() / PLACES as f64,
                old,
            )
        });
        let (_, old) = costs.filter(|(cost, _)| *cost < radius).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Self { shifts: new.iter().zip(&old).map(|(new, old)| new - old).collect(), old, radius })
    }

    pub fn shift(&self, point: DVec2) -> DVec2 {
        let place = nearest_on(segments(&self.old), point).expect("the line has places");
        self.shifts[place.index].lerp(self.shifts[place.index + 1], place.t)
            * smoothstep((1.0 - place.distance / self.radius) / (1.0 - CORE))
    }
}
