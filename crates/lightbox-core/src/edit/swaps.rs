//! Edits of swaps and their symbols.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::batch::{change_chosen, chosen};
use super::bones::given;
use super::{Batch, Op};
use crate::document::{Channel, CurveId, Mark, Row, Swap, SymbolId, drawings_where};
use crate::{Id, Invalid};

impl Batch {
    fn change_swap(&mut self, field: &str, id: &Id, change: impl FnOnce(&mut Swap)) -> Result<(), Invalid> {
        let mut swap = self.document.armature.require_swap(field, id)?.clone();
        change(&mut swap);
        swap.check(&self.document.armature)?;
        Arc::make_mut(&mut self.document.armature)
            .swaps
            .iter_mut()
            .filter(|old| old.id == *id)
            .for_each(|old| *old = swap.clone());
        Ok(())
    }

    fn require_no_swap(&self, field: &str, id: &Id) -> Result<(), Invalid> {
        Invalid::unless(
            self.document.armature.swap(id).is_none(),
            field,
            format_args!("there is already a swap {id:?}"),
        )
    }
}

/// Adds a swap: symbols of which one shows at a time. They start with no marks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AddSwap {
    pub id: Id,
    /// What new marks of its symbols ride. With none, they follow the art beneath.
    pub bone: Option<Id>,
    /// The first shows unless a key or a driver chooses another.
    pub symbols: Vec<Id>,
}

impl Op for AddSwap {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        batch.require_no_swap("id", &self.id)?;
        let (Self { id, bone, symbols }, armature) =
            (self.clone(), Arc::make_mut(&mut batch.document.armature));
        let swap = Swap { id, bone, symbols };
        swap.check(armature).map(|()| armature.swaps.push(swap))
    }
}

/// Changes a swap. What is left out stays as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SetSwap {
    pub id: Id,
    /// Its new id.
    pub name: Option<Id>,
    /// What new marks of its symbols ride, or `null` for the art beneath.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub bone: Option<Option<Id>>,
}

impl Op for SetSwap {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let name = self.name.as_ref().filter(|name| **name != self.id);
        name.into_iter().try_for_each(|name| batch.require_no_swap("name", name))?;
        batch.change_swap("id", &self.id, |swap| {
            swap.id = name.unwrap_or(&self.id).clone();
            swap.bone = self.bone.clone().unwrap_or(swap.bone.take());
        })?;
        name.into_iter().for_each(|name| batch.document.hand_over_swap(&self.id, Some(name)));
        Ok(())
    }
}

/// Deletes a swap and its keys. The marks of its first symbol become ordinary ones, and those of the others go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RemoveSwap {
    pub id: Id,
}

impl Op for RemoveSwap {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let first = batch.document.armature.require_swap("id", &self.id)?.symbols[0].clone();
        // A frozen drawing keeps the symbol that it shows.
        let has_some = |drawing: &crate::document::Drawing| {
            drawing.marks.iter().flat_map(|mark| &mark.symbol).any(|own| own.swap == self.id)
        };
        for drawing in drawings_where(&mut batch.document.layers, has_some) {
            let kept = drawing.held.symbols.get(&self.id).filter(|_| drawing.frozen).unwrap_or(&first);
            drawing.marks.retain(|mark| {
                mark.symbol.as_ref().is_none_or(|own| own.swap != self.id || own.symbol == *kept)
            });
        }
        batch.document.hand_over_swap(&self.id, None);
        Arc::make_mut(&mut batch.document.armature).swaps.retain(|swap| swap.id != self.id);
        Ok(())
    }
}

/// Adds a symbol to a swap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AddSymbol {
    pub swap: Id,
    pub symbol: Id,
    /// It starts with copies of this symbol's marks, in every drawing. Otherwise it has none.
    pub copy_of: Option<Id>,
}

