//! Cuts a part out of a drawing, and gives it to its own bones.

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::batch::change_chosen;
use super::bind::{bound, free_bones, placed};
use super::cut::{check_region, cut_along, lies_within};
use super::{Batch, Op};
use crate::document::{Bone, Drawing, Mark, Row, Weights};
use crate::geometry::contour::Contour;
use crate::rig::Skeleton;
use crate::skin::{Balance, Severed, WeightField};
use crate::{Id, Invalid};

/// Splits marks at a border, as `cutMarks` does. What lies inside follows only `bones`: one rigidly, or several as
/// `autoBind` would have it. What lies outside lets go of them, but for uncut marks that are all theirs or their children's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CutPart {
    pub layer: Id,
    pub frame: u32,
    /// All of the drawing when left out.
    pub marks: Option<Vec<Id>>,
    /// A closed polygon of `[x, y]`, in the bind pose.
    #[schemars(with = "Vec<[f64; 2]>")]
    pub region: Contour,
    pub bones: Vec<Id>,
}

impl Op for CutPart {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        check_region(&self.region)?;
        let (armature, progress) = (batch.document.armature.clone(), batch.progress.clone());
        let balance = Balance::new(&armature, &[])?;
        let bones = free_bones(&armature, Some(&self.bones), &balance)?;
        let is_own = |id: &Id| bones.iter().any(|bone| bone.id == *id);
        let is_kin = |id: &Id| armature.lineage(id).any(|bone| is_own(&bone.id));
        batch.rework(&self.layer, Some(self.frame), self.marks.as_deref(), |_, drawing, chosen| {
            let skeleton = Skeleton::solve(&armature, &drawing.bind_pose);
            let field = |drawing: &Drawing, among: &[bool], bones: &[&Bone]| {
                let forms =
                    drawing.marks.iter().zip(among).filter(|(_, among)| **among).map(|(mark, _)| &mark.form);
                WeightField::new(&forms.collect::<Vec<_>>(), &placed(bones, &skeleton), |share| {
                    progress.advance(share / 2.0)
                })
            };
            // A part that is already cut loose has no share in what this one leaves behind.
            let severed = Severed::of(drawing, &armature);
            let home = bones
                .iter()
                .find_map(|bone| bone.parent.as_ref().filter(|id| !is_kin(id)))
                .and_then(|id| severed.part_of(id));
            let uncut: FxHashSet<Id> = drawing.marks.iter().map(|mark| mark.id.clone()).collect();
            let chosen = cut_along(drawing, chosen, &self.region);
            let inside: Vec<bool> = drawing
                .marks
                .iter()
                .zip(&chosen)
                .map(|(mark, &chosen)| chosen && lies_within(&mark.form, &self.region))
                .collect();
            Invalid::unless(inside.contains(&true), "region", "there is no art inside the region")?;
            drawing.frozen = false;
            if let [bone] = bones[..] {
                change_chosen(drawing, &inside, |mark| {
                    Ok(mark.with_rows(
                        &mark.rows().map(|row| balance.replace(&row, &Row::of(&bone.id))).collect::<Vec<_>>(),
                    ))
                })?;
            } else {
                let field = field(drawing, &inside, &bones)?;
                change_chosen(drawing, &inside, |mark| Ok(bound(mark, &field, &balance)))?;
            }

            let is_free = |bone: &&Bone| {
                !is_kin(&bone.id)
                    && !bone.locked
                    && severed.part_of(&bone.id) == home
                    && drawing.marks.iter().any(|mark| mark.follows(&bone.id))
            };
            let others: Vec<&Bone> = armature.bones.iter().filter(is_free).collect();
            let outside: Vec<bool> = inside.iter().map(|inside| !inside).collect();
            let was_shared = |mark: &Mark| {
                !uncut.contains(&mark.id) || !mark.weights.iter().flat_map(Weights::bones).all(is_kin)
            };
            let must_let_go = |at: usize, mark: &Mark| {
                outside[at]
                    && chosen[at]
                    && bones.iter().any(|bone| mark.follows(&bone.id))
                    && was_shared(mark)
            };
            let letting_go: Vec<bool> =
                drawing.marks.iter().enumerate().map(|(at, mark)| must_let_go(at, mark)).collect();
            if others.is_empty() || !letting_go.contains(&true) {
                return Ok(());
            }
            let is_left = |(at, mark): (usize, &std::sync::Arc<Mark>)| {
                letting_go[at] || outside[at] && severed.part_with(mark) == home
            };
            let field =
                field(drawing, &Vec::from_iter(drawing.marks.iter().enumerate().map(is_left)), &others)?;
            change_chosen(drawing, &letting_go, |mark| {
                let rows = mark.rows().zip(mark.form.positions()).map(|(old, point)| {
                    let mut row: Row = old.iter().filter(|(bone, _)| !is_own(bone)).collect();
                    row.add(&field.row_at(point), old.share(is_own));
                    row
                });
                Ok(mark.with_rows(&rows.collect::<Vec<_>>()))
            })
        })
    }
}
