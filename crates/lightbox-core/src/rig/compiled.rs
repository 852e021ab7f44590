//! An armature as arrays, with places in them for names.

use std::sync::{Arc, Mutex, PoisonError};

use glam::DVec2;
use rustc_hash::FxHashMap;

use crate::Id;
use crate::document::Armature;

/// The last few results of something, each with what it was made from. Holding that keeps its address its own.
pub(super) struct Recent<T>(Mutex<Vec<Arc<T>>>);

impl<T> Recent<T> {
    const MOST: usize = 4;

    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub fn get(&self, fits: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> Arc<T> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().iter().find(|own| fits(own)).cloned();
        known.unwrap_or_else(|| {
            let (made, mut all) = (Arc::new(make()), lock());
            all.insert(0, made.clone());
            all.truncate(Self::MOST);
            made
        })
    }
}

pub(super) struct Rig {
    pub armature: Arc<Armature>,
    pub places: FxHashMap<Id, usize>,
    pub constraint_places: FxHashMap<Id, usize>,
    pub parents: Vec<Option<usize>>,
    pub children: Vec<Vec<usize>>,
    pub directions: Vec<DVec2>,
    /// The bones in the order of their ids.
    pub sorted: Vec<usize>,
    /// In the order of solving.
    pub steps: Vec<Step>,
}

/// A constraint, with its bones and its targets.
pub(super) struct Step {
    pub constraint: usize,
    pub bones: Vec<usize>,
    pub targets: Vec<usize>,
}

impl Rig {
    pub fn of(armature: &Arc<Armature>) -> Arc<Self> {
        static RIGS: Recent<Rig> = Recent::new();
        RIGS.get(|rig| Arc::ptr_eq(&rig.armature, armature), || Self::new(armature.clone()))
    }

    fn new(armature: Arc<Armature>) -> Self {
        let Armature { bones, constraints, .. } = &*armature;
        let places: FxHashMap<Id, usize> = bones.iter().map(|bone| bone.id.clone()).zip(0..).collect();
        let parents =
            Vec::from_iter(bones.iter().map(|bone| bone.parent.as_ref().map(|parent| places[parent])));
        let (mut children, mut sorted) = (vec![Vec::new(); bones.len()], Vec::from_iter(0..bones.len()));
        parents
            .iter()
            .enumerate()
            .for_each(|(child, parent)| parent.iter().for_each(|&parent| children[parent].push(child)));
        sorted.sort_by_key(|&bone| &bones[bone].id);
        let step = |constraint: usize| {
            let own = &constraints[constraint];
            let [bones, targets] =
                [own.bones(), own.targets()].map(|ids| ids.into_iter().map(|id| places[id]).collect());
            Step { constraint, bones, targets }
        };
        Self {
            steps: armature.solving_order().unwrap_or_default().into_iter().map(step).collect(),
            constraint_places: constraints.iter().map(|own| own.id().clone()).zip(0..).collect(),
            directions: bones.iter().map(|bone| bone.direction()).collect(),
            places,
            parents,
            children,
            sorted,
            armature,
        }
    }
}
