//! LDtk levels that share their coordinates.

use super::Builder;
use crate::Area;
use crate::error::{Quoted, Result, invalid};
use std::collections::BTreeMap;
use std::sync::Arc;

impl Builder<'_> {
    /// Refuses levels that would lie on top of each other. The game's own roles may part them, by giving one no bodies
    /// or other collision layers.
    pub fn check_floors(&self) -> Result<()> {
        let (mut bits, mut used) = (BTreeMap::new(), BTreeMap::<*const Area, u128>::new());
        for item in self.bodies.iter().map(|pending| &self.level.items[pending.items[0]]) {
            let next = 1u128.checked_shl(bits.len() as u32).unwrap_or(0);
            let bit = *bits.entry(<[u32; 2]>::from(item.role.layers.unwrap_or_default())).or_insert(next);
            *used.entry(Arc::as_ptr(&item.layer.area)).or_default() |= bit;
        }
        let layers_of = |area| self.roles.map_or(1, |_| used.get(&Arc::as_ptr(area)).copied().unwrap_or(0));
        let mut areas: Vec<_> = self.level.areas.iter().map(|area| (&**area, layers_of(area))).collect();
        areas.sort_by(|a, b| a.0.min()[0].total_cmp(&b.0.min()[0]));
        for (index, &(a, own)) in areas.iter().enumerate() {
            let near = areas[index + 1..].iter().take_while(|(b, _)| b.min()[0] < a.max()[0]);
            if let Some((b, _)) = near.into_iter().find(|(b, others)| own & others != 0 && are_stacked(a, b)) {
                let ([first, second], [low, high]) = ([a, b].map(|area| Quoted(&area.name)), [a.depth, b.depth]);
                return Err(invalid(format_args!(
                    "the levels {first} and {second}, at depths {low} and {high}, would lie on top of each other; \
                     choose a level or a world with `only`, or a floor with `depth`"
                )));
            }
        }
        Ok(())
    }
}

/// Neighbours on one floor may lap over each other, as the editor shows them.
fn are_stacked(a: &Area, b: &Area) -> bool {
    let size = |min: [f32; 2], max: [f32; 2]| (max[0] - min[0]).max(0.0) * (max[1] - min[1]).max(0.0);
    let shared = size([0, 1].map(|k| a.min()[k].max(b.min()[k])), [0, 1].map(|k| a.max()[k].min(b.max()[k])));
    let is_one_floor = || a.depth == b.depth && Arc::ptr_eq(&a.world, &b.world);
    shared > 0.0 && (!is_one_floor() || shared > 0.5 * size(a.min(), a.max()).min(size(b.min(), b.max())))
}
