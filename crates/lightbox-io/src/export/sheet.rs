//! Sprite sheets. Frames are drawn twice, to measure them and then a page at a time, so only one page is ever in memory.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::{DVec2, UVec2};
use lightbox_core::Progress;
use lightbox_render::Image;

use super::atlas::{Area, Placing, bleed, paste};
use super::names::{distinct, file_stem};
use super::options::Take;
use super::{Layout, Options, Reel, Report, Source, Staging, sheet_data};
use crate::Problem;

/// One frame of one take.
#[derive(Clone, Copy)]
pub(super) struct Sprite {
    /// Places in the lists of reels and of takes.
    pub reel: usize,
    pub take: usize,
    pub frame: u32,
    /// The part of the frame that is stored.
    pub area: Area,
    /// Equal for frames whose stored pixels are.
    digest: u64,
}

pub(super) struct Sheet<'a> {
    pub reels: Vec<Reel<'a>>,
    /// For each reel, where all of its frames stand, in their own pixels.
    pub pivots: Vec<DVec2>,
    pub takes: Vec<Take>,
    pub options: &'a Options,
}

/// Some sprites in a row, with the place of each one's pixels.
pub(super) struct Page<'a> {
    pub sprites: &'a [Sprite],
    pub corners: Vec<UVec2>,
    pub size: UVec2,
}

pub(super) fn write(
    sources: &[Source],
    options: &Options,
    staging: &mut Staging,
    progress: &Progress,
) -> Result<Report, Problem> {
    let reels = sources
        .iter()
        .map(|source| {
            Reel::new(source.document, options, progress)
                .map_err(|problem| Problem::Export(format!("“{}”: {problem}", source.name)))
        })
        .collect::<Result<Vec<_>, _>>()?;
    let (mut sheet, mut sprites, mut notes) =
        (Sheet { reels, pivots: Vec::new(), takes: Vec::new(), options }, Vec::new(), Vec::new());
    for (reel, name) in distinct(sources.iter().map(|source| source.name), "", &[]).into_iter().enumerate() {
        let (own, is_cut) =
            sheet.measure(reel, (sources.len() > 1).then_some(&name), 0.5 / sources.len() as f64)?;
        notes.extend(is_cut.then(|| {
            format!(
                "The art of “{name}” reaches the edge of the canvas. What lies beyond is not on the sheet."
            )
        }));
        sprites.extend(own);
    }
    let (pages, stem) = (sheet.pages(&sprites)?, file_stem(sources[0].name));
    let stems = Vec::from_iter(
        (1..=pages.len()).map(|number| if number == 1 { stem.clone() } else { format!("{stem}-{number}") }),
    );
    staging.outdated = earlier_pages(staging, &stem);
    for (page, stem) in pages.iter().zip(&stems) {
        let image = sheet.draw(page, 0.5 * page.sprites.len() as f64 / sprites.len() as f64)?;
        staging.write(&format!("{stem}.png"), |file| super::png::encode(&image, file))?;
        staging.json(&format!("{stem}.json"), &sheet_data::describe(&sheet, page, stem, &stems))?;
    }
    let split = pages
        .windows(2)
        .map(|pair| pair[1].sprites[0].take)
        .zip(&pages)
        .filter(|(take, page)| page.sprites[page.sprites.len() - 1].take == *take);
    notes.extend(split.map(|(take, _)| {
        format!("“{}” does not fit on one page, and goes on over the next.", sheet.takes[take].name)
    }));
    notes.dedup();
    Ok(Report {
        summary: format!(
            "{} frames on {} page{}",
            sprites.len(),
            pages.len(),
            if pages.len() == 1 { "" } else { "s" }
        ),
        notes,
    })
}

/// The files of the further pages that the sheet in the folder says it has.
fn earlier_pages(staging: &Staging, stem: &str) -> Vec<std::path::PathBuf> {
    let text = std::fs::read(staging.folder().join(format!("{stem}.json"))).unwrap_or_default();
    let count = serde_json::from_slice::<serde_json::Value>(&text)
        .ok()
        .and_then(|old| Some(old["meta"]["pages"].as_array()?.len()));
    (2..=count.unwrap_or(0))
        .flat_map(|page| ["png", "json"].map(|ending| format!("{stem}-{page}.{ending}").into()))
        .collect()
}

