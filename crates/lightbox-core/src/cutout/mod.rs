//! A drawing as cut-outs, for engines that cannot re-stamp: each is some marks that one textured mesh can move.

mod field;
mod mesh;

use std::sync::Arc;

use field::{Field, samples};
pub use mesh::Mesh;

use crate::document::{Drawing, Mark, Showing};
use crate::evaluate::{Frame, baked};
use crate::geometry::Rect;
use crate::{Document, Id};

/// Past so many cut-outs of one kind, a mark joins the one that it suits best, whatever that does to the order.
const MOST_ALIKE: usize = 12;

pub struct Cutout {
    /// Bottom first. They share a symbol and fade alike.
    pub marks: Vec<Mark>,
    /// A bone whose depth it has on every frame. Nothing for unbound art.
    pub bone: Option<Id>,
    /// Whether a mark was put out of its order to get here.
    pub is_crowded: bool,
    /// Which depths it has over the frames, as a place among those that any bone has.
    course: usize,
    field: Field,
}

impl Cutout {
    pub fn bounds(&self) -> Rect {
        self.marks.iter().map(|mark| mark.form.bounds()).fold(Rect::EMPTY, Rect::union)
    }

    /// Its marks as they are stored, alone and with nothing to move or hide them.
    pub fn picture(&self) -> Document {
        Document::of_marks(self.marks.iter().map(|mark| Mark {
            piece_of: mark.piece_of.clone(),
            ..Mark::new(mark.id.clone(), mark.form.clone())
        }))
    }

    fn is_alike(&self, mark: &Mark, course: usize) -> bool {
        let look = |mark: &Mark| {
            let fades =
                mark.fixes.iter().filter(|fix| fix.fade != 0.0).map(|fix| (fix.stop.clone(), fix.fade));
            (mark.weights.is_some(), mark.latent, mark.symbol.clone(), Vec::from_iter(fades))
        };
        self.course == course && look(&self.marks[0]) == look(mark)
    }
}

/// The cut-outs of a drawing, in the order in which those of equal depth are painted. `showings` are those of all the
/// frames that will be played, and `cell` is about how many pixels apart a mesh's vertices will lie.
pub fn cutouts(drawing: &Drawing, rest: &Frame, showings: &[Arc<Showing>], cell: f64) -> Vec<Cutout> {
    let flat = drawing.frozen.then(|| baked(drawing, rest, drawing.id.clone()));
    let drawing = flat.as_ref().unwrap_or(drawing);
    let (bones, posing) = (&rest.document.armature.bones, rest.posing(drawing));
    let depths = |bone: Option<&Id>| {
        Vec::from_iter(
            [&rest.showing].into_iter().chain(showings).map(|own| bone.map_or(0.0, |bone| own.depth(bone))),
        )
    };
    let mut courses = Vec::from_iter(
        bones.iter().map(|bone| Some(&bone.id)).chain([None]).map(|bone| (depths(bone), bone)),
    );
    courses.sort_by(|a, b| a.0.partial_cmp(&b.0).expect("depths are numbers"));
    let same = courses.chunk_by(|a, b| a.0 == b.0).enumerate();
    let course_of = rustc_hash::FxHashMap::from_iter(
        same.flat_map(|(course, all)| all.iter().map(move |own| (own.1, course))),
    );
    let mut cutouts: Vec<Cutout> = Vec::new();
    for mark in &drawing.marks {
        let bones =
            mark.weights.as_ref().map_or(vec![None], |weights| weights.bones().iter().map(Some).collect());
        let split = posing.split(mark, &Vec::from_iter(bones.iter().map(|bone| course_of[bone] as f64)));
        for (piece, bone) in split.marks(mark).into_iter().zip(split.bones()) {
            add(&mut cutouts, piece, bones[bone], course_of[&bones[bone]], cell);
        }
    }
    cutouts
}

/// A mark joins the latest cut-out that moves as it does, unless it lies over a later one.
fn add(cutouts: &mut Vec<Cutout>, mark: Mark, bone: Option<&Id>, course: usize, cell: f64) {
    let samples = samples(&mark, cell);
    let (mut alike, mut is_covered) = (Vec::new(), false);
    for (place, other) in cutouts.iter().enumerate().rev().filter(|(_, other)| other.course == course) {
        let (is_near, clashes) = other.field.meets(&samples);
        if other.is_alike(&mark, course) {
            alike.push((clashes, is_covered, place));
            if clashes == 0 && !is_covered {
                break;
            }
        }
        is_covered |= is_near;
    }
    let best = alike
        .iter()
        .min_by_key(|own| (own.0, own.1))
        .filter(|own| (own.0, own.1) == (0, false) || alike.len() >= MOST_ALIKE);
    if best.is_none() {
        cutouts.push(Cutout {
            marks: Vec::new(),
            bone: bone.cloned(),
            is_crowded: false,
            course,
            field: Field::new(cell),
        });
    }
    let place = best.map_or(cutouts.len() - 1, |own| own.2);
    cutouts[place].is_crowded |= best.is_some_and(|own| own.1 || own.0 > 0);
    cutouts[place].field.extend(samples);
    cutouts[place].marks.push(mark);
}
