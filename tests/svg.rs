//! SVG import.

use lightbox_core::query::inspect;
use lightbox_io::import::{Imported, Loss, svg_from_bytes};
use lightbox_render::Image;

use crate::support::*;

fn import(body: &str) -> Imported {
    svg_from_bytes(
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100">{body}</svg>"#)
            .as_bytes(),
        None,
    )
    .unwrap()
}

fn drawn(body: &str) -> Image {
    picture(&reloaded(&import(body).document), 0)
}

#[test]
fn paths_become_strokes_and_fills_in_order() {
    let body = r##"<circle cx="50" cy="50" r="30" fill="#00f" stroke="#f00" stroke-width="8"/><rect x="70" y="40" width="30" height="20" fill="#0f0"/>"##;
    let (Imported { document, losses }, image) = (import(body), drawn(body));
    let layer = inspect(&document, 0, false).layers.remove(0);
    assert_eq!((layer.id.as_str(), layer.strokes.len(), layer.fills.len(), losses.len()), ("art", 1, 2, 0));
    assert_eq!(
        [50, 22, 80].map(|x| image.pixel(x, 50)),
        [[0, 0, 255, 255], [255, 0, 0, 255], [0, 255, 0, 255]]
    );
}

#[test]
fn units_view_box_transforms_and_height_apply() {
    let text = r#"<svg xmlns="http://www.w3.org/2000/svg" width="2in" height="25.4mm" viewBox="10 0 20 10">
        <g transform="translate(10 0) scale(2)"><path d="M1 2.5H9" stroke="black" stroke-width="0.5" stroke-linecap="round"/></g></svg>"#;
    assert_eq!(svg_from_bytes(text.as_bytes(), None).unwrap().document.canvas.size().to_array(), [192, 96]);
    let document = svg_from_bytes(text.as_bytes(), Some(200)).unwrap().document;
    assert_eq!(document.canvas.size().to_array(), [400, 200]);
    assert!(points(&document, 0, 0)[1].distance([360.0, 100.0].into()) < 1e-3);
    assert!((width_at(&picture(&document, 0), 200) - 20.0).abs() < 0.5);
}

