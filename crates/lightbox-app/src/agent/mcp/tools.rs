//! What an agent can do with the document.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lightbox_core::assist::Task;
use lightbox_core::edit::{Edit, FillGaps};
use lightbox_core::evaluate::{Frame, Stage};
use lightbox_core::{Document, Invalid, Progress, query};
use lightbox_io::export::{Options, Source, export};
use lightbox_render::View;
use rmcp::model::{ContentBlock, Tool, ToolAnnotations};
use serde_json::{Value, json};

use super::access::Access;
use super::arguments::{Describe, Export, GapFill, Nothing, Place, Render, Save, Script};
use crate::agent::pictures;
use crate::editor::Session;

/// The longer side of a picture unless a scale is given, and the most that it can be.
const USUAL_SIDE: u32 = 2048;
const LONGEST_SIDE: u32 = 4096;

type Outcome = Result<Vec<ContentBlock>, Box<dyn Error>>;

pub(super) struct Studio {
    session: Session,
    access: Access,
}

macro_rules! tools {
    ($($name:ident($arguments:ty), $reads_only:literal, $description:literal;)+) => {
        pub(super) fn list() -> Vec<Tool> {
            let tool = |name, description, schema: schemars::Schema, reads_only| {
                Tool::new(name, description, schema.as_object().cloned().unwrap_or_default()).annotate(ToolAnnotations::new().read_only(reads_only))
            };
            vec![$(tool(stringify!($name), $description, schemars::schema_for!($arguments), $reads_only)),+]
        }

        impl Studio {
            /// Nothing if there is no such tool.
            pub fn call(&mut self, name: &str, arguments: Value, progress: &Arc<Progress>) -> Option<Outcome> {
                let run: fn(&mut Self, Value, &Arc<Progress>) -> Outcome = match name {
                    $(stringify!($name) => |studio, arguments, progress| studio.$name(serde_path_to_error::deserialize(arguments).map_err(Invalid::from)?, progress),)+
                    _ => return None,
                };
                Some(self.catch_up().and_then(|notes| Ok([run(self, arguments, progress)?, notes].concat())))
            }
        }
    };
}

tools! {
    describe(Describe), true, "The document at a frame: canvas, bones as posed, layers with their marks and gaps, brushes, clips and keys.";
    edit(Script), false, "Applies a list of edits as one step of undo: all of them, or none.";
    render(Render), true, "A frame, or a view of the character sheet, as a PNG on the paper.";
    find_gaps(Place), true, "What a pose uncovers that nobody drew: each gap's outlines and part, the marks beside it, the pens, and a picture.";
    submit_gap_fill(GapFill), false, "Fills the gaps with marks, or with none, from the character sheet. They are clipped, and follow the gap's part.";
    undo(Nothing), false, "Takes back the last change.";
    redo(Nothing), false, "Brings back what was undone.";
    save(Save), false, "Writes the document. It refuses if another program has changed the file meanwhile.";
    reload(Nothing), false, "Takes the file as it is now in place of unsaved changes, which undo brings back.";
    export(Export), false, "Writes frames, a video, a sprite sheet or a live rig, within the folders that the server was allowed.";
}

fn said(text: impl ToString) -> Outcome {
    Ok(vec![ContentBlock::text(text.to_string())])
}

fn picture(image: &lightbox_render::Image) -> ContentBlock {
    ContentBlock::image(pictures::base64_png(image), "image/png")
}

impl Studio {
    /// A file that does not exist starts as an empty document.
    pub fn open(file: &Path, allowed: &[PathBuf]) -> Result<Self, Box<dyn Error>> {
        let session = if file.try_exists()? {
            Session::of_file(file)?
        } else {
            Session::untitled(Document::default()).at(file)
        };
        Ok(Self { session, access: Access::new(file, allowed)? })
    }

    fn document(&self) -> &Document {
        self.session.history.document()
    }

    /// Takes what another program has saved, unless there is work here that it would hide.
    fn catch_up(&mut self) -> Outcome {
        if !self.session.changed_on_disk() || self.session.has_unsaved_work() {
            return Ok(Vec::new());
        }
        self.session.reload()?;
        said("Another program had changed the file, so it was read again first.")
    }

    fn apply(&mut self, edits: &[Edit], progress: &Arc<Progress>) -> Outcome {
        self.session.show(self.document().edited_on(edits, &Stage::default(), progress)?);
        self.session.commit(&Vec::from_iter(edits.iter().take(4).map(Edit::op)).join(", "));
        said(if self.session.has_unsaved_work() {
            "Done. It is not saved yet."
        } else {
            "That changed nothing."
        })
    }

    fn describe(&mut self, Describe { frame, marks, points, keys }: Describe, _: &Progress) -> Outcome {
        Invalid::bad_frame("frame", frame)?;
        let (document, mut report) = (self.document(), json!(query::inspect(self.document(), frame, points)));
        report["brushes"] = Value::Object(
            document.brushes.iter().map(|(id, brush)| (id.to_string(), json!(brush.settings))).collect(),
        );
        (report["swatches"], report["timeline"]) =
            (json!(document.swatches), json!(query::timeline(document, false)));
        (report["constraints"], report["unsaved"]) =
            (json!(document.armature.constraints), self.session.has_unsaved_work().into());
        for layer in report["layers"].as_array_mut().into_iter().flatten().filter(|_| !marks && !points) {
            ["strokes", "fills"]
                .into_iter()
                .for_each(|kind| layer[kind] = layer[kind].as_array().map(Vec::len).into());
        }
        report["timeline"].as_object_mut().filter(|_| !keys).map(|timeline| timeline.remove("curves"));
        said(report)
    }

