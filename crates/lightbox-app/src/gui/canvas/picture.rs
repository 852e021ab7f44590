//! Keeps the picture of the document in textures that egui can show.

use std::sync::Arc;

use eframe::egui_wgpu::RenderState;
use egui::{ColorImage, TextureHandle, TextureId, TextureOptions};
use glam::UVec2;
use lightbox_core::evaluate::{DisplayList, Stage};
use lightbox_core::{Color, Document, Id};
use lightbox_render::View;
use lightbox_render::gpu::{self, Gpu, GpuError};

use crate::editor::{Editor, Ghost};
use crate::screen::{Screen, paper};

/// Set to `cpu` or `gpu` to choose the back end of the canvas.
const BACKEND_VARIABLE: &str = "LIGHTBOX_CANVAS";

pub(super) struct Picture {
    screen: Screen,
    on_gpu: Option<OnGpu>,
    cpu_texture: Option<TextureHandle>,
    shown: Option<([Arc<Document>; 2], Key)>,
    /// To be laid on the paper, bottom first.
    pub textures: Vec<TextureId>,
}

/// The frame, the view, the layer that shows alone, what poses the art, and the onion skins of the art.
type Key = (u32, View, Option<Id>, Stage, Vec<Ghost>);

struct OnGpu {
    canvas: gpu::Canvas,
    state: RenderState,
    /// The texture that egui knows, and its name there.
    registered: Option<(wgpu::Texture, TextureId)>,
}

impl Picture {
    pub fn new(state: Option<&RenderState>) -> Self {
        // A software adapter runs the shaders far slower than the CPU back end draws.
        let is_wanted = |state: &&RenderState| match std::env::var(BACKEND_VARIABLE).as_deref() {
            Ok("gpu") => true,
            Ok("cpu") => false,
            _ => {
                state.adapter.get_info().device_type != wgpu::DeviceType::Cpu
                    && state.device.limits().max_compute_workgroup_size_x > 0
            }
        };
        let on_gpu = state.filter(is_wanted).and_then(|state| {
            let gpu = Gpu::new(&state.adapter, state.device.clone(), state.queue.clone());
            let gpu = gpu
                .inspect_err(|error| eprintln!("lightbox: drawing the canvas on the CPU: {error}"))
                .ok()?;
            Some(OnGpu { canvas: gpu::Canvas::new(gpu), state: state.clone(), registered: None })
        });

        Self { screen: Screen::default(), on_gpu, cpu_texture: None, shown: None, textures: Vec::new() }
    }

    /// Whether the textures let the paper through.
    pub fn needs_paper(&self, document: &Document) -> bool {
        self.textures.len() > 1 || super::references::any_shown(document)
    }

    /// Brings the textures up to date. If the GPU fails, the CPU takes over, and the failure is given.
    pub fn update(&mut self, context: &egui::Context, editor: &Editor, ghosts: &[Ghost]) -> Option<GpuError> {
        let (documents, view) =
            ([editor.document(), editor.session.history.document()], editor.viewport.view());
        let solo =
            editor.layer().filter(|layer| editor.solo || layer.style.view).map(|layer| layer.id.clone());
        let skins = if editor.preferences.tools.onion.art { ghosts } else { &[] };
        let key = (editor.frame(), view, solo, editor.stage(), skins.to_vec());
        if self
            .shown
            .as_ref()
            .is_some_and(|shown| shown.1 == key && (0..2).all(|at| Arc::ptr_eq(&shown.0[at], documents[at])))
        {
            return None;
        }
        self.shown = Some((documents.map(Arc::clone), key));
        self.screen.lay_skins(editor, skins);
        // References lie between the paper and the art, so then the picture must let them through.
        let paper =
            if super::references::any_shown(documents[0]) { Color::CLEAR } else { paper(documents[0]) };
        match self
            .on_gpu
            .as_mut()
            .map(|on_gpu| on_gpu.draw(self.screen.list(editor, paper), view))
            .transpose()
        {
            Ok(Some(art)) => {
                let changed = self.screen.draw_skins(view.size);
                self.textures = vec![art];
                if self.screen.has_skins() {
                    let skins = self.upload(context, changed);
                    self.textures.insert(usize::from(self.screen.skins_are_over), skins);
                }
                None
            }
            other => {
                let changed = self.screen.draw(editor, paper);
                (self.on_gpu, self.textures) = (None, vec![self.upload(context, changed)]);
                other.err()
            }
        }
    }

    fn upload(&mut self, context: &egui::Context, changed: Option<(UVec2, UVec2)>) -> TextureId {
        let blank = || {
            context.load_texture(
                "canvas",
                ColorImage::filled([1, 1], egui::Color32::WHITE),
                TextureOptions::NEAREST,
            )
        };
        let (texture, image) = (self.cpu_texture.get_or_insert_with(blank), self.screen.image());
        if let Some((min, max)) = changed.map(|(min, max)| (min.as_usizevec2(), max.as_usizevec2())) {
            let mut pixels = Vec::with_capacity((max - min).element_product());
            for row in image.pixels.chunks(image.size.x as usize).take(max.y).skip(min.y) {
                pixels.extend_from_slice(bytemuck::cast_slice(&row[min.x..max.x]));
            }
            let part = ColorImage::new((max - min).into(), pixels);
            if max - min == image.size.as_usizevec2() {
                texture.set(part, TextureOptions::NEAREST);
            } else {
                texture.set_partial(min.into(), part, TextureOptions::NEAREST);
            }
        }
        texture.id()
    }
}

impl OnGpu {
    fn draw(&mut self, list: DisplayList, view: View) -> Result<TextureId, GpuError> {
        self.canvas.draw(list, view)?;
        let (texture, mut renderer) = (self.canvas.texture(), self.state.renderer.write());
        if let Some((_, outdated)) = self.registered.take_if(|(known, _)| known != texture) {
            renderer.free_texture(&outdated);
        }
        let register = || {
            let view = texture.create_view(&wgpu::TextureViewDescriptor::default());
            (
                texture.clone(),
                renderer.register_native_texture(&self.state.device, &view, wgpu::FilterMode::Nearest),
            )
        };
        Ok(self.registered.get_or_insert_with(register).1)
    }
}
