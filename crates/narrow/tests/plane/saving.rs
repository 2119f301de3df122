use crate::model::for_seeds;
use crate::parts::any_shape;
use raak_narrow::d2::*;
use raak_narrow::internal::Geometry;

#[test]
fn a_loaded_shape_gives_the_same_bits() {
    for_seeds(1_000, |dice| {
        let shape = any_shape(dice).scaled([-1.3, dice.size(2) + 0.3]).unwrap().offset(dice.point(1)).unwrap();
        let (saved, other, from, delta) = ((shape, dice.pose(2)), any_shape(dice), dice.pose(6), dice.point(9));
        let answers = |(shape, pose): &(Shape, Pose)| {
            let (manifold, hit) = (contact(&other, from, shape, *pose), cast_shape(&other, from, delta, shape, *pose));
            format!("{:?}", (D2::fingerprint(shape), manifold, hit, shape, pose))
        };
        assert_eq!(answers(&serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap()), answers(&saved));
        assert_eq!(answers(&postcard::from_bytes(&postcard::to_allocvec(&saved).unwrap()).unwrap()), answers(&saved));
    });
}

#[test]
fn a_large_edited_map_saves_small_and_loads_equal() {
    let mut map = Shape::tile_map([1000, 700], [1.0; 2], &[TileKind::full()], &[]).unwrap();
    map.set_tiles(&Shape::rect(200.0, 200.0).unwrap(), [990.0, 690.0], Tile::new(0).flip_y()).unwrap();
    let bytes = postcard::to_allocvec(&map).unwrap();
    let loaded: Shape = postcard::from_bytes(&bytes).unwrap();
    assert!(loaded == map && D2::fingerprint(&loaded) == D2::fingerprint(&map) && bytes.len() < 20_000);
}

/// Holds every variant and field of the format.
fn sample() -> (Shape, Pose) {
    let triangle = |size: f32| [[-size, -size], [size, -size], [0.0, size]];
    let ledge = Shape::chain(&[[0.0, 0.0], [1.0, 0.0]]).unwrap().one_sided().unwrap();
    let leaves = [
        Shape::circle(1.0),
        Shape::rect(2.0, 1.0),
        Shape::capsule([0.0, -1.0], [0.0, 1.0], 0.5),
        Shape::outline_with_holes(&triangle(2.0), &[triangle(0.5)]),
        Shape::closed_chain(&triangle(1.0)),
        Ok(ledge.mirrored()),
        Ok(ledge),
    ];
    let compound = Shape::compound(&leaves.map(|leaf| (leaf.unwrap(), [0.0; 2]))).unwrap();
    let kinds = [TileKind::full().sensor().value(9), TileKind::new(compound).one_way([0.0, 1.0]).layers([1, 2])];
    let tiles = [Tile::EMPTY, Tile::new(0).flip_x(), Tile::new(1).flip_y(), Tile::new(1).transpose()];
    let map = Shape::tile_map([2, 2], [4.0, 8.0], &kinds, &tiles).unwrap();
    (map.offset([1.0, 2.0]).unwrap().mirrored(), Pose::from_cos_sin([3.0, 4.0], [0.6, 0.8]))
}

const JSON: &str = include_str!("saved/first.json");
const POSTCARD: &[u8] = include_bytes!("saved/first.postcard");

#[test]
fn what_the_first_release_saved_still_loads() {
    assert_eq!(serde_json::from_str::<(Shape, Pose)>(JSON).unwrap(), sample());
    assert_eq!(postcard::from_bytes::<(Shape, Pose)>(POSTCARD).unwrap(), sample());
}

#[test]
fn damaged_data_is_refused_or_loads_as_a_working_shape() {
    // Today the sample is saved with links.
    for saved in [POSTCARD, &postcard::to_allocvec(&sample()).unwrap()] {
        damage(saved);
    }
}

fn damage(saved: &[u8]) {
    assert!((0..saved.len()).all(|end| postcard::from_bytes::<(Shape, Pose)>(&saved[..end]).is_err()));
    for_seeds(10_000, |dice| {
        let mut bytes = saved.to_vec();
        (0..dice.rng.u8(1..4)).for_each(|_| bytes[dice.rng.usize(..saved.len())] = dice.rng.u8(..));
        if let Ok((shape, pose)) = postcard::from_bytes::<(Shape, Pose)>(&bytes) {
            let hit = cast_shape(&dice.model().shape, dice.pose(9), dice.point(9), &shape, pose);
            assert!(
                hit.is_none_or(|hit| (0.0..=1.0).contains(&hit.time()) && hit.normal().iter().all(|x| x.is_finite()))
            );
            assert_eq!(shape.mirrored().mirrored(), shape);
        }
    });
}

#[test]
fn loading_says_what_is_wrong() {
    let nested = r#"{"compound":[{"part":0,"shape":"#.repeat(100_000);
    let huge = r#"{"tile_map":{"counts":[16384,16384],"origin":[0,0],"tile_size":[1,1],"kinds":[],"blocks":[[0]]}}"#;
    for (text, cause) in
        [(r#"{"circle":{"radius":-1}}"#, "radius is -1"), (&nested, "nests too deep"), (huge, "1 blocks")]
    {
        let message = serde_json::from_str::<Shape>(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(serde_json::from_str::<Pose>(r#"{"position":[0,0],"cos_sin":[0,0]}"#).is_err());
}

#[test]
fn a_link_to_a_shape_that_is_not_before_it_or_by_a_flat_map_is_refused() {
    let linked = |place: u32, source: u32, y: f32| {
        let chain = r#"{"chain":{"points":[[0,0],[1,0]],"closed":false,"front":"both"}}"#;
        let link = format!(r#"[{place},{{"placed":{{"source":{source},"map":[[2,0],[0,{y}],[0,1]]}}}}]"#);
        serde_json::from_str::<Shape>(&format!(r#"{{"linked":{{"shapes":[{chain}],"links":[{link}]}}}}"#))
    };
    assert_eq!(linked(1, 0, 1.0).unwrap(), Shape::chain(&[[0.0, 1.0], [2.0, 1.0]]).unwrap());
    for (result, cause) in [
        (linked(1, 1, 1.0), "an earlier one"),
        (linked(2, 0, 1.0), "is for shape 2"),
        (linked(1, 0, 0.0), "scaled by 0"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
