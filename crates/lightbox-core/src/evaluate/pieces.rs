//! Puts a drawing's shapes in painting order, so that the pieces of a cut mark composite as it did.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Figure, Item, Shape};
use crate::Id;

/// How far apart two pieces can be and still share a pixel of antialiasing, when the view is zoomed out.
const TOUCHING: f64 = 64.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Whole<'a> {
    /// Marks that were cut from one. They may since have been moved or recoloured.
    Named(&'a Id),
    /// The mark at this place in the drawing.
    Split(usize),
}

/// A mark, or the part of one that lies at one depth.
pub(super) struct Piece<'a> {
    /// Its mark's place in the drawing.
    pub mark: usize,
    /// What it shares with the other pieces of the same mark, if there are any.
    pub whole: Option<Whole<'a>>,
    pub depth: f64,
    pub shape: Arc<Shape>,
}

/// The pieces come bottom first, and the items front first.
pub(super) fn items(pieces: Vec<Piece>) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::with_capacity(pieces.len() * 3 / 2);
    // The places in `items` of the pieces so far.
    let mut in_front: FxHashMap<Whole, SmallVec<[usize; 2]>> = FxHashMap::default();
    in_front.reserve(pieces.iter().filter(|piece| piece.whole.is_some()).count() / 2);
    let mut rest = pieces.into_iter().rev().peekable();
    while let Some(Piece { whole, shape, .. }) = rest.next() {
        let Some(whole) = whole else {
            items.push(Item { shape, joins: false, painted: false });
            continue;
        };
        let mut neighbours = SmallVec::<[_; 2]>::from_iter([shape]);
        while let Some(next) =
            rest.next_if(|next| next.whole == Some(whole) && paint_alike(&next.shape, &neighbours[0]))
        {
            neighbours.push(next.shape);
        }
        let (painted, first) = (in_front.entry(whole).or_default(), items.len());
        for &place in &*painted {
            let front = &items[place].shape;
            let touches = |own: &Arc<Shape>| {
                paint_alike(own, front) && own.bounds.grown(TOUCHING).overlaps(front.bounds)
            };
            if matches!(whole, Whole::Split(_)) || neighbours.iter().any(touches) {
                items.push(Item { shape: front.clone(), joins: items.len() > first, painted: true });
            }
        }
        painted.extend((items.len()..items.len() + neighbours.len()).rev());
        for shape in neighbours.into_iter().rev() {
            items.push(Item { shape, joins: items.len() > first, painted: false });
        }
    }
    items
}

fn paint_alike(a: &Shape, b: &Shape) -> bool {
    match (&a.figure, &b.figure) {
        (Figure::Stamps(a), Figure::Stamps(b)) => a.color == b.color && a.walk.brush == b.walk.brush,
        (Figure::Region(a), Figure::Region(b)) => a.paint == b.paint,
        _ => false,
    }
}
