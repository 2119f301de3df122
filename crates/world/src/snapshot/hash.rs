use crate::bodies::Flags;
use crate::contacts::Contact;
use crate::{BodyId, Space, World};
use raak_narrow::internal::{Digest, RawManifold};

/// # Finding a desync
impl<D: Space> World<D> {
    /// A hash of the bodies, contacts, events and last hits, and of the ids that come next.
    ///
    /// Within one version of raak, the same calls give the same hash on every platform. It reads the whole world.
    pub fn state_hash(&self) -> u64 {
        let mut digest = Digest::new(self.tick)
            .word(self.contact_budget.map_or(0, |budget| (budget as u64).min(u32::MAX.into()) + 1));
        for slot in self.bodies.slots() {
            digest = self.hash_extras(self.hash_body(digest.word(self.bodies.id(slot).to_bits()), slot), slot);
        }
        digest = self.bodies.vacancies().fold(digest.word(self.len() as u64), |digest, id| digest.word(id.to_bits()));
        [self.contacts(), self.began(), self.ended(), self.strikes()]
            .into_iter()
            .fold(digest, |digest, contacts| list(digest, contacts, hash_contact))
            .0
    }

    fn hash_body(&self, digest: Digest, slot: u32) -> Digest {
        let bodies = &self.bodies;
        let digest = hash_pose::<D>(hash_pose::<D>(digest, &bodies.pose(slot)), &bodies.previous(slot))
            .word(D::fingerprint(bodies.given_shape(slot)))
            .word(pack(bodies.layers(slot).into()))
            .word(bodies.user_data(slot))
            .word(pack([(bodies.flags(slot) & Flags::GIVEN).bits(), !bodies.events_for(slot)]))
            .number(bodies.margin(slot) + 0.0);
        let digest = if bodies.group(slot) == 0 { digest } else { digest.word(bodies.group(slot).into()) };
        let digest =
            if bodies.stopped_by(slot) == 0 { digest } else { digest.word(pack([1, bodies.stopped_by(slot)])) };
        list(digest, self.last_hits.get(slot).into_iter(), |digest, hit| {
            let digest = digest.word(hit.tick).word(hit.other.to_bits()).word(pack(hit.zones.map(|zone| zone.0)));
            digest.number(hit.time).vector(hit.point).vector(hit.normal)
        })
    }

    fn hash_extras(&self, mut digest: Digest, slot: u32) -> Digest {
        let none = Default::default();
        let extra = self.bodies.extra(slot).unwrap_or(&none);
        let id = |digest: Digest, id: &BodyId| digest.word(id.to_bits());
        digest = list(digest, extra.zones.placed().iter().map(|zone| &zone.given), |digest, zone| {
            let digest = hash_pose::<D>(digest, &zone.pose).word(D::fingerprint(&zone.shape));
            let digest = digest.word(pack([zone.tag, zone.hits_once.into()])).vectors(zone.heading.as_slice());
            list(digest, zone.layers.into_iter(), |digest, layers| digest.word(pack(layers.into())))
        });
        digest = extra.skeleton.poses.iter().fold(digest, hash_pose::<D>);
        digest = digest.vectors(extra.one_way.as_slice()).vectors(self.bodies.bends(slot));
        digest =
            digest.word((self.bodies.flags(slot) & Flags::WAY.difference(Flags::MOVED | Flags::BENT)).bits().into());
        digest = digest.vectors(self.bodies.runs(slot).as_flattened());
        digest = list(digest, extra.exempt.iter(), |digest, &other| digest.word(other.into()));
        digest = list(digest, extra.struck.iter(), id);
        digest = list(digest, extra.holds.iter(), |digest, hold| {
            let digest =
                id(digest, &hold.other).word(pack(hold.zones.map(|zone| zone.0))).number(hold.range).number(hold.time);
            list(digest, hold.touch.iter(), hash_manifold)
        });
        list(digest.word(extra.yields_before), extra.footing.iter(), |digest, footing| {
            hash_pose::<D>(
                id(digest, &footing.floor).word(footing.tick).word(footing.is_dropping.into()),
                &footing.floor_pose,
            )
        })
    }
}

fn pack([high, low]: [u32; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn list<T>(digest: Digest, items: impl ExactSizeIterator<Item = T>, each: impl Fn(Digest, T) -> Digest) -> Digest {
    let start = digest.word(items.len() as u64);
    items.fold(start, each)
}

fn hash_pose<D: Space>(digest: Digest, pose: &D::Pose) -> Digest {
    D::pose_bits(pose).chunks(2).fold(digest, |digest, two| digest.word(pack([two[0], two[two.len() - 1]])))
}

fn hash_manifold<D: Space>(digest: Digest, manifold: &RawManifold<D>) -> Digest {
    let points = manifold.points.as_ref()[..manifold.count as usize].iter();
    let digest = digest.vector(manifold.normal).word(pack(manifold.parts));
    list(digest, points, |digest, point| digest.vector(point.position).number(point.depth))
}

fn hash_contact<D: Space>(digest: Digest, contact: Contact<D>) -> Digest {
    let digest = digest.word(contact.a().to_bits()).word(contact.b().to_bits()).word(contact.side() as u64);
    hash_manifold(digest.word(pack(contact.zones.map(|zone| zone.0))).number(contact.time), &contact.manifold)
}
