//! The commands that set up parts, drivers and symbols.

use glam::DVec2;
use lightbox_core::Id;
use lightbox_core::animate::mouth_chart;
use lightbox_core::document::{Bone, Channel, CurveId, Driver, Swap, SymbolId};
use lightbox_core::edit::{
    AddDriver, AddLattice, AddStop, AddSwap, AddSymbol, AssignSymbol, Edit, Focus, RenameSymbol, SetDepth,
};

use super::tools::{Target, Tool, Workspace};
use super::{Editor, Notice, Switch};

/// A stop is not made this near to another or to rest: in degrees for a joint, and as a share of its range for a dial.
const NEAREST_ANGLE: f64 = 2.0;
const NEAREST_SHARE: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnDrive {
    Corrective,
    DrawHere,
    Joint,
    Dial,
    Pad,
    Nearer,
    Farther,
    Isolate,
    Lattice,
    Swap,
    MouthChart,
    Done,
}

impl Editor {
    pub fn driver(&self) -> Option<&Driver> {
        self.document().armature.driver(self.picked_driver.as_ref()?)
    }

    /// The picked swap, or else the first.
    pub fn swap(&self) -> Option<&Swap> {
        let armature = &self.document().armature;
        self.picked_swap.as_ref().and_then(|id| armature.swap(id)).or(armature.swaps.first())
    }

    /// Whether the canvas shows the bone, and lets it be taken hold of. A lattice's points show while its part is picked.
    pub fn offers(&self, bone: &Bone) -> bool {
        let armature = &self.document().armature;
        armature.lattice_of(&bone.id).is_none_or(|lattice| {
            let is_own =
                |picked: &Id| lattice.bones.contains(picked) || armature.lattice_of(picked) == Some(lattice);
            self.tool == Tool::Pose && self.picked_bone.as_ref().is_some_and(is_own)
        })
    }

    /// The bones of the part that is meant: the ticked ones, or else the picked one.
    pub fn part(&self) -> Vec<Id> {
        let bones = Some(self.ticked())
            .filter(|ticked| !ticked.is_empty())
            .unwrap_or_else(|| Vec::from_iter(self.picked_bone.clone()));
        bones
            .into_iter()
            .filter(|bone| self.document().armature.require_deforming("", bone).is_ok())
            .collect()
    }

    /// Whether a change of a dial, a depth or a symbol makes a key.
    pub fn is_keying(&self) -> bool {
        self.workspace == Workspace::Animate && self.is_on(Switch::AutoKey)
    }

    /// The edit that gives a bone a depth: as a key in Animate, and otherwise as its own.
    pub fn depth_edit(&self, bone: &Id, depth: f64) -> Edit {
        if self.workspace != Workspace::Animate {
            return SetDepth { bone: bone.clone(), depth: Some(depth) }.into();
        }
        let curve = CurveId::bone(bone, Channel::Depth);
        let offset = self.document().value(&curve, self.frame()) + depth - self.posed().showing.depth(bone);
        self.keying([(curve, offset)])
    }

    pub(super) fn can_drive(&self, action: OnDrive) -> bool {
        match action {
            OnDrive::Corrective | OnDrive::Joint | OnDrive::Nearer | OnDrive::Farther => {
                self.bone().is_some()
            }
            OnDrive::DrawHere => self.driver().is_some(),
            OnDrive::Isolate | OnDrive::Lattice => !self.part().is_empty(),
            OnDrive::Done => self.focusing.is_some(),
            OnDrive::Dial | OnDrive::Pad | OnDrive::Swap | OnDrive::MouthChart => true,
        }
    }

    pub(super) fn drive(&mut self, action: OnDrive, label: &str) -> Result<(), String> {
        let armature = self.document().armature.clone();
        let driver_named = |name: &str| Id::unique(name, |id| armature.driver(id).is_some());
        match (action, self.bone().map(|bone| bone.id.clone())) {
            (OnDrive::Done, _) => self.finish_focus(),
            (OnDrive::Corrective | OnDrive::Joint, Some(bone)) => {
                let known = armature
                    .drivers
                    .iter()
                    .find(|driver| driver.joint() == Some(&bone))
                    .map(|driver| driver.id.clone());
                let id = known.clone().unwrap_or_else(|| driver_named(&format!("{bone} angle")));
                let add = Vec::from_iter(known.is_none().then(|| AddDriver::joint(id.clone(), bone).into()));
                if action == OnDrive::Joint {
                    self.apply(label, &add)
                } else {
                    self.draw_at_reading(&id, add, label)?
                }
                self.picked_driver = Some(id);
            }
            (OnDrive::DrawHere, _) => self
                .picked_driver
                .clone()
                .map_or(Ok(()), |id| self.draw_at_reading(&id, Vec::new(), label))?,
            (OnDrive::Dial | OnDrive::Pad, _) => {
                let (id, [min_y, max_y]) = (
                    driver_named(if action == OnDrive::Pad { "Pad" } else { "Dial" }),
                    [-1.0, 1.0].map(|end| (action == OnDrive::Pad).then_some(end)),
                );
                self.apply(
                    label,
                    &[AddDriver {
                        id: id.clone(),
                        bone: None,
                        min: Some(-1.0),
                        max: Some(1.0),
                        min_y,
                        max_y,
                        at: None,
                    }
                    .into()],
                );
                self.picked_driver = Some(id);
                self.use_tool(Tool::Pose);
            }
            (OnDrive::Nearer | OnDrive::Farther, Some(bone)) => {
                let depth =
                    self.posed().showing.depth(&bone) + if action == OnDrive::Nearer { 1.0 } else { -1.0 };
                let (edit, is_key) = (self.depth_edit(&bone, depth), self.workspace == Workspace::Animate);
                if is_key {
                    self.preview_keys(Some(edit))
                } else {
                    self.preview(&[edit])
                }
                self.session.commit(label);
            }
            (OnDrive::Isolate, _) => self.focus_on(Focus::Part(self.part())),
            (OnDrive::Lattice, _) => {
                let (bones, [columns, rows]) = (self.part(), self.preferences.tools.lattice.map(Some));
                let id = Id::unique(&format!("{} lattice", bones[0]), |id| {
                    armature.lattices.iter().any(|own| own.id == *id)
                });
                self.picked_bone = Some(bones[0].clone());
                self.apply(label, &[AddLattice { id, bones, columns, rows, area: None }.into()]);
                self.use_tool(Tool::Pose);
            }
            (OnDrive::Swap, _) => self.add_swap("Swap", vec!["1".into()], label)?,
            (OnDrive::MouthChart, _) => self.add_swap("Mouth", mouth_chart().collect(), label)?,
            _ => {}
        }
        Ok(())
    }

