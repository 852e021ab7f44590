//! Edits that add, order and remove constraints.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, Op};
use crate::document::{Aim, Constraint, CopyTransform, Ik, Parents, SplineChain, Spring};
use crate::{Id, Invalid};

fn put(batch: &mut Batch, constraint: Constraint) -> Result<(), Invalid> {
    let armature = Arc::make_mut(&mut batch.document.armature);
    let is_same = |old: &&mut Constraint| {
        old.id() == constraint.id() && std::mem::discriminant(*old) == std::mem::discriminant(&constraint)
    };
    match armature.constraints.iter_mut().find(is_same) {
        Some(old) => *old = constraint.clone(),
        None => armature.constraints.push(constraint.clone()),
    }
    armature.check_constraint(&constraint)?;
    armature.solving_order().and(armature.check_driver_cycles())
}

macro_rules! added_as {
    ($($op:ident $kind:ident,)+) => {$(
        impl Op for $op {
            fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
                put(batch, Constraint::$kind(self.clone()))
            }
        }
    )+};
}

added_as! { Ik Ik, Aim Aim, CopyTransform Copy, Parents Parent, SplineChain Spline, Spring Spring, }

/// Deletes a constraint and its keys. Its targets stay.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RemoveConstraint {
    pub id: Id,
}

impl Op for RemoveConstraint {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        batch.document.armature.require_constraint("id", &self.id)?;
        batch.document.remove_constraint(&self.id);
        Ok(())
    }
}

/// Moves a constraint in the list, whose order holds wherever one does not need another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct MoveConstraint {
    pub id: Id,
    /// The constraint that it then comes before. Left out, it comes last.
    pub before: Option<Id>,
}

impl Op for MoveConstraint {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let armature = Arc::make_mut(&mut batch.document.armature);
        let own = armature.require_constraint("id", &self.id)?.clone();
        armature.constraints.retain(|other| other.id() != &self.id);
        self.before.iter().try_for_each(|before| armature.require_constraint("before", before).map(drop))?;
        let place = armature.constraints.iter().position(|other| Some(other.id()) == self.before.as_ref());
        armature.constraints.insert(place.unwrap_or(armature.constraints.len()), own);
        Ok(())
    }
}