#[test]
fn both_fill_rules_are_kept() {
    let middle = |rule: &str| {
        alpha(&drawn(&format!(r#"<path fill-rule="{rule}" d="M0 0H90V90H0Z M30 30H60V60H30Z"/>"#)), 45, 45)
    };
    assert_eq!(["nonzero", "evenodd"].map(middle), [255, 0]);
}

#[test]
fn opacities_multiply_and_subpaths_do_not_darken_each_other() {
    assert_eq!(
        alpha(&drawn(r#"<g opacity="0.5"><rect width="90" height="90" fill-opacity="0.5"/></g>"#), 9, 9),
        64
    );
    assert_eq!(
        alpha(
            &drawn(r#"<path d="M0 50H99 M50 0V99" stroke="black" stroke-width="9" stroke-opacity="0.5"/>"#),
            50,
            50
        ),
        128
    );
}

#[test]
fn gradients_keep_their_geometry_and_spread() {
    let reds = |tag: &str, attributes: &str| {
        let stops = r##"<stop stop-color="#000"/><stop offset="1" stop-color="#c80000"/>"##;
        let image = drawn(&format!(
            r#"<{tag} id="g" {attributes}>{stops}</{tag}><rect x="0.5" y="0.5" width="100" height="100" fill="url(#g)"/>"#
        ));
        [10, 50, 75].map(|x| image.pixel(x, 50)[0])
    };
    assert_eq!(reds("linearGradient", ""), [20, 100, 150]);
    assert_eq!(reds("linearGradient", r#"x2="0.4" spreadMethod="repeat""#), [50, 50, 175]);
    assert_eq!(reds("linearGradient", r#"x2="0.4" spreadMethod="reflect""#), [50, 150, 25]);
    assert_eq!(reds("radialGradient", ""), [160, 0, 100]);
}

#[test]
fn clips_and_dashes_are_cut_into_the_geometry() {
    let clip = r#"<clipPath id="c"><rect width="25" height="50"/></clipPath><g transform="scale(2)" clip-path="url(#c)">"#;
    assert_eq!(ink(&drawn(&format!(r#"{clip}<rect width="50" height="10"/></g>"#))), 1000.0);
    let dashed = drawn(&format!(
        r#"{clip}<path d="M0 25H50" stroke="black" stroke-width="2" stroke-dasharray="10 10"/></g>"#
    ));
    assert_eq!([10, 30, 45, 56, 90].map(|x| alpha(&dashed, x, 50)), [255, 0, 255, 0, 0]);
}

#[test]
fn what_cannot_be_carried_is_listed() {
    let body = r#"<text>Hi</text><image href="other.png" width="9" height="9"/><filter id="f"><feGaussianBlur stdDeviation="2"/></filter>
        <g filter="url(#f)" opacity="0.5"><path d="M9 9H90V90" stroke="red"/></g>"#;
    let losses: Vec<Loss> = import(body).losses.into_keys().collect();
    assert_eq!(losses, [Loss::Text, Loss::Image, Loss::Filter, Loss::GroupOpacity, Loss::Caps, Loss::Joins]);
}

#[test]
fn a_file_as_windows_saves_it_reads_like_a_clean_one() {
    let clean = "<?xml version=\"1.0\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"9\" height=\"9\">\n<path d=\"M0 0\nH9V9Z\"/></svg>";
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    assert_eq!(
        svg_from_bytes(windows.as_bytes(), None).unwrap().document,
        svg_from_bytes(clean.as_bytes(), None).unwrap().document
    );
}

/// A red square on the left and a blue one on the right, in the manner of each program.
#[test]
fn inkscape_illustrator_and_figma_give_one_picture() {
    let inkscape = r##"<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<svg width="26.458333mm" height="26.458333mm" viewBox="0 0 26.458333 26.458333" xmlns="http://www.w3.org/2000/svg"
  xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd">
<sodipodi:namedview pagecolor="#ffffff"/><g inkscape:groupmode="layer" inkscape:label="Skizze" style="display:none"><rect width="26" height="26"/></g>
<g inkscape:groupmode="layer" inkscape:label="Слой 1" transform="scale(0.26458333) translate(0,-197)">
<path style="fill:#ff0000;stroke:none;-inkscape-stroke:none" d="m 10,207 h 30 v 30 h -30 z" sodipodi:nodetypes="ccccc"/>
<rect style="fill:#0000ff;fill-opacity:1" x="60" y="207" width="30" height="30"/></g></svg>"##;
    let illustrator = r##"<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "http://www.w3.org/Graphics/SVG/1.1/DTD/svg11.dtd" [
<!ENTITY ns_ai "http://ns.adobe.com/AdobeIllustrator/10.0/"><!ENTITY ns_svg "http://www.w3.org/2000/svg">]>
<svg version="1.1" xmlns="&ns_svg;" xmlns:i="&ns_ai;" xmlns:xlink="http://www.w3.org/1999/xlink" x="0px" y="0px" viewBox="0 0 100 100" xml:space="preserve">
<style type="text/css">.st0{fill:#FF0000;} .st1{clip-path:url(#SVGID_2_);fill:#0000FF;}</style>
<switch><foreignObject requiredExtensions="&ns_ai;" width="1" height="1"><i:aipgfRef/></foreignObject><g i:extraneous="self">
<polygon class="st0" points="10,10 40,10 40,40 10,40 "/><defs><rect id="SVGID_1_" x="60" y="10" width="30" height="30"/></defs>
<clipPath id="SVGID_2_"><use xlink:href="#SVGID_1_"/></clipPath><circle class="st1" cx="75" cy="25" r="40"/></g></switch></svg>"##;
    let figma = r##"<svg width="100" height="100" viewBox="0 0 100 100" fill="none" xmlns="http://www.w3.org/2000/svg">
<g clip-path="url(#clip0_1_2)"><path fill-rule="evenodd" clip-rule="evenodd" d="M10 10H40V40H10V10Z" fill="#FF0000"/>
<mask id="mask0_1_2" style="mask-type:alpha" maskUnits="userSpaceOnUse" x="60" y="10" width="30" height="30"><rect x="60" y="10" width="30" height="30" fill="#D9D9D9"/></mask>
<g mask="url(#mask0_1_2)"><rect x="50" width="50" height="50" fill="#0000FF"/></g></g>
<defs><clipPath id="clip0_1_2"><rect width="100" height="100" fill="white"/></clipPath></defs></svg>"##;
    let clean = drawn(r#"<path d="M10 10h30v30h-30z" fill="red"/><path d="M60 10h30v30h-30z" fill="blue"/>"#);
    for file in [inkscape, illustrator, figma] {
        assert!(
            worst(&picture(&svg_from_bytes(file.as_bytes(), None).unwrap().document, 0), &clean) <= 1.0,
            "{file}"
        );
    }
}

#[test]
fn a_compressed_file_with_any_name_opens_and_reads_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let (other, path) = (folder.path().join("other.svg"), folder.path().join("кот 猫.SVGZ"));
    std::fs::write(&other, r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect id="r" width="9" height="9"/></svg>"#).unwrap();
    let open = |head: &str, body: &str| {
        let mut file =
            flate2::write::GzEncoder::new(std::fs::File::create(&path).unwrap(), Default::default());
        let svg = format!(
            r#"{head}<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0H4V4Z"/>{body}</svg>"#
        );
        std::io::Write::write_all(&mut file, svg.replace("OTHER", other.to_str().unwrap()).as_bytes())
            .unwrap();
        file.finish().unwrap();
        lightbox_app::editor::Session::open(&path).map(|(session, _)| marks_of(session.shown()).len())
    };
    assert_eq!(open("", r##"<image href="OTHER" width="9" height="9"/><use href="OTHER#r"/>"##).unwrap(), 1);
    assert!(open(r#"<!DOCTYPE svg [<!ENTITY e SYSTEM "OTHER">]>"#, "&e;").is_err());
}
