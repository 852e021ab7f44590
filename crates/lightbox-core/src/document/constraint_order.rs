//! Which constraints an armature may have, and the order in which they are solved.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Armature, Constraint};
use crate::{Id, Invalid, limits};

impl Armature {
    pub fn constraint(&self, id: &Id) -> Option<&Constraint> {
        self.constraints.iter().find(|constraint| constraint.id() == id)
    }

    pub(crate) fn require_constraint(&self, field: &str, id: &Id) -> Result<&Constraint, Invalid> {
        self.constraint(id).ok_or_else(|| Invalid::new(field, format_args!("there is no constraint {id:?}")))
    }

    pub(crate) fn check_constraint(&self, constraint: &Constraint) -> Result<(), Invalid> {
        let (id, bones) = (constraint.id(), constraint.bones());
        let is_alone = self.constraints.iter().filter(|other| other.id() == id).count() == 1;
        Invalid::unless(is_alone, "id", format_args!("there is already a constraint {id:?}"))?;
        Invalid::unless(!bones.is_empty(), "bones", "needs at least one bone")?;
        Invalid::unless(FxHashSet::from_iter(&bones).len() == bones.len(), "bones", "names a bone twice")?;
        bones.iter().try_for_each(|bone| self.require("bones", bone).map(drop))?;
        constraint.targets().into_iter().try_for_each(|bone| self.require("target", bone).map(drop))?;
        for [parent, child] in bones.array_windows().filter(|_| !matches!(constraint, Constraint::Spring(_)))
        {
            let problem = format_args!("in the chain of {id:?}, {child:?} must be a child of {parent:?}");
            Invalid::unless(self.require("bones", child)?.parent.as_ref() == Some(parent), "bones", problem)?;
        }
        let share = |field, value| Invalid::outside(0.0..=1.0, field, value);
        let angle = |field, value| Invalid::outside(-limits::ANGLE..=limits::ANGLE, field, value);
        share("mix", constraint.mix())?;
        match constraint {
            Constraint::Ik(ik) => Invalid::unless(
                ik.bend.abs() == 1.0 && !ik.bones.is_empty(),
                "bend",
                "must be 1 or -1, for at least one bone",
            )
            .and(Invalid::outside(0.0..=limits::COORDINATE, "softness", ik.softness)),
            Constraint::Aim(aim) => angle("offset", aim.offset),
            Constraint::Copy(copy) => share("position", copy.position)
                .and(share("rotation", copy.rotation))
                .and(share("scale", copy.scale))
                .and(Invalid::bad_point("offset", copy.offset))
                .and(angle("turnOffset", copy.turn_offset))
                .and(Invalid::outside(0.0..=limits::SCALE, "scaleOffset", copy.scale_offset)),
            Constraint::Parent(_) => Ok(()),
            Constraint::Spline(spline) => {
                Invalid::unless(!spline.handles.is_empty(), "handles", "needs at least one")
            }
            Constraint::Spring(spring) => Invalid::outside(0.1..=15.0, "stiffness", spring.stiffness)
                .and(Invalid::outside(0.02..=2.0, "damping", spring.damping))
                .and(Invalid::outside(-limits::COORDINATE..=limits::COORDINATE, "gravity", spring.gravity))
                .and(Invalid::bad_point("wind", spring.wind))
                .and(Invalid::outside(0.0..=170.0, "limit", spring.limit)),
        }
    }

    pub(crate) fn check_constraints(&self) -> Result<(), Invalid> {
        Invalid::in_each("constraints", &self.constraints, |constraint| self.check_constraint(constraint))?;
        self.solving_order().and(self.check_driver_cycles())
    }

    /// The places of the constraints in their list. Each comes after those that move what it reads or hangs from,
    /// and otherwise as listed, with springs last.
    pub fn solving_order(&self) -> Result<Vec<usize>, Invalid> {
        let parents: FxHashMap<&Id, &Id> =
            self.bones.iter().filter_map(|bone| Some((&bone.id, bone.parent.as_ref()?))).collect();
        let (springs, others): (Vec<usize>, Vec<usize>) = (0..self.constraints.len())
            .partition(|&at| matches!(self.constraints[at], Constraint::Spring(_)));
        let posed = Vec::from_iter(self.constraints.iter().map(Constraint::bones));
        let needs = |at: usize| {
            let starts = self.constraints[at].targets().into_iter().chain(parents.get(posed[at][0]).copied());
            let read: FxHashSet<&Id> = starts
                .flat_map(|start| std::iter::successors(Some(start), |bone| parents.get(bone).copied()))
                .collect();
            let is_needed = |&other: &usize| posed[other].iter().any(|bone| read.contains(bone));
            others.iter().copied().filter(is_needed).collect::<Vec<_>>().into_iter()
        };
        let mut order = Vec::new();
        for &first in &others {
            let mut path = Vec::from_iter((!order.contains(&first)).then(|| (first, needs(first))));
            while let Some((at, needed)) = path.last_mut() {
                let Some(next) = needed.find(|other| !order.contains(other)) else {
                    order.push(*at);
                    path.pop();
                    continue;
                };
                if let Some(start) = path.iter().position(|step| step.0 == next) {
                    let names = path[start..]
                        .iter()
                        .map(|step| step.0)
                        .chain([next])
                        .map(|at| format!("{:?}", self.constraints[at].id()));
                    let path = Vec::from_iter(names).join(" needs ");
                    return Err(Invalid::new(
                        "target",
                        format_args!(
                            "that would make a cycle, since a target hangs from a bone that is posed by it: {path}"
                        ),
                    ));
                }
                path.push((next, needs(next)));
            }
        }
        Ok([order, springs].concat())
    }
}