impl Op for AddSymbol {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        batch.change_swap("swap", &self.swap, |swap| swap.symbols.push(self.symbol.clone()))?;
        let Some(source) = &self.copy_of else { return Ok(()) };
        batch.document.armature.require_swap("swap", &self.swap)?.require("copyOf", source)?;
        let [source, own] = [source, &self.symbol]
            .map(|symbol| Some(SymbolId { swap: self.swap.clone(), symbol: symbol.clone() }));
        batch.forget_mark_ids();
        for drawing in drawings_where(&mut batch.document.layers, |drawing| {
            drawing.marks.iter().any(|mark| mark.symbol == source)
        }) {
            let mut taken =
                rustc_hash::FxHashSet::from_iter(drawing.marks.iter().map(|mark| mark.id.clone()));
            // Each copy lies just over its source, so every symbol has the same place among the other marks.
            let with_copy = |mark: Arc<Mark>| {
                let piece_of = mark.piece_of.as_ref().map(|whole| whole.with_suffix(self.symbol.as_str()));
                let copy = (mark.symbol == source).then(|| Mark {
                    symbol: own.clone(),
                    piece_of,
                    ..mark.piece(Mark::clone(&mark), 2, &mut taken)
                });
                [mark].into_iter().chain(copy.map(Arc::new))
            };
            drawing.marks = std::mem::take(&mut drawing.marks).into_iter().flat_map(with_copy).collect();
        }
        Ok(())
    }
}

/// Gives a symbol another name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RenameSymbol {
    pub swap: Id,
    pub symbol: Id,
    pub name: Id,
}

impl Op for RenameSymbol {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let old = SymbolId { swap: self.swap.clone(), symbol: self.symbol.clone() };
        let place = batch.document.armature.require_symbol(&old)?;
        batch.change_swap("swap", &self.swap, |swap| swap.symbols[place] = self.name.clone())?;
        batch.document.hand_over_symbol(&old, &self.name);
        batch.change_marks(
            |mark| mark.symbol.as_ref() == Some(&old),
            |mark| mark.symbol = Some(SymbolId { symbol: self.name.clone(), ..old.clone() }),
        );
        Ok(())
    }
}

/// Deletes a symbol and its marks. Keys and steps that chose it choose the first symbol.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RemoveSymbol {
    pub swap: Id,
    pub symbol: Id,
}

impl Op for RemoveSymbol {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let old = SymbolId { swap: self.swap.clone(), symbol: self.symbol.clone() };
        let place = batch.document.armature.require_symbol(&old)?;
        batch.change_swap("swap", &self.swap, |swap| _ = swap.symbols.remove(place))?;
        let first = batch.document.armature.require_swap("swap", &self.swap)?.symbols[0].clone();
        batch.document.hand_over_symbol(&old, &first);
        batch.document.retain_marks(|mark| mark.symbol.as_ref() == Some(&old), |_| false);
        for key in batch
            .track_mut()
            .curves
            .get_mut(&CurveId::bone(&self.swap, Channel::Symbol))
            .into_iter()
            .flatten()
        {
            key.value = if key.value.round() == place as f64 {
                0.0
            } else {
                key.value - f64::from(key.value.round() > place as f64)
            };
        }
        Ok(())
    }
}

/// Makes marks part of a symbol, so that they show only while it does. Unbound ones then ride its swap's bone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AssignSymbol {
    pub layer: Id,
    pub frame: u32,
    pub marks: Vec<Id>,
    /// Left out, they always show.
    pub to: Option<SymbolId>,
}

impl Op for AssignSymbol {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let armature = batch.document.armature.clone();
        self.to
            .iter()
            .try_for_each(|to| armature.require_symbol(to).map(drop))
            .map_err(|error| error.within("to"))?;
        let bone = self
            .to
            .as_ref()
            .and_then(|to| armature.require_deforming("", armature.swap(&to.swap)?.bone.as_ref()?).ok());
        let drawing = batch.drawing_mut(&self.layer, self.frame)?;
        super::draw_into::require_live(drawing)?;
        change_chosen(drawing, &chosen(drawing, Some(&self.marks))?, |mark| {
            let bound = bone
                .filter(|_| mark.weights.is_none())
                .map_or_else(|| mark.clone(), |bone| mark.with_rows(&[Row::of(&bone.id)]));
            Ok(Mark { symbol: self.to.clone(), ..bound })
        })
    }
}
