//! Carries each character with its floor exactly once, and lets lifts and doors push it.
//!
//! A system that moves characters may hold every `Transform`, so a move cannot see that a lift has moved since the last
//! sync. The next sync makes up for it. And where one parent moves both, the floor must not carry the character again.

use super::CollisionWorld;
use super::tree::NodeId;
use crate::placement::Chain;
use crate::results::Moved;
use crate::space::Space;
use bevy_ecs::entity::Entity;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use raak::{BodyId, Response};
use raak_world::Mover;
use smallvec::SmallVec;

/// The bodies and parts that the game's closure let a move pass through.
pub(super) type Passed = SmallVec<[(BodyId, u32); 2]>;

/// What is kept of an entity's last move.
#[derive(Clone, Debug, Default)]
pub(super) struct Character<D: Space> {
    floor: Option<BodyId>,
    mover: Mover<D>,
    passed: Passed,
    /// Where the move left it. If the game has put it elsewhere since, it is not carried.
    translation: Vec3,
    /// The floor's motion and turn that the game has been told of.
    told: (Vec3, f32),
    /// Those that carried it after its move, which the next move tells.
    untold: (Vec3, f32),
    deck: Option<Deck>,
}

/// Where a floor was beneath the lowest entity that is above the character too.
#[derive(Clone, Debug)]
struct Deck {
    shared: NodeId,
    /// From the floor's own upwards. It is empty if the floor is that entity.
    below: SmallVec<[Transform; 1]>,
}

impl<D: Space> Character<D> {
    pub fn forget_floor(&mut self) {
        (self.floor, self.deck) = (None, None);
    }
}

impl<D: Space> CollisionWorld<D> {
    /// A character stands on its ancestors, so it is no part of them.
    pub(super) fn make_character(&mut self, id: NodeId) {
        if let Some(link) = self.tree.link_mut(id).as_mut().filter(|link| link.character.is_none()) {
            link.character = Some(Box::default());
            self.note_owners(id);
        }
    }

    /// Keeps what a late ride needs of a move, and adds the last such ride to its result.
    pub(super) fn note_ride(&mut self, id: NodeId, mover: &Mover<D>, passed: Passed, moved: &mut Moved<D>) {
        let (floor, translation) = (moved.floor().map(|floor| floor.0.body()), self.tree[id].transform.translation);
        let Some(character) = self.character_mut(id) else { return };
        let (untold, told) =
            (std::mem::take(&mut character.untold), (D::extend(moved.floor_motion, 0.0), moved.floor_turn));
        if std::mem::replace(&mut character.floor, floor) == floor {
            (moved.floor_motion, moved.floor_turn) = (D::truncate(told.0 + untold.0), told.1 + untold.1);
        }
        (character.mover, character.passed, character.translation, character.told) =
            (*mover, passed, translation, told);
        self.riders.push(id);
        self.find_deck(id);
    }

    /// Call when a body has been moved by its transform. One that is not fixed pushes a character in its next move.
    #[inline]
    pub(super) fn note_pusher(&mut self, body: BodyId) {
        if !self.riders.is_empty() && self.world.record(body).is_some_and(|it| it.is_fixed() && !it.is_sensor()) {
            self.pushers.push(body);
        }
    }

    /// Moves the characters that a floor has carried, or a fixed body has run into, since their moves in this tick, and
    /// gives their new translations.
    pub(crate) fn carry_riders(&mut self, carried: &mut Vec<(Entity, Vec3)>) {
        /// A pass settles at least one level of a stack of characters.
        const MAX_PASSES: usize = 16;
        self.riders.sort_unstable();
        self.riders.dedup();
        for _ in 0..MAX_PASSES {
            let (count, pushed) = (carried.len(), self.take_pushed());
            for at in 0..self.riders.len() {
                let id = self.riders[at];
                let translation = self.carry_rider(id, pushed.binary_search(&id).is_ok());
                carried.extend(translation.map(|translation| (self.tree[id].entity, translation)));
            }
            if carried.len() == count {
                break;
            }
        }
    }

    /// The nodes that are in a pusher's way, ascending.
    fn take_pushed(&mut self) -> Vec<NodeId> {
        let ways = self.pushers.drain(..).filter_map(|body| self.world.way_bounds(body));
        let bodies = ways.flat_map(|[min, max]| self.world.bodies_in(min, max, raak::Filter::default()));
        let entities = bodies.filter_map(|body| self.world.user_data(body)).map(Entity::from_bits);
        let mut pushed: Vec<_> = entities.filter_map(|entity| self.tree.find(entity)).collect();
        pushed.sort_unstable();
        pushed
    }

    fn carry_rider(&mut self, id: NodeId, is_pushed: bool) -> Option<Vec3> {
        let (link, before) = (self.tree.link(id)?, self.tree[id].transform.translation);
        let (body, character) =
            (link.body().filter(|&body| is_pushed || self.world.has_ride_due(body))?, link.character.as_ref()?);
        (D::truncate(character.translation) == D::truncate(before) && link.stranded.is_none()).then_some(())?;
        let choose = |hit: raak_world::MoveHit<D>| match character.passed.contains(&(hit.body(), hit.part())) {
            true => Response::Pass,
            false => Response::Slide,
        };
        let moved = self.world.move_and_slide_with(body, D::truncate(Vec3::ZERO), &character.mover, choose).ok()?;
        let translation = self.follow_body(id, moved.position());

        let character = self.character_mut(id)?;
        let whole = (D::extend(moved.floor_motion(), 0.0), moved.floor_turn());
        character.untold = (whole.0 - character.told.0, whole.1 - character.told.1);
        (character.floor, character.translation) = (moved.floor().map(|floor| floor.body()), translation);
        self.find_deck(id);
        (translation != before).then_some(translation)
    }

    /// Call when a character has a new floor or new ancestors.
    pub(super) fn find_deck(&mut self, id: NodeId) {
        let tree = &self.tree;
        let deck = tree[id].parent.and_then(|parent| {
            let floor = tree.find(self.entity(tree.link(id)?.character.as_ref()?.floor?)?)?;
            let shared = tree.lineage(parent).find(|&above| tree.lineage(floor).any(|other| other == above))?;
            let below = tree.lineage(floor).take_while(|&id| id != shared).map(|id| tree[id].transform).collect();
            Some(Deck { shared, below })
        });
        self.character_mut(id).into_iter().for_each(|character| character.deck.clone_from(&deck));
    }

    /// Where a character's floor would be if only the ancestors that they share had moved since its last move.
    pub(super) fn carried_floor(&self, id: NodeId) -> Option<D::Pose> {
        let Deck { shared, below } = self.tree.link(id)?.character.as_ref()?.deck.as_ref()?;
        let mut ancestors = below.iter().chain(self.tree.lineage(*shared).map(|id| &self.tree[id].transform));
        Chain { own: ancestors.next()?, ancestors }.resolve::<D>(true).ok().map(|(pose, _)| pose)
    }

    fn character_mut(&mut self, id: NodeId) -> Option<&mut Character<D>> {
        self.tree.link_mut(id).as_mut()?.character.as_deref_mut()
    }
}
