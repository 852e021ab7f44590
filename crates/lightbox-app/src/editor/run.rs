//! What each command does.

use lightbox_core::Id;
use lightbox_core::edit::{AddLayer, MoveLayer, RemoveLayer, SetLayer, SetSwatch};

use super::tools::{SIZES, Tool, Workspace};
use super::{Command, Editor, OnDrive, OnRig, OnSelection, OnSheet, Pane, Request};

/// What one press of a zoom or size key multiplies by.
const ZOOM_STEP: f64 = std::f64::consts::SQRT_2;
const SIZE_STEP: f64 = 1.2;

impl Editor {
    pub fn can_run(&self, command: Command) -> bool {
        let (history, document) = (&self.session.history, self.document());
        let has_bones = !document.armature.bones.is_empty();
        match command {
            Command::Undo => {
                history.undo_label().is_some()
                    || self.gesture().is_some()
                    || self.job.is_some()
                    || self.can_undo_test_pose()
            }
            Command::Redo => history.redo_label().is_some() || self.can_redo_test_pose(),
            Command::Selection(action) => self.means_cells(action) || !self.selected().is_empty(),
            Command::Paste => self.clipboard.is_some() || self.time.copied_cells.is_some(),
            Command::Time(action) => self.can_animate(action),
            Command::Constrain(_) => self.bone().is_some(),
            Command::Drive(action) => self.can_drive(action),
            Command::Sheet(action) => self.can_use_sheet(action),

            Command::Ask(Request::LipSync) => self.swap().is_some(),
            Command::Rig(action) => self.can_rig(action),
            Command::Show(Pane::Bake) => {
                has_bones && self.layer().is_some_and(|layer| !layer.drawings.is_empty())
            }
            Command::RaiseLayer => {
                self.layer_place().is_some_and(|place| place as usize + 1 < document.art_layers().len())
            }
            Command::LowerLayer => self.layer_place().is_some_and(|place| place > 0),
            Command::RemoveLayer | Command::Solo | Command::ClipLayer | Command::LockLayer => {
                self.layer().is_some()
            }
            _ => true,
        }
    }

    /// Whether the action is for what is selected on the timeline, and not on the canvas.
    fn means_cells(&self, action: OnSelection) -> bool {
        use OnSelection::*;
        matches!(action, Cut | Copy | Delete | Deselect)
            && !self.time.cells.is_empty()
            && self.workspace != Workspace::Rig
    }

