//! Which drivers, swaps and lattices an armature may have.

use rustc_hash::{FxHashMap, FxHashSet};

use super::validate::claim;
use super::{Armature, Constraint, Driver, Input, Lattice, Steps, Stop, Swap};
use crate::{Id, Invalid, limits};

impl Armature {
    pub fn driver(&self, id: &Id) -> Option<&Driver> {
        self.drivers.iter().find(|driver| driver.id == *id)
    }

    /// The stop, and the driver that has it.
    pub fn stop(&self, id: &Id) -> Option<(&Driver, &Stop)> {
        self.drivers
            .iter()
            .find_map(|driver| Some((driver, driver.stops.iter().find(|stop| stop.id == *id)?)))
    }

    pub(crate) fn require_driver(&self, field: &str, id: &Id) -> Result<&Driver, Invalid> {
        self.driver(id).ok_or_else(|| Invalid::new(field, format_args!("there is no driver {id:?}")))
    }

    pub(crate) fn require_stop(&self, field: &str, id: &Id) -> Result<(&Driver, &Stop), Invalid> {
        self.stop(id).ok_or_else(|| Invalid::new(field, format_args!("there is no stop {id:?}")))
    }

    pub(super) fn check_driven(&self) -> Result<(), Invalid> {
        let [mut drivers, mut stops, mut swaps, mut lattices] = [0; 4].map(|_| FxHashSet::default());
        Invalid::in_each("swaps", &self.swaps, |swap: &Swap| {
            claim(&mut swaps, &swap.id).and(swap.check(self))
        })?;
        Invalid::in_each("lattices", &self.lattices, |own: &Lattice| {
            claim(&mut lattices, &own.id).and(own.check(self))
        })?;
        Invalid::in_each("drivers", &self.drivers, |driver| {
            claim(&mut drivers, &driver.id)?;
            Invalid::in_each("stops", &driver.stops, |stop| claim(&mut stops, &stop.id))?;
            self.check_driver(driver)
        })
    }

    pub(crate) fn check_driver(&self, driver: &Driver) -> Result<(), Invalid> {
        match &driver.input {
            Input::Joint(bone) => _ = self.require("bone", bone)?,
            Input::Dial(dial) => {
                [("min", dial.min), ("max", dial.max), ("at", dial.at)]
                    .into_iter()
                    .try_for_each(|(field, point)| Invalid::bad_point(field, point))?;
                Invalid::unless(dial.min.x < dial.max.x, "max", "must be above `min`")?;
                Invalid::unless(
                    dial.is_pad() || [dial.min.y, dial.max.y] == [0.0; 2],
                    "maxY",
                    "must be above `minY`",
                )?;
            }
        }
        for (index, Stop { id, at, bones }) in driver.stops.iter().enumerate() {
            Invalid::bad_point("at", *at)?;
            Invalid::unless(
                driver.clamped(*at) == *at,
                "at",
                format_args!("the stop {id:?} would lie outside the range of {:?}", driver.id),
            )?;
            Invalid::unless(
                *at != driver.rest(),
                "at",
                format_args!("{:?} is at rest there, where the drawing shows as it is", driver.id),
            )?;
            let is_alone = driver.stops[..index].iter().all(|other| other.at != *at);
            Invalid::unless(is_alone, "at", format_args!("{:?} already has a stop there", driver.id))?;
            self.check_pose(bones).map_err(|error| error.within("bones"))?;
        }
        for (bone, steps) in &driver.depths {
            self.require("bone", bone)?;
            check_steps(driver, steps, |&depth| {
                Invalid::outside(-limits::DEPTH..=limits::DEPTH, "[1]", depth)
            })?;
        }
        driver.symbols.iter().try_for_each(|(swap, steps)| {
            let swap = self.require_swap("swap", swap)?;
            check_steps(driver, steps, |symbol| swap.require("[1]", symbol).map(drop))
        })
    }

    /// Fails if a joint would pose a bone that its own angle depends on.
    pub(crate) fn check_driver_cycles(&self) -> Result<(), Invalid> {
        let posing = Vec::from_iter(
            self.drivers
                .iter()
                .filter(|driver| driver.poses())
                .filter_map(|driver| Some((driver, driver.joint()?))),
        );
        let poses =
            |driver: &Driver, bone: &Id| driver.stops.iter().any(|stop| stop.bones.contains_key(bone));
        for &(driver, joint) in &posing {
            // Each bone that the joint's angle depends on, with the bone through which it does.
            let (mut through, mut pending) = (FxHashMap::from_iter([(joint, None)]), vec![joint]);
            while let Some(bone) = pending.pop() {
                if poses(driver, bone) {
                    let path = std::iter::successors(Some(bone), |bone| through[bone])
                        .map(|bone| format!("{bone:?}"));
                    let path = Vec::from_iter(path).join(" moves ");
                    let problem = format_args!(
                        "that would make a cycle: the driver {:?} poses {path}, whose angle it reads",
                        driver.id
                    );
                    return Err(Invalid::new("bones", problem));
                }
                let constraints = self
                    .constraints
                    .iter()
                    .filter(|own| !matches!(own, Constraint::Spring(_)) && own.bones().contains(&bone));
                let read = constraints
                    .flat_map(|own| [own.bones(), own.targets()].concat())
                    .flat_map(|start| self.lineage(start));
                let joints = posing.iter().filter(|(other, _)| poses(other, bone)).map(|&(_, joint)| joint);
                for next in read.map(|bone| &bone.id).chain(joints) {
                    through.entry(next).or_insert_with(|| {
                        pending.push(next);
                        Some(bone)
                    });
                }
            }
        }
        Ok(())
    }
}

fn check_steps<T>(
    driver: &Driver,
    steps: &Steps<T>,
    check: impl Fn(&T) -> Result<(), Invalid>,
) -> Result<(), Invalid> {
    let has_axis = steps.axis == super::Axis::X || driver.dial().is_some_and(super::Dial::is_pad);
    Invalid::unless(has_axis, "axis", "only a pad has a y")?;
    Invalid::unless(steps.steps.is_sorted_by(|a, b| a.0 < b.0), "steps", "the values must rise")?;
    Invalid::in_each("steps", &steps.steps, |(from, value)| {
        Invalid::outside(-limits::ANGLE..=limits::ANGLE, "[0]", *from).and(check(value))
    })
}
