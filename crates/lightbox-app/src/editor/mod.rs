//! Everything that the window does, without the window: a document being edited, the view of it, and the
//! tool in hand.

mod animating;
mod cells;
mod commands;
mod constraining;
mod drafting;
mod driving;
mod exporting;
mod focus;
mod job;
mod lookup;
mod onion;
mod playback;
mod pointer;
mod posing;
mod preferences;
pub mod presets;
mod rigging;
mod run;
mod selection;
mod session;
mod sheet;
mod tape;
mod time;
pub mod tools;
mod viewport;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

pub use animating::OnTime;
pub use cells::Cells;
pub use commands::{COMMANDS, Command, CommandInfo, Pane, Request};
pub use constraining::{OnConstraint, SPRING_PRESETS};
pub use driving::OnDrive;
pub use exporting::{Export, ExportPlan};
use glam::DVec2;
use lightbox_core::brush::Brush;
use lightbox_core::document::{Drawing, Layer, Reference, Timing};
use lightbox_core::edit::{Edit, EditError, SetLayer, SetTiming};
use lightbox_core::{Color, Document, Id};
pub use onion::{Ghost, MOST_SKINS, Onion};
pub use playback::Playback;
use pointer::Drag;
pub use pointer::Held;
pub use preferences::{Preferences, SCALES};
pub use rigging::{OnRig, counted};
pub use selection::OnSelection;
use selection::Selection;
pub use session::Session;
pub use sheet::OnSheet;
pub use tape::Tape;
pub use time::Switch;
use tools::{Heat, Tool, Workspace};
pub use viewport::Viewport;

use crate::pen::Sample;

pub struct Editor {
    pub session: Session,
    pub viewport: Viewport,
    pub preferences: Preferences,
    pub workspace: Workspace,
    pub tool: Tool,
    /// The name of the preset that the brush started from.
    pub preset: String,
    /// What the brush tool draws with.
    pub brush: Brush,
    pub color: Color,
    /// The swatch that `color` came from. New marks use it while the two agree.
    pub picked_swatch: Option<Id>,
    /// The x of the line that drawing is mirrored about.
    pub symmetry: Option<f64>,
    pub straight_lines: bool,
    /// Whether only the picked layer shows.
    pub solo: bool,
    /// The reference image that the select tools move, in place of marks.
    pub picked_reference: Option<Id>,
    pub held: Held,
    /// The samples of the last pass, in the window's pixels, for the tablet tester.
    pub latest_samples: Vec<Sample>,
    pub playback: Option<Playback>,
    /// The layer that was picked, which may since have gone.
    pub picked_layer: Option<Id>,
    pub picked_bone: Option<Id>,
    pub picked_anchor: Option<Id>,
    pub picked_constraint: Option<Id>,
    pub export_plan: ExportPlan,
    /// The last that was written, and where it went.
    pub last_export: Option<(ExportPlan, std::path::PathBuf)>,
    pub picked_driver: Option<Id>,
    pub picked_swap: Option<Id>,
    /// The bones whose tips stay where they are while others are posed.
    pub pinned: BTreeSet<Id>,
    /// In the library.
    pub picked_pose: Option<Id>,
    pub time: time::Time,
    /// The bones that binding is limited to, some of which may since have gone.
    pub ticked_bones: BTreeSet<Id>,
    /// The nodes of the region that Cut Part is drawing.
    pub region: Vec<DVec2>,
    /// Something that the user should read, until the next action.
    pub notice: Option<Notice>,
    pub sheet: sheet::Sheet,
    /// Whether the canvas shows the art without the draft, to compare.
    pub hides_draft: bool,
    errand: Option<drafting::Drafting>,
    focusing: Option<focus::Focusing>,
    deck: tape::Deck,
    pairs: lookup::Lookup<[u32; 2], Arc<tools::Pairs>>,
    selection: Selection,
    trial: posing::Trial,
    /// With the other tools of Rig, and with the weight brush.
    heat: [Heat; 2],
    job: Option<job::Job>,
    clipboard: Option<(Arc<Drawing>, Vec<Id>)>,
    tool_of_other_end: Tool,
    /// What was in hand when each workspace was left.
    last_tools: [Option<Tool>; 3],
    /// What was in hand before a tool's key went down, and whether that tool has been used since.
    borrowed: Option<((Tool, Workspace), bool)>,
    drag: Option<Drag>,
    /// The last place of the pointer over the canvas.
    hover: Option<Sample>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    Info(String),
    Problem(String),
}

