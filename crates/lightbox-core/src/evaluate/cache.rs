//! What an evaluator keeps between evaluations. Entries are keyed on the identity of their inputs, which
//! they hold, so an address is never reused while it is a key.

use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::pieces::{Piece, Whole};
use super::{Figure, Shape, Stamps, address};
use crate::Color;
use crate::brush::Walk;
use crate::document::{Drawing, Form, Mark, Stroke};
use crate::memory::fetch;
use crate::skin::{Posing, Split};
use smallvec::SmallVec;

/// The most bytes of walks that are kept although the last picture did not show them.
const IDLE_WALK_BYTES: usize = 128 << 20;
/// Idle walks are looked over each time that this many bytes have been added.
const BYTES_BETWEEN_TRIMS: usize = 8 << 20;

/// The shapes of the drawing that one layer last showed.
#[derive(Default)]
pub(super) struct LayerCache {
    slots: Vec<Slot>,
    posing: Posing,
    forgotten: bool,
}

struct Slot {
    mark: Arc<Mark>,
    /// Nothing until it has been posed.
    split: Option<Split>,
    /// The pieces of a stroke as they are stored, if it has several.
    cut: Vec<Form>,
    /// The depth and the shape of each piece. A mark that does not show has none.
    pieces: SmallVec<[(f64, Arc<Shape>); 2]>,
}

/// Asks for what the next slots will read. Each step follows pointers that the one before it fetched.
fn look_ahead(ahead: &[Slot]) {
    fn one<T>(value: &T) {
        fetch(std::slice::from_ref(value))
    }
    let stroke = |steps: usize| {
        ahead.get(steps).and_then(|slot| {
            if let Form::Stroke(stroke) = &slot.mark.form { Some((slot, stroke)) } else { None }
        })
    };
    if let Some(slot) = ahead.get(2) {
        one(&*slot.mark);
        slot.pieces.iter().for_each(|piece| one(&*piece.1));
    }
    if let Some((slot, stroke)) = stroke(1) {
        one(&*stroke.seed);
        fetch(&slot.mark.fixes);
        slot.stamps().for_each(|stamps| one(&*stamps.walk));
        fetch(&slot.cut);
    }
    if let Some((slot, stroke)) = stroke(0) {
        stroke.placed.as_ref().map_or_else(|| fetch(&stroke.seed.points), |placed| fetch(placed));
        slot.mark.weights.iter().for_each(|weights| fetch(weights.rows()));
        slot.mark.fixes.iter().for_each(|fix| fetch(&fix.shifts));
        for stamps in slot.stamps() {
            fetch(&stamps.walk.lengths);
            fetch(&stamps.walk.spans);
            fetch(&stamps.points[..1]);
        }
    }
}

impl Slot {
    fn stamps(&self) -> impl Iterator<Item = &Stamps> {
        self.pieces.iter().filter_map(|piece| {
            if let Figure::Stamps(stamps) = &piece.1.figure { Some(stamps) } else { None }
        })
    }

    fn refresh(&mut self, posing: &Posing, is_stale: bool, walks: &WalkCache) {
        let (mark, depths) = (&*self.mark, posing.depths(&self.mark));
        let is_cut_anew =
            self.split.take_if(|split| !split.holds_for(&depths)).is_some() || self.split.is_none();
        let split = self.split.get_or_insert_with(|| posing.split(mark, &depths));
        if !is_stale && !is_cut_anew {
            return self
                .pieces
                .iter_mut()
                .zip(split.bones())
                .for_each(|(piece, bone)| piece.0 = depths[bone]);
        }
        let mut old = std::mem::take(&mut self.pieces).into_iter().filter(|_| !is_cut_anew);
        let mut walk = |stroke: &Stroke| match old.next().as_ref().map(|old| &old.1.figure) {
            Some(Figure::Stamps(stamps)) if stamps.color == stroke.color => stamps.walk.clone(),
            _ => walks.get(stroke),
        };
        if is_cut_anew {
            let is_cut = split.bones().len() > 1 && matches!(mark.form, Form::Stroke(_));
            self.cut = if is_cut { split.forms(mark.form.clone()).into_vec() } else { Vec::new() };
        }
        if let Some((whole, points)) = posing.plain_points(mark) {
            for (index, (points, bone)) in split.points(points).zip(split.bones()).enumerate() {
                let stroke = if let Some(Form::Stroke(piece)) = self.cut.get(index) { piece } else { whole };
                self.pieces.push((depths[bone], Arc::new(Shape::of_stroke(stroke, points, walk(stroke)))));
            }
            return;
        }
        for (form, bone) in
            posing.painted(mark).into_iter().flat_map(|form| split.forms(form)).zip(split.bones())
        {
            let shape = match form {
                Form::Stroke(stroke) => Shape::of_stroke(&stroke, stroke.points(), walk(&stroke)),
                Form::Fill(fill) => Shape::of_fill(fill),
            };
            self.pieces.push((depths[bone], Arc::new(shape)));
        }
    }
}

