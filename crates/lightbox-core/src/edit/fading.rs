//! Turns erasing, deleting and recolouring into changes that hold at one stop alone.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Id;
use crate::document::{Form, Mark};
use crate::geometry::contour;
use crate::skin::{Posing, fill_piece};

/// In square pixels. Less is a rounding error.
const LEAST_BITE: f64 = 1e-3;

/// The marks `after` an edit, with its changes made to hold at one stop alone.
pub(super) fn kept_for_other_stops(
    stop: &Id,
    before: &[Arc<Mark>],
    after: Vec<Arc<Mark>>,
    is_recolouring: bool,
    posing: &Posing,
) -> Vec<Arc<Mark>> {
    let old = FxHashMap::from_iter(before.iter().map(|mark| (&mark.id, mark)));
    let mut taken = FxHashSet::from_iter(before.iter().chain(&after).map(|mark| mark.id.clone()));
    let faded = |mark: &Mark| {
        let (shown, mut mark) = (posing.showing.fading(mark).max(0.0), mark.clone());
        mark.change_fix(stop, |fix| fix.fade -= shown);
        (!mark.is_lost()).then(|| Arc::new(mark))
    };
    let staying = FxHashSet::from_iter(after.iter().map(|mark| mark.id.clone()));
    let (mut gone, mut marks) =
        (before.iter().enumerate().filter(|(_, mark)| !staying.contains(&mark.id)).peekable(), Vec::new());
    let mut passed = 0;
    for mark in after {
        while let Some((_, mark)) = gone.next_if(|&(place, _)| place <= passed) {
            marks.extend(faded(mark));
            passed += 1;
        }
        passed += usize::from(old.contains_key(&mark.id));
        match old.get(&mark.id) {
            Some(&old) if *old == mark => marks.push(old.clone()),
            Some(&old) if is_recolouring => {
                let mut old = Mark::clone(old);
                let tint = mark.form.color().filter(|&tint| old.form.color().is_some_and(|own| own != tint));
                old.change_fix(stop, |fix| fix.tint = tint);
                marks.push(Arc::new(old));
            }
            // A fill is cut in two, so that only the bite fades.
            Some(&old) if let Some(bite) = bite(old, &mark, posing) => {
                let bite = old.piece(bite, 2, &mut taken);
                marks.push(Arc::new(Mark { piece_of: bite.piece_of.clone(), ..Mark::clone(&mark) }));
                marks.extend(faded(&bite));
            }
            // What is left of a mark takes over from the whole of it.
            old => {
                let whole = old.and_then(|old| faded(old));
                let id = if whole.is_some() {
                    Id::fresh(&format!("{}.", mark.id), 2, |id| taken.contains(id))
                } else {
                    mark.id.clone()
                };
                taken.insert(id.clone());
                marks.extend(
                    whole
                        .into_iter()
                        .chain([Arc::new(only_at(stop, Mark { id, piece_of: None, ..Mark::clone(&mark) }))]),
                );
            }
        }
    }
    marks.extend(gone.filter_map(|(_, mark)| faded(mark)));
    marks
}

/// What erasing has taken from a fill.
fn bite(whole: &Mark, left: &Mark, posing: &Posing) -> Option<Mark> {
    let [whole, left] = [whole, left]
        .map(|mark| Mark { form: posing.shaped(mark).unwrap_or_else(|| mark.form.clone()), ..mark.clone() });
    let (Form::Fill(fill), Form::Fill(left)) = (&whole.form, &left.form) else { return None };
    let mut taken = contour::difference(&fill.contours, &left.contours);
    taken.retain(|own| contour::signed_area(own).abs() > LEAST_BITE);
    (!taken.is_empty()).then(|| posing.unshaped(fill_piece(&whole, fill, taken)))
}

pub(super) fn unfading(mut mark: Mark) -> Mark {
    Vec::from_iter(mark.fixes.iter().map(|fix| fix.stop.clone()))
        .iter()
        .for_each(|other| mark.change_fix(other, |fix| fix.fade = 0.0));
    Mark { latent: false, ..mark }
}

pub(super) fn only_at(stop: &Id, mark: Mark) -> Mark {
    let mut mark = unfading(mark);
    mark.change_fix(stop, |fix| fix.fade = 1.0);
    Mark { latent: true, ..mark }
}