    /// Draws at the stop where a driver now is, which is made if there is none. `edits` come first.
    fn draw_at_reading(&mut self, id: &Id, mut edits: Vec<Edit>, label: &str) -> Result<(), String> {
        let document = self.document().edited(&edits).map_err(|error| error.invalid.problem)?;
        let frame = lightbox_core::evaluate::Frame::staged(&document, self.frame(), &self.stage());
        let (Some(driver), Some(reading)) = (document.armature.driver(id), frame.reading(id)) else {
            return Ok(());
        };
        let slack =
            driver.dial().map_or(DVec2::splat(NEAREST_ANGLE), |dial| (dial.max - dial.min) * NEAREST_SHARE);
        let is_near = |other: DVec2| (other - reading).abs().cmple(slack).all();
        if is_near(driver.rest()) {
            return Err(match driver.joint() {
                Some(bone) => {
                    format!("Bend “{bone}” with the Pose tool first, to where its lines need mending.")
                }
                None => format!("Move “{id}” away from rest first. At rest, the drawing shows as it is."),
            });
        }
        let known = driver.stops.iter().find(|stop| is_near(stop.at)).map(|stop| stop.id.clone());
        let stop =
            known.clone().unwrap_or_else(|| Id::fresh("stop ", 1, |id| document.armature.stop(id).is_some()));
        let at = if driver.joint().is_some() { reading.round() } else { reading };
        edits.extend(
            known.is_none().then(|| AddStop { id: stop.clone(), driver: id.clone(), at: at.into() }.into()),
        );
        self.apply(label, &edits);
        self.focus_on(Focus::Stop(stop));
        Ok(())
    }

    /// Every symbol starts as the selected marks.
    fn add_swap(&mut self, name: &str, symbols: Vec<Id>, label: &str) -> Result<(), String> {
        let (id, marks) =
            (Id::unique(name, |id| self.document().armature.swap(id).is_some()), self.selected());
        let selected = self
            .drawing()
            .into_iter()
            .flat_map(|drawing| &drawing.marks)
            .filter(|mark| marks.contains(&mark.id));
        let bone = selected.filter_map(|mark| mark.part()).next_back().or(self.part().first()).cloned();
        let first = SymbolId { swap: id.clone(), symbol: symbols[0].clone() };
        let mut edits: Vec<Edit> =
            vec![AddSwap { id: id.clone(), bone, symbols: symbols[..1].to_vec() }.into()];
        if !marks.is_empty() {
            let Target { layer, frame, .. } = Target::of(self)?;
            edits.push(AssignSymbol { layer, frame, marks: marks.clone(), to: Some(first.clone()) }.into());
        }
        edits.extend(symbols[1..].iter().map(|symbol| {
            AddSymbol { swap: id.clone(), symbol: symbol.clone(), copy_of: Some(first.symbol.clone()) }.into()
        }));
        self.apply(label, &edits);
        self.picked_swap = Some(id);
        self.select([]);
        if marks.is_empty() {
            self.focus_on(Focus::Symbol(first));
        } else {
            let next = if symbols.len() > 1 {
                "Each mouth is a copy of the selection. In Rig, tap one and then Draw; in Animate a tap also keys it."
            } else {
                "The selection is its first symbol. Add another with New or Copy."
            };
            self.notice.get_or_insert(Notice::Info(next.to_owned()));
        }
        Ok(())
    }

    /// It goes on showing, or being drawn, under its new name.
    pub fn rename_symbol(&mut self, rename: RenameSymbol) {
        let (was_focused, RenameSymbol { swap, name, .. }) = (self.focus().is_some(), rename.clone());
        self.apply("Rename Symbol", &[rename.into()]);
        if self.notice.is_none() && was_focused {
            self.focus_on(Focus::Symbol(SymbolId { swap, symbol: name }));
        } else if self.notice.is_none() {
            self.rename_symbol_in_test_pose(&swap, name);
        }
    }

    /// Adds a symbol to a swap, and draws it.
    pub fn add_symbol(&mut self, swap: &Swap, copy_of: Option<Id>) {
        let symbol = Id::fresh("", swap.symbols.len() + 1, |id| swap.symbols.contains(id));
        self.apply(
            "Add Symbol",
            &[AddSymbol { swap: swap.id.clone(), symbol: symbol.clone(), copy_of }.into()],
        );
        self.focus_on(Focus::Symbol(SymbolId { swap: swap.id.clone(), symbol }));
    }
}
