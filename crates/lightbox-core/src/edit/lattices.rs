//! Edits of lattices.

use std::sync::Arc;

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, Op, RemoveBone};
use crate::document::{Bone, Lattice, Mark};
use crate::geometry::{Rect, Segment};
use crate::skin::{BENDING_STEP, subdivided};
use crate::{Id, Invalid};

/// Lays a grid over a part, which bends it before the bones do. Its points are control bones named `ID 1.1`, `ID 1.2`
/// and so on, by row and then column: key or drive their `translate`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AddLattice {
    pub id: Id,
    /// The part's bones. The points ride the first.
    pub bones: Vec<Id>,
    /// Points across; 3 when left out.
    pub columns: Option<usize>,
    /// Points down; 3 when left out.
    pub rows: Option<usize>,
    /// Its top left and bottom right corners in the bind pose. When left out, it fits the part's art.
    #[schemars(with = "Option<[[f64; 2]; 2]>")]
    pub area: Option<[DVec2; 2]>,
}

impl Op for AddLattice {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let (id, [columns, rows]) = (&self.id, [self.columns, self.rows].map(|count| count.unwrap_or(3)));
        Invalid::outside(Lattice::SIDES, "columns", columns).and(Invalid::outside(
            Lattice::SIDES,
            "rows",
            rows,
        ))?;
        let armature = Arc::make_mut(&mut batch.document.armature);
        Invalid::unless(
            armature.lattices.iter().all(|other| other.id != *id),
            "id",
            format_args!("there is already a lattice {id:?}"),
        )?;
        Invalid::unless(!self.bones.is_empty(), "bones", "needs at least one bone")?;
        self.bones.iter().try_for_each(|bone| armature.require_deforming("bones", bone).map(drop))?;
        let drawings = batch
            .document
            .layers
            .iter()
            .flat_map(|layer| layer.drawings.values())
            .filter(|drawing| drawing.bind_pose.is_empty());
        let points = drawings
            .flat_map(|drawing| &drawing.marks)
            .flat_map(|mark| mark.rows().zip(mark.form.positions()));
        let art = Rect::around(
            points
                .filter(|(row, _)| row.share(|bone| self.bones.contains(bone)) >= 0.5)
                .map(|(_, point)| point),
        )
        .grown(4.0);
        Invalid::unless(
            self.area.is_some() || art.min.is_finite(),
            "bones",
            "no art follows those bones yet; bind some first",
        )?;
        let [min, max] = self.area.unwrap_or([art.min.floor(), art.max.ceil()]);
        Invalid::unless(
            min.cmplt(max).all(),
            "area",
            "needs its top left corner, and then its bottom right",
        )?;
        let name = |row: usize, column: usize| id.with_suffix(&format!(" {}.{}", row + 1, column + 1));
        for (row, column) in (0..rows * columns).map(|at| (at / columns, at % columns)) {
            let head = min
                + (max - min)
                    * DVec2::new(column as f64 / (columns - 1) as f64, row as f64 / (rows - 1) as f64);
            let bone = Bone {
                control: true,
                ..Bone::new(name(row, column), Some(self.bones[0].clone()), Segment(head, head))
            };
            bone.check(|id| armature.bone(id).is_some())?;
            armature.bones.push(bone);
        }
        let points = (0..rows).map(|row| (0..columns).map(|column| name(row, column)).collect()).collect();
        let lattice = Lattice { id: id.clone(), bones: self.bones.clone(), min, max, points };
        lattice.check(armature)?;
        armature.lattices.push(lattice);
        batch.change_marks(
            |mark: &Mark| self.bones.iter().any(|bone| mark.follows(bone)),
            |mark| *mark = subdivided(mark, BENDING_STEP),
        );
        Ok(())
    }
}

/// Deletes a lattice, with its points and their keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RemoveLattice {
    pub id: Id,
}

impl Op for RemoveLattice {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let lattice = batch.document.armature.lattices.iter().find(|own| own.id == self.id);
        let lattice =
            lattice.ok_or_else(|| Invalid::new("id", format_args!("there is no lattice {:?}", self.id)))?;
        RemoveBone { id: lattice.points[0][0].clone() }.apply(batch)
    }
}
