//! The one way to change a document, for every front end.
//!
//! An edit names its targets and never reads a selection. A batch applies whole or not at all.

mod add_marks;
mod anchors;
mod bake;
mod batch;
mod bind;
mod bones;
mod brushes;
mod bucket;
mod change_marks;
mod clips;
mod colors;
mod constraints;
mod copy;
mod cut;
mod cut_part;
mod draw_into;
mod drivers;
mod erase;
mod exposure;
mod fading;
mod fill_gaps;
mod inbetween;
mod keys;
mod lattices;
mod layers;
mod mirror_bones;
mod paint_weights;
mod poses;
mod redraw;
mod references;
mod repair;
mod retime;
mod scene;
mod script;
mod sound;
mod split_bone;
mod stops;
mod swaps;
mod switch;
mod trim;
mod views;
mod weights;

use std::sync::Arc;

pub use add_marks::{AddFill, AddStroke, Column};
pub use anchors::{PinAnchor, RemoveAnchor, SetAnchor};
pub use bake::{Bake, BakeOn, CommitPose, SetFrozen};
use batch::Batch;
pub use bind::{AttachMarks, AutoBind};
pub use bones::{AddBone, RemoveBone, SetBone, SetSkinning};
pub use brushes::{AddBrush, AddTexture};
pub use bucket::{BucketFill, Reads};
pub use change_marks::{MoveMarks, Order, OrderMarks, RemoveMarks};
pub use clips::{RemoveClip, SetClip};
pub use colors::{RecolorMarks, RemoveSwatch, SetSwatch};
pub use constraints::{MoveConstraint, RemoveConstraint};
pub use copy::CopyMarks;
pub use cut::CutMarks;
pub use cut_part::CutPart;
pub use draw_into::{DrawInto, Focus};
pub use drivers::{AddDriver, DriveDepth, DriveSymbol, RemoveDriver, SetDepth, SetDriver};
pub use erase::{Erase, EraseMode};
pub use exposure::{AddDrawing, RemoveDrawing, SetDrawing};
pub use fill_gaps::FillGaps;
pub use inbetween::{Inbetween, PairMarks};
pub use keys::{BoneKey, KeyChange, KeyPose, KeysAt, RemoveKeys, SetKeys, SetStep};
pub use lattices::{AddLattice, RemoveLattice};
pub use layers::{AddLayer, MoveLayer, RemoveLayer, SetLayer};
pub use mirror_bones::MirrorBones;
pub use paint_weights::{PaintMode, PaintWeights};
pub use poses::{Flip, PastePose, RemovePose, SavePose};
pub use references::{RemoveReference, SetReference};
pub use repair::{Repair, RepairMode};
pub use retime::{DrawingAt, InsertFrames, Retime};
pub use scene::{SetCanvas, SetTiming};
use schemars::JsonSchema;
pub use script::{EditError, ScriptError, parse_script, script_schema};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
pub use sound::{Cues, LipSync, RemoveSound, SetSound};
pub use split_bone::SplitBone;
pub use stops::{AddStop, DrivePose, MatchStop, MoveStop, Reading, RemoveStop};
pub use swaps::{AddSwap, AddSymbol, AssignSymbol, RemoveSwap, RemoveSymbol, RenameSymbol, SetSwap};
pub use switch::{BakeConstraint, SwitchIk, SwitchParent};
pub use views::AddView;
pub use weights::{BindMarks, MirrorWeights, PruneWeights, Side, UnbindMarks};

use crate::document::{Aim, CopyTransform, Ik, Parents, SplineChain, Spring};
use crate::evaluate::Stage;
use crate::{Document, Invalid, Progress};

/// One kind of edit.
trait Op: DeserializeOwned {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid>;

    /// Reads the edit from its fields, without `op`.
    fn parse(fields: Map<String, Value>) -> Result<Self, Invalid> {
        script::read_fields(fields)
    }
}

macro_rules! edits {
    ($($name:literal $op:ident,)+) => {
        /// A change to a document. `parse_script` reads what this writes.
        #[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
        #[serde(tag = "op")]
        pub enum Edit {
            $(#[serde(rename = $name)] $op($op),)+
        }

        impl Edit {
            pub const OPS: &[&str] = &[$($name),+];

            pub fn op(&self) -> &'static str {
                match self { $(Self::$op(_) => $name,)+ }
            }

            fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
                match self { $(Self::$op(op) => op.apply(batch),)+ }
            }

            /// Nothing when there is no such op.
            fn parse(op: &str, fields: Map<String, Value>) -> Option<Result<Self, Invalid>> {
                match op {
                    $($name => Some($op::parse(fields).map(Self::$op)),)+
                    _ => None,
                }
            }
        }

        $(impl From<$op> for Edit {
            fn from(op: $op) -> Self { Self::$op(op) }
        })+
    };
}

