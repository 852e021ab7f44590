//! Drawn fixes, applied where a mark is stored.

use std::sync::Arc;

use glam::{DAffine2, DMat2, DVec2, DVec3, Vec2, Vec4};

use crate::Color;
use crate::document::{Fill, Form, Mark, Placed, Showing, Stroke};

/// Inherited fixes are read from at most about this many points.
const MOST_DONORS: usize = 4000;
/// They are evened out over at least so many pixels, or over the new mark, so that it keeps its shape.
const SMOOTHING: f64 = 30.0;
/// Donors must spread over more than so many square pixels to count as stretching.
const STIFFNESS: f64 = 100.0;

/// The form with each point shifted, as `Fix::shifts` says. A stroke's dabs turn as its line does. The opposite shifts undo it.
pub(crate) fn displaced(form: &Form, shifts: &[DVec3]) -> Form {
    match form {
        Form::Stroke(stroke) => {
            Form::Stroke(Stroke { placed: Some(displaced_points(stroke, |at| shifts[at])), ..stroke.clone() })
        }
        Form::Fill(fill) => {
            let mut contours = fill.contours.to_vec();
            contours.iter_mut().flatten().zip(shifts).for_each(|(point, shift)| *point += shift.truncate());
            let paint = fill.paint.transformed(|| best_fit(&fill.contours.concat(), shifts));
            Form::Fill(Fill { contours: contours.into(), paint })
        }
    }
}

pub(super) fn displaced_points(stroke: &Stroke, shift_at: impl Fn(usize) -> DVec3) -> Arc<[Placed]> {
    let (mut placed, last) = (stroke.points(), stroke.len() - 1);
    let points = Arc::make_mut(&mut placed);
    let mut after = (points[0].position, shift_at(0));
    let mut before = after;
    for index in 0..=last {
        let (next, shift) = (last.min(index + 1), after.1);
        after = (points[next].position, shift_at(next));
        let (point, was, more) =
            (&mut points[index], (after.0 - before.0).as_vec2(), (after.1 - before.1).truncate().as_vec2());
        before = (point.position, shift);
        point.position += shift.truncate();
        if more != Vec2::ZERO {
            let turn = Vec2::new(was.dot(was + more), was.perp_dot(more)).rotate(point.turn);
            point.turn = if turn.length_squared() > 1e-9 { turn } else { point.turn };
        }
        if shift.z != 0.0 {
            point.width *= libm::exp(shift.z) as f32;
        }
    }
    super::lbs::normalize_turns(points);
    placed
}

/// The affine map that comes nearest to shifting the points so.
fn best_fit(points: &[DVec2], shifts: &[DVec3]) -> DAffine2 {
    let middle = points.iter().sum::<DVec2>() / points.len() as f64;
    let mean = shifts.iter().sum::<DVec3>().truncate() / points.len() as f64;
    let moment = |of: &dyn Fn(usize) -> DVec2| -> DMat2 {
        points
            .iter()
            .map(|point| point - middle)
            .enumerate()
            .map(|(at, off)| DMat2::from_cols(of(at) * off.x, of(at) * off.y))
            .sum()
    };
    let stretch = moment(&|at| shifts[at].truncate() - mean)
        * (moment(&|at| points[at] - middle) + DMat2::IDENTITY * 1e-3).inverse();
    DAffine2::from_mat2_translation(DMat2::IDENTITY + stretch, mean - stretch * middle)
}

/// For a control point, the sum of the mark's shifts, each by how much its stop counts. Nothing if none does.
pub(super) fn summed_shift<'m>(
    mark: &'m Mark,
    showing: &Showing,
) -> Option<impl Fn(usize) -> DVec3 + use<'m>> {
    let shifting = mark.fixes.iter().filter(|fix| !fix.shifts.is_empty());
    let mut live = shifting.filter_map(|fix| Some((&fix.shifts[..], *showing.stops.get(&fix.stop)?)));
    let (first, rest) = (live.next()?, smallvec::SmallVec::<[_; 3]>::from_iter(live));
    Some(move |at: usize| {
        rest.iter().fold(first.0[at] * first.1, |sum, (shifts, weight)| sum + shifts[at] * weight)
    })
}