impl Sheet<'_> {
    /// Adds the takes and the pivot of a reel, and gives its sprites, and whether its art meets the edge.
    fn measure(
        &mut self,
        index: usize,
        prefix: Option<&String>,
        share: f64,
    ) -> Result<(Vec<Sprite>, bool), Problem> {
        let (reel, options, mut sprites) = (&self.reels[index], self.options, Vec::new());
        let takes = options.takes(reel.document)?;
        let frames = Vec::from_iter(takes.iter().flat_map(|take| take.frames.clone()));
        let mut owners = takes
            .iter()
            .zip(self.takes.len()..)
            .flat_map(|(take, place)| take.frames.clone().map(move |_| place));
        let (whole, mut all) = (Area { corner: UVec2::ZERO, size: reel.view.size }, None::<Area>);
        // In a grid or untrimmed, the same pixels in another place are another picture.
        let is_tight = options.trim && options.layout == Layout::Packed;
        let look = |_, image: &Image| {
            let paint = Area::of_paint(image);
            Ok((paint, digest(image, paint.unwrap_or_default(), is_tight)))
        };
        reel.each(&frames, share, look, |frame, (paint, digest)| {
            all = all.into_iter().chain(paint).reduce(Area::union);
            sprites.push(Sprite {
                reel: index,
                take: owners.next().unwrap_or_default(),
                frame,
                area: paint.unwrap_or(Area { size: UVec2::ONE, ..whole }),
                digest,
            });
            Ok(())
        })?;
        let is_cut = reel.background.0[3] == 0
            && all.is_some_and(|all| all.corner.min_element() == 0 || all.end().cmpeq(whole.size).any());
        let all = all.unwrap_or(whole);
        for sprite in sprites.iter_mut().filter(|_| !is_tight) {
            (sprite.area, sprite.digest) =
                (if options.trim { all } else { whole }, sprite.digest ^ index as u64);
        }
        let anchor = reel
            .document
            .armature
            .anchor(&"pivot".into())
            .map(|anchor| reel.view.transform.transform_point2(anchor.at));
        self.pivots
            .push(anchor.unwrap_or(all.corner.as_dvec2() + all.size.as_dvec2() * DVec2::new(0.5, 1.0)));
        self.takes.extend(takes.into_iter().map(|take| Take {
            name: prefix.map_or(take.name.clone(), |prefix| format!("{prefix}/{}", take.name)),
            ..take
        }));
        Ok((sprites, is_cut))
    }

    fn page<'s>(&self, sprites: &'s [Sprite]) -> Option<Page<'s>> {
        let (options, mut sizes, mut known) = (self.options, Vec::new(), std::collections::HashMap::new());
        let slots = Vec::from_iter(sprites.iter().enumerate().map(|(place, sprite)| {
            *known
                .entry((sprite.digest, (!options.merge).then_some(place)))
                .or_insert_with(|| (sizes.len(), sizes.push(sprite.area.size)).0)
        }));
        let lay = if options.layout == Layout::Grid { Placing::grid } else { Placing::packed };
        let Placing { corners, size } = lay(&sizes, options.padding, options.page)?;
        Some(Page { sprites, corners: slots.into_iter().map(|slot| corners[slot]).collect(), size })
    }

    /// Each page takes as many whole takes as fit, and only one that is too long for a page of its own is split.
    fn pages<'s>(&self, mut sprites: &'s [Sprite]) -> Result<Vec<Page<'s>>, Problem> {
        let mut pages = Vec::new();
        while let Some(first) = sprites.first() {
            let counts = Vec::from_iter(1..=sprites.len());
            let fitting = self.page(sprites).map_or_else(
                || counts.partition_point(|&count| self.page(&sprites[..count]).is_some()),
                |_| sprites.len(),
            );
            let ends_a_take =
                |&count: &usize| sprites.get(count).is_none_or(|next| next.take != sprites[count - 1].take);
            let choices = (1..=fitting).rev().filter(ends_a_take).chain((fitting > 0).then_some(fitting));
            let too_large = || {
                format!(
                    "a frame of {} x {} px does not fit on a page of {} px; lower the scale, or raise the page size",
                    first.area.size.x, first.area.size.y, self.options.page
                )
            };
            let page = choices
                .into_iter()
                .find_map(|count| self.page(&sprites[..count]))
                .ok_or_else(|| Problem::Export(too_large()))?;
            sprites = &sprites[page.sprites.len()..];
            pages.push(page);
        }
        Ok(pages)
    }

    fn draw(&self, page: &Page, share: f64) -> Result<Image, Problem> {
        let (mut image, mut taken) = (Image::clear(page.size), std::collections::HashSet::new());
        let stored = Vec::from_iter(
            page.sprites.iter().zip(&page.corners).filter(|(_, corner)| taken.insert(**corner)),
        );
        for own in stored.chunk_by(|a, b| a.0.reel == b.0.reel) {
            let frames = Vec::from_iter(own.iter().map(|(sprite, _)| sprite.frame));
            let of = |frame: u32| own[frames.partition_point(|&other| other < frame)];
            let cut = |frame, whole: &Image| Ok(of(frame).0.area.cut(whole));
            self.reels[own[0].0.reel].each(
                &frames,
                share * own.len() as f64 / stored.len() as f64,
                cut,
                |frame, picture| {
                    paste(&mut image, &picture, *of(frame).1);
                    Ok(())
                },
            )?;
        }
        bleed(&mut image);
        Ok(image)
    }
}

fn digest(image: &Image, area: Area, is_tight: bool) -> u64 {
    let mut hasher = DefaultHasher::new();
    (area.size, (!is_tight).then_some(area.corner)).hash(&mut hasher);
    area.rows(image).for_each(|row| hasher.write(row.as_flattened()));
    hasher.finish()
}
