//! The pixels of the canvas: the frame that shows, with its onion skins. It knows nothing of the window.

mod reel;
mod sprite;
mod tint;

use std::sync::Arc;

use glam::UVec2;
use lightbox_core::document::{Blend, Layer};
use lightbox_core::evaluate::{DisplayList, Evaluator, Frame};
use lightbox_core::{Color, Document};
use lightbox_render::{Image, cpu};
use reel::{Reel, Shot};
use sprite::Sprite;
pub use tint::TINTS;
use tint::{Art, Skin};

use crate::editor::{Editor, Ghost};

/// The document's background on white.
pub fn paper(document: &Document) -> Color {
    document.canvas.background.unwrap_or(Color::CLEAR).on_white()
}

/// The skins, the art if it comes from the reel, the paper, and whether the skins lie over the art.
type Parts = (Vec<Skin>, Option<Arc<Sprite>>, Color, bool);

#[derive(Default)]
pub struct Screen {
    evaluator: Evaluator,
    canvas: cpu::Canvas,
    reel: Reel,
    skins: Vec<Skin>,
    /// Whether the skins lie over the art, because under it they would be hidden, or would change its blending.
    pub skins_are_over: bool,
    /// The art and the skins together, and what that was last made of, if it shows.
    composite: Image,
    composed: Option<Parts>,
}

/// The document with only the layers that the canvas shows.
fn shown(editor: &Editor, document: &Document, is_meant: impl Fn(&Layer) -> bool) -> Document {
    if let Some(view) = editor.view().and_then(|view| document.layer(&view.id)).filter(|view| is_meant(view))
    {
        return document.with_only(view);
    }
    let is_in = |layer: &&Arc<Layer>| {
        (!editor.solo && editor.view().is_none() || editor.shows(layer)) && is_meant(layer)
    };
    Document { layers: document.layers.iter().filter(is_in).cloned().collect(), ..document.clone() }
}

impl Screen {
    /// Draws the skins that it does not have yet. They leave out layers that are the same on all these frames, and
    /// follow a gesture only once it is over.
    pub fn lay_skins(&mut self, editor: &Editor, ghosts: &[Ghost]) {
        let (document, now) = (editor.session.history.document(), editor.frame());
        if ghosts.is_empty() {
            return self.skins.clear();
        }
        let state = Frame::new(document, now).state();
        let is_posed_anew = ghosts.iter().any(|ghost| Frame::new(document, ghost.frame).state() != state);
        let moves = |layer: &Layer| {
            let at = |frame| layer.drawing_at(frame).map(|(start, _)| start);
            let is_live = || layer.drawing_at(now).is_some_and(|(_, drawing)| drawing.is_live());
            !layer.style.hidden
                && (ghosts.iter().any(|ghost| at(ghost.frame) != at(now)) || is_posed_anew && is_live())
        };
        let (moving, visible) =
            (shown(editor, document, moves), shown(editor, document, |layer| !layer.style.hidden));
        let first_painted = visible
            .layers
            .iter()
            .find(|layer| layer.drawing_at(now).is_some_and(|(_, drawing)| !drawing.marks.is_empty()));
        self.skins_are_over = first_painted.is_some_and(|layer| !moves(layer))
            || visible.layers.iter().any(|layer| layer.style.blend != Blend::Normal);
        let skin = |ghost: &Ghost| {
            let frame = Frame::new(&moving, ghost.frame);
            let image = self.reel.draw(Shot::of(&frame, editor.viewport.view(), Color::CLEAR), || {
                self.evaluator.evaluate_frame(&frame)
            });
            Skin { image, is_before: ghost.is_before, strength: ghost.strength }
        };
        self.skins = ghosts.iter().filter(|_| !moving.layers.is_empty()).map(skin).collect();
    }

    pub fn has_skins(&self) -> bool {
        !self.skins.is_empty()
    }

    /// The art, on `paper` unless skins are to lie between the two.
    pub fn list(&mut self, editor: &Editor, paper: Color) -> DisplayList {
        let document = shown(editor, editor.document(), |_| true);
        let list = self.evaluator.evaluate_frame(&Frame::staged(&document, editor.frame(), &editor.stage()));
        DisplayList { background: self.under_art(paper), ..list }
    }

    fn under_art(&self, paper: Color) -> Color {
        if self.has_skins() && !self.skins_are_over { Color::CLEAR } else { paper }
    }

    /// Brings `image` up to date, and gives the corners of what changed.
    pub fn draw(&mut self, editor: &Editor, paper: Color) -> Option<(UVec2, UVec2)> {
        let (view, document) = (editor.viewport.view(), shown(editor, editor.document(), |_| true));
        let is_settled = self.has_skins()
            && Arc::ptr_eq(editor.document(), editor.session.history.document())
            && editor.gesture().is_none();
        let shot = is_settled.then(|| {
            Shot::of(&Frame::staged(&document, editor.frame(), &editor.stage()), view, self.under_art(paper))
        });
        let (kept, mut changed) = (shot.as_ref().and_then(|shot| self.reel.find(shot)), None);
        if kept.is_none() {
            let list = self.list(editor, paper);
            changed = self.canvas.draw(list, view).extent();
            // It is the next frame's skin.
            shot.into_iter().for_each(|shot| _ = self.reel.keep(shot, self.canvas.image()));
        }
        let parts = self.has_skins().then(|| (self.skins.clone(), kept, paper, self.skins_are_over));
        let changed = if self.recompose(parts) { Some((UVec2::ZERO, view.size)) } else { changed };
        if let (Some((skins, kept, ..)), Some(area)) = (&self.composed, changed) {
            let art = kept.as_deref().map_or(Art::Whole(self.canvas.image()), Art::Kept);
            tint::compose(&mut self.composite, area, paper, skins, Some((art, self.skins_are_over)));
        }
        changed
    }

    /// Like `draw`, but `image` gets the skins alone, for art that is drawn elsewhere.
    pub fn draw_skins(&mut self, size: UVec2) -> Option<(UVec2, UVec2)> {
        let is_new =
            self.has_skins() && self.recompose(Some((self.skins.clone(), None, Color::CLEAR, false)));
        let area = is_new.then_some((UVec2::ZERO, size))?;
        tint::compose(&mut self.composite, area, Color::CLEAR, &self.skins, None);
        Some(area)
    }

    /// Gives whether the parts are other than the last.
    fn recompose(&mut self, parts: Option<Parts>) -> bool {
        let before = std::mem::replace(&mut self.composed, parts);
        let [before, now] = [&before, &self.composed].map(|parts| {
            parts
                .as_ref()
                .map(|(skins, art, paper, over)| (skins, art.as_ref().map(Arc::as_ptr), paper, over))
        });
        before != now
    }

    pub fn image(&self) -> &Image {
        if self.composed.is_some() { &self.composite } else { self.canvas.image() }
    }
}