impl LayerCache {
    pub fn forget_poses(&mut self) {
        self.forgotten = true;
    }

    /// The pieces of the marks of `drawing`, in the order of its list.
    pub fn update<'d>(&mut self, drawing: &'d Drawing, posing: Posing, walks: &WalkCache) -> Vec<Piece<'d>> {
        self.align(&drawing.marks);
        let before = std::mem::replace(&mut self.posing, posing);
        let (now, forgotten) = (&self.posing, std::mem::take(&mut self.forgotten));
        let is_same = !forgotten && before == *now;
        let refresh = |slots: &mut [Slot]| {
            for at in 0..slots.len() {
                if !is_same || slots[at].split.is_none() {
                    look_ahead(&slots[at + 1..]);
                    let is_stale = forgotten || before.differs(now, &slots[at].mark);
                    slots[at].refresh(now, is_stale, walks);
                }
            }
        };
        // Waking other threads costs more than one new stroke does.
        if is_same && self.slots.iter().filter(|slot| slot.split.is_none()).count() < 4 {
            refresh(&mut self.slots);
        } else {
            let size = self.slots.len().div_ceil(8 * rayon::current_num_threads()).max(1);
            self.slots.par_chunks_mut(size).for_each(refresh);
        }
        let mut pieces = Vec::with_capacity(self.slots.len());
        for (index, (slot, mark)) in self.slots.iter().zip(&drawing.marks).enumerate() {
            let whole = mark
                .piece_of
                .as_ref()
                .map(Whole::Named)
                .or((slot.pieces.len() > 1).then_some(Whole::Split(index)));
            pieces.extend(slot.pieces.iter().map(|(depth, shape)| Piece {
                mark: index,
                whole,
                depth: *depth,
                shape: shape.clone(),
            }));
        }
        pieces
    }

    /// Makes one slot for each mark, keeping the shapes of the marks that were here before.
    fn align(&mut self, marks: &[Arc<Mark>]) {
        let kept =
            self.slots.iter().zip(marks).take_while(|(slot, mark)| Arc::ptr_eq(&slot.mark, mark)).count();
        let mut others: FxHashMap<usize, Slot> =
            self.slots.drain(kept..).map(|slot| (address(&slot.mark), slot)).collect();
        let slot = |mark: &Arc<Mark>| {
            others.remove(&address(mark)).unwrap_or_else(|| Slot {
                mark: mark.clone(),
                split: None,
                cut: Vec::new(),
                pieces: SmallVec::new(),
            })
        };
        self.slots.extend(marks[kept..].iter().map(slot));
    }
}

/// Seed path, brush and knots by address; the colour, where dabs carry it; and whether they have details.
type WalkKey = ([usize; 3], Option<Color>, bool);

/// Dabs in bind space, shared by every pose and every baked copy of a stroke.
#[derive(Default)]
pub(super) struct WalkCache(Mutex<Walks>);

#[derive(Default)]
struct Walks {
    /// Each with the count of requests when it was last asked for.
    entries: FxHashMap<WalkKey, (Arc<Walk>, u64)>,
    requests: u64,
    added_bytes: usize,
}

impl WalkCache {
    fn get(&self, stroke: &Stroke) -> Arc<Walk> {
        let erased = !stroke.erasures.is_empty();
        let inputs =
            [address(&stroke.seed), address(&stroke.brush), stroke.knots.as_ref().map_or(0, address)];
        let key = (inputs, stroke.brush.is_tinted().then_some(stroke.color), erased);
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let request = {
            let walks = &mut *lock();
            walks.requests += 1;
            if let Some((walk, used)) = walks.entries.get_mut(&key) {
                *used = walks.requests;
                return walk.clone();
            }
            walks.requests
        };
        let walk = Arc::new(Walk::new(stroke, erased));
        let mut walks = lock();
        walks.added_bytes += walk.bytes();
        walks.entries.insert(key, (walk.clone(), request));
        walk
    }

    /// Drops the walks of strokes that no longer exist, then the idle ones that were used longest ago.
    pub fn trim(&mut self) {
        let walks = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        if walks.added_bytes < BYTES_BETWEEN_TRIMS {
            return;
        }
        walks.added_bytes = 0;
        walks.entries.retain(|_, (walk, _)| walk.has_owner());
        let idle = walks.entries.iter().filter(|(_, (walk, _))| Arc::strong_count(walk) == 1);
        let mut idle: Vec<_> = idle.map(|(key, (walk, used))| (*used, walk.bytes(), *key)).collect();
        idle.sort_unstable_by_key(|&(used, ..)| std::cmp::Reverse(used));
        let mut total = 0;
        for (_, bytes, key) in idle {
            total += bytes;
            if total > IDLE_WALK_BYTES {
                walks.entries.remove(&key);
            }
        }
    }
}
