//! A Godot 4 scene, in its text format.

mod animation;

use std::collections::BTreeSet;
use std::io::{self, Write};

use lightbox_core::Progress;
use lightbox_core::document::Blend;

use super::names::{distinct, file_stem};

use super::rig::{self, Part, Rig, Transform, rounded};
use super::{Options, Report, Source, Staging};
use crate::Problem;

/// The letters that a node's name, and an animation's, cannot have.
const NOT_IN_NODES: &str = r#".:@/"%"#;
const NOT_IN_ANIMATIONS: &str = "/:,[";
/// The most that `z_index` can be.
const HIGHEST: usize = 4096;
/// Godot's own multiply takes no notice of alpha.
const MULTIPLY: &str = "shader_type canvas_item;\nrender_mode blend_mul;\n\nvoid fragment() {\n\tCOLOR = vec4(mix(vec3(1.0), COLOR.rgb, COLOR.a), 1.0);\n}\n";

pub(super) fn write(
    source: Source,
    options: &Options,
    staging: &mut Staging,
    progress: &Progress,
) -> Result<Report, Problem> {
    let (mut rig, atlas) = rig::build(source, options, "_atlas.png", progress, |_| Ok(()))?;
    if rig.parts.len() > HIGHEST && rig.clips.iter().any(|clip| !clip.order.is_empty()) {
        return Err(Problem::Export(format!(
            "Godot orders at most {HIGHEST} parts, and it has {}",
            rig.parts.len()
        )));
    }
    let (scene, stem) = (Scene::new(&rig), file_stem(&rig.name));
    staging.write(&format!("{stem}.tscn"), |file| scene.write(file))?;
    // Inside a project, a second such file would hide the folder from it.
    if !staging.folder().ancestors().any(|folder| folder.join("project.godot").exists()) {
        let [name, main] = [rig.name.clone(), format!("res://{stem}.tscn")].map(|text| quoted(&text));
        let [width, height] = rig.size;
        staging.write("project.godot", |file| {
            writeln!(
                file,
                "config_version=5\n\n[application]\n\nconfig/name={name}\nrun/main_scene={main}\n"
            )?;
            writeln!(
                file,
                "[display]\n\nwindow/size/viewport_width={width}\nwindow/size/viewport_height={height}"
            )
        })?;
    }
    let renamed = rig.is_renamed(&scene.bones, &scene.clips);
    rig.notes.extend(renamed.then(|| {
        "Names that Godot does not allow were changed. The metadata “lightbox_name” has each one's own."
            .to_owned()
    }));
    rig.notes.extend(
        rig.parts
            .iter()
            .any(|part| part.blend == Blend::Screen)
            .then(|| "Godot has no screen blend, so those layers are drawn as normal.".to_owned()),
    );
    rig::finish(rig, &atlas, staging)
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

fn points(points: impl Iterator<Item = [f64; 2]>) -> String {
    format!("PackedVector2Array({})", list(points.flatten().map(|own| rounded(own, 2))))
}

/// A node's properties, each as text. A number must have a point, or Godot blends it as a whole one.
fn properties(transform: &Transform) -> [(&'static str, String); 4] {
    let angle = |degrees: f64| format!("{:.7}", degrees.to_radians());
    let pair = |pair: [f64; 2]| format!("Vector2({})", list(pair));
    [
        ("position", pair(transform.position)),
        ("rotation", angle(transform.rotation)),
        ("scale", pair(transform.scale)),
        ("skew", angle(transform.skew)),
    ]
}

fn tint(opacity: f64) -> String {
    format!("Color(1, 1, 1, {opacity})")
}

/// A rig, with the names that Godot has for all in it.
struct Scene<'a> {
    rig: &'a Rig,
    bones: Vec<String>,
    anchors: Vec<String>,
    parts: Vec<String>,
    clips: Vec<String>,
}

impl<'a> Scene<'a> {
    fn new(rig: &'a Rig) -> Self {
        let mut bones = distinct(rig.joint_names(), NOT_IN_NODES, &[]);
        let (anchors, parts) = (
            bones.split_off(rig.bones.len()),
            distinct(rig.parts.iter().map(|part| part.name.as_str()), NOT_IN_NODES, &[""]),
        );
        Self {
            rig,
            bones,
            anchors,
            parts,
            clips: distinct(rig.clips.iter().map(|clip| clip.name.as_str()), NOT_IN_ANIMATIONS, &["RESET"]),
        }
    }

    /// From the skeleton.
    fn path(&self, bone: usize) -> String {
        self.rig.bones[bone].parent.map_or(String::new(), |parent| self.path(parent) + "/")
            + &self.bones[bone]
    }

    fn write(&self, file: &mut dyn Write) -> io::Result<()> {
        let rig = self.rig;
        writeln!(
            file,
            "[gd_scene format=3]\n\n[ext_resource type=\"Texture2D\" path={} id=\"atlas\"]",
            quoted(&rig.atlas.image)
        )?;
        if rig.parts.iter().any(|part| part.blend == Blend::Multiply) {
            writeln!(file, "\n[sub_resource type=\"Shader\" id=\"shader\"]\ncode = {}", quoted(MULTIPLY))?;
            writeln!(
                file,
                "\n[sub_resource type=\"ShaderMaterial\" id=\"multiply\"]\nshader = SubResource(\"shader\")"
            )?;
        }
        for (place, clip) in rig.clips.iter().chain([&self.reset()]).enumerate() {
            self.animation(file, place, clip)?;
        }
        let animations = self
            .clips
            .iter()
            .map(String::as_str)
            .chain(["RESET"])
            .enumerate()
            .map(|(place, name)| format!("&{}: SubResource(\"clip{place}\")", quoted(name)));
        writeln!(
            file,
            "\n[sub_resource type=\"AnimationLibrary\" id=\"clips\"]\n_data = {{{}}}",
            list(animations)
        )?;
        writeln!(
            file,
            "\n[node name={} type=\"Node2D\"]",
            quoted(&distinct([rig.name.as_str()].into_iter(), NOT_IN_NODES, &[""])[0])
        )?;
        writeln!(file, "\n[node name=\"Skeleton2D\" type=\"Skeleton2D\" parent=\".\"]")?;
        let under = |bone: Option<usize>| {
            bone.map_or("Skeleton2D".to_owned(), |bone| format!("Skeleton2D/{}", self.path(bone)))
        };
        for (bone, name) in rig.bones.iter().zip(&self.bones) {
            node(file, "Bone2D", [name, &bone.name], &under(bone.parent))?;
            properties(&bone.rest)
                .into_iter()
                .try_for_each(|(property, value)| writeln!(file, "{property} = {value}"))?;
            writeln!(
                file,
                "rest = Transform2D({})",
                list(bone.rest.matrix().to_cols_array().map(|own| rounded(own, 7)))
            )?;
            writeln!(
                file,
                "auto_calculate_length_and_angle = false\nlength = {:.4}\nbone_angle = 0.0",
                bone.length
            )?;
        }
        for (anchor, name) in rig.anchors.iter().zip(&self.anchors) {
            node(file, "Marker2D", [name, &anchor.name], &under(Some(anchor.bone)))?;
            writeln!(file, "position = Vector2({})", list(anchor.position))?;
        }
        writeln!(file, "\n[node name=\"Parts\" type=\"Node2D\" parent=\".\"]")?;
        rig.parts.iter().zip(&self.parts).try_for_each(|(part, name)| self.polygon(file, part, name))?;
        writeln!(file, "\n[node name=\"AnimationPlayer\" type=\"AnimationPlayer\" parent=\".\"]")?;
        writeln!(file, "libraries = {{&\"\": SubResource(\"clips\")}}\nautoplay = {}", quoted(&self.clips[0]))
    }

    fn polygon(&self, file: &mut dyn Write, part: &Part, name: &String) -> io::Result<()> {
        node(file, "Polygon2D", [name, &part.name], "Parts")?;
        writeln!(
            file,
            "visible = {}\nmodulate = {}\ntexture = ExtResource(\"atlas\")",
            part.opacity > 0.0,
            tint(if part.opacity > 0.0 { part.opacity } else { 1.0 })
        )?;
        if part.blend == Blend::Multiply {
            writeln!(file, "material = SubResource(\"multiply\")")?;
        }
        writeln!(
            file,
            "polygon = {}\nuv = {}",
            points(part.vertices.iter().copied()),
            points(part.uvs.iter().copied())
        )?;
        writeln!(
            file,
            "polygons = [{}]",
            list(part.triangles.iter().map(|corners| format!("PackedInt32Array({})", list(corners))))
        )?;
        let bones =
            BTreeSet::from_iter(part.weights.iter().flatten().map(|own| own.0)).into_iter().map(|bone| {
                let weights = part
                    .weights
                    .iter()
                    .map(|row| row.iter().find(|own| own.0 == bone).map_or(0.0, |own| own.1));
                format!("{}, PackedFloat32Array({})", quoted(&self.path(bone)), list(weights))
            });
        if part.weights.is_empty() {
            Ok(())
        } else {
            writeln!(file, "skeleton = NodePath(\"../../Skeleton2D\")\nbones = [{}]", list(bones))
        }
    }
}

fn node(file: &mut dyn Write, kind: &str, [name, own]: [&String; 2], parent: &str) -> io::Result<()> {
    writeln!(
        file,
        "\n[node name={} type=\"{kind}\" parent={}]\nmetadata/lightbox_name = {}",
        quoted(name),
        quoted(parent),
        quoted(own)
    )
}
