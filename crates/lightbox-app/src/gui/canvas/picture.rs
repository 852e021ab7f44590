//! Keeps the picture of the document in a texture that egui can show.

use std::sync::Arc;

use eframe::egui_wgpu::RenderState;
use egui::{ColorImage, TextureHandle, TextureId, TextureOptions};
use glam::Vec4;
use lightbox_core::evaluate::{DisplayList, Evaluator, Frame, Stage};
use lightbox_core::{Color, Document, Id};
use lightbox_render::gpu::{self, Gpu, GpuError};
use lightbox_render::{View, cpu};

use crate::editor::Editor;

/// Set to `cpu` or `gpu` to choose the back end of the canvas.
const BACKEND_VARIABLE: &str = "LIGHTBOX_CANVAS";

pub(super) struct Picture {
    evaluator: Evaluator,
    on_gpu: Option<OnGpu>,
    on_cpu: cpu::Canvas,
    cpu_texture: Option<TextureHandle>,
    shown: Option<(Arc<Document>, Key, TextureId)>,
}

/// The frame, the view, the layer that shows alone, and what poses the art.
type Key = (u32, View, Option<Id>, Stage);

/// The document's background on white.
pub(super) fn paper(document: &Document) -> Color {
    let background = document.canvas.background.unwrap_or(Color::CLEAR).to_unit();
    Color::from_unit(Vec4::ONE.lerp(background.with_w(1.0), background.w))
}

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
        Self {
            evaluator: Evaluator::default(),
            on_gpu,
            on_cpu: cpu::Canvas::default(),
            cpu_texture: None,
            shown: None,
        }
    }

    /// The texture, brought up to date. If the GPU fails, the CPU takes over, and the failure is given too.
    pub fn update(&mut self, context: &egui::Context, editor: &Editor) -> (TextureId, Option<GpuError>) {
        let (document, view) = (editor.document(), editor.viewport.view());
        let key = (
            editor.frame(),
            view,
            editor.layer().filter(|_| editor.solo).map(|layer| layer.id.clone()),
            editor.stage(),
        );
        if let Some((shown, shown_key, texture)) = &self.shown
            && Arc::ptr_eq(shown, document)
            && *shown_key == key
        {
            return (*texture, None);
        }
        let solo = editor.solo.then(|| Document {
            layers: Vec::from_iter(editor.layer().cloned()),
            ..Document::clone(document)
        });
        let mut list =
            self.evaluator.evaluate_frame(&Frame::staged(solo.as_ref().unwrap_or(document), key.0, &key.3));
        // References lie between the paper and the art, so then the picture must let them through.
        list.background = if super::references::any_shown(document) { Color::CLEAR } else { paper(document) };
        let (texture, failure) =
            match self.on_gpu.as_mut().map(|on_gpu| on_gpu.draw(list.clone(), view)).transpose() {
                Ok(Some(texture)) => (texture, None),
                other => {
                    self.on_gpu = None;
                    (self.draw_on_cpu(context, list, view), other.err())
                }
            };
        self.shown = Some((document.clone(), key, texture));
        (texture, failure)
    }

    fn draw_on_cpu(&mut self, context: &egui::Context, list: DisplayList, view: View) -> TextureId {
        let redrawn = self.on_cpu.draw(list, view).extent();
        let texture = (self.cpu_texture).get_or_insert_with(|| {
            context.load_texture(
                "canvas",
                ColorImage::filled([1, 1], egui::Color32::WHITE),
                TextureOptions::NEAREST,
            )
        });
        if let Some((min, max)) = redrawn.map(|(min, max)| (min.as_usizevec2(), max.as_usizevec2())) {
            let mut pixels = Vec::with_capacity((max - min).element_product());
            for row in self.on_cpu.image().pixels.chunks(view.size.x as usize).take(max.y).skip(min.y) {
                pixels.extend_from_slice(bytemuck::cast_slice(&row[min.x..max.x]));
            }
            let part = ColorImage::new((max - min).into(), pixels);
            if max - min == view.size.as_usizevec2() {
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
