//! What an SVG has that a document cannot hold exactly.

use std::collections::BTreeMap;

use usvg::roxmltree;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Loss {
    #[error("text was left out; convert it to paths first")]
    Text,
    #[error("an image was left out")]
    Image,
    #[error("a filter, such as a blur or a shadow, was left out")]
    Filter,
    #[error("a mask became a sharp cut along its shapes")]
    Mask,
    #[error("a clipped stroke was cut across its width, with round ends")]
    ClippedStroke,
    #[error("a blend mode became normal")]
    Blend,
    #[error("a group's opacity went to each of its parts, so their overlaps show")]
    GroupOpacity,
    #[error("a pattern became a flat colour")]
    Pattern,
    #[error("a gradient on a stroke became a flat colour")]
    StrokeGradient,
    #[error("a radial gradient's focus was moved inside its circle, or lost its radius")]
    Focus,
    #[error("a repeating gradient stops after 64 repeats")]
    Repeats,
    #[error("flat or square stroke ends became round")]
    Caps,
    #[error("sharp or bevelled stroke corners became round")]
    Joins,
    #[error("an unevenly scaled stroke got an even width")]
    UnevenWidth,
}

#[derive(Default)]
pub(super) struct Losses(pub BTreeMap<Loss, usize>);

impl Losses {
    pub fn note_if(&mut self, happened: bool, loss: Loss) {
        if happened {
            *self.0.entry(loss).or_default() += 1;
        }
    }
}

/// The elements that usvg drops without a word, as it is set up here.
pub(super) fn unconverted_elements(xml: &roxmltree::Document) -> Losses {
    let mut losses = Losses::default();
    let has_words = |node: roxmltree::Node| {
        node.descendants()
            .filter(roxmltree::Node::is_text)
            .any(|text| text.text().is_some_and(|text| !text.trim().is_empty()))
    };
    for node in xml.descendants() {
        let name = node.tag_name().name();
        losses.note_if(matches!(name, "text" | "flowRoot") && has_words(node), Loss::Text);
        losses.note_if(name == "image", Loss::Image);
    }
    losses
}
