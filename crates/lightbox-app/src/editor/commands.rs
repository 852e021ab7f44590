//! The one table of commands, which feeds the menus, the keys and the palette.

use lightbox_core::animate::Ease;
use lightbox_core::document::Role;
use lightbox_core::edit::{Flip, Order, Side};

use super::tools::{Tool, Workspace};
use super::{OnConstraint, OnDrive, OnRig, OnSelection as Selected, OnSheet, OnTime, Switch};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Ask(Request),
    Show(Pane),
    Use(Tool),
    Enter(Workspace),
    Selection(Selected),
    Rig(OnRig),
    Time(OnTime),
    Constrain(OnConstraint),
    Drive(OnDrive),
    Sheet(OnSheet),
    SelectAll,
    Paste,
    Undo,
    Redo,
    Cancel,
    Smaller,
    Larger,
    Symmetry,
    AddSwatch,
    ZoomIn,
    ZoomOut,
    Fit,
    ActualSize,
    Mirror,
    RestartGraphics,
    Play,
    FirstFrame,
    PreviousFrame,
    NextFrame,
    AddLayer,
    RaiseLayer,
    LowerLayer,
    RemoveLayer,
    Solo,
    ClipLayer,
    LockLayer,
}

/// A command about files, which needs the window's dialogs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    New,
    Open,
    Save,
    SaveAs,
    /// Asks where, and writes what the export pane has set up.
    Export,
    ExportAgain,
    ExportPicture,
    AddToSheet,
    AddReference,
    ImportView,
    LoadTip,
    AddSound,
    LipSync,
    Quit,
}

/// Something that opens over the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Welcome,
    Palette,
    Canvas,
    Bake,
    Export,
    BrushEditor,
    Preferences,
    Model,
}

pub struct CommandInfo {
    pub command: Command,
    /// The menu that lists it, or none.
    pub menu: &'static str,
    /// Whether a line parts it from the command before.
    pub starts_group: bool,
    /// Unique. Remapped keys are kept under it.
    pub label: &'static str,
    pub keys: &'static [&'static str],
}

const fn row(
    menu: &'static str,
    label: &'static str,
    keys: &'static [&'static str],
    command: Command,
) -> CommandInfo {
    CommandInfo { command, menu, starts_group: false, label, keys }
}

impl CommandInfo {
    const fn parted(self) -> Self {
        Self { starts_group: true, ..self }
    }
}