impl Notice {
    fn of(error: EditError) -> Self {
        Self::Problem(Self::sentence(&error.invalid.problem))
    }

    /// With a capital, unless it starts with a host's name.
    pub fn sentence(text: &str) -> String {
        let mut letters = text.chars();
        let is_name =
            text.split(' ').next().is_some_and(|word| word.trim_end_matches(':').contains(['.', ':']));
        if is_name {
            text.to_owned()
        } else {
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
        }
    }
}

impl Editor {
    pub fn new(session: Session) -> Self {
        Self {
            session,
            viewport: Viewport::default(),
            tool: Tool::Brush,
            preferences: Preferences::default(),
            workspace: Workspace::Draw,
            preset: presets::BUILT_IN[0].name.clone(),
            brush: presets::BUILT_IN[0].brush(),
            picked_swatch: None,
            symmetry: None,
            straight_lines: false,
            solo: false,
            latest_samples: Vec::new(),
            picked_reference: None,
            selection: Selection::default(),
            clipboard: None,
            tool_of_other_end: Tool::Eraser,
            last_tools: [None; 3],
            borrowed: None,
            color: Color([0x1e, 0x1e, 0x24, 0xff]),
            held: Held::default(),
            playback: None,
            picked_layer: None,
            picked_bone: None,
            ticked_bones: BTreeSet::new(),
            region: Vec::new(),
            trial: posing::Trial::default(),
            heat: [Heat::Off, Heat::Bone],
            job: None,
            notice: None,
            time: time::Time::default(),
            picked_anchor: None,
            picked_constraint: None,
            picked_driver: None,
            export_plan: ExportPlan::default(),
            last_export: None,
            picked_swap: None,
            focusing: None,
            sheet: sheet::Sheet::default(),
            hides_draft: false,
            errand: None,
            deck: tape::Deck::default(),
            pinned: BTreeSet::new(),
            picked_pose: None,
            pairs: lookup::Lookup::default(),
            drag: None,
            hover: None,
        }
    }

    /// Turns to another document, keeping the tools as they are.
    pub fn switch_to(&mut self, session: Session) {
        self.cancel_job();
        self.drop_errand();
        let old = std::mem::replace(self, Self::new(session));
        (self.preferences, self.preset, self.brush, self.color) =
            (old.preferences, old.preset, old.brush, old.color);
        (self.clipboard, self.hover, self.tool_of_other_end) =
            (old.clipboard, old.hover, old.tool_of_other_end);
        (self.workspace, self.tool) = (old.workspace, old.tool);
    }

    /// Goes to the workspace that has the tool, if this one lacks it.
    pub fn use_tool(&mut self, tool: Tool) {
        if !self.tools().contains(&tool) {
            let homes = [Workspace::Draw, Workspace::Animate, Workspace::Rig];
            let home = homes.into_iter().find(|home| home.tools().contains(&tool));
            // From a focus, a rigging tool leads back to where that began.
            self.finish_focus();
            self.enter(home.filter(|_| !self.workspace.tools().contains(&tool)).unwrap_or(self.workspace));
        }
        self.tool = tool;
    }

    /// A test pose lasts from Rig into Draw, so that it can be drawn on.
    fn enter(&mut self, workspace: Workspace) {
        match workspace {
            _ if workspace == self.workspace => return,
            Workspace::Animate => {
                self.forget_test_pose();
                self.leave_view();
            }
            Workspace::Rig => self.playback = None,
            Workspace::Draw => {}
        }
        self.unfocus();
        self.last_tools[self.workspace as usize] = Some(self.tool);
        self.workspace = workspace;
        self.tool = self.last_tools[workspace as usize]
            .filter(|tool| workspace.tools().contains(tool))
            .unwrap_or(workspace.tools()[0]);
    }

