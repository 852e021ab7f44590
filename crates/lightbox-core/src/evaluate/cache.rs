//! What an evaluator keeps between evaluations. Entries are keyed on the identity of their inputs, which
//! they hold, so an address is never reused while it is a key.

use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Figure, Shape, address};
use crate::Color;
use crate::brush::Walk;
use crate::document::{Drawing, Mark, Stroke};
use crate::rig::Skeleton;
use crate::skin;

/// The most bytes of walks that are kept although the last picture did not show them.
const IDLE_WALK_BYTES: usize = 128 << 20;
/// Idle walks are looked over each time that this many bytes have been added.
const BYTES_BETWEEN_TRIMS: usize = 8 << 20;

/// The shapes of the drawing that one layer last showed.
#[derive(Default)]
pub(super) struct LayerCache {
    slots: Vec<Slot>,
    skeleton: Option<Arc<Skeleton>>,
    forgotten: bool,
}

struct Slot {
    mark: Arc<Mark>,
    shape: Option<Arc<Shape>>,
}

impl LayerCache {
    pub fn forget_poses(&mut self) {
        self.forgotten = true;
    }

    /// The shape of each mark of `drawing`.
    pub fn update(
        &mut self,
        drawing: &Drawing,
        skeleton: Option<Arc<Skeleton>>,
        walks: &mut WalkCache,
    ) -> Vec<Arc<Shape>> {
        self.align(&drawing.marks);
        let before = std::mem::replace(&mut self.skeleton, skeleton);
        let (before, now, forgotten) =
            (before.as_deref(), self.skeleton.as_deref(), std::mem::take(&mut self.forgotten));
        let same_pose = before == now;
        let has_moved = |mark: &Mark| match (&mark.weights, before, now) {
            (None, ..) => false,
            (Some(weights), Some(before), Some(now)) if before.keep_volume == now.keep_volume => {
                weights.bones().iter().any(|bone| before.motion(bone) != now.motion(bone))
            }
            _ => true,
        };
        let refresh = |slot: &mut Slot| match &slot.shape {
            Some(shape) if !forgotten && (same_pose || !has_moved(&slot.mark)) => shape.clone(),
            _ => {
                let walk = slot.shape.take().and_then(|old| match &old.figure {
                    Figure::Stamps(stamps) => Some(stamps.walk.clone()),
                    Figure::Region(_) => None,
                });
                let shape = Shape::new(skin::posed(&slot.mark, now), |stroke| {
                    walk.unwrap_or_else(|| walks.get(stroke))
                });
                slot.shape.insert(Arc::new(shape)).clone()
            }
        };
        // Waking other threads costs more than one new stroke does.
        if same_pose && !forgotten && self.slots.iter().filter(|slot| slot.shape.is_none()).count() < 4 {
            self.slots.iter_mut().map(refresh).collect()
        } else {
            self.slots.par_iter_mut().map(refresh).collect()
        }
    }

    /// Makes one slot for each mark, keeping the shapes of the marks that were here before.
    fn align(&mut self, marks: &[Arc<Mark>]) {
        let kept =
            self.slots.iter().zip(marks).take_while(|(slot, mark)| Arc::ptr_eq(&slot.mark, mark)).count();
        let mut others: FxHashMap<usize, Slot> =
            self.slots.drain(kept..).map(|slot| (address(&slot.mark), slot)).collect();
        let slot = |mark: &Arc<Mark>| {
            others.remove(&address(mark)).unwrap_or_else(|| Slot { mark: mark.clone(), shape: None })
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
