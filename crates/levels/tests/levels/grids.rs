//! Maps that are not orthogonal, against the formulas of Tiled's renderers.

use crate::*;
use raak::{Body, Mover, Shape};
use raak_levels::Role;

const SIDE: i32 = 4;

/// The map's attributes, and the bottom left corner of the picture in a cell, for tiles of 32 by 16.
type Foot = (&'static str, fn(i32, i32) -> [i32; 2]);

const GRIDS: [Foot; 8] = [
    (r#""isometric""#, |x, y| [(x - y + SIDE - 1) * 16, (x + y) * 8 + 16]),
    (r#""staggered" staggeraxis="y" staggerindex="odd""#, |x, y| [x * 32 + (y & 1) * 16, y * 8 + 16]),
    (r#""staggered" staggeraxis="x" staggerindex="even""#, |x, y| [x * 16, y * 16 + (!x & 1) * 8 + 16]),
    (r#""hexagonal" hexsidelength="8" staggerindex="even""#, |x, y| [x * 32 + (!y & 1) * 16, y * 12 + 16]),
    (r#""hexagonal" hexsidelength="12" staggeraxis="x""#, |x, y| [x * 22, y * 16 + (x & 1) * 8 + 16]),
    (r#""hexagonal" hexsidelength="7""#, |x, y| [x * 32 + (y & 1) * 16, y * 11 + 15]),
    (r#""oblique" skewx="5""#, |x, y| [x * 32 + (y + 1) * 5, (y + 1) * 16]),
    (r#""oblique" skewx="-9" skewy="-7""#, |x, y| [x * 32 - (y + 1) * 9, (y + 1) * 16 - x * 7]),
];

fn grid_map(orientation: &str, content: &str) -> String {
    format!(
        r#"<map orientation={orientation} width="{SIDE}" height="{SIDE}" tilewidth="32" tileheight="16">{content}</map>"#
    )
}

/// Tile 1 has this shape, and the others none.
fn tileset(attributes: &str, inside: &str, shape: &str) -> String {
    format!(
        r#"<tileset firstgid="1" {attributes}>{inside}<tile id="0"><objectgroup>{shape}</objectgroup></tile></tileset>"#
    )
}

fn walls(first: i32, cell: impl Fn(i32, i32) -> u32) -> String {
    let cells: Vec<_> = (0..SIDE * SIDE).map(|k| cell(first + k % SIDE, first + k / SIDE).to_string()).collect();
    format!(
        r#"<layer name="Walls"><data encoding="csv"><chunk x="{first}" y="{first}" width="{SIDE}" height="{SIDE}">{}</chunk></data></layer>"#,
        cells.join(",")
    )
}

#[test]
fn a_tile_is_drawn_from_the_foot_of_its_cell() {
    let tall = tileset(r#"tilewidth="32" tileheight="40""#, "", r#"<object x="3" y="20" width="20" height="18"/>"#);
    let is_filled = |x: i32, y: i32| (x * 3 + y * 5).rem_euclid(7) < 4;
    for ((orientation, foot), first) in GRIDS.into_iter().flat_map(|grid| [(grid, 0), (grid, -3)]) {
        let file = grid_map(orientation, &format!("{tall}{}", walls(first, |x, y| is_filled(x, y).into())));
        let loaded = Loaded::with(&Loader::new().scale(0.5), file, &[]);
        let cells = (0..SIDE * SIDE).map(|k| (first + k % SIDE, first + k / SIDE));
        let feet: Vec<_> = cells.filter(|&(x, y)| is_filled(x, y)).map(|(x, y)| foot(x, y)).collect();
        for (x, y) in (-130..170).step_by(7).flat_map(|x| (-90..90).map(move |y| (x, y))) {
            let is_inside =
                feet.iter().any(|foot| (3..23).contains(&(x - foot[0])) && (-20..-2).contains(&(y - foot[1])));
            assert_eq!(
                loaded.has([0.5 * x as f32 + 0.25, -0.5 * y as f32 - 0.25]),
                is_inside,
                "{orientation} ({x}, {y})"
            );
        }
    }
}

#[test]
fn tiles_without_shapes_fill_their_own_cells_with_no_seams() {
    let plain = r#"<tileset firstgid="1" tilewidth="32" tileheight="16"/>"#;
    for (orientation, foot) in GRIDS {
        let middle = |x, y| {
            let [x, y] = foot(x, y).map(|pixel| pixel as f32);
            if orientation.contains("skewy") { [x + 20.5, y - 11.5] } else { [x + 16.0, y - 8.0] }
        };
        let file = grid_map(orientation, &format!("{plain}{}", walls(0, |x, y| (1 + x + y * SIDE) as u32)));
        let Loaded { world, level } = Loaded::new(&file);
        for (k, cell, down) in [(1, middle(0, 0), 1.0), (16, middle(3, 3), -1.0)] {
            let hit =
                world.cast_ray([cell[0] - down, cell[1] - 99.0 * down], [0.0, 99.0 * down], Filter::default()).unwrap();
            assert_eq!(level.item_at(&world, hit.body(), hit.part()).unwrap().tile(), Some(k), "{orientation}");
        }
        let ([x, y], to) = (middle(1, 1), middle(2, 2));
        for point in (0..=64).map(|k| [x + (to[0] - x) * k as f32 / 64.0, y + (to[1] - y) * k as f32 / 64.0]) {
            assert!(world.bodies_at(point, Filter::default()).len() > 0, "{orientation} {point:?}");
        }
        let one =
            Loaded::new(&grid_map(orientation, &format!("{plain}{}", walls(0, |x, y| (x == 1 && y == 1).into()))));
        let samples = one.picture([x - 40.1, y - 20.3], [80, 40], 1.0).concat().matches('#').count() as i32;
        let ([a, b], [c, d]) = ([foot(2, 0), foot(0, 2)].map(|to| [0, 1].map(|k| to[k] - foot(0, 0)[k]))).into();
        assert!((samples - (a * d - b * c).abs() / 4).abs() <= 8, "{orientation}: {samples}");
    }
}

#[test]
fn a_body_slides_along_an_isometric_wall_without_catching() {
    let grid = r#"<grid orientation="isometric" width="32" height="16"/>"#;
    let block = tileset(r#"tilewidth="32" tileheight="48""#, grid, r#"<object width="16" height="16"/>"#);
    for shape in [Shape::circle(2.0).unwrap(), Shape::rect(3.0, 3.0).unwrap()] {
        let file = grid_map(GRIDS[0].0, &format!("{block}{}", walls(0, |x, y| u32::from(y == 0) * (1 + x as u32 % 2))));
        let Loaded { mut world, level } = Loaded::new(&file);
        assert_eq!(level.bodies().len(), 1);
        // The wall's upper face runs from (64, 0) to (128, 32).
        let (body, mut hits) = (world.insert(Body::new(shape).at([122.0, 25.0])).unwrap(), 0);
        while world.position(body).unwrap()[0] > 72.0 {
            let moved = world.move_and_slide(body, [-1.0, 0.25], &Mover::top_down()).unwrap();
            for normal in moved.hits().iter().map(|hit| hit.normal()) {
                assert!((normal[0] - 0.2f32.sqrt()).abs() < 1e-4 && normal[1] < 0.0, "{normal:?}");
                hits += 1;
            }
            world.step();
        }
        assert!(hits > 40);
    }
}

#[test]
fn shapes_are_skewed_and_then_turned_but_pictures_stand_upright() {
    let objects = r#"<tileset firstgid="1" tilewidth="32" tileheight="48"/><objectgroup name="Walls">
      <object name="rect" x="16" y="32" width="16" height="8"/>
      <object name="turned" x="16" y="32" width="16" height="8" rotation="90"/>
      <object name="line" x="16" y="32"><polyline points="0,0 16,0 16,8"/></object>
      <object name="disc" x="16" y="32" width="16" height="16"><ellipse/></object>
      <object name="pill" x="16" y="32" width="32" height="16"><capsule/></object>
      <object name="tree" gid="1" x="16" y="32"/></objectgroup>"#;
    let loaded = Loaded::new(&grid_map(GRIDS[0].0, objects));
    let bounds = ["rect", "turned", "line", "tree"].map(|name| loaded.bounds(name));
    assert_eq!(bounds, [[40., 24., 64., 36.], [36., 16., 48., 40.], [48., 24., 64., 36.], [32., -24., 64., 24.]]);
    assert_eq!(loaded.object("line").points(), [[48.0, 24.0], [64.0, 32.0], [56.0, 36.0]]);
    let reach = 8.0 * 2f32.sqrt();
    for (name, length) in [("disc", 0.0), ("pill", 16.0)] {
        let exact = [48.0 - reach, 32.0 - 0.5 * reach, 48.0 + length + reach, 32.0 + 0.5 * (length + reach)];
        assert!((0..4).all(|k| (loaded.bounds(name)[k] - exact[k]).abs() < 0.02), "{:?}", loaded.bounds(name));
    }
    let oblique = Loaded::new(&grid_map(r#""oblique" skewx="8""#, objects));
    assert_eq!(["rect", "tree"].map(|name| oblique.bounds(name)), [[32., 32., 52., 40.], [32., -16., 64., 32.]]);
    assert_eq!(Loaded::new(&grid_map(GRIDS[1].0, objects)).bounds("rect"), [16.0, 32.0, 32.0, 40.0]);
}

#[test]
fn a_hexagonal_tile_is_flipped_and_then_turned_by_sixths() {
    let dot = tileset(r#"tilewidth="32" tileheight="16""#, "", r#"<object x="25" y="7" width="2" height="2"/>"#);
    for (flags, degrees) in [(0, 0), (2, 60), (1, 120), (3, 180), (8 | 2, 240), (8 | 1, 300)] {
        let file =
            grid_map(GRIDS[4].0, &format!("{dot}{}", walls(0, |x, y| u32::from(x + y == 0) * (1 | flags << 28))));
        let (sin, cos) = (degrees as f32).to_radians().sin_cos();
        assert!(Loaded::new(&file).has([16.0 + 10.0 * cos, 8.0 + 10.0 * sin]), "{degrees}");
    }
}

#[test]
fn a_maps_area_is_the_box_around_its_cells() {
    let ends = [[128., 64.], [144., 40.], [80., 72.], [144., 52.], [98., 72.], [144., 48.], [148., 64.], [128., 64.]];
    for ((orientation, _), max) in GRIDS.into_iter().zip(ends) {
        let level = Loaded::with(&in_pixels().roles(|_| Role::NONE), grid_map(orientation, ""), &[]).level;
        let min = if orientation.contains("skewy") { [-36.0, -28.0] } else { [0.0; 2] };
        assert!(level.areas().map(|area| [area.min(), area.max()]).eq([[min, max]]), "{orientation}");
    }
}