/// The same for all of them.
pub(crate) fn summed_shifts(mark: &Mark, showing: &Showing) -> Option<Vec<DVec3>> {
    summed_shift(mark, showing).map(|shift| (0..mark.form.point_count()).map(shift).collect())
}

/// The mark's flat colour, with its tints.
pub(crate) fn tinted(mark: &Mark, showing: &Showing) -> Option<Color> {
    let own = mark.form.color()?.to_unit();
    let tints = mark
        .fixes
        .iter()
        .filter_map(|fix| Some((fix.tint?.to_unit() - own) * showing.weight(&fix.stop) as f32));
    Some(Color::from_unit(tints.fold(own, |sum, tint| sum + tint).clamp(Vec4::ZERO, Vec4::ONE)))
}

/// Gives a new mark the shifts of the donors round it, so that it goes along with them. The mark lies as the donors do
/// once their fixes are applied.
pub(super) fn inherit(mark: &mut Mark, donors: &[&Arc<Mark>], showing: &Showing) {
    let mut stops = Vec::from_iter(
        donors
            .iter()
            .flat_map(|donor| &donor.fixes)
            .filter(|fix| !fix.shifts.is_empty())
            .map(|fix| &fix.stop),
    );
    stops.sort();
    stops.dedup();
    if stops.is_empty() {
        return;
    }
    let step = donors.iter().map(|donor| donor.form.point_count()).sum::<usize>() / MOST_DONORS + 1;
    let mut sources: Vec<(DVec2, Vec<DVec3>)> = Vec::new();
    for donor in donors {
        let points = summed_shifts(donor, showing)
            .map_or(donor.form.clone(), |shifts| displaced(&donor.form, &shifts))
            .positions();
        let shift =
            |stop, at: usize| donor.fix(stop).and_then(|fix| fix.shifts.get(at).copied()).unwrap_or_default();
        sources.extend(
            points
                .into_iter()
                .enumerate()
                .step_by(step)
                .map(|(at, point)| (point, stops.iter().map(|stop| shift(stop, at)).collect())),
        );
    }
    // Moving least squares: at each point, the even stretch that best fits the donors near it.
    let smoothing = SMOOTHING.max(mark.form.bounds().size().length() / 2.0).powi(2);
    let shifts_at = |point: DVec2| {
        let nearness = Vec::from_iter(
            sources.iter().map(|(source, _)| (source.distance_squared(point) / smoothing + 1.0).powi(-3)),
        );
        let total: f64 = nearness.iter().sum();
        let near = || sources.iter().zip(nearness.iter().map(|near| near / total));
        let middle: DVec2 = near().map(|((source, _), share)| source * share).sum();
        let spread: DMat2 = near()
            .map(|((source, _), share)| (source - middle, share))
            .map(|(off, share)| DMat2::from_cols(off * off.x, off * off.y) * share)
            .sum();
        // Across donors that lie in a line, nothing stretches.
        let (lean, mut sums) = (
            (spread + DMat2::IDENTITY * STIFFNESS).inverse() * (point - middle),
            vec![DVec2::ZERO; stops.len()],
        );
        for ((source, shifts), share) in near() {
            sums.iter_mut().zip(shifts).for_each(|(sum, shift)| {
                *sum += shift.truncate() * share * (1.0 + lean.dot(source - middle))
            });
        }
        Vec::from_iter(sums.into_iter().map(|sum| ((sum * 100.0).round() / 100.0).extend(0.0)))
    };
    let shifts = Vec::from_iter(mark.form.positions().into_iter().map(shifts_at));
    stops
        .iter()
        .enumerate()
        .for_each(|(index, stop)| mark.shift_at(stop, shifts.iter().map(|own| own[index])));
}
