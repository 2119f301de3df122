//! Every way to read a step's results.

use super::bodies::{Row, sorted};
use super::*;

impl Model {
    pub fn check_reading(&self, world: &World, rng: &mut Rng) {
        assert_eq!((world.tick(), world.len()), (self.tick, self.bodies.len()));
        let contacts: Vec<_> = self.contacts.values().cloned().collect();
        let streams = [
            ("contacts", world.contacts(), &contacts),
            ("began", world.began(), &self.began),
            ("ended", world.ended(), &self.ended),
            ("strikes", world.strikes(), &self.strikes),
        ];
        for (name, found, expected) in streams {
            assert_eq!(found.len(), found.clone().fold(0, |count, _| count + 1), "{name}");
            self.compare(name, found.clone(), expected.iter().cloned());
            let [a, b] = [(); 2].map(|()| rng.u32(..) & rng.u32(..) | 1 << rng.u8(..3));
            let is_between = |row: &Row| row.member_of.0[0] & a != 0 && row.member_of.0[1] & b != 0;
            let between = expected.iter().filter_map(|row| [row.clone(), row.flipped()].into_iter().find(is_between));
            self.compare("between layers", found.between(a, b), between);
        }

        assert!(world.records().map(|record| record.id()).eq(self.bodies.keys().copied()));
        self.bodies.keys().for_each(|&id| self.check_record(world, id));
        let gone = self.removed.iter().rev().take(3).copied();
        for id in (0..8).filter_map(|_| self.any_body(rng)).chain(gone).collect::<Vec<_>>() {
            self.check_contacts_of(world, id, rng);
            assert_eq!(world.contains(id), self.bodies.contains_key(&id));
        }
    }

    fn check_record(&self, world: &World, id: BodyId) {
        let (record, body) = (world.record(id).unwrap(), &self.bodies[&id]);
        assert_eq!((record.pose(), record.previous_pose()), (body.pose, body.previous), "{id:?}");
        assert_eq!((record.layers(), record.user_data(), record.margin()), (body.layers, body.user_data, body.margin));

        let found = world.last_hit(id).map(|hit| {
            let key = [(id, hit.zone()), (hit.other(), hit.other_zone())];
            (hit.tick(), key, hit.time(), hit.point(), hit.normal(), hit.is_touching())
        });
        let expected = body.last_hit.as_ref().map(|(tick, row)| {
            (*tick, row.key, row.time, row.points[0].0, row.normal, self.contacts.contains_key(&sorted(row.key)))
        });
        assert_eq!(found, expected, "last hit");
    }

    fn check_contacts_of(&self, world: &World, id: BodyId, rng: &mut Rng) {
        let own: Vec<_> = self.contacts.values().filter_map(|row| row.facing(id)).collect();
        self.compare("contacts_of", world.contacts_of(id), own.iter().cloned());
        let mut began: Vec<_> = self.began.iter().filter_map(|row| row.facing(id)).collect();
        began.sort_by(|p, q| p.time.total_cmp(&q.time));
        self.compare("began_of", world.began_of(id), began.into_iter());
        for other in own.iter().take(20).map(|row| row.key[1].0).chain(self.any_body(rng)) {
            let first = own.iter().find(|row| row.key[1].0 == other);
            assert_eq!(world.contact_between(id, other).map(Row::of).as_ref(), first);
            assert_eq!(world.why_not(id, other).is_none(), first.is_some());
        }
    }

    fn compare(&self, name: &str, found: impl Iterator<Item = Contact>, mut expected: impl Iterator<Item = Row>) {
        for found in found.map(Row::of).map(Some).chain([None]) {
            let expected = expected.next();
            let bodies = || {
                let key = found.iter().chain(&expected).map(|row| row.key).min().unwrap();
                key.map(|party| (party, self.bodies.get(&party.0)))
            };
            assert_eq!(found, expected, "{name} in tick {}\n{:?}", self.tick, bodies());
        }
    }
}
