//! What to export, with a preview.

use egui::{Align2, Sense, TextureHandle, Ui, vec2};
use lightbox_core::evaluate::{DisplayList, Evaluator};
use lightbox_core::{Color, Id};
use lightbox_io::export::{Format, Layout, Options};
use lightbox_render::{View, cpu};
use lucide_icons::Icon;

use crate::editor::{Command, Editor, ExportPlan, Request};
use crate::gui::Desk;
use crate::gui::previews::{paint_texture, to_texture};
use crate::gui::theme::{self, GAP, ROW};
use crate::gui::widgets::{self, Number};

const FORMATS: [(Format, &str, &str); 8] = [
    (Format::Png, "PNG Frames", "A folder of numbered pictures."),
    (Format::Gif, "GIF", "255 colours a frame, and no soft edges on a clear background."),
    (Format::Apng, "APNG", "An animated PNG, in full colour with soft edges."),
    (Format::Mp4, "MP4", "A video, with the sound. It needs the program ffmpeg."),
    (Format::Sheet, "Sprite Sheet", "Frames on pages, with JSON in Aseprite's layout."),
    (Format::Godot, "Godot 4", "A scene with a Skeleton2D, meshes and animations."),
    (Format::DragonBones, "DragonBones", "A version 5.5 skeleton and its atlas."),
    (Format::Rig, "Rig JSON", "Bones, meshes and clips, for an engine of your own."),
];
pub(super) const PREVIEW: egui::Vec2 = vec2(72.0 * GAP, 62.0 * GAP);

#[derive(Default)]
pub(super) struct State {
    evaluator: Evaluator,
    sheet: super::sheet_preview::SheetPreview,
    /// The frame, whether it is seen through the camera, and the background.
    picture: Option<((u32, bool, Color), TextureHandle)>,
    /// How far through the frames the preview is, from 0 to 1.
    place: f64,
}

/// Gives whether it is still open.
pub(super) fn show(context: &egui::Context, desk: &mut Desk, state: &mut State) -> bool {
    let (frame, mut is_open) = (egui::Frame::window(&context.global_style()), true);
    let was_typing = context.text_edit_focused();
    let shown = egui::Modal::new(egui::Id::unique("export")).frame(frame).show(context, |ui| {
        ui.set_width(186.0 * GAP);
        ui.heading("Export");
        ui.add_space(2.0 * GAP);
        ui.horizontal_top(|ui| {
            column(ui, 32.0 * GAP, |ui| formats(ui, &mut desk.editor.export_plan.options));
            column(ui, 76.0 * GAP, |ui| settings(ui, desk));
            column(ui, PREVIEW.x, |ui| match desk.editor.export_plan.options.format {
                Format::Sheet => state.sheet.show(ui, desk.editor),
                _ => state.preview(ui, desk.editor),
            });
        });
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), ROW),
            egui::Layout::right_to_left(egui::Align::Center),
            |ui| {
                let is_entered = !was_typing
                    && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter));
                let goes = widgets::main_button(ui, "Export…").clicked() || is_entered;
                desk.queued.extend(goes.then_some(Command::Ask(Request::Export)));
                is_open = !goes & !ui.button("Cancel").clicked();
            },
        );
    });
    is_open && !shown.should_close()
}

fn column(ui: &mut Ui, width: f32, body: impl FnOnce(&mut Ui)) {
    ui.vertical(|ui| {
        ui.set_width(width);
        ui.set_min_height(11.0 * (ROW + GAP));
        body(ui);
    });
}

fn formats(ui: &mut Ui, options: &mut Options) {
    for (format, name, _) in FORMATS {
        if widgets::text_row(ui, name, "", options.format == format).clicked() {
            options.format = format;
        }
    }
}

fn whole(ui: &mut Ui, number: Number, value: &mut u32) -> bool {
    number.width(37.0 * GAP).show_whole(ui, value).changed
}

