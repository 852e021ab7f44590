//! Edits of the stops of drivers.

use std::collections::BTreeMap;

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, BoneKey, Op};
use crate::document::{BonePose, Mark, Showing, Stop};
use crate::rig::summed_pose;
use crate::{Id, Invalid, morph, skin};

/// What a driver reads.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, or for a pad, [x, y]")]
pub enum Reading {
    Number(f64),
    Pad([f64; 2]),
}

impl From<Reading> for DVec2 {
    fn from(reading: Reading) -> Self {
        match reading {
            Reading::Number(x) => Self::new(x, 0.0),
            Reading::Pad(point) => point.into(),
        }
    }
}

impl From<DVec2> for Reading {
    fn from(point: DVec2) -> Self {
        Self::Pad(point.into())
    }
}

/// Gives a driver a stop, at which marks can be redrawn and bones posed. It starts as what its neighbours showed there,
/// so nothing changes yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AddStop {
    /// Unique in the document.
    pub id: Id,
    pub driver: Id,
    pub at: Reading,
}

impl Op for AddStop {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let (armature, id, at) = (batch.document.armature.clone(), &self.id, DVec2::from(self.at));
        Invalid::unless(armature.stop(id).is_none(), "id", format_args!("there is already a stop {id:?}"))?;
        let driver = armature.require_driver("driver", &self.driver)?;
        let peers = || driver.blend(at).filter(|(stop, _)| driver.axes_of(stop.at) == driver.axes_of(at));
        batch.change_driver("driver", &self.driver, |driver| {
            driver.stops.push(Stop { id: id.clone(), at, bones: summed_pose(peers()) })
        })?;
        let there = Showing {
            stops: peers().map(|(stop, weight)| (stop.id.clone(), weight)).collect(),
            ..Showing::default()
        };
        let is_fixed = |mark: &Mark| mark.fixes.iter().any(|fix| there.weight(&fix.stop) > 0.0);
        batch.change_marks(is_fixed, |mark| {
            let (fade, tint) = (
                there.fading(mark) - f64::from(!mark.latent),
                skin::tinted(mark, &there).filter(|&tint| Some(tint) != mark.form.color()),
            );
            mark.shift_at(id, skin::summed_shifts(mark, &there).unwrap_or_default());
            mark.change_fix(id, |fix| (fix.fade, fix.tint) = (fade, tint));
        });
        Ok(())
    }
}

/// Moves a stop to another reading, with what was drawn and posed at it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct MoveStop {
    pub id: Id,
    pub at: Reading,
}

impl Batch {
    fn change_stop(&mut self, field: &str, id: &Id, change: impl FnOnce(&mut Stop)) -> Result<(), Invalid> {
        let driver = self.document.armature.require_stop(field, id)?.0.id.clone();
        self.change_driver(field, &driver, |driver| {
            _ = driver.stops.iter_mut().find(|stop| stop.id == *id).map(change)
        })
    }
}

impl Op for MoveStop {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        batch.change_stop("id", &self.id, |stop| stop.at = self.at.into())
    }
}

/// Deletes a stop, with what was drawn and posed at it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RemoveStop {
    pub id: Id,
}

impl Op for RemoveStop {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        batch.document.armature.require_stop("id", &self.id)?;
        batch.document.remove_stop(&self.id);
        Ok(())
    }
}

/// Sets what a stop adds to the keys of bones, before constraints act. What is left out stays as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct DrivePose {
    pub stop: Id,
    pub bones: BTreeMap<Id, BoneKey>,
}

impl Op for DrivePose {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        for (bone, key) in &self.bones {
            batch.document.armature.require("bones", bone)?;
            Invalid::unless(key.depth.is_none(), "bones", "a depth is driven by steps, with `driveDepth`")?;
        }
        batch.change_stop("stop", &self.stop, |stop| {
            self.bones.iter().for_each(|(bone, key)| {
                _ = stop
                    .bones
                    .insert(bone.clone(), key.over(stop.bones.get(bone).copied().unwrap_or_default()))
            });
            stop.bones.retain(|_, pose| *pose != BonePose::default());
        })
    }
}

/// Pairs the marks that were taken away at a stop with those that were drawn there, as the inbetweener would, so that
/// each turns into its partner in place of fading. The old mark stays, with its brush and dabs, and the new one goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct MatchStop {
    pub layer: Id,
    pub frame: u32,
    pub stop: Id,
}

impl Op for MatchStop {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let (driver, stop) = batch.document.armature.require_stop("stop", &self.stop)?;
        let mut stage = batch.stage.clone();
        stage.readings.insert(driver.id.clone(), stop.at);
        batch.staged(stage, |batch| {
            batch.rework(&self.layer, Some(self.frame), None, |frame, drawing, _| {
                drawing.marks = morph::matched_at(&self.stop, &drawing.marks, &frame.posing(drawing));
                super::bake::check_in_range(drawing, &frame.document.armature, frame.number)
            })
        })
    }
}
