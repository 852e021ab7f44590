//! Turns a redrawn mark into a fix of the mark that it replaces.

use std::sync::Arc;

use glam::DVec3;

use super::matching::Matcher;
use super::path::mean;
use super::strands::{Morph, Place, morphs};
use crate::Id;
use crate::document::{Form, Mark, Stroke};
use crate::geometry::lerp;
use crate::skin::{Posing, subdivided, tinted};

/// The most pixels between the points of a mark that is to take another's shape.
const STEP: f64 = 4.0;
/// The most that a stroke is thickened or thinned, as a natural logarithm.
const WIDENING: f64 = 1.4;

/// The marks, with each that fades out at the stop moved onto one that fades in only there, if one is like it. `posing`
/// must show that stop.
pub(crate) fn matched_at(stop: &Id, marks: &[Arc<Mark>], posing: &Posing) -> Vec<Arc<Mark>> {
    let fade = |mark: &Mark| mark.fix(stop).map_or(0.0, |fix| fix.fade);
    let is_new = |mark: &Mark| {
        mark.latent && fade(mark) > 0.0 && mark.fixes.iter().all(|fix| fix.stop == *stop || fix.fade <= 0.0)
    };
    let is_old = |mark: &Mark| fade(mark) < 0.0 && posing.showing.fading(mark) <= 0.0;
    let [old, new] = [&is_old as &dyn Fn(&Mark) -> bool, &is_new]
        .map(|is_meant| Vec::from_iter((0..marks.len()).filter(|&at| is_meant(&marks[at]))));
    // A stroke that is partly erased at the stop has a copy there, and the two are meant to fade.
    let unerased = |own: &[usize], others: &[usize]| {
        let has_copy =
            |at: usize| others.iter().any(|&other| differ_by_erasing(&marks[at].form, &marks[other].form));
        Vec::from_iter(own.iter().copied().filter(|&at| !has_copy(at)))
    };
    let places = [unerased(&old, &new), unerased(&new, &old)];
    let dense =
        places.each_ref().map(|places| Vec::from_iter(places.iter().map(|&at| subdivided(&marks[at], STEP))));
    let shown = dense.each_ref().map(|marks| {
        Vec::from_iter(marks.iter().map(|mark| Mark { form: posing.form(mark), ..mark.clone() }))
    });
    let (matcher, mut result) =
        (Matcher::new([&shown[0], &shown[1]]), Vec::from_iter(marks.iter().cloned().map(Some)));
    for pair in
        matcher.pairs(std::iter::empty()).iter().filter(|pair| pair.marks.iter().all(|side| !side.is_empty()))
    {
        let morphs = morphs(pair, &matcher);
        // A loop cannot open, nor a fill gain a hole, while it keeps its own points.
        let is_unfit = |morph: &Morph| {
            morph.carrier == 1 && pair.marks[1].len() == 1
                || morph.strands.iter().any(|strand| strand.places[0].is_empty())
        };
        if morphs.iter().any(is_unfit) {
            continue;
        }
        for &from in &pair.marks[0] {
            let shifts =
                shifts(morphs.iter().filter(|morph| morph.marks[0] == from), &shown[0][from].form, &shown[1]);
            let mut mark = posing.reshaped(dense[0][from].clone(), shifts, Some(stop));
            let tint = tinted(&shown[1][pair.marks[1][0]], &posing.showing)
                .filter(|&tint| mark.form.color().is_some_and(|own| own != tint));
            mark.change_fix(stop, |fix| (fix.fade, fix.tint) = (0.0, tint));
            result[places[0][from]] = Some(Arc::new(mark));
        }
        pair.marks[1].iter().for_each(|&to| result[places[1][to]] = None);
    }
    result.into_iter().flatten().collect()
}

fn differ_by_erasing(own: &Form, other: &Form) -> bool {
    let (Form::Stroke(own), Form::Stroke(other)) = (own, other) else { return false };
    let range = |stroke: &Stroke| [stroke.knot(0), stroke.knot(stroke.len() - 1)];
    own.seed == other.seed && (own.erasures != other.erasures || range(own) != range(other))
}

/// What takes each point of a form to where its morphs lead.
fn shifts<'a>(morphs: impl Iterator<Item = &'a Morph>, form: &Form, targets: &[Mark]) -> Vec<DVec3> {
    let points = form.positions();

    let width = |form: &Form, Place(from, to, t): Place| {
        let Form::Stroke(stroke) = form else { return 1.0 };
        lerp(stroke.half_width_near(from), stroke.half_width_near(to), t)
    };
    // By the place along the form.
    let mut goals: Vec<(f64, DVec3)> = Vec::new();
    for morph in morphs {
        let target = &targets[morph.marks[1]].form;
        let ends = target.positions();
        for [own, other] in morph.strands.iter().map(|strand| &strand.places) {
            let shrunk = mean(&Vec::from_iter(own.iter().map(|place| place.on(&points)))).extend(0.0);
            let goal = |at: usize| {
                other.get(at).map_or(shrunk, |&to| {
                    to.on(&ends).extend(
                        libm::log(width(target, to) / width(form, own[at])).clamp(-WIDENING, WIDENING),
                    )
                })
            };
            goals.extend(own.iter().enumerate().map(|(at, place)| (place.0 as f64 + place.2, goal(at))));
        }
    }
    goals.sort_by(|a, b| a.0.total_cmp(&b.0));
    let goal_at = |along: f64| {
        let next = goals.partition_point(|goal| goal.0 < along);
        let [(since, from), (until, to)] = [goals[next.saturating_sub(1)], goals[next.min(goals.len() - 1)]];
        if until > since { from.lerp(to, (along - since) / (until - since)) } else { to }
    };
    points.iter().enumerate().map(|(at, point)| goal_at(at as f64) - point.extend(0.0)).collect()
}
