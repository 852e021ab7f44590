//! The parts of a drawing that have been cut loose, which binding and mirroring must not join up again.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Id;
use crate::document::{Armature, Drawing, Mark, Row};

/// A mark lies on one side of a cut if it has at most this share of its weight on the other. Smoothing a cut leaves some.
const STRAY: f64 = 0.2;

/// For each bone of such a part, the place of the part's first bone.
#[derive(Default)]
pub(crate) struct Severed<'a>(FxHashMap<&'a Id, usize>);

impl<'a> Severed<'a> {
    /// A bone and all below it are cut loose if a cut mark has a piece on them and a piece off them, and no mark is on both.
    pub fn of(drawing: &Drawing, armature: &'a Armature) -> Self {
        let mut severed = FxHashMap::default();
        if drawing.marks.iter().all(|mark| mark.piece_of.is_none()) {
            return Self(severed);
        }
        let means: Vec<(&Option<Id>, Option<Row>)> = drawing
            .marks
            .iter()
            .map(|mark| (&mark.piece_of, mark.weights.as_ref().map(|own| own.mean())))
            .collect();
        let tree = armature.tree();
        for (place, &(depth, bone)) in
            tree.iter().enumerate().filter(|(_, (_, bone))| armature.heir(&bone.id).is_some())
        {
            let below = tree[place + 1..].iter().take_while(|own| own.0 > depth);
            let limb: FxHashSet<&Id> = below.map(|own| &own.1.id).chain([&bone.id]).collect();
            let (mut sides, mut is_clean) = (FxHashMap::<&Id, [bool; 2]>::default(), true);
            for (whole, mean) in &means {
                let share = mean.as_ref().map_or(0.0, |mean| mean.share(|own| limb.contains(own)));
                is_clean &= share.min(1.0 - share) <= STRAY;
                whole
                    .iter()
                    .for_each(|whole| sides.entry(whole).or_default()[usize::from(share > 0.5)] = true);
            }
            if is_clean && sides.values().any(|sides| *sides == [true; 2]) {
                severed.extend(limb.into_iter().map(|own| (own, place)));
            }
        }
        Self(severed)
    }

    pub fn part_of(&self, bone: &Id) -> Option<usize> {
        self.0.get(bone).copied()
    }

    pub fn part_with(&self, mark: &Mark) -> Option<usize> {
        if self.0.is_empty() { None } else { self.part_of(mark.part()?) }
    }

    /// The part of the partner of the mark's bone.
    pub fn part_across(&self, mark: &Mark, armature: &Armature) -> Option<usize> {
        if self.0.is_empty() { None } else { self.part_of(armature.partner(mark.part()?)) }
    }
}