edits! {
    "setCanvas" SetCanvas,
    "setTiming" SetTiming,
    "addLayer" AddLayer,
    "setLayer" SetLayer,
    "moveLayer" MoveLayer,
    "removeLayer" RemoveLayer,
    "setReference" SetReference,
    "removeReference" RemoveReference,
    "setSwatch" SetSwatch,
    "removeSwatch" RemoveSwatch,
    "addTexture" AddTexture,
    "addBrush" AddBrush,
    "addStroke" AddStroke,
    "addFill" AddFill,
    "bucketFill" BucketFill,
    "copyMarks" CopyMarks,
    "recolorMarks" RecolorMarks,
    "removeMarks" RemoveMarks,
    "moveMarks" MoveMarks,
    "orderMarks" OrderMarks,
    "cutMarks" CutMarks,
    "erase" Erase,
    "repair" Repair,
    "addBone" AddBone,
    "setBone" SetBone,
    "splitBone" SplitBone,
    "mirrorBones" MirrorBones,
    "removeBone" RemoveBone,
    "setSkinning" SetSkinning,
    "autoBind" AutoBind,
    "bindMarks" BindMarks,
    "unbindMarks" UnbindMarks,
    "attachMarks" AttachMarks,
    "cutPart" CutPart,
    "paintWeights" PaintWeights,
    "mirrorWeights" MirrorWeights,
    "pruneWeights" PruneWeights,
    "addIk" Ik,
    "addAim" Aim,
    "addCopy" CopyTransform,
    "addParents" Parents,
    "addSpline" SplineChain,
    "addSpring" Spring,
    "moveConstraint" MoveConstraint,
    "removeConstraint" RemoveConstraint,
    "switchIk" SwitchIk,
    "switchParent" SwitchParent,
    "bakeConstraint" BakeConstraint,
    "setDepth" SetDepth,
    "addDriver" AddDriver,
    "setDriver" SetDriver,
    "removeDriver" RemoveDriver,
    "driveDepth" DriveDepth,
    "driveSymbol" DriveSymbol,
    "addStop" AddStop,
    "moveStop" MoveStop,
    "removeStop" RemoveStop,
    "drivePose" DrivePose,
    "drawInto" DrawInto,
    "matchStop" MatchStop,
    "addSwap" AddSwap,
    "setSwap" SetSwap,
    "removeSwap" RemoveSwap,
    "addSymbol" AddSymbol,
    "renameSymbol" RenameSymbol,
    "removeSymbol" RemoveSymbol,
    "assignSymbol" AssignSymbol,
    "addLattice" AddLattice,
    "removeLattice" RemoveLattice,
    "setSound" SetSound,
    "removeSound" RemoveSound,
    "lipSync" LipSync,
    "addView" AddView,
    "fillGaps" FillGaps,
    "keyPose" KeyPose,
    "setStep" SetStep,
    "setKeys" SetKeys,
    "removeKeys" RemoveKeys,
    "pastePose" PastePose,
    "savePose" SavePose,
    "removePose" RemovePose,
    "setClip" SetClip,
    "removeClip" RemoveClip,
    "addDrawing" AddDrawing,
    "setDrawing" SetDrawing,
    "removeDrawing" RemoveDrawing,
    "retime" Retime,
    "insertFrames" InsertFrames,
    "inbetween" Inbetween,
    "pairMarks" PairMarks,
    "setAnchor" SetAnchor,
    "removeAnchor" RemoveAnchor,
    "pinAnchor" PinAnchor,
    "bake" Bake,
    "commitPose" CommitPose,
    "setFrozen" SetFrozen,
}

impl Document {
    /// The document after all of `edits`, or the first that cannot be applied.
    pub fn edited(&self, edits: &[Edit]) -> Result<Self, EditError> {
        self.edited_on(edits, &Stage::default(), &Arc::default())
    }

    /// The same, for edits that work over art as `stage` poses it, and that tell `progress` how far they are.
    pub fn edited_on(
        &self,
        edits: &[Edit],
        stage: &Stage,
        progress: &Arc<Progress>,
    ) -> Result<Self, EditError> {
        let mut batch = Batch::new(self.clone(), stage.clone(), progress.clone());
        for (index, edit) in edits.iter().enumerate() {
            let is_last = index + 1 == edits.len();
            let applied = edit.apply(&mut batch).and_then(|()| batch.settle());
            applied
                .and_then(|()| if is_last { batch.document.check_bulk(self) } else { Ok(()) })
                .map_err(|invalid| EditError { index, op: Some(edit.op().to_owned()), invalid })?;
        }
        Ok(batch.document)
    }
}
