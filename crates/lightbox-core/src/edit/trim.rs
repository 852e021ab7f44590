//! The erasers that take whole strokes, or a stroke as far as its next crossings.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::Id;
use crate::document::{Form, Mark};
use crate::geometry::Segment;
use crate::query::{Ink, Rub};
use crate::skin::stroke_piece;

/// A leftover shorter than this many segments is no stroke at all.
const LEAST_PIECE: f64 = 1e-6;

/// The marks without the strokes that `rub` touches. `posed` goes with `marks`, and has nothing for one that is out of reach.
pub(super) fn without_touched(marks: &[Arc<Mark>], posed: &[Option<Form>], rub: &Rub) -> Vec<Arc<Mark>> {
    let is_touched = |form: &Form| matches!(form, Form::Stroke(_)) && rub.touches(form);
    marks
        .iter()
        .zip(posed)
        .filter(|(_, form)| !form.as_ref().is_some_and(is_touched))
        .map(|(mark, _)| mark.clone())
        .collect()
}

/// The marks with each stretch between crossings gone, if `rub` touches it.
pub(super) fn trimmed(marks: &[Arc<Mark>], posed: &[Option<Form>], rub: &Rub) -> Vec<Arc<Mark>> {
    let mut taken: FxHashSet<Id> = marks.iter().map(|mark| mark.id.clone()).collect();
    let mut kept = Vec::new();
    for (index, (mark, form)) in marks.iter().zip(posed).enumerate() {
        let (Form::Stroke(stroke), Some(Form::Stroke(shown))) =
            (&mark.form, form.as_ref().filter(|form| rub.touches(form)))
        else {
            kept.push(mark.clone());
            continue;
        };
        let ink = Ink::of(shown);
        let mut stops = crossings(&ink, index, posed);
        stops.extend([0.0, (stroke.len() - 1) as f64]);
        stops.sort_by(f64::total_cmp);
        // Only the nearest place of each touch counts, or rubbing beside a crossing would take both sides.
        let rubbed = rub.nearest_places(&ink);
        let is_rubbed = |ends: &[f64]| rubbed.iter().any(|along| (ends[0]..=ends[1]).contains(along));
        let stretches: Vec<_> = stops.windows(2).map(|ends| (ends[0], ends[1], is_rubbed(ends))).collect();
        let left = stretches
            .chunk_by(|a, b| a.2 == b.2)
            .filter(|run| !run[0].2)
            .map(|run| (run[0].0, run[run.len() - 1].1));
        for (number, (from, to)) in left.filter(|(from, to)| to - from > LEAST_PIECE).enumerate() {
            let id = if number == 0 {
                mark.id.clone()
            } else {
                Id::fresh(&format!("{}.", mark.id), 2, |id| taken.contains(id))
            };
            taken.insert(id.clone());
            let piece_of = mark.piece_of.clone().or_else(|| Some(mark.id.clone()));
            kept.push(Arc::new(Mark { id, piece_of, ..stroke_piece(mark, stroke, from, to) }));
        }
    }
    kept
}

/// Where along `ink`, which is that of `posed[own]`, any stroke crosses it or ends on it.
fn crossings(ink: &Ink, own: usize, posed: &[Option<Form>]) -> Vec<f64> {
    let (bounds, mut found) =
        (posed[own].as_ref().map_or(crate::geometry::Rect::EMPTY, Form::bounds), Vec::new());
    for (index, form) in posed.iter().enumerate() {
        let Some(form @ Form::Stroke(other)) = form else { continue };
        if !form.may_reach(bounds) {
            continue;
        }
        let other = Ink::of(other);
        let mut lines: Vec<(f64, Segment)> =
            other.steps().map(|[from, to]| (from.along, Segment(from.position, to.position))).collect();
        // A line that stops just short of another, as a trimmed one does, still ends on it.
        let overshoot = |inner: &crate::query::Spot, end: &crate::query::Spot| {
            let beyond = (end.position - inner.position).normalize_or_zero() * (2.0 * end.radius + 1.0);
            (end.along, Segment(end.position, end.position + beyond))
        };
        if index != own {
            lines.extend(other.steps().next().map(|[first, next]| overshoot(next, first)));
            lines.extend(other.steps().last().map(|[before, last]| overshoot(before, last)));
        }
        lines.retain(|(_, line)| line.bounds().overlaps(bounds));
        for [from, to] in ink.steps() {
            let (step, is_apart) =
                (Segment(from.position, to.position), |along: f64| index != own || along > to.along);
            let near = lines
                .iter()
                .filter(|(along, line)| is_apart(*along) && line.bounds().overlaps(step.bounds()));
            for (along, line) in near.filter(|(_, line)| index != own || line.0 != step.1) {
                if let Some(t) = step.crossing(*line) {
                    found.push(from.along + (to.along - from.along) * t);
                    found.extend((index == own).then_some(*along));
                }
            }
        }
    }
    found
}