pub const COMMANDS: &[CommandInfo] = &[
    row("File", "New", &["Ctrl+N"], Command::Ask(Request::New)),
    row("File", "Open…", &["Ctrl+O"], Command::Ask(Request::Open)),
    row("File", "Recent and Samples…", &[], Command::Show(Pane::Welcome)),
    row("File", "Save", &["Ctrl+S"], Command::Ask(Request::Save)).parted(),
    row("File", "Save As…", &["Ctrl+Shift+S"], Command::Ask(Request::SaveAs)),
    row("File", "Export…", &["Ctrl+E"], Command::Show(Pane::Export)),
    row("File", "Export This Picture…", &[], Command::Ask(Request::ExportPicture)),
    row("File", "Repeat Last Export", &["Ctrl+Shift+E"], Command::Ask(Request::ExportAgain)),
    row("", "Export", &[], Command::Ask(Request::Export)),
    row("", "Add a Document to the Sheet", &[], Command::Ask(Request::AddToSheet)),
    row("File", "Add Reference Image…", &[], Command::Ask(Request::AddReference)).parted(),
    row("File", "Add Sound…", &[], Command::Ask(Request::AddSound)),
    row("File", "Import Lip-Sync…", &[], Command::Ask(Request::LipSync)),
    row("File", "Canvas…", &[], Command::Show(Pane::Canvas)),
    row("File", "Quit", &["Ctrl+Q"], Command::Ask(Request::Quit)).parted(),
    row("Edit", "Undo", &["Ctrl+Z"], Command::Undo),
    row("Edit", "Redo", &["Ctrl+Shift+Z", "Ctrl+Y"], Command::Redo),
    row("Edit", "Cut", &["Ctrl+X"], Command::Selection(Selected::Cut)).parted(),
    row("Edit", "Copy", &["Ctrl+C"], Command::Selection(Selected::Copy)),
    row("Edit", "Paste", &["Ctrl+V"], Command::Paste),
    row("Edit", "Delete", &["Delete", "Backspace"], Command::Selection(Selected::Delete)),
    row("Edit", "Find a Command…", &["Ctrl+K"], Command::Show(Pane::Palette)).parted(),
    row("Edit", "Preferences, Tablet and Keys…", &[], Command::Show(Pane::Preferences)),
    row("", "Cancel", &["Escape"], Command::Cancel),
    row("Select", "Select All", &["Ctrl+A"], Command::SelectAll),
    row("Select", "Deselect", &["Ctrl+D"], Command::Selection(Selected::Deselect)),
    row("Select", "Recolour", &["Ctrl+R"], Command::Selection(Selected::Recolor)).parted(),
    row("Select", "Flip Left to Right", &[], Command::Selection(Selected::FlipAcross)),
    row("Select", "Flip Top to Bottom", &[], Command::Selection(Selected::FlipOver)),
    row("Select", "Bring to Front", &[], Command::Selection(Selected::Restack(Order::Front))).parted(),
    row("Select", "Bring Forward", &["Ctrl+]"], Command::Selection(Selected::Restack(Order::Forward))),
    row("Select", "Send Backward", &["Ctrl+["], Command::Selection(Selected::Restack(Order::Backward))),
    row("Select", "Send to Back", &[], Command::Selection(Selected::Restack(Order::Back))),
    row("View", "Zoom In", &["Ctrl+=", "Ctrl+Plus"], Command::ZoomIn),
    row("View", "Zoom Out", &["Ctrl+Minus"], Command::ZoomOut),
    row("View", "Fit Canvas", &["Ctrl+0"], Command::Fit),
    row("View", "Actual Size", &["Ctrl+1"], Command::ActualSize),
    row("View", "Mirror View", &["M"], Command::Mirror),
    row("View", "Onion Skin", &["O"], Command::Time(OnTime::Toggle(Switch::Onion))).parted(),
    row("View", "Hide or Show Bones", &["Alt+B"], Command::Time(OnTime::Toggle(Switch::HideBones))),
    row("View", "Graph Editor", &[], Command::Time(OnTime::Toggle(Switch::Graph))),
    row("View", "Look Through Camera", &[], Command::Time(OnTime::Toggle(Switch::ThroughCamera))),
    row("View", "Draw", &["1"], Command::Enter(Workspace::Draw)).parted(),
    row("View", "Rig", &["2"], Command::Enter(Workspace::Rig)),
    row("View", "Animate", &["3"], Command::Enter(Workspace::Animate)),
    row("View", "Restart Graphics", &[], Command::RestartGraphics).parted(),
    row("Tools", "Brush", &["B"], Command::Use(Tool::Brush)),
    row("Tools", "Eraser", &["E"], Command::Use(Tool::Eraser)),
    row("Tools", "Fill", &["F"], Command::Use(Tool::Fill)),
    row("Tools", "Lasso Fill", &["G"], Command::Use(Tool::LassoFill)),
    row("Tools", "Select", &["V"], Command::Use(Tool::Select)),
    row("Tools", "Lasso", &["L"], Command::Use(Tool::Lasso)),
    row("Tools", "Line Repair", &["R"], Command::Use(Tool::Repair)),
    row("Tools", "Pick Colour", &["I"], Command::Use(Tool::Picker)),
    row("Tools", "Add Bone", &["A"], Command::Use(Tool::Bone)),
    row("Tools", "Move Joint", &["J"], Command::Use(Tool::Joint)),
    row("Tools", "Pose", &["P"], Command::Use(Tool::Pose)),
    row("Tools", "Weight Brush", &["W"], Command::Use(Tool::Weights)),
    row("Tools", "Cut Part", &["C"], Command::Use(Tool::Cut)),
    row("Tools", "Anchor", &["N"], Command::Use(Tool::Anchor)),
    row("Tools", "Inbetween Pairs", &["T"], Command::Use(Tool::Pairs)),
    row("Tools", "Camera", &["U"], Command::Use(Tool::Camera)),
    row("Tools", "Hand", &["H"], Command::Use(Tool::Hand)),
    row("Tools", "Smaller", &["["], Command::Smaller).parted(),
    row("Tools", "Larger", &["]"], Command::Larger),
    row("Tools", "Mirror Symmetry", &["X"], Command::Symmetry),
    row("Tools", "Edit Brush…", &["F5"], Command::Show(Pane::BrushEditor)).parted(),
    row("Tools", "Load Brush Tip…", &[], Command::Ask(Request::LoadTip)),
    row("Tools", "New Swatch", &[], Command::AddSwatch),
    row("Layer", "New Layer", &["Ctrl+Shift+N"], Command::AddLayer),
    row("Layer", "Raise Layer", &[], Command::RaiseLayer),
    row("Layer", "Lower Layer", &[], Command::LowerLayer),
    row("Layer", "Solo Layer", &["S"], Command::Solo),
    row("Layer", "Clip to Layer Below", &[], Command::ClipLayer),
    row("Layer", "Lock Layer", &[], Command::LockLayer),
    row("Layer", "Delete Layer", &[], Command::RemoveLayer),
    row("Bones", "Split Bone", &[], Command::Rig(OnRig::SplitBone)),
    row("Bones", "Mirror Bones", &[], Command::Rig(OnRig::MirrorBones)),
    row("Bones", "Delete Bone", &[], Command::Rig(OnRig::DeleteBone)),
    row("Bones", "Make IK Limb", &[], Command::Constrain(OnConstraint::Ik)).parted(),
    row("Bones", "Aim at a Target", &[], Command::Constrain(OnConstraint::Aim)),
    row("Bones", "Copy Another Bone", &[], Command::Constrain(OnConstraint::Copy)),
    row("Bones", "Let Other Bones Carry It", &[], Command::Constrain(OnConstraint::Parent)),
    row("Bones", "Make Spline Chain", &[], Command::Constrain(OnConstraint::Spline)),
    row("Bones", "Make Springy", &[], Command::Constrain(OnConstraint::Spring)),
    row("Bones", "Pin While Posing", &["Alt+P"], Command::Constrain(OnConstraint::Pin)),
    row("Bones", "Auto-Bind", &["Ctrl+B"], Command::Rig(OnRig::AutoBind)).parted(),
    row("Bones", "Bind to One Bone", &["Ctrl+Shift+B"], Command::Rig(OnRig::BindRigidly)),
    row("Bones", "Attach to the Art Beneath", &[], Command::Rig(OnRig::Attach)),
    row("Bones", "Unbind", &[], Command::Rig(OnRig::Unbind)),
    row("Bones", "Select Unbound Marks", &[], Command::Rig(OnRig::SelectUnbound)),
    row("", "Cut Along the Region", &[], Command::Rig(OnRig::CloseRegion)),
    row("Bones", "Mirror Weights Left to Right", &[], Command::Rig(OnRig::MirrorWeights(Side::Left)))
        .parted(),
    row("Bones", "Mirror Weights Right to Left", &[], Command::Rig(OnRig::MirrorWeights(Side::Right))),
    row("Bones", "Prune Faint Weights", &[], Command::Rig(OnRig::Prune)),
    row("Bones", "Keep Volume", &[], Command::Rig(OnRig::KeepVolume)),
    row("Bones", "Anchor Every Joint", &[], Command::Rig(OnRig::AnchorJoints)),
    row("Bones", "Reset Pose", &["Alt+R"], Command::Rig(OnRig::ResetPose)).parted(),
    row("Bones", "Test This Frame's Pose", &[], Command::Rig(OnRig::TakeKeyedPose)),
    row("Parts", "Bring Part Nearer", &["Alt+]"], Command::Drive(OnDrive::Nearer)),
    row("Parts", "Send Part Farther", &["Alt+["], Command::Drive(OnDrive::Farther)),
    row("Parts", "Isolate Part to Draw Behind", &["Alt+I"], Command::Drive(OnDrive::Isolate)),
    row("Parts", "Add Lattice", &[], Command::Drive(OnDrive::Lattice)),
    row("Parts", "Draw a Corrective", &["Q"], Command::Drive(OnDrive::Corrective)).parted(),
    row("Parts", "New Joint Driver", &[], Command::Drive(OnDrive::Joint)),
    row("Parts", "New Dial", &[], Command::Drive(OnDrive::Dial)),
    row("Parts", "New Pad", &[], Command::Drive(OnDrive::Pad)),
    row("Parts", "Draw at the Driver's Value", &["Shift+Q"], Command::Drive(OnDrive::DrawHere)),
    row("Parts", "New Symbol Swap", &[], Command::Drive(OnDrive::Swap)).parted(),
    row("Parts", "New Mouth Chart", &[], Command::Drive(OnDrive::MouthChart)),
    row("Parts", "Done Drawing", &[], Command::Drive(OnDrive::Done)).parted(),
    row("Sheet", "Character Sheet and Gaps", &["Y"], Command::Sheet(OnSheet::Show)),
    row("Sheet", "New View", &[], Command::Sheet(OnSheet::NewView)),
    row("Sheet", "Copy This Drawing to a View", &[], Command::Sheet(OnSheet::CopyToView)),
    row("Sheet", "Import a View…", &[], Command::Ask(Request::ImportView)),
    row("", "Leave the View", &[], Command::Sheet(OnSheet::LeaveView)),
    row("Sheet", "Pose → Fill Gaps", &["Ctrl+G"], Command::Sheet(OnSheet::FillGaps)).parted(),
    row("Sheet", "Fill Gaps from the Sheet Alone", &[], Command::Sheet(OnSheet::Borrow)),
    row("Sheet", "Draft This Part or Stop", &[], Command::Sheet(OnSheet::DraftFocus)).parted(),
    row("Sheet", "Draft This Inbetween", &[], Command::Sheet(OnSheet::DraftInbetween)),
    row("Sheet", "Draft from the Skeleton", &[], Command::Sheet(OnSheet::DraftFrame)),
    row("Sheet", "Set Up an AI Model…", &[], Command::Show(Pane::Model)),
    row("", "Accept the Draft", &[], Command::Sheet(OnSheet::Accept)),
    row("", "Reject the Draft", &[], Command::Sheet(OnSheet::Reject)),
    row("Time", "Play or Pause", &["Enter"], Command::Play),
    row("Time", "First Frame", &["Home"], Command::FirstFrame),
    row("Time", "Previous Frame", &[","], Command::PreviousFrame),
    row("Time", "Next Frame", &["."], Command::NextFrame),
    row("Time", "Previous Key", &["PageUp"], Command::Time(OnTime::PreviousKey)),
    row("Time", "Next Key", &["PageDown"], Command::Time(OnTime::NextKey)),
    row("Time", "Loop", &[], Command::Time(OnTime::Toggle(Switch::Loop))),
    row("Time", "Insert Frame", &[], Command::Time(OnTime::InsertFrame)).parted(),
    row("Time", "Remove Frame", &[], Command::Time(OnTime::RemoveFrame)),
    row("Time", "New Clip", &[], Command::Time(OnTime::NewClip)),
    row("Drawing", "New Drawing", &["D"], Command::Time(OnTime::NewDrawing)),
    row("Drawing", "Duplicate Drawing", &["Shift+D"], Command::Time(OnTime::DuplicateDrawing)),
    row("Drawing", "Delete Drawing", &[], Command::Time(OnTime::DeleteDrawing)),
    row("Drawing", "Longer Hold", &["="], Command::Time(OnTime::LongerHold)),
    row("Drawing", "Shorter Hold", &["Minus"], Command::Time(OnTime::ShorterHold)),
    row("Drawing", "Mark as Key", &[], Command::Time(OnTime::Mark(Role::Key))).parted(),
    row("Drawing", "Mark as Breakdown", &[], Command::Time(OnTime::Mark(Role::Breakdown))),
    row("Drawing", "Mark as Inbetween", &[], Command::Time(OnTime::Mark(Role::Inbetween))),
    row("Drawing", "Draw Inbetweens", &["Ctrl+I"], Command::Time(OnTime::Inbetween)).parted(),
    row("Drawing", "Commit Pose", &["Ctrl+Enter"], Command::Time(OnTime::Commit)),
    row("Drawing", "Freeze or Thaw", &[], Command::Time(OnTime::Freeze)),
    row("Drawing", "Bake to Drawings…", &[], Command::Show(Pane::Bake)),
    row("Keying", "Key the Pose", &["K"], Command::Time(OnTime::Key)),
    row("Keying", "Auto-Key", &[], Command::Time(OnTime::Toggle(Switch::AutoKey))),
    row("Keying", "Copy Pose", &["Alt+C"], Command::Time(OnTime::CopyPose)).parted(),
    row("Keying", "Paste Pose", &["Alt+V"], Command::Time(OnTime::PastePose(Flip::None))),
    row("Keying", "Paste Pose Mirrored", &["Alt+M"], Command::Time(OnTime::PastePose(Flip::Mirror))),
    row("Keying", "Paste Pose with Sides Swapped", &["Alt+S"], Command::Time(OnTime::PastePose(Flip::Swap))),
    row("Keying", "Save Pose to the Library", &[], Command::Time(OnTime::SavePose)),
    row("Keying", "Linear", &[], Command::Time(OnTime::Ease(Ease::Linear))).parted(),
    row("Keying", "Ease In", &[], Command::Time(OnTime::Ease(Ease::EaseIn))),
    row("Keying", "Ease Out", &[], Command::Time(OnTime::Ease(Ease::EaseOut))),
    row("Keying", "Ease In and Out", &[], Command::Time(OnTime::Ease(Ease::EaseInOut))),
    row("Keying", "Smooth Through", &[], Command::Time(OnTime::Ease(Ease::Smooth))),
    row("Keying", "Hold", &[], Command::Time(OnTime::Ease(Ease::Hold))),
];

impl Command {
    pub fn info(self) -> &'static CommandInfo {
        COMMANDS.iter().find(|info| info.command == self).expect("every command is in the table")
    }

    /// The commands whose menu and label hold every word of `search`, with labels that start so first.
    pub fn matching(search: &str) -> Vec<Self> {
        let search = search.trim().to_lowercase().replace("color", "colour");
        let holds = |info: &&CommandInfo| {
            let text = format!("{} {}", info.menu, info.label).to_lowercase();
            !info.menu.is_empty() && search.split_whitespace().all(|word| text.contains(word))
        };
        let mut found: Vec<_> = COMMANDS.iter().filter(holds).collect();
        found.sort_by_key(|info| {
            (!info.label.to_lowercase().starts_with(&search), !info.label.to_lowercase().contains(&search))
        });
        found.into_iter().map(|info| info.command).collect()
    }
}
