//! The words and pictures that a model is sent.

use lightbox_core::Document;
use lightbox_core::assist::{Brief, Task};
use lightbox_core::evaluate::Frame;
use lightbox_core::geometry::Rect;

use super::{Errand, pictures};

/// The longer side of a frame's picture, and of a view's.
const FRAME_SIDE: u32 = 1536;
const VIEW_SIDE: u32 = 900;
const MOST_VIEWS: usize = 8;

const SYSTEM: &str = r##"You are an assistant animator. You draw with strokes and fills, on model and in the style of the drawing.
Places are pixels of the canvas, with y down. The facts give each bone as its head and tip, the pens, and marks that exist.
Reply with one JSON object, and nothing else:
{"marks": [{"fill": "10,10 40,10 40,60", "color": "#45a39b", "part": "chest"}, {"stroke": "10,10,0.5 22,31 40,60,0.5", "pen": 0, "part": "chest"}]}
A point is x,y, and in a stroke may be x,y,pressure, from 0 to 1. Points are joined by straight lines, so give a curve one about every 8 px.
Marks are painted in order, so put fills before their lines. "part" is the bone that a mark follows. Use the colours that the marks have."##;

pub(super) enum Part {
    Text(String),
    /// In base64.
    Png(String),
}

pub(super) struct Prompt {
    pub system: &'static str,
    pub parts: Vec<Part>,
}

fn instruction(task: &Task) -> &'static str {
    match task {
        Task::Gaps => {
            "This pose uncovers gaps, outlined in magenta, that nobody drew. Draw what belongs in each, and carry on the lines beside it. Go well past its outline, as marks are clipped. Draw nothing elsewhere."
        }
        Task::Completion(_) => {
            "One part is shown in full and the others dimmed. Draw the side of that part that they hide, so that it is whole. Do not repeat marks that exist."
        }
        Task::Extreme(..) => {
            r#"Redraw the marks as they look at the stop that the facts name, such as a head turned. Give one new mark for each that changes, and list the ids of the old ones beside "marks", as "replaces": ["s1"]."#
        }
        Task::Inbetween => {
            r#"Draw the whole inbetween that lies "share" of the way from the first key to the second, over the bones as they are on this frame, in blue."#
        }
        Task::Frame => {
            "Draw the whole character of the sheet in the pose of the bones, which are shown in blue."
        }
    }
}

pub(super) fn of(errand: &Errand, document: &Document, brief: &Brief) -> Prompt {
    let view = pictures::fitted(document, FRAME_SIDE);
    let with_bones = matches!(errand.task, Task::Inbetween | Task::Frame);
    let shot = |frame: Frame, gaps| pictures::frame(&frame, view, gaps, with_bones);
    let views = document.views().iter().take(MOST_VIEWS).filter_map(|own| {
        Some((
            format!("The character sheet's view {:?}:", own.name()),
            pictures::view(document, own, VIEW_SIDE)?,
        ))
    });
    let keys = brief
        .keys
        .iter()
        .map(|&key| (format!("The key at frame {key}:"), shot(Frame::new(document, key), &[])));
    // Bones show plainly only on bare paper.
    let without = Document {
        layers: document.layers.iter().filter(|layer| !with_bones || layer.style.view).cloned().collect(),
        ..document.clone()
    };
    let now = (
        format!("This frame, at {:.3} of the canvas's size:", view.scale()),
        shot(Frame::staged(&without, errand.frame, &brief.stage), &brief.gaps),
    );
    let around = (!brief.gaps.is_empty())
        .then(|| Rect::around(brief.gaps.iter().flat_map(|gap| gap.contours.concat())));
    let close_up = around.map(|area| {
        let area = area.grown(area.size().max_element() / 2.0 + 16.0);
        let picture = pictures::frame(
            &Frame::staged(document, errand.frame, &brief.stage),
            pictures::view_of(area, VIEW_SIDE.into()),
            &brief.gaps,
            false,
        );
        (
            format!(
                "The gaps, from {:.0},{:.0} to {:.0},{:.0}:",
                area.min.x, area.min.y, area.max.x, area.max.y
            ),
            picture,
        )
    });
    let pictures = views
        .chain(keys)
        .chain([now])
        .chain(close_up)
        .flat_map(|(title, image)| [Part::Text(title), Part::Png(pictures::base64_png(&image))]);
    let note = Some(errand.note.trim())
        .filter(|note| !note.is_empty())
        .map(|note| format!("The artist adds: {note}"));
    let words =
        [format!("Facts: {}", brief.facts), instruction(&errand.task).to_owned()].into_iter().chain(note);
    Prompt { system: SYSTEM, parts: pictures.chain(words.map(Part::Text)).collect() }
}
