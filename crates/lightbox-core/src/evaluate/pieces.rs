//! Puts a drawing's shapes in painting order, so that the pieces of a cut mark composite as it did.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Figure, Item, Shape};
use crate::Id;
use crate::document::Mark;

/// How far apart two pieces can be and still share a pixel of antialiasing, when the view is zoomed out.
const TOUCHING: f64 = 64.0;

/// `shapes` go with `marks`, bottom first. The items come front first.
pub(super) fn items(marks: &[Arc<Mark>], shapes: Vec<Arc<Shape>>) -> Vec<Item> {
    let mut items = Vec::with_capacity(shapes.len());
    let mut in_front: FxHashMap<&Id, Vec<Arc<Shape>>> = FxHashMap::default();
    let mut rest = marks.iter().zip(shapes).rev().peekable();
    while let Some((mark, shape)) = rest.next() {
        let Some(whole) = &mark.piece_of else {
            items.push(Item { shape, joins: false, painted: false });
            continue;
        };
        let mut neighbours = vec![shape];
        while let Some((_, next)) =
            rest.next_if(|(next, shape)| next.piece_of == mark.piece_of && paint_alike(shape, &neighbours[0]))
        {
            neighbours.push(next);
        }
        let painted = in_front.entry(whole).or_default();
        let matters = |front: &&Arc<Shape>| {
            neighbours
                .iter()
                .any(|own| paint_alike(own, front) && own.bounds.grown(TOUCHING).overlaps(front.bounds))
        };
        let group = (painted.iter().filter(matters).map(|shape| (shape, true)))
            .chain(neighbours.iter().rev().map(|shape| (shape, false)));
        items.extend(group.enumerate().map(|(at, (shape, painted))| Item {
            shape: shape.clone(),
            joins: at > 0,
            painted,
        }));
        painted.append(&mut neighbours);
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
