//! Edits of drivers, and of what they choose by steps.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, Op};
use crate::document::{Axis, Channel, Dial, Driver, Input, Steps};
use crate::{Id, Invalid};

impl Batch {
    /// Changes a driver, and checks the result.
    pub(super) fn change_driver(
        &mut self,
        field: &str,
        id: &Id,
        change: impl FnOnce(&mut Driver),
    ) -> Result<(), Invalid> {
        let mut driver = self.document.armature.require_driver(field, id)?.clone();
        change(&mut driver);
        driver.stops.sort_by(|a, b| a.at.x.total_cmp(&b.at.x).then(a.at.y.total_cmp(&b.at.y)));
        let armature = Arc::make_mut(&mut self.document.armature);
        armature.check_driver(&driver)?;
        armature.drivers.iter_mut().filter(|old| old.id == *id).for_each(|old| *old = driver.clone());
        armature.check_driver_cycles()
    }

    fn require_no_driver(&self, field: &str, id: &Id) -> Result<(), Invalid> {
        Invalid::unless(
            self.document.armature.driver(id).is_none(),
            field,
            format_args!("there is already a driver {id:?}"),
        )
    }
}

/// Adds a driver: a joint, with `bone`; a dial, with `min` and `max`; or a pad, with `minY` and `maxY` too. A dial rests at
/// 0, or at the end of its range that is nearest to that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AddDriver {
    pub id: Id,
    /// It reads this bone's solved turn from the bind pose, against its parent.
    pub bone: Option<Id>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub min_y: Option<f64>,
    pub max_y: Option<f64>,
    /// Where the window shows a dial's control on the canvas.
    #[schemars(with = "Option<[f64; 2]>")]
    pub at: Option<DVec2>,
}

impl AddDriver {
    pub fn joint(id: Id, bone: Id) -> Self {
        Self { id, bone: Some(bone), min: None, max: None, min_y: None, max_y: None, at: None }
    }
}

impl Op for AddDriver {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        batch.require_no_driver("id", &self.id)?;
        let (canvas, armature) =
            (batch.document.canvas.size().as_dvec2(), Arc::make_mut(&mut batch.document.armature));
        let input = match (&self.bone, [self.min, self.max], [self.min_y, self.max_y]) {
            (Some(bone), [None, None], [None, None]) => Input::Joint(bone.clone()),
            (None, [Some(min), Some(max)], [min_y, max_y]) if min_y.is_some() == max_y.is_some() => {
                let places = (0..8).map(|place| {
                    DVec2::new(0.12 + 0.76 * f64::from(place / 4), 0.16 + 0.23 * f64::from(place % 4))
                });
                let crowding = |place: &DVec2| {
                    armature
                        .drivers
                        .iter()
                        .filter_map(Driver::dial)
                        .filter(|dial| (dial.at / canvas - *place).abs().max_element() < 0.15)
                        .count()
                };
                let at =
                    self.at.unwrap_or((places.min_by_key(crowding).unwrap_or_default() * canvas).round());
                Input::Dial(Dial {
                    min: DVec2::new(min, min_y.unwrap_or(0.0)),
                    max: DVec2::new(max, max_y.unwrap_or(0.0)),
                    at,
                })
            }
            _ => {
                return Err(Invalid::new(
                    "bone",
                    "give either `bone`, or `min` and `max` (and for a pad, `minY` and `maxY`)",
                ));
            }
        };
        let driver = Driver {
            id: self.id.clone(),
            input,
            stops: Vec::new(),
            depths: BTreeMap::new(),
            symbols: BTreeMap::new(),
        };
        armature.check_driver(&driver).map(|()| armature.drivers.push(driver))
    }
}

/// Changes a driver. What is left out stays as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SetDriver {
    pub id: Id,
    /// Its new id. Its keys go with it.
    pub name: Option<Id>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub min_y: Option<f64>,
    pub max_y: Option<f64>,
    /// Where the window shows a dial's control on the canvas.
    #[schemars(with = "Option<[f64; 2]>")]
    pub at: Option<DVec2>,
}

impl SetDriver {
    /// The edit that changes nothing.
    pub fn of(id: Id) -> Self {
        Self { id, name: None, min: None, max: None, min_y: None, max_y: None, at: None }
    }
}

