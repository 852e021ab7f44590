use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Armature, Row};
use crate::geometry::lerp;
use crate::{Id, Invalid};

/// How strongly each bone moves each control point of a mark. A point's weights sum to 1.
///
/// Written as a map from bone to a list of one weight for each point, or of one for all of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    /// In rising order. Each moves at least one point.
    bones: Arc<[Id]>,
    /// A row of one weight a bone for each point, or a single row that all points share.
    rows: Arc<[f64]>,
}

impl Weights {
    /// Scales each point's weights to sum to 1. A column has one weight for each point, or one for all.
    pub fn normalized(columns: BTreeMap<Id, Vec<f64>>) -> Result<Self, Invalid> {
        for (bone, column) in &columns {
            Invalid::in_each(bone.as_str(), column, |&weight| Invalid::outside(0.0..=1e12, "", weight))?;
        }
        let (bones, mut rows) = Self::interleave(columns)?;
        for (point, row) in rows.chunks_mut(bones.len()).enumerate() {
            let sum: f64 = row.iter().sum();
            Invalid::unless(sum > 0.0, "", format_args!("point {point} has no weight on any bone"))?;
            row.iter_mut().for_each(|weight| *weight /= sum);
        }
        Ok(Self::from_rows(&bones, &rows))
    }

    /// `bones` must rise, and `rows` hold whole rows that sum to 1. Drops the bones that move nothing.
    pub(crate) fn from_rows(bones: &[Id], rows: &[f64]) -> Self {
        let used: Vec<usize> =
            (0..bones.len()).filter(|&bone| rows.chunks(bones.len()).any(|row| row[bone] > 0.0)).collect();
        let uniform = rows.chunks(bones.len()).all(|row| row == &rows[..bones.len()]);
        let kept = rows.chunks(bones.len()).take(if uniform { 1 } else { usize::MAX });
        Self {
            bones: used.iter().map(|&bone| bones[bone].clone()).collect(),
            rows: kept.flat_map(|row| used.iter().map(|&bone| row[bone])).collect(),
        }
    }

    /// There must be at least one row, and each must sum to 1.
    pub(crate) fn of_rows(rows: &[Row]) -> Self {
        let all: Row = rows.iter().flat_map(Row::iter).collect();
        let mut bones: Vec<Id> = all.iter().map(|(bone, _)| bone.clone()).collect();
        bones.sort();
        let weights: Vec<f64> =
            rows.iter().flat_map(|row| bones.iter().map(|bone| row.weight(bone))).collect();
        Self::from_rows(&bones, &weights)
    }

