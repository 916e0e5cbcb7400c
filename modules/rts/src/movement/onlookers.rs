//! Who sees the units that others might steer round. A later module answers, so that units react
//! to no enemy that their team does not see.

use samestep_core::{Builder, Entity, View};

/// A unit that other teams move near.
#[derive(Clone, Copy)]
pub(crate) struct Watched {
    pub(crate) unit: Entity,
    /// In 2^-16 m.
    pub(crate) at: [i32; 2],
    /// Bit 0 for nobody's units, bit 1 for player 1, and so on.
    pub(crate) onlookers: u32,
}

/// Clears the bit of each player who does not see a unit.
type Blindfold = fn(&View<'_>, &mut [Watched]);

#[derive(Default)]
struct Hook(Option<Blindfold>);

/// Without this, every unit is seen.
pub(crate) fn hide_units_by(game: &mut Builder, blindfold: Blindfold) {
    game.extension::<Hook>().0 = Some(blindfold);
}

/// Units whose onlookers are worked out together, each with a `T` to go on with.
#[derive(Default)]
pub(super) struct Strangers<T> {
    watched: Vec<Watched>,
    items: Vec<T>,
}

impl<T: Copy> Strangers<T> {
    pub(super) fn reserve(&mut self, count: usize) {
        self.watched.reserve(count);
        self.items.reserve(count);
    }

    #[inline]
    pub(super) fn push(&mut self, unit: Entity, at: [i32; 2], item: T) {
        self.watched.push(Watched { unit, at, onlookers: 0 });
        self.items.push(item);
    }

    /// Removes all. It gives `keep` each that has teams `near` it, with those of them that see it.
    pub(super) fn resolve(
        &mut self,
        view: &View<'_>,
        near: impl Fn([i32; 2], &T) -> u32,
        mut keep: impl FnMut(T, u32),
    ) {
        let Self { watched, items } = self;
        let mut count = 0;
        for index in 0..items.len() {
            let onlookers = near(watched[index].at, &items[index]);
            (watched[count], items[count]) =
                (Watched { onlookers, ..watched[index] }, items[index]);
            count += usize::from(onlookers != 0);
        }
        watched.truncate(count);
        if let Some(Hook(Some(blindfold))) = view.extension().filter(|_| count > 0) {
            blindfold(view, watched);
        }
        watched.drain(..).zip(items.drain(..)).for_each(|(it, item)| keep(item, it.onlookers));
    }
}
