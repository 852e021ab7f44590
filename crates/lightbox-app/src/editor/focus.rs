//! Drawing into a stop, a symbol or an isolated part, with the ordinary tools.

use lightbox_core::Id;
use lightbox_core::document::{Mark, SymbolId};
use lightbox_core::edit::{DrawInto, Edit, Focus, MatchStop};

use super::tools::{Target, Tool, Workspace};
use super::{Editor, Notice, counted};

pub(super) struct Focusing {
    focus: Focus,
    /// What comes back afterward.
    before: (Workspace, Tool),
}

impl Editor {
    /// What the tools draw into, while it exists.
    pub fn focus(&self) -> Option<&Focus> {
        let focus = self.focusing.as_ref().map(|own| &own.focus);
        focus.filter(|focus| focus.staged(&self.document().armature, Default::default()).is_ok())
    }

    pub fn focused_stop(&self) -> Option<&Id> {
        if let Focus::Stop(stop) = self.focus()? { Some(stop) } else { None }
    }

    /// At a joint's stop, the marks that bend there or ride the bones on either side.
    pub(super) fn marks_at_joint(&self) -> Option<Vec<Id>> {
        let armature = &self.document().armature;
        let joint = armature.bone(armature.stop(self.focused_stop()?)?.0.joint()?)?;
        let is_near = |mark: &Mark| {
            mark.follows(&joint.id) || mark.part().is_some_and(|part| Some(part) == joint.parent.as_ref())
        };
        let marks = Vec::from_iter(
            self.drawing()?.marks.iter().filter(|mark| is_near(mark)).map(|mark| mark.id.clone()),
        );
        Some(marks).filter(|marks| !marks.is_empty())
    }

    /// The tools of the workspace. At a stop, bones can be posed too.
    pub fn tools(&self) -> Vec<Tool> {
        self.workspace.tools().iter().copied().chain(self.focused_stop().map(|_| Tool::Pose)).collect()
    }

    /// Goes to Draw with the pose that shows.
    pub fn focus_on(&mut self, focus: Focus) {
        self.finish_gesture();
        self.leave_view();
        let before = self.focusing.take().map_or((self.workspace, self.tool), |earlier| earlier.before);
        if self.workspace == Workspace::Rig {
            self.keep_rig_pose();
        }
        if let Focus::Symbol(SymbolId { swap, .. }) = &focus {
            self.picked_swap = Some(swap.clone());
            self.pick_layer_where(|mark| mark.symbol.as_ref().is_some_and(|own| own.swap == *swap));
        } else {
            self.pick_layer_where(Mark::is_rigged);
        }
        self.tool = if matches!(focus, Focus::Stop(_)) {
            Tool::Repair
        } else {
            Some(self.tool)
                .filter(|tool| Workspace::Draw.tools().contains(tool))
                .filter(|_| self.workspace == Workspace::Draw)
                .unwrap_or(Tool::Brush)
        };
        (self.workspace, self.playback, self.focusing) =
            (Workspace::Draw, None, Some(Focusing { focus, before }));
        self.viewport.is_held = true;
        self.select([]);
    }

    /// Picks the top layer that shows such a mark, unless the picked one does.
    fn pick_layer_where(&mut self, is_meant: impl Fn(&Mark) -> bool) {
        let layers = self
            .layer()
            .into_iter()
            .chain(self.document().layers.iter().rev())
            .filter(|layer| !layer.style.hidden);
        let mut drawings = layers.filter_map(|layer| Some((&layer.id, layer.drawing_at(self.frame())?.1)));
        let found =
            drawings.find(|(_, drawing)| !drawing.frozen && drawing.marks.iter().any(|mark| is_meant(mark)));
        found.map(|(layer, _)| layer.clone()).into_iter().for_each(|layer| self.pick_layer(layer));
    }

    /// Ends the focus, and gives the workspace and tool from before it. Lines that were redrawn at a stop are matched first.
    pub(super) fn unfocus(&mut self) -> Option<(Workspace, Tool)> {
        if let (Some(stop), Ok(Target { layer, frame, .. })) =
            (self.focused_stop().cloned(), Target::of(self))
        {
            let count = |editor: &Self| editor.drawing().map_or(0, |drawing| drawing.marks.len());
            let before = count(self);
            if self.drawing().is_some_and(|drawing| {
                drawing.marks.iter().any(|mark| mark.latent && mark.fix(&stop).is_some())
            }) {
                self.apply("Match Redrawn Lines", &[MatchStop { layer, frame, stop }.into()]);
            }
            if count(self) < before {
                let text = format!(
                    "The old lines now turn into {}. Undo to have them fade instead.",
                    counted(before - count(self), "redrawn mark")
                );
                self.notice = Some(Notice::Info(text));
            }
        }
        self.viewport.is_held = false;
        self.focusing.take().map(|own| own.before)
    }

    pub(super) fn finish_focus(&mut self) {
        if let Some((workspace, tool)) = self.unfocus() {
            self.enter(workspace);
            self.tool = tool;
        }
    }

    /// The edits, with those that draw aimed at the focus. They go last.
    pub(super) fn focused(&self, edits: &[Edit]) -> Option<Vec<Edit>> {
        let (into, mut others) = (self.focus().filter(|_| !self.is_wet())?.clone(), edits.to_vec());
        let mut edits = Vec::from_iter(others.extract_if(.., |edit| edit.drawn_on().is_some()));
        let layer = edits.first_mut()?.drawn_on()?.0.clone();
        others.push(DrawInto { layer, frame: self.frame(), into, edits }.into());
        Some(others)
    }
}
