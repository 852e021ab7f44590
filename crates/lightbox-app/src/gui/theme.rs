//! The design tokens: neutral greys that do not tint the art, one accent, a 4-point grid and one row height.
#![expect(clippy::disallowed_methods, reason = "this is where colours are named")]

use std::sync::Arc;

use egui::{
    Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, Stroke, TextStyle, vec2,
};

use lightbox_core::Color;
use lightbox_core::document::Bone;

pub const WELL: Color32 = Color32::from_gray(0x1c);
/// Laid over the white outside the canvas, it gives the desk, where art shows faintly.
pub const VEIL: Color32 = Color32::from_rgba_premultiplied(0x24, 0x24, 0x24, 0xe6);
pub const PAPER: Color32 = Color32::WHITE;
pub const PANEL: Color32 = Color32::from_gray(0x28);
pub const RAISED: Color32 = Color32::from_gray(0x36);
pub const HOVER: Color32 = Color32::from_gray(0x44);
pub const LINE: Color32 = Color32::from_gray(0x16);
pub const TEXT: Color32 = Color32::from_gray(0xe4);
pub const TEXT_DIM: Color32 = Color32::from_gray(0xa0);
pub const TEXT_FAINT: Color32 = Color32::from_gray(0x6c);
pub const ACCENT: Color32 = Color32::from_rgb(0xf5, 0xa5, 0x24);
/// The accent as a background for text.
pub const ACCENT_DIM: Color32 = Color32::from_rgb(0x5c, 0x46, 0x22);
pub const PROBLEM: Color32 = Color32::from_rgb(0xff, 0x7b, 0x72);
/// What is drawn over the art is light with a dark edge, so that it shows on any colour.
pub const OVER_ART: Color32 = Color32::from_gray(0xf4);
pub const OVER_ART_EDGE: Color32 = Color32::from_black_alpha(0xc8);

/// The stripes on art that no bone moves.
pub const UNBOUND: [Color32; 2] = [Color32::from_rgb(0xff, 0x4f, 0xd8), Color32::from_rgb(0xff, 0xe8, 0xfa)];
/// Neighbours in this list are far apart in hue, and none is the accent.
pub const BONES: [(Color, &str); 9] = [
    (Color([0x4d, 0x9d, 0xf7, 0xff]), "Blue"),
    (Color([0xf2, 0x5f, 0x5c, 0xff]), "Red"),
    (Color([0x4c, 0xc9, 0x6b, 0xff]), "Green"),
    (Color([0xb5, 0x7b, 0xf5, 0xff]), "Violet"),
    (Color([0xf0, 0xe4, 0x52, 0xff]), "Yellow"),
    (Color([0x3c, 0xd3, 0xd3, 0xff]), "Teal"),
    (Color([0xf7, 0x8f, 0xc4, 0xff]), "Pink"),
    (Color([0xb0, 0xd9, 0x55, 0xff]), "Lime"),
    (Color([0xc2, 0x8f, 0x6a, 0xff]), "Brown"),
];

pub const GAP: f32 = 4.0;
pub const ROW: f32 = 28.0;
/// The side of a tool's button.
pub const TOOL: f32 = 36.0;
pub const RADIUS: CornerRadius = CornerRadius::same(4);

pub fn body() -> FontId {
    FontId::proportional(13.0)
}

pub fn small() -> FontId {
    FontId::proportional(11.0)
}

pub fn strong(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("strong".into()))
}