fn settings(ui: &mut Ui, desk: &mut Desk) {
    let (document, color) = (desk.editor.document().clone(), desk.editor.color);
    let ExportPlan { options, others } = &mut desk.editor.export_plan;
    let (clips, is_rig, is_sheet) =
        (&document.pose_track.clips, options.format.is_rig(), options.format == Format::Sheet);
    // The document may have changed since the last export.
    if options.frames(&document).is_err() {
        (options.clip, options.from, options.to) = (None, None, None);
    }
    let splits = (is_rig || is_sheet) && !clips.is_empty();
    let in_clips = options.frames_in_clips(&document);
    let choices = || {
        let whole = [(splits, None, "Every Clip"), (true, splits.then_some(0), "All Frames")];
        let whole =
            whole.into_iter().filter(|own| own.0).map(|(_, from, name)| ((None, from), name.to_owned()));
        whole.chain(clips.iter().map(|clip| ((Some(clip.id.clone()), None), clip.id.to_string())))
    };
    let shown = options
        .clip
        .as_ref()
        .map_or(if in_clips.is_some() { "Every Clip" } else { "All Frames" }, Id::as_str);
    if let Some((clip, from)) = widgets::choice(ui, "Clip", shown, ui.available_width(), choices) {
        (options.clip, options.from, options.to) = (clip, from, None);
    }
    let last = document.frames_of(options.clip.as_ref()).map_or(0, |frames| frames.len() as u32 - 1);
    let (mut from, mut to, frames) =
        (options.from.unwrap_or(0), options.to.unwrap_or(last), 0.0..=f64::from(last.max(1)));
    if let Some(count) = in_clips {
        ui.weak(format!("The clips hold {count} of the {} frames.", last + 1));
    } else if ui
        .horizontal(|ui| {
            whole(ui, Number::new("From", frames.clone(), ""), &mut from)
                | whole(ui, Number::new("To", frames, ""), &mut to)
        })
        .inner
    {
        (options.from, options.to) = (
            Some(from.min(last)).filter(|&from| from > 0 || splits),
            Some(to.max(from)).filter(|&to| to < last),
        );
    }
    Number::percent("Scale", 0.05..=8.0).logarithmic().show(ui, &mut options.scale);
    if !is_rig {
        let own = if is_sheet { "Transparent" } else { "The Canvas's Background" };
        let backgrounds = [
            (None, own),
            (Some(Color::CLEAR), "Transparent"),
            (Some(Color::WHITE), "White"),
            (Some(Color::BLACK), "Black"),
            (Some(color), "The Paint Colour"),
        ];
        let now = backgrounds
            .iter()
            .find(|choice| choice.0 == options.background)
            .map_or("Another Colour", |choice| choice.1);
        let chosen = widgets::choice(ui, "Background", now, ui.available_width(), || {
            backgrounds
                .into_iter()
                .filter(|choice| !is_sheet || choice.0 != Some(Color::CLEAR))
                .map(|(color, name)| (color, name.to_owned()))
        });
        options.background = chosen.unwrap_or(options.background);
    }
    if !is_rig && document.lens(0).is_some() {
        widgets::flip(ui, "Through the camera", &mut options.camera);
    }
    if is_rig || is_sheet {
        let side = |side: u32| format!("{} of at most {side} px", if is_rig { "An atlas" } else { "Pages" });
        options.page = widgets::choice(ui, "Page size", &side(options.page), ui.available_width(), || {
            (9..=14).map(|power| (1 << power, side(1 << power)))
        })
        .unwrap_or(options.page);
    }
    if !is_sheet {
        return;
    }
    ui.horizontal(|ui| {
        widgets::segments(ui, &mut options.layout, &[(Layout::Packed, "Packed"), (Layout::Grid, "Grid")]);
        whole(
            ui,
            Number::new("Padding", 0.0..=f64::from(*Options::PADDINGS.end()), " px"),
            &mut options.padding,
        );
    });
    ui.horizontal(|ui| {
        widgets::flip(ui, "Trim", &mut options.trim);
        widgets::flip(ui, "Store equal frames once", &mut options.merge);
    });
    others.retain(|other| {
        let row = |ui: &mut Ui| {
            (
                widgets::tool_button(ui, Icon::X, "Take Off the Sheet"),
                widgets::paint_name(
                    ui,
                    &other.file_stem().unwrap_or_default().to_string_lossy(),
                    theme::TEXT,
                ),
            )
                .0
        };
        !ui.horizontal(row).inner
    });
    desk.text_button(ui, "Add Another Document…", Command::Ask(Request::AddToSheet), ui.available_width());
}

impl State {
    fn preview(&mut self, ui: &mut Ui, editor: &Editor) {
        let (document, options) = (editor.document(), &editor.export_plan.options);
        let (frames, canvas) = (options.frames(document).unwrap_or(0..1), document.canvas.size());
        let frame = frames.start + (self.place * (frames.len() - 1) as f64).round() as u32;
        let (room, fit) = (
            ui.allocate_exact_size(PREVIEW, Sense::hover()).0,
            (PREVIEW / vec2(canvas.x as f32, canvas.y as f32)).min_elem(),
        );
        let (rect, key) = (
            Align2::CENTER_CENTER.align_size_within_rect(vec2(canvas.x as f32, canvas.y as f32) * fit, room),
            (frame, options.camera && !options.format.is_rig(), options.paper(document)),
        );
        if let Ok(view) = View::whole(canvas, f64::from(fit * ui.pixels_per_point()))
            && self.picture.as_ref().is_none_or(|picture| picture.0 != key)
        {
            let list = DisplayList { background: key.2, ..self.evaluator.evaluate(document, frame) };
            let view = View { premultiplied: true, ..view.through(document.lens(frame).filter(|_| key.1)) };
            self.picture = Some((key, to_texture(ui.ctx(), &cpu::render(list, view))));
        }
        ui.painter().rect_filled(room, theme::RADIUS, theme::WELL);
        paint_checks(&ui.painter_at(rect), rect);
        self.picture.iter().for_each(|picture| paint_texture(ui.painter(), &picture.1, rect, theme::PAPER));
        let mut shown = f64::from(frame);
        if frames.len() > 1
            && Number::new("Preview of frame", frames.start.into()..=(frames.end - 1).into(), "")
                .show(ui, &mut shown)
                .changed
        {
            self.place = (shown - f64::from(frames.start)) / (frames.len() - 1) as f64;
        }
        let size = (canvas.as_dvec2() * options.scale).round();
        ui.label(format!("{} × {} px, {:.2} s", size.x, size.y, frames.len() as f64 / document.timing.fps));
        ui.weak(FORMATS.iter().find(|own| own.0 == options.format).map_or("", |own| own.2));
    }
}

/// What shows where the picture is clear.
pub(super) fn paint_checks(painter: &egui::Painter, rect: egui::Rect) {
    let (side, mut mesh) = (2.0 * GAP, egui::Mesh::default());
    for (column, row) in (0..=(rect.width() / side) as u32)
        .flat_map(|column| (0..=(rect.height() / side) as u32).map(move |row| (column, row)))
    {
        let square = egui::Rect::from_min_size(
            rect.min + vec2(column as f32, row as f32) * side,
            egui::Vec2::splat(side),
        );
        mesh.add_colored_rect(square, if (column + row) % 2 == 0 { theme::TEXT } else { theme::TEXT_DIM });
    }
    painter.add(mesh);
}
