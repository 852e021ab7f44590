//! Left and right, as the names of bones tell them.

use crate::Id;
use crate::document::{Armature, Bone};

const SIDES: [[&str; 2]; 5] =
    [["L", "R"], ["l", "r"], ["left", "right"], ["Left", "Right"], ["LEFT", "RIGHT"]];

/// The name with the last word that names a side swapped: `arm.L` gives `arm.R`, and `left leg` `right leg`.
pub fn other_side(name: &Id) -> Option<Id> {
    let (text, is_break) = (name.as_str(), |letter: char| !letter.is_alphanumeric());
    let mut end = text.len();
    for part in text.split_inclusive(is_break).rev() {
        let word = part.trim_end_matches(is_break);
        end -= part.len();
        if let Some(pair) = SIDES.iter().find(|pair| pair.contains(&word)) {
            let other = pair[usize::from(pair[0] == word)];
            return format!("{}{other}{}", &text[..end], &text[end + word.len()..]).try_into().ok();
        }
    }
    None
}

impl Armature {
    /// The bone on the other side, or the bone itself if there is none.
    pub fn partner<'a>(&'a self, bone: &'a Id) -> &'a Id {
        other_side(bone).and_then(|other| self.bone(&other)).map_or(bone, |other| &other.id)
    }

    /// The x of the line that a bone is mirrored about: that of the nearest bone, from it up to its root, which
    /// lies on no side; or else halfway to the root's partner.
    pub fn axis(&self, bone: &Id) -> Option<f64> {
        let middle =
            |bone: &Bone| self.bone(self.partner(&bone.id)).map(|other| (bone.head.x + other.head.x) / 2.0);
        let unsided = self.lineage(bone).find(|bone| other_side(&bone.id).is_none());
        let sided = self.lineage(bone).filter(|bone| self.partner(&bone.id) != &bone.id).last();
        unsided.or(sided).and_then(middle)
    }
}
