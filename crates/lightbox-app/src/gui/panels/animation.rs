//! Animate's panel: the timing, the clips, the pose library, the sound and the onion skin.

use egui::Ui;
use lightbox_core::Id;
use lightbox_core::document::Sound;
use lightbox_core::edit::{RemoveClip, RemoveSound, SetClip, SetSound, SetTiming};
use lucide_icons::Icon;

use crate::editor::{Command, Editor, MOST_SKINS, OnTime, Request, Switch};
use crate::gui::Desk;
use crate::gui::theme::{GAP, ROW};
use crate::gui::widgets::{self, Number};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let half = ui.available_width() / 2.0 - GAP;
        let (mut fps, mut frames) = (desk.editor.document().timing.fps, desk.editor.timeline_length());
        let change = ui.horizontal(|ui| {
            Number::new("Frames", 1.0..=10_000.0, "").logarithmic().width(half).show_whole(ui, &mut frames)
                | Number::new("Rate", 1.0..=120.0, " fps").width(half).show(ui, &mut fps)
        });
        change.inner.edit(desk.editor, "Timing", SetTiming { fps, frames });
        widgets::header(ui, "Clips", |ui| {
            desk.button(ui, Icon::Plus, Command::Time(OnTime::NewClip), ROW, false);
            if let Some(clip) = desk.editor.clip().filter(|_| {
                widgets::icon_button(ui, Icon::Trash2, "Delete Clip", ROW, false)
                    .on_hover_text("Delete Clip: its keys and drawings stay")
                    .clicked()
            }) {
                desk.editor.apply("Delete Clip", &[RemoveClip { id: clip.id.clone() }.into()]);
            }
        });
        clips(ui, desk.editor, half);
        super::poses::show(ui, desk);
        sound(ui, desk, half);
        widgets::header(ui, "Onion Skin", |_| {});
        onion(ui, desk, half);
    });
}

fn clips(ui: &mut Ui, editor: &mut Editor, half: f32) {
    let track = editor.document().pose_track.clone();
    if track.clips.is_empty() {
        ui.weak("Press + to name these frames as a clip that loops, such as a walk.");
        return;
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for clip in [None].into_iter().chain(track.clips.iter().map(Some)) {
            let (name, note) = clip.map_or(("All Frames", String::new()), |clip| {
                (clip.id.as_str(), format!("{} to {}", clip.from, clip.to))
            });
            if widgets::text_row(ui, name, &note, editor.clip() == clip).clicked() {
                editor.pick_clip(clip.map(|clip| clip.id.clone()));
            }
        }
    });
    let Some(clip) = editor.clip().cloned() else { return };
    let field = |ui: &mut Ui| {
        ui.weak("Name");
        widgets::name_field(ui, "Clip name", clip.id.as_str(), ui.available_width())
    };
    if let Some(name) = ui.horizontal(field).inner.and_then(|name| Id::try_from(name).ok()) {
        editor.apply(
            "Rename Clip",
            &[SetClip { name: Some(name.clone()), ..SetClip::of(clip.id.clone()) }.into()],
        );
        editor.pick_clip(Some(if editor.notice.is_none() { name } else { clip.id.clone() }));
    }
    ui.horizontal(|ui| {
        let mut length = clip.frames().len() as u32;
        let change =
            Number::new("Length", 1.0..=10_000.0, "").logarithmic().width(half).show_whole(ui, &mut length);
        change.edits(editor, "Clip Length", &editor.clip_length_edits(length));
        if widgets::switch(ui, "Loops", clip.loops).clicked() {
            editor.apply(
                "Loop Clip",
                &[SetClip { loops: Some(!clip.loops), ..SetClip::of(clip.id.clone()) }.into()],
            );
        }
    });
}

fn sound(ui: &mut Ui, desk: &mut Desk, half: f32) {
    let sound = desk.editor.document().sound.clone();
    widgets::header(ui, "Sound", |ui| {
        desk.button(ui, Icon::Plus, Command::Ask(Request::AddSound), ROW, false);
        if sound.is_some() && widgets::tool_button(ui, Icon::Trash2, "Delete Sound") {
            desk.editor.apply("Delete Sound", &[RemoveSound {}.into()]);
        }
    });
    let Some(Sound { start, mut volume, .. }) = sound else {
        return drop(ui.weak("Press + to animate to speech or music."));
    };
    let mut start = f64::from(start);
    let change = ui.horizontal(|ui| {
        Number::new("Starts at", -50.0..=50.0, "").unbounded().width(half).show(ui, &mut start)
            | Number::percent("Level", 0.0..=2.0).width(half).show(ui, &mut volume)
    });
    change.inner.edit(
        desk.editor,
        "Change Sound",
        SetSound { start: Some(start as i32), volume: Some(volume), ..SetSound::default() },
    );
}

fn onion(ui: &mut Ui, desk: &mut Desk, half: f32) {
    let (is_on, onion) = (desk.editor.is_on(Switch::Onion), &mut desk.editor.preferences.tools.onion);
    ui.horizontal(|ui| {
        desk.queued.extend(
            widgets::switch(ui, "Show", is_on)
                .clicked()
                .then_some(Command::Time(OnTime::Toggle(Switch::Onion))),
        );
        ui.add_enabled_ui(is_on, |ui| {
            widgets::flip(ui, "Art", &mut onion.art);
            widgets::flip(ui, "Bones", &mut onion.bones);
        });
    });
    if is_on {
        ui.horizontal(|ui| {
            for (label, count) in [("Before", &mut onion.before), ("After", &mut onion.after)] {
                Number::new(label, 0.0..=MOST_SKINS.into(), "").width(half).show_whole(ui, count);
            }
        });
        Number::percent("Strength", 0.05..=1.0).show(ui, &mut onion.strength);
        widgets::flip(ui, "Keys only", &mut onion.keys_only);
    }
    widgets::flip(ui, "Trail of the picked bone", &mut onion.trail);
}