    /// Runs the command, or gives it back if it needs the window.
    pub fn run(&mut self, command: Command) -> Option<Command> {
        let is_cutting = self.tool == Tool::Cut && !self.region.is_empty() && self.gesture().is_none();
        let command = match command {
            Command::Undo | Command::Selection(OnSelection::Delete) if is_cutting => {
                return self.region.pop().and(None);
            }
            Command::Cancel if is_cutting => return self.region.drain(..).next().and(None),
            Command::Play if self.has_draft() && self.gesture().is_none() => Command::Sheet(OnSheet::Accept),
            Command::Undo if self.has_draft() && self.gesture().is_none() => Command::Sheet(OnSheet::Reject),
            Command::Cancel if self.errand.is_some() && self.gesture().is_none() => {
                Command::Sheet(OnSheet::Reject)
            }
            Command::Play if self.view().is_some() && !is_cutting => Command::Sheet(OnSheet::LeaveView),
            Command::Cancel | Command::Play
                if self.focus().is_some()
                    && self.gesture().is_none()
                    && (command == Command::Play || self.selected().is_empty()) =>
            {
                Command::Drive(OnDrive::Done)
            }
            Command::Ask(Request::ExportAgain) if self.last_export.is_none() => Command::Show(Pane::Export),
            Command::Play if is_cutting => Command::Rig(OnRig::CloseRegion),
            Command::Selection(OnSelection::Delete)
                if self.workspace == Workspace::Rig && !matches!(self.tool, Tool::Select | Tool::Lasso) =>
            {
                Command::Rig(OnRig::DeleteBone)
            }
            other => other,
        };
        if matches!(command, Command::Cancel | Command::Undo) && self.cancel_cell_drag()
            || !self.can_run(command)
        {
            return None;
        }
        self.drop_cells("Retime");
        if matches!(command, Command::Cancel | Command::Undo) && self.gesture().is_some() {
            self.cancel_gesture();
            return None;
        }
        if matches!(command, Command::Cancel | Command::Undo) && self.cancel_job() {
            return None;
        }
        self.finish_gesture();
        self.notice = None;
        let (middle, label) = (self.viewport.middle(), command.info().label);
        match command {
            Command::Show(Pane::Export) => {
                self.plan_clip();
                return Some(command);
            }
            Command::Ask(_) | Command::Show(_) | Command::RestartGraphics => return Some(command),
            Command::Use(tool) => self.use_tool(tool),
            Command::Enter(workspace) => self.enter(workspace),
            Command::Rig(action) => self.rig(action, label).unwrap_or_else(|reason| self.refuse(reason)),
            Command::Time(action) => self.animate(action, label).unwrap_or_else(|reason| self.refuse(reason)),
            Command::Selection(action) if self.means_cells(action) => self.act_on_cells(action, label),
            Command::Constrain(action) => {
                self.constrain(action, label).unwrap_or_else(|reason| self.refuse(reason))
            }
            Command::Drive(action) => self.drive(action, label).unwrap_or_else(|reason| self.refuse(reason)),
            Command::Sheet(action) => self.use_sheet(action).unwrap_or_else(|reason| self.refuse(reason)),
            Command::Paste if self.clipboard.is_none() => self.paste_cells(),
            Command::Cancel if self.means_cells(OnSelection::Deselect) => {
                self.act_on_cells(OnSelection::Deselect, label)
            }
            Command::Selection(action) => {
                self.act_on_selection(action, label).unwrap_or_else(|reason| self.refuse(reason))
            }
            Command::Paste => self.paste().unwrap_or_else(|reason| self.refuse(reason)),
            Command::SelectAll => self.select_all(),
            Command::Undo if self.can_undo_test_pose() => self.step_test_pose(true),
            Command::Redo if self.can_redo_test_pose() => self.step_test_pose(false),
            Command::Undo => self.session.history.undo(),
            Command::Redo => self.session.history.redo(),
            Command::Cancel if self.selected().is_empty() => self.ticked_bones.clear(),
            Command::Cancel => self.select([]),
            Command::Smaller => self.resize(SIZE_STEP.recip()),
            Command::Larger => self.resize(SIZE_STEP),
            Command::Symmetry if self.workspace == Workspace::Rig => {
                self.preferences.tools.rig_mirror ^= true
            }
            Command::Symmetry => {
                self.symmetry = self.symmetry.is_none().then(|| f64::from(self.document().canvas.width) / 2.0)
            }
            Command::AddSwatch => {
                let id = Id::fresh("Colour ", self.document().swatches.len() + 1, |id| {
                    self.document().swatch(id).is_some()
                });
                self.apply(label, &[SetSwatch { id: id.clone(), color: self.color, name: None }.into()]);
                self.picked_swatch = Some(id);
            }
            Command::ZoomIn => self.viewport.zoom_about(middle, ZOOM_STEP),
            Command::ZoomOut => self.viewport.zoom_about(middle, ZOOM_STEP.recip()),
            Command::Fit => self.viewport.fit(),
            Command::ActualSize => self.viewport.actual_size(),
            Command::Mirror => self.viewport.mirror(),
            Command::Play => self.play_or_pause(),
            Command::FirstFrame => self.go_to(self.range().start),
            Command::PreviousFrame => self.step(-1),
            Command::NextFrame => self.step(1),
            Command::AddLayer => {
                let id = self.fresh_layer_id("Layer ", self.document().art_layers().len() + 1);
                let to = self.layer_place().map_or(0, |place| place + 1);
                self.apply(
                    label,
                    &[AddLayer { id: id.clone() }.into(), MoveLayer { layer: id.clone(), to }.into()],
                );
                self.pick_layer(id);
            }
            Command::RaiseLayer | Command::LowerLayer => {
                let (layer, place) = (self.layer()?.id.clone(), self.layer_place()?);
                let to = if command == Command::RaiseLayer { place + 1 } else { place - 1 };
                self.apply(label, &[MoveLayer { layer: layer.clone(), to }.into()]);
                self.pick_layer(layer);
            }
            Command::RemoveLayer if self.layer()?.style.locked => {
                self.refuse("Unlock the layer to delete it.".to_owned())
            }
            Command::RemoveLayer => {
                self.apply(label, &[RemoveLayer { layer: self.layer()?.id.clone() }.into()])
            }
            Command::ClipLayer | Command::LockLayer => {
                let layer = self.layer()?;
                let clip = (command == Command::ClipLayer).then_some(!layer.style.clip);
                let locked = (command == Command::LockLayer).then_some(!layer.style.locked);
                self.apply(label, &[SetLayer { clip, locked, ..SetLayer::of(layer.id.clone()) }.into()]);
            }
            Command::Solo => self.solo = !self.solo,
        }
        None
    }

    pub(super) fn fresh_layer_id(&self, prefix: &str, from: usize) -> Id {
        Id::fresh(prefix, from, |id| self.document().layer(id).is_some())
    }

    fn layer_place(&self) -> Option<u32> {
        let id = &self.layer()?.id;
        self.document().art_layers().iter().position(|layer| layer.id == *id).map(|place| place as u32)
    }

    fn resize(&mut self, factor: f64) {
        let size = match self.tool {
            Tool::Eraser => &mut self.preferences.tools.eraser_size,
            Tool::Repair => &mut self.preferences.tools.repair_size,
            Tool::Weights => &mut self.preferences.tools.weight_size,
            _ => &mut self.brush.settings.size,
        };
        *size = ((*size * factor * 10.0).round() / 10.0).clamp(*SIZES.start(), *SIZES.end());
    }
}