    /// The weights of one point, by bone.
    pub fn at(&self, point: usize) -> Row<'_> {
        self.bones.iter().zip(self.row(point).iter().copied()).collect()
    }

    /// The same weights, with each bone's going to the one that `new` gives for it.
    pub(crate) fn renamed<'a>(&'a self, new: impl Fn(&'a Id) -> &'a Id) -> Self {
        let row = |row: &[f64]| self.bones.iter().map(&new).zip(row.iter().copied()).collect();
        Self::of_rows(&self.rows.chunks(self.bones.len()).map(row).collect::<Vec<_>>())
    }

    /// Lets each bone's id be replaced with an equal one.
    pub fn share_names(&mut self, share: impl FnMut(&mut Id)) {
        Arc::make_mut(&mut self.bones).iter_mut().for_each(share);
    }

    pub fn bones(&self) -> &[Id] {
        &self.bones
    }

    /// Whether every point has the same weights.
    pub fn is_uniform(&self) -> bool {
        self.rows.len() == self.bones.len()
    }

    /// The row of every point, one after another, or the one row that they share.
    pub(crate) fn rows(&self) -> &[f64] {
        &self.rows
    }

    /// The weights of one point, in the order of `bones`.
    #[inline]
    pub fn row(&self, point: usize) -> &[f64] {
        let start = if self.is_uniform() { 0 } else { point * self.bones.len() };
        &self.rows[start..start + self.bones.len()]
    }

    /// Each bone's weight, averaged over the points.
    pub fn mean(&self) -> Row<'_> {
        let (bones, points) = (self.bones.len(), self.rows.len() / self.bones.len());
        let mean = |bone: usize| self.rows[bone..].iter().step_by(bones).sum::<f64>() / points as f64;
        self.bones.iter().zip((0..bones).map(mean)).collect()
    }

    /// The weights of new points, each of which lies some fraction of the way from one old point to another.
    pub(crate) fn resampled(&self, places: impl Iterator<Item = (usize, usize, f64)>) -> Self {
        let between =
            |(from, to, t)| self.row(from).iter().zip(self.row(to)).map(move |(&a, &b)| lerp(a, b, t));
        Self::from_rows(&self.bones, &places.flat_map(between).collect::<Vec<_>>())
    }

    /// Hands `bone`'s weights to `heir`. With no heir the other bones share them, and a point that only
    /// `bone` moved follows the strongest of the others; nothing is left if there is no other.
    pub(crate) fn without(&self, bone: &Id, heir: Option<&Id>) -> Option<Self> {
        let mut columns = self.columns();
        let Some(freed) = columns.remove(bone) else { return Some(self.clone()) };
        let sum = |column: &[f64]| column.iter().sum::<f64>();
        let strongest = columns.iter().max_by(|a, b| sum(a.1).total_cmp(&sum(b.1))).map(|(id, _)| id);
        let orphans: Vec<bool> =
            (0..freed.len()).map(|at| columns.values().all(|column| column[at] == 0.0)).collect();
        let column = columns.entry(heir.or(strongest)?.clone()).or_insert_with(|| vec![0.0; freed.len()]);
        for ((weight, freed), orphan) in column.iter_mut().zip(freed).zip(orphans) {
            *weight += if heir.is_some() || orphan { freed } else { 0.0 };
        }
        Self::normalized(columns).ok()
    }

    pub(super) fn check(&self, points: usize, armature: &Armature) -> Result<(), Invalid> {
        self.bones.iter().try_for_each(|bone| armature.require_deforming(bone, bone).map(drop))?;
        let rows = self.rows.len() / self.bones.len();
        Invalid::unless(
            rows == 1 || rows == points,
            "",
            format_args!("has {rows} weights for {points} points"),
        )?;
        let is_sound =
            |row: &[f64]| row.iter().all(|&w| w >= 0.0) && (row.iter().sum::<f64>() - 1.0).abs() < 1e-6;
        match self.rows.chunks(self.bones.len()).position(|row| !is_sound(row)) {
            Some(point) => {
                Err(Invalid::new("", format_args!("the weights of point {point} do not sum to 1")))
            }
            None => Ok(()),
        }
    }

    fn columns(&self) -> BTreeMap<Id, Vec<f64>> {
        let column = |bone: usize| self.rows[bone..].iter().step_by(self.bones.len()).copied().collect();
        self.bones.iter().enumerate().map(|(index, bone)| (bone.clone(), column(index))).collect()
    }

    fn interleave(columns: BTreeMap<Id, Vec<f64>>) -> Result<(Vec<Id>, Vec<f64>), Invalid> {
        let points = columns.values().map(Vec::len).max().unwrap_or(0);
        Invalid::unless(points > 0, "", "needs at least one weight")?;
        for (bone, column) in &columns {
            let given = column.len();
            Invalid::unless(
                given == 1 || given == points,
                bone,
                format_args!("has {given} weights, not {points}"),
            )?;
        }
        let row = |point: usize| columns.values().map(move |column| column[point.min(column.len() - 1)]);
        let rows = (0..points).flat_map(row).collect();
        Ok((columns.into_keys().collect(), rows))
    }
}

impl Serialize for Weights {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.columns().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Weights {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (bones, rows) =
            Self::interleave(BTreeMap::deserialize(deserializer)?).map_err(de::Error::custom)?;
        Ok(Self { bones: bones.into(), rows: rows.into() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weights(columns: &[(&'static str, &[f64])]) -> Weights {
        Weights::normalized(columns.iter().map(|&(bone, column)| (bone.into(), column.to_vec())).collect())
            .unwrap()
    }

    #[test]
    fn a_point_put_between_two_others_gets_their_mean() {
        let ends = weights(&[("a", &[2.0, 0.0]), ("b", &[0.0, 5.0])]);
        assert_eq!(ends.resampled([(0, 1, 0.5)].into_iter()).row(0), [0.5, 0.5]);
    }

    #[test]
    fn a_removed_bone_leaves_weights_that_sum_to_one() {
        let three = weights(&[("a", &[1.0, 0.5, 0.0]), ("b", &[0.0, 0.25, 1.0]), ("c", &[0.0, 0.25, 0.0])]);
        let to_heir = weights(&[("a", &[1.0, 0.5, 0.0]), ("c", &[0.0, 0.5, 1.0])]);
        assert_eq!(three.without(&"b".into(), Some(&"c".into())), Some(to_heir));
        let shared = weights(&[("a", &[1.0, 2.0, 1.0]), ("c", &[0.0, 1.0, 0.0])]);
        assert_eq!(three.without(&"b".into(), None), Some(shared));
        assert_eq!(weights(&[("a", &[1.0])]).without(&"a".into(), None), None);
    }
}