    fn edit(&mut self, Script { edits }: Script, progress: &Arc<Progress>) -> Outcome {
        self.apply(
            &lightbox_io::read_script_with(&Value::from(edits).to_string(), |file| {
                self.access.to_read(file)
            })?,
            progress,
        )
    }

    fn render(&mut self, Render { frame, scale, bones, view }: Render, _: &Progress) -> Outcome {
        Invalid::bad_frame("frame", frame)?;
        let document = self.document();
        if let Some(view) = view {
            return Ok(vec![picture(
                &pictures::view(document, document.require_view(&view)?, USUAL_SIDE / 2)
                    .ok_or("that view is empty")?,
            )]);
        }
        let view = scale.map_or(Ok(pictures::fitted(document, USUAL_SIDE)), |scale| {
            View::whole(document.canvas.size(), scale)
        })?;
        Invalid::unless(
            view.size.max_element() <= LONGEST_SIDE,
            "scale",
            format_args!("gives more than {LONGEST_SIDE} px a side"),
        )?;
        Ok(vec![picture(&pictures::frame(
            &Frame::new(document, frame),
            view.through(document.lens(frame)),
            &[],
            bones,
        ))])
    }

    fn find_gaps(&mut self, Place { layer, frame }: Place, _: &Progress) -> Outcome {
        Invalid::bad_frame("frame", frame)?;
        let (document, posed) = (self.document(), Frame::new(self.document(), frame));
        let layer = &document.layers[document.layer_index("layer", &layer)?];
        let Ok(brief) = Task::Gaps.brief(document, layer, frame, &Stage::default()) else {
            return said(json!({"gaps": []}));
        };
        let facts = json!({"gaps": brief.gaps, "marks": brief.facts["marks"], "pens": brief.facts["pens"]});
        Ok([
            said(facts)?,
            vec![picture(&pictures::frame(
                &posed,
                pictures::fitted(document, USUAL_SIDE),
                &brief.gaps,
                false,
            ))],
        ]
        .concat())
    }

    fn submit_gap_fill(
        &mut self,
        GapFill { layer, frame, marks }: GapFill,
        progress: &Arc<Progress>,
    ) -> Outcome {
        self.apply(&[FillGaps { layer: layer.clone(), frame, view: None, marks }.into()], progress)?;
        let left = self
            .document()
            .layer(&layer)
            .map_or(0, |layer| lightbox_core::assist::gaps(&Frame::new(self.document(), frame), layer).len());
        said(format_args!(
            "Done, with {} left on this frame. It is not saved yet.",
            crate::editor::counted(left, "gap")
        ))
    }

    fn undo(&mut self, _: Nothing, _: &Progress) -> Outcome {
        let label = self.session.history.undo_label().ok_or("there is nothing to undo")?.to_owned();
        self.session.history.undo();
        said(format_args!("Undid {label}."))
    }

    fn redo(&mut self, _: Nothing, _: &Progress) -> Outcome {
        let label = self.session.history.redo_label().ok_or("there is nothing to redo")?.to_owned();
        self.session.history.redo();
        said(format_args!("Redid {label}."))
    }

    fn save(&mut self, Save { copy }: Save, _: &Progress) -> Outcome {
        if let Some(copy) = copy {
            let path = self.access.to_write(&copy)?;
            Invalid::unless(
                !path.exists() && path.extension().is_some_and(|own| own == lightbox_io::EXTENSION),
                "copy",
                "must be a new file whose name ends in .lightbox",
            )?;
            lightbox_io::save(self.document(), &path)?;
            return said(format_args!("Wrote {}.", path.display()));
        }
        let path = self.session.path.clone().expect("it was opened from a file");
        if self.session.changed_on_disk() {
            return Err("another program has changed the file, so it was not saved; call reload and make the edits again, or save a copy".into());
        }
        self.session.save(&path)?;
        said(format_args!("Saved {}.", path.display()))
    }

    fn reload(&mut self, _: Nothing, _: &Progress) -> Outcome {
        self.session.reload()?;
        said("The document is now as the file has it.")
    }

    fn export(
        &mut self,
        Export { format, path, clip, from, to, scale, background }: Export,
        progress: &Progress,
    ) -> Outcome {
        let (path, options) = (
            self.access.to_write(&path)?,
            Options { clip, from, to, scale: scale.unwrap_or(1.0), background, ..Options::new(format) },
        );
        let is_named = options
            .format
            .ending()
            .is_none_or(|ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)));
        Invalid::unless(
            is_named,
            "path",
            format_args!("must end in .{}", options.format.ending().unwrap_or_default()),
        )?;
        let report = export(
            &[Source { name: self.session.name(), document: self.document() }],
            &options,
            &path,
            progress,
        )?;
        said(
            [vec![format!("Wrote {} to {}.", report.summary, path.display())], report.notes]
                .concat()
                .join("\n"),
        )
    }
}