    pub fn heat(&self) -> Heat {
        if self.workspace == Workspace::Rig {
            self.heat[usize::from(self.tool == Tool::Weights)]
        } else {
            Heat::Off
        }
    }

    pub fn show_heat(&mut self, heat: Heat) {
        self.heat[usize::from(self.tool == Tool::Weights)] = heat;
    }

    pub fn pick_layer(&mut self, layer: Id) {
        (self.picked_layer, self.picked_reference) = (Some(layer), None);
    }

    pub fn show_or_hide(&mut self, layer: &Layer) {
        // Hiding the layer that is picked by default must not hand the brush to another.
        self.picked_layer = self.layer().map(|picked| picked.id.clone());
        let edit = SetLayer { hidden: Some(!layer.style.hidden), ..SetLayer::of(layer.id.clone()) };
        self.apply(if layer.style.hidden { "Show Layer" } else { "Hide Layer" }, &[edit.into()]);
    }

    pub fn reference(&self) -> Option<&Reference> {
        self.document()
            .references
            .iter()
            .find(|reference| Some(&reference.id) == self.picked_reference.as_ref())
    }

    /// Whether the canvas shows the layer.
    pub fn shows(&self, layer: &Layer) -> bool {
        if let Some(view) = self.view() {
            return view.id == layer.id;
        }
        !layer.style.hidden && (!self.solo || self.layer().is_some_and(|picked| picked.id == layer.id))
    }

    /// The `color` and `swatch` of an edit that paints. One of them is given.
    pub fn paint(&self) -> (Option<Color>, Option<Id>) {
        let agrees = |id: &Id| self.document().swatch(id).is_some_and(|swatch| swatch.color == self.color);
        self.picked_swatch.clone().filter(agrees).map_or((Some(self.color), None), |id| (None, Some(id)))
    }

    pub fn refuse(&mut self, reason: String) {
        self.notice = Some(Notice::Problem(reason));
    }

    /// The document as it shows, with any unfinished gesture or draft.
    pub fn document(&self) -> &Arc<Document> {
        self.drafted().unwrap_or(self.session.shown())
    }

    /// The layer that tools work on: the one picked, or else the top one that shows.
    pub fn layer(&self) -> Option<&Arc<Layer>> {
        let document = self.document();
        let picked = self.picked_layer.as_ref().and_then(|id| document.layer(id));
        picked
            .or_else(|| document.layers.iter().rfind(|layer| !layer.style.hidden))
            .or(document.art_layers().last())
    }

    /// Applies the edits as one step of undo, or says why not.
    pub fn apply(&mut self, label: &str, edits: &[Edit]) {
        self.finish_gesture();
        self.preview(edits);
        self.session.commit(label);
    }

    /// Shows the edits, applied to the last committed document. `Session::commit` keeps them.
    pub fn preview(&mut self, edits: &[Edit]) {
        self.notice = self.session.preview(&self.meant(edits), &self.stage()).err().map(Notice::of);
    }

    /// What a tool's edits stand for in the present focus and workspace.
    fn meant<'a>(&self, edits: &'a [Edit]) -> Cow<'a, [Edit]> {
        let mut edits = self.focused(edits).map_or(Cow::Borrowed(edits), Cow::Owned);
        // A document with no length plays only to its last key, so animating gives it the length that the timeline shows.
        let Timing { fps, frames } = self.session.history.document().timing;
        if frames.is_none() && self.workspace == Workspace::Animate && !edits.is_empty() {
            edits.to_mut().insert(0, SetTiming { fps, frames: self.timeline_length() }.into());
        }
        edits
    }

    /// Moves playback on to `now`, in seconds on any steady clock, and takes the result of a finished job.
    pub fn tick(&mut self, now: f64) {
        self.collect_job();
        self.collect_draft();
        self.look_for_gaps();
        self.forget_lost_cells();
        self.play_on(now);
        self.load_tape();
        if self.focusing.is_some() && self.focus().is_none() {
            self.finish_focus();
        }
        self.look_for_pairs();
    }
}
