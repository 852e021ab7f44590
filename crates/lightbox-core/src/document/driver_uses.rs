//! Every place where a document names a driver, a stop, a swap or a symbol, and where those name bones.

use std::sync::Arc;

use super::bone_uses::hand_over;
use super::{Channel, CurveId, Drawing, Input, Mark, SymbolId, drawings_where};
use crate::{Document, Id};

fn rename<T>(map: &mut rustc_hash::FxHashMap<Id, T>, from: &Id, to: Option<&Id>) {
    let value = map.remove(from);
    map.extend(to.cloned().zip(value));
}

impl Document {
    /// Changes the marks that `is_meant` picks, in every drawing, and deletes those for which `change` gives false.
    /// The rest stay shared.
    pub(crate) fn retain_marks(
        &mut self,
        is_meant: impl Fn(&Mark) -> bool,
        change: impl Fn(&mut Mark) -> bool,
    ) {
        let has_some = |drawing: &Drawing| drawing.marks.iter().any(|mark| is_meant(mark));
        for drawing in drawings_where(&mut self.layers, has_some) {
            drawing.marks.retain_mut(|mark| !is_meant(mark) || change(Arc::make_mut(mark)));
        }
    }

    /// Moves the keys of some channels to another name, or deletes them.
    pub(crate) fn hand_over_keys(&mut self, channels: &[Channel], of: &Id, to: Option<&Id>) {
        let curves = &mut Arc::make_mut(&mut self.pose_track).curves;
        for &channel in channels {
            hand_over(curves, &CurveId::bone(of, channel), to.map(|to| CurveId::bone(to, channel)));
        }
    }

    /// With its fixes, and the marks that only it showed.
    pub(crate) fn remove_stop(&mut self, id: &Id) {
        Arc::make_mut(&mut self.armature)
            .drivers
            .iter_mut()
            .for_each(|driver| driver.stops.retain(|stop| stop.id != *id));
        self.retain_marks(
            |mark| mark.fix(id).is_some(),
            |mark| {
                mark.fixes.retain(|fix| fix.stop != *id);
                !mark.is_lost()
            },
        );
        drawings_where(&mut self.layers, |drawing| drawing.held.stops.contains_key(id))
            .for_each(|drawing| _ = Arc::make_mut(&mut drawing.held).stops.remove(id));
    }

    /// With its stops and keys.
    pub(crate) fn remove_driver(&mut self, id: &Id) {
        let removed =
            Arc::make_mut(&mut self.armature).drivers.extract_if(.., |driver| driver.id == *id).next();
        removed.into_iter().flat_map(|driver| driver.stops).for_each(|stop| self.remove_stop(&stop.id));
        self.hand_over_keys(&Channel::DIAL, id, None);
    }

    /// Gives a bone another name in drivers, swaps and lattices, or takes it out of them. A driver goes with its joint,
    /// and a lattice with any of its points or the last of its bones.
    pub(crate) fn hand_over_driven(&mut self, bone: &Id, to: Option<&Id>) {
        let armature = Arc::make_mut(&mut self.armature);
        for driver in &mut armature.drivers {
            driver.stops.iter_mut().for_each(|stop| hand_over(&mut stop.bones, bone, to.cloned()));
            hand_over(&mut driver.depths, bone, to.cloned());
            if let Some(to) = to.filter(|_| driver.joint() == Some(bone)) {
                driver.input = Input::Joint(to.clone());
            }
        }
        armature
            .swaps
            .iter_mut()
            .filter(|swap| swap.bone.as_ref() == Some(bone))
            .for_each(|swap| swap.bone = to.cloned());
        armature.lattices.retain_mut(|lattice| {
            let stays = |own: &mut Id| own != bone || to.map(|to| *own = to.clone()).is_some();
            lattice.bones.retain_mut(stays);
            !lattice.bones.is_empty() && lattice.points.iter_mut().flatten().all(stays)
        });
        let orphans = armature.drivers.iter().filter(|driver| driver.joint() == Some(bone));
        Vec::from_iter(orphans.map(|driver| driver.id.clone())).iter().for_each(|id| self.remove_driver(id));
        self.hand_over_keys(&[Channel::Depth], bone, to);
        drawings_where(&mut self.layers, |drawing| drawing.held.depths.contains_key(bone))
            .for_each(|drawing| rename(&mut Arc::make_mut(&mut drawing.held).depths, bone, to));
    }

    /// Gives a swap another name in marks, keys and drivers, or frees those of it.
    pub(crate) fn hand_over_swap(&mut self, swap: &Id, to: Option<&Id>) {
        self.hand_over_keys(&[Channel::Symbol], swap, to);
        Arc::make_mut(&mut self.armature)
            .drivers
            .iter_mut()
            .for_each(|driver| hand_over(&mut driver.symbols, swap, to.cloned()));
        self.retain_marks(
            |mark| mark.symbol.as_ref().is_some_and(|own| own.swap == *swap),
            |mark| {
                mark.symbol =
                    mark.symbol.take().zip(to).map(|(own, to)| SymbolId { swap: to.clone(), ..own });
                true
            },
        );
        drawings_where(&mut self.layers, |drawing| drawing.held.symbols.contains_key(swap))
            .for_each(|drawing| rename(&mut Arc::make_mut(&mut drawing.held).symbols, swap, to));
    }

    /// Makes drivers and frozen drawings choose another symbol in place of one.
    pub(crate) fn hand_over_symbol(&mut self, SymbolId { swap, symbol }: &SymbolId, to: &Id) {
        let steps = Arc::make_mut(&mut self.armature)
            .drivers
            .iter_mut()
            .filter_map(|driver| driver.symbols.get_mut(swap));
        steps
            .flat_map(|own| &mut own.steps)
            .filter(|step| step.1 == *symbol)
            .for_each(|step| step.1 = to.clone());
        drawings_where(&mut self.layers, |drawing| drawing.held.symbols.get(swap) == Some(symbol)).for_each(
            |drawing| _ = Arc::make_mut(&mut drawing.held).symbols.insert(swap.clone(), to.clone()),
        );
    }
}
