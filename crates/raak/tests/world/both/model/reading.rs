//! Every way to read a step's results.

use super::*;

impl Model {
    pub fn check_reading(&self, world: &World, rng: &mut Rng) {
        assert_eq!((world.tick(), world.len()), (self.tick, self.bodies.len()));
        let streams: [(_, _, Vec<_>); 4] = [
            ("contacts", world.contacts(), self.contacts.values().collect()),
            ("began", world.began(), self.began.iter().collect()),
            ("ended", world.ended(), self.ended.iter().collect()),
            ("strikes", world.strikes(), self.strikes.iter().collect()),
        ];
        for (name, found, expected) in streams {
            assert_eq!(found.len(), found.clone().fold(0, |count, _| count + 1), "{name}");
            self.compare(name, found.clone(), expected.iter().copied());
            let [a, b] = [(); 2].map(|()| rng.u32(..) & rng.u32(..) | 1 << rng.u8(..3));
            let turned = |known: &Known| match known.member_of {
                [p, q] if p & a != 0 && q & b != 0 => Some(known.clone()),
                [p, q] => (q & a != 0 && p & b != 0).then(|| known.flipped()),
            };
            let between: Vec<_> = expected.into_iter().filter_map(turned).collect();
            self.compare("between layers", found.between(a, b), &between);
        }
        assert!(world.records().map(|record| record.id()).eq(self.bodies.keys().copied()));
        self.bodies.keys().for_each(|&id| self.check_record(world, id));
        self.check_drawing(world);
    }

    /// The lists of some bodies: any, the newest, and the last that were removed.
    pub fn check_lists(&self, world: &World, count: usize, rng: &mut Rng) {
        let ends = self.removed.iter().rev().take(2).chain(self.bodies.keys().next_back()).copied();
        let mut ids: Vec<_> = (0..count).filter_map(|_| self.any_body(rng)).chain(ends).collect();
        rng.shuffle(&mut ids);
        for id in ids {
            // Each builds what the other then finds.
            let mut checks = [Self::check_contacts_of, Self::check_began_of];
            rng.shuffle(&mut checks);
            checks[..rng.usize(1..=2)].iter().for_each(|check| check(self, world, id));
            assert_eq!(world.contains(id), self.bodies.contains_key(&id));
        }
    }

    fn check_record(&self, world: &World, id: BodyId) {
        let (record, body) = (world.record(id).unwrap(), &self.bodies[&id]);
        assert_eq!((record.pose(), record.previous_pose()), (body.pose, body.trail.previous), "{id:?}");
        assert_eq!((record.layers(), record.user_data(), record.margin()), (body.layers, body.user_data, body.margin));
        let flags =
            [record.is_fixed(), record.is_sensor(), record.is_swept(), record.is_enabled(), record.is_mirrored()];
        assert_eq!(flags, [body.is_fixed, body.is_sensor, body.is_swept, body.is_enabled, body.is_mirrored]);
        assert_eq!(*record.shape(), body.facing(&body.form.shape), "{id:?}");

        let found = world.last_hit(id).map(|hit| {
            let key = [(id, hit.zone()), (hit.other(), hit.other_zone())];
            (hit.tick(), key, hit.time(), hit.point(), hit.normal(), hit.is_touching())
        });
        let expected = body.last_hit.as_ref().map(|(tick, Row { key, time, geometry, .. })| {
            (*tick, *key, *time, geometry.point(), geometry.normal, self.contacts.contains_key(&sorted(*key)))
        });
        assert_eq!(found, expected, "last hit");
    }

    fn check_contacts_of(&self, world: &World, id: BodyId) {
        let own: Vec<_> = self.contacts.values().filter_map(|known| known.facing(id)).collect();
        self.compare("contacts_of", world.contacts_of(id), &own);
        for other in own.iter().take(20).map(|known| known.row.key[1].0).chain(self.bodies.keys().next().copied()) {
            let first = own.iter().map(|known| &known.row).find(|row| row.key[1].0 == other);
            assert_eq!(world.contact_between(id, other).map(Row::of).as_ref(), first);
            assert_eq!(world.why_not(id, other).is_none(), first.is_some());
        }
    }

    fn check_began_of(&self, world: &World, id: BodyId) {
        let mut began: Vec<_> = self.began.iter().filter_map(|it| it.facing(id)).filter(|it| it.wanted[0]).collect();
        began.sort_by(|p, q| p.row.time.total_cmp(&q.row.time));
        self.compare("began_of", world.began_of(id), &began);
    }

    fn compare<'a>(&self, name: &str, found: impl Iterator<Item = Contact>, all: impl IntoIterator<Item = &'a Known>) {
        let mut all = all.into_iter();
        for found in found.map(Row::of).map(Some).chain([None]) {
            let expected = all.next().map(|known| &known.row);
            let bodies = || {
                let key = found.iter().chain(expected).map(|row| row.key).min().unwrap();
                key.map(|party| (party, self.bodies.get(&party.0)))
            };
            assert_eq!(found.as_ref(), expected, "{name} in tick {}\n{:?}", self.tick, bodies());
        }
    }
}