impl Op for SetDriver {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let dial = batch.document.armature.require_driver("id", &self.id)?.dial();
        let is_renaming = *self == Self { name: self.name.clone(), ..Self::of(self.id.clone()) };
        Invalid::unless(dial.is_some() || is_renaming, "id", "a joint has no range, and no control")?;
        Invalid::unless(
            self.min_y.or(self.max_y).is_none() || dial.is_some_and(Dial::is_pad),
            "minY",
            "only a pad has a y",
        )?;
        let was_pad = dial.is_some_and(Dial::is_pad);
        if let Some(name) = self.name.as_ref().filter(|name| **name != self.id) {
            batch.require_no_driver("name", name)?;
            batch.document.hand_over_keys(&Channel::DIAL, &self.id, Some(name));
        }
        let mut is_pad = false;
        batch
            .change_driver("id", &self.id, |driver| {
                driver.id = self.name.clone().unwrap_or_else(|| self.id.clone());
                if let Input::Dial(dial) = &mut driver.input {
                    dial.min = DVec2::new(self.min.unwrap_or(dial.min.x), self.min_y.unwrap_or(dial.min.y));
                    dial.max = DVec2::new(self.max.unwrap_or(dial.max.x), self.max_y.unwrap_or(dial.max.y));
                    (dial.at, is_pad) = (self.at.unwrap_or(dial.at), dial.is_pad());
                }
            })
            .map_err(|error| {
                if error.field == "at" && self.at.is_none() { Invalid::new("", error.problem) } else { error }
            })?;
        Invalid::unless(is_pad == was_pad, "maxY", "must be above `minY`")
    }
}

/// Deletes a driver, with its keys, its stops and what was drawn at them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RemoveDriver {
    pub id: Id,
}

impl Op for RemoveDriver {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        batch.document.armature.require_driver("id", &self.id)?;
        batch.document.remove_driver(&self.id);
        Ok(())
    }
}

/// Sets how near a bone's part lies. Parts at equal depths are painted in the order of their marks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SetDepth {
    pub bone: Id,
    /// Higher is nearer. With `null` it has its parent's, and a root has 0.
    #[serde(deserialize_with = "Option::deserialize")]
    pub depth: Option<f64>,
}

impl Op for SetDepth {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        batch.document.armature.require("bone", &self.bone)?;
        Invalid::outside(Channel::Depth.range(), "depth", self.depth.unwrap_or(0.0))?;
        let bones = &mut Arc::make_mut(&mut batch.document.armature).bones;
        bones.iter_mut().filter(|bone| bone.id == self.bone).for_each(|bone| bone.depth = self.depth);
        Ok(())
    }
}

fn put_steps<T: Clone>(all: &mut BTreeMap<Id, Steps<T>>, of: &Id, axis: Axis, steps: &[(f64, T)]) {
    all.remove(of);
    all.extend((!steps.is_empty()).then(|| (of.clone(), Steps { axis, steps: steps.to_vec() })));
}

/// Lets a driver choose a bone's depth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct DriveDepth {
    pub driver: Id,
    pub bone: Id,
    /// `[from value, depth]`, rising. Below the first, the bone has its own depth. With none, it is no longer driven.
    pub steps: Vec<(f64, f64)>,
    /// Which of a pad's two values counts.
    #[serde(default)]
    pub axis: Axis,
}

impl Op for DriveDepth {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        batch.document.armature.require("bone", &self.bone)?;
        batch.change_driver("driver", &self.driver, |driver| {
            put_steps(&mut driver.depths, &self.bone, self.axis, &self.steps)
        })
    }
}

/// Lets a driver choose the symbol of a swap, wherever no key does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct DriveSymbol {
    pub driver: Id,
    pub swap: Id,
    /// `[from value, symbol]`, rising. Below the first, the swap's first symbol shows. With none, it is no longer driven.
    pub steps: Vec<(f64, Id)>,
    /// Which of a pad's two values counts.
    #[serde(default)]
    pub axis: Axis,
}

impl Op for DriveSymbol {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        batch.document.armature.require_swap("swap", &self.swap)?;
        batch.change_driver("driver", &self.driver, |driver| {
            put_steps(&mut driver.symbols, &self.swap, self.axis, &self.steps)
        })
    }
}
