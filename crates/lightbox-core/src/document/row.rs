use smallvec::SmallVec;

use crate::Id;

/// The weights of one point, while they are being worked on. Bones with none are left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row<'a>(SmallVec<[(&'a Id, f64); 4]>);

impl<'a> Row<'a> {
    pub fn of(bone: &'a Id) -> Self {
        [(bone, 1.0)].into_iter().collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'a Id, f64)> {
        self.0.iter().copied()
    }

    pub fn weight(&self, bone: &Id) -> f64 {
        self.share(|other| other == bone)
    }

    /// The sum over the bones that `counts` picks.
    pub fn share(&self, counts: impl Fn(&Id) -> bool) -> f64 {
        self.iter().filter(|(bone, _)| counts(bone)).fold(0.0, |sum, (_, weight)| sum + weight)
    }

    pub fn strongest(&self) -> Option<&'a Id> {
        self.iter().max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(a.0))).map(|(bone, _)| bone)
    }

    pub fn add<'b: 'a>(&mut self, other: &Row<'b>, factor: f64) {
        self.extend(other.iter().map(|(bone, weight)| (bone, weight * factor)));
    }

    /// The row `t` of the way to `other`.
    pub fn toward<'b: 'a>(&self, other: &Row<'b>, t: f64) -> Self {
        let mut row = Self::default();
        row.add(self, 1.0 - t);
        row.add(other, t);
        row
    }

    /// The weight that the two rows do not have in common: 0 if they are equal, and 1 if they share no bone.
    pub fn unlikeness(&self, other: &Row) -> f64 {
        self.iter().map(|(bone, weight)| (weight - other.weight(bone)).max(0.0)).sum()
    }

    /// The positive weights, scaled to sum to 1. Nothing if there is none.
    pub fn normalized(&self) -> Option<Self> {
        let positive = || self.iter().filter(|&(_, weight)| weight > 0.0);
        let sum: f64 = positive().map(|(_, weight)| weight).sum();
        (sum > 1e-12).then(|| positive().map(|(bone, weight)| (bone, weight / sum)).collect())
    }

    /// Only the bones that `keeps` picks, scaled to sum to 1.
    pub fn among(&self, keeps: impl Fn(&Id) -> bool) -> Option<Self> {
        self.iter().filter(|(bone, _)| keeps(bone)).collect::<Self>().normalized()
    }

    /// The locked bones as they are here, and the rest of the weight shared as `new` shares it among the other
    /// bones. If `new` has no other bone, nothing changes.
    pub fn replaced<'b: 'a>(&self, new: &Row<'b>, is_locked: impl Fn(&Id) -> bool) -> Self {
        let Some(free) = new.among(|bone| !is_locked(bone)) else { return self.clone() };
        let mut row: Self = self.iter().filter(|(bone, _)| is_locked(bone)).collect();
        row.add(&free, (1.0 - self.share(is_locked)).max(0.0));
        row
    }
}

/// Weights on the same bone add up.
impl<'a> Extend<(&'a Id, f64)> for Row<'a> {
    fn extend<T: IntoIterator<Item = (&'a Id, f64)>>(&mut self, weights: T) {
        for (bone, weight) in weights.into_iter().filter(|&(_, weight)| weight != 0.0) {
            match self.0.iter_mut().find(|(own, _)| std::ptr::eq(*own, bone) || *own == bone) {
                Some((_, own)) => *own += weight,
                None => self.0.push((bone, weight)),
            }
        }
    }
}

impl<'a> FromIterator<(&'a Id, f64)> for Row<'a> {
    fn from_iter<T: IntoIterator<Item = (&'a Id, f64)>>(weights: T) -> Self {
        let mut row = Self::default();
        row.extend(weights);
        row
    }
}