pub fn icons(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

/// A panel's background, with so many grid steps of margin across and down.
pub fn panel(across: i8, down: i8) -> egui::Frame {
    egui::Frame::new().fill(PANEL).inner_margin(Margin::symmetric(across * GAP as i8, down * GAP as i8))
}

/// The colour of the bone at `index` in the armature.
pub fn bone(index: usize, bone: &Bone) -> Color32 {
    to_egui(bone.color.unwrap_or(BONES[index % BONES.len()].0))
}

/// A weight from blue to red; or, `for_colour_blind` eyes, from dark blue to pale yellow with lightness rising all the way.
pub fn heat(weight: f32, for_colour_blind: bool) -> Color32 {
    let stops: [[u8; 3]; 5] = match for_colour_blind {
        false => [
            [0x2c, 0x3e, 0xc8],
            [0x1c, 0xc4, 0xf0],
            [0x3a, 0xdc, 0x50],
            [0xfc, 0xdc, 0x28],
            [0xf0, 0x2c, 0x24],
        ],
        true => [
            [0x14, 0x28, 0x6c],
            [0x3c, 0x64, 0xb0],
            [0x98, 0x9c, 0xa4],
            [0xdc, 0xc4, 0x64],
            [0xff, 0xf8, 0x9c],
        ],
    };
    let (stops, below) = (
        stops.map(|[red, green, blue]| Color32::from_rgb(red, green, blue)),
        ((weight * 4.0) as usize).min(3),
    );
    stops[below].lerp_to_gamma(stops[below + 1], weight * 4.0 - below as f32)
}

pub fn to_egui(color: Color) -> Color32 {
    let [red, green, blue, alpha] = color.0;
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

/// The fonts take effect on the next pass.
pub fn install(context: &egui::Context) {
    context.set_fonts(fonts());
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // A pen slides and lingers as it taps.
        options.input_options.max_click_dist = 3.5 * GAP;
        options.input_options.max_click_duration = f64::INFINITY;
    });
    context.all_styles_mut(|style| {
        for text in [TextStyle::Body, TextStyle::Button, TextStyle::Monospace] {
            style.text_styles.insert(text, body());
        }
        style.text_styles.extend([(TextStyle::Small, small()), (TextStyle::Heading, strong(16.0))]);
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding) = (vec2(2.0 * GAP, GAP), vec2(3.0 * GAP, GAP));
        (spacing.interact_size, spacing.menu_margin) = (vec2(ROW, ROW), Margin::same(GAP as i8));
        spacing.scroll =
            egui::style::ScrollStyle { bar_width: 2.5 * GAP, ..egui::style::ScrollStyle::solid() };
        spacing.window_margin = Margin::same(5 * GAP as i8);
        style.visuals = visuals();
    });
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let faces: [(&str, &'static [u8], FontFamily); 3] = [
        ("regular", include_bytes!("../../../../assets/fonts/Inter-Regular.otf"), FontFamily::Proportional),
        ("strong", include_bytes!("../../../../assets/fonts/Inter-SemiBold.otf"), strong(1.0).family),
        ("icons", lucide_icons::LUCIDE_FONT_BYTES, icons(1.0).family),
    ];
    for (name, bytes, family) in faces {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, [name.to_owned()].into_iter().chain(fallbacks.clone()).collect());
    }
    fonts
}

fn visuals() -> egui::Visuals {
    let mut visuals = egui::Visuals::dark();
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
    // Each blink would paint the whole window.
    visuals.text_cursor.blink = false;
    (visuals.window_stroke, visuals.weak_text_color) = (Stroke::new(1.0, HOVER), Some(TEXT_DIM));
    (visuals.selection.bg_fill, visuals.selection.stroke) = (ACCENT_DIM, Stroke::new(1.0, ACCENT));
    visuals.text_cursor.stroke.color = ACCENT;
    let widgets = &mut visuals.widgets;
    let states = [
        (&mut widgets.noninteractive, PANEL),
        (&mut widgets.inactive, RAISED),
        (&mut widgets.hovered, HOVER),
        (&mut widgets.active, ACCENT_DIM),
        (&mut widgets.open, HOVER),
    ];
    for (state, fill) in states {
        (state.bg_fill, state.weak_bg_fill, state.bg_stroke) = (fill, fill, Stroke::NONE);
        (state.fg_stroke.color, state.corner_radius, state.expansion) = (TEXT, RADIUS, 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    visuals
}
