//! The parts of a drawing that have been cut loose, which binding and mirroring must not join up again.

use rustc_hash::FxHashMap;

use crate::Id;
use crate::document::{Armature, Drawing, Mark};

/// For each bone of such a part, a number that all of its bones share.
pub(crate) struct Severed<'a>(FxHashMap<&'a Id, usize>);

impl<'a> Severed<'a> {
    /// Bones that share a mark belong together. They are cut loose if they have a piece of a cut mark, and hang from
    /// a bone that is not one of them. Bones with no art go with their parents.
    pub fn of(drawing: &Drawing, armature: &'a Armature) -> Self {
        let bones = &armature.bones;
        let places: FxHashMap<&Id, usize> = bones.iter().map(|bone| &bone.id).zip(0..).collect();
        let places_of = |mark: &Mark| {
            Vec::from_iter(mark.weights.iter().flat_map(|own| own.bones()).map(|bone| places[bone]))
        };
        // Each group is named by its first bone.
        let mut groups: Vec<Option<usize>> = vec![None; bones.len()];
        for own in drawing.marks.iter().map(|mark| places_of(mark)) {
            let joined = Vec::from_iter(own.iter().map(|&bone| *groups[bone].get_or_insert(bone)));
            if let Some(&first) = joined.iter().min().filter(|&&first| joined.iter().any(|&own| own != first))
            {
                groups
                    .iter_mut()
                    .flatten()
                    .filter(|group| joined.contains(group))
                    .for_each(|group| *group = first);
            }
        }
        let mut is_cut = vec![false; bones.len()];
        let pieces = drawing.marks.iter().filter(|mark| mark.piece_of.is_some());
        for group in pieces.filter_map(|mark| groups[*places_of(mark).first()?]) {
            is_cut[group] = armature.heir(&bones[group].id).is_some();
        }
        let mut severed = FxHashMap::default();
        for (bone, group) in bones.iter().zip(groups) {
            let inherited = || severed.get(bone.parent.as_ref()?).copied();
            let part = group.map_or_else(inherited, |group| is_cut[group].then_some(group));
            severed.extend(part.map(|part| (&bone.id, part)));
        }
        Self(severed)
    }

    pub fn part_of(&self, bone: &Id) -> Option<usize> {
        self.0.get(bone).copied()
    }

    pub fn part_with(&self, mark: &Mark) -> Option<usize> {
        self.part_of(mark.weights.as_ref()?.bones().first()?)
    }
}
