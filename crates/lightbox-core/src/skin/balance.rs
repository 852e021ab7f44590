//! Keeps a point's weights summing to 1 while one of them changes, and leaves locked bones alone.

use crate::document::{Armature, Row};
use crate::{Id, Invalid};

pub(crate) struct Balance<'a> {
    armature: &'a Armature,
    locked: Vec<&'a Id>,
}

impl<'a> Balance<'a> {
    /// `locked` adds to the bones that the armature has locked.
    pub fn new(armature: &'a Armature, locked: &'a [Id]) -> Result<Self, Invalid> {
        Invalid::in_each("locked", locked, |bone| armature.require("", bone).map(drop))?;
        let own = armature.bones.iter().filter(|bone| bone.locked).map(|bone| &bone.id);
        Ok(Self { armature, locked: own.chain(locked).collect() })
    }

    pub fn is_locked(&self, bone: &Id) -> bool {
        self.locked.contains(&bone)
    }

    /// Fails unless the bone's weights can be changed.
    pub fn require_free(&self, field: &str, bone: &Id) -> Result<(), Invalid> {
        self.armature.require_deforming(field, bone)?;
        Invalid::unless(!self.is_locked(bone), field, format_args!("the weights of {bone:?} are locked"))
    }

    /// `new` in place of `old`, as far as the locks allow.
    pub fn replace<'r, 'n: 'r>(&self, old: &Row<'r>, new: &Row<'n>) -> Row<'r> {
        old.replaced(new, |bone| self.is_locked(bone))
    }

    /// What changes the weight of one bone.
    pub fn lever(&'a self, bone: &'a Id) -> Lever<'a> {
        let is_free =
            |other: &&Id| !self.is_locked(other) && self.armature.require_deforming("", other).is_ok();
        let above: Vec<&Id> =
            self.armature.lineage(bone).skip(1).map(|bone| &bone.id).filter(is_free).collect();
        let children = self.armature.bones.iter().filter(|other| other.parent.as_ref() == Some(bone));
        let heir = above.first().copied().or_else(|| children.map(|child| &child.id).find(is_free));
        Lever { balance: self, bone, heir, root: above.last().copied().unwrap_or(bone) }
    }
}

pub(crate) struct Lever<'a> {
    balance: &'a Balance<'a>,
    pub bone: &'a Id,
    /// Takes what the bone gives up at a point that no other free bone has.
    heir: Option<&'a Id>,
    /// What unbound art starts on.
    root: &'a Id,
}

impl<'a> Lever<'a> {
    pub fn or_root<'r>(&self, row: Row<'r>) -> Row<'r>
    where
        'a: 'r,
    {
        if row.strongest().is_some() { row } else { Row::of(self.root) }
    }

    /// The row with the bone's weight `t` of the way to `value`, or to as much as the locks leave.
    pub fn pull<'r>(&self, row: &Row<'r>, value: f64, t: f64) -> Row<'r>
    where
        'a: 'r,
    {
        let room = 1.0 - row.share(|bone| self.balance.is_locked(bone));

        if room <= 1e-12 || t == 0.0 || self.balance.is_locked(self.bone) {
            return row.clone();
        }
        let others = row
            .among(|bone| bone != self.bone && !self.balance.is_locked(bone))
            .or_else(|| self.heir.map(Row::of));
        let share = (row.weight(self.bone) * (1.0 - t) + value.min(room) * t) / room;
        self.balance.replace(row, &others.unwrap_or_default().toward(&Row::of(self.bone), share.min(1.0)))
    }
}
