//! Level files as assets.

use crate::*;
use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy_asset::{AssetApp, AssetPlugin, AssetServer};
use bevy_raak::Filter;
use bevy_raak::levels::{LevelFailed, LevelPart, LevelPlugin, LevelRoot, LevelSpawned, Loader, Role};
use std::path::Path;
use std::sync::{Arc, OnceLock};

const MAP: &str = r#"<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">
  <tileset firstgid="1" source="../tiles.tsx"/>
  <layer name="Ground" width="3" height="2"><data encoding="csv">0,0,0,1,2,0</data></layer>
  <objectgroup name="Things">
    <object id="1" name="start" x="8" y="8"><point/></object>
    <object id="2" name="plank" x="100" y="0" width="40" height="10" rotation="90">
      <properties><property name="raak" value="solid"/></properties></object>
    <object id="3" name="ledge" x="200" y="0" width="40" height="4">
      <properties><property name="raak" value="one_way"/></properties></object>
  </objectgroup>
</map>"#;

fn tileset(top: u8) -> String {
    let shape = format!(r#"<objectgroup><object y="{top}" width="16" height="{}"/></objectgroup>"#, 16 - top);
    let tiles = format!(r#"<tile id="0" type="Stone">{shape}</tile><tile id="1" type="Ice">{shape}</tile>"#);
    format!(r#"<tileset tilewidth="16" tileheight="16" tilecount="2">{tiles}</tileset>"#)
}

/// How each spawn of the level has gone.
#[derive(Default, Resource)]
struct Outcomes(Vec<Result<usize, String>>);

type Tell = Box<dyn Fn(AssetSourceEvent) + Send + Sync>;

/// Files in memory, whose changes are told as Bevy's file watcher tells them.
struct Folder {
    files: Dir,
    tell: Arc<OnceLock<Tell>>,
}

impl AssetWatcher for Folder {}

impl Folder {
    fn write(&self, path: &str, text: &str) {
        self.files.insert_asset_text(Path::new(path), text);
        self.tell.get().unwrap()(AssetSourceEvent::ModifiedAsset(path.into()));
    }
}

fn game(files: &[(&str, &str)]) -> (Game<D2>, Folder) {
    let (mut game, folder) = (Game::new(), Folder { files: Dir::default(), tell: Arc::default() });
    files.iter().for_each(|(path, text)| folder.files.insert_asset_text(Path::new(path), text));
    let (root, files, tell) = (folder.files.clone(), folder.files.clone(), folder.tell.clone());
    let source = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() })).with_watcher(
        move |sender| {
            tell.get_or_init(|| Box::new(move |event| sender.try_send(event).unwrap()));
            Some(Box::new(Folder { files: files.clone(), tell: tell.clone() }))
        },
    );
    game.app.register_asset_source(AssetSourceId::Default, source).init_resource::<Outcomes>();
    game.app.add_plugins((AssetPlugin { watch_for_changes_override: Some(true), ..Default::default() }, LevelPlugin));
    game.app
        .add_observer(|on: On<LevelSpawned>, mut all: ResMut<Outcomes>| all.0.push(Ok(on.level().objects().count())));
    game.app.add_observer(|on: On<LevelFailed>, mut all: ResMut<Outcomes>| all.0.push(Err(on.error().to_string())));
    (game, folder)
}

fn root(game: &Game<D2>, path: &'static str) -> LevelRoot {
    LevelRoot::new(game.app.world().resource::<AssetServer>().load(path))
}

fn outcome(game: &mut Game<D2>) -> Result<usize, String> {
    let mut frames = (0..10_000).map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(1));
        game.app.update();
        game.app.world_mut().resource_mut::<Outcomes>().0.pop()
    });
    frames.find_map(|outcome| outcome).expect("the level never loaded")
}

/// The name and class of what lies below a point, and the height of its top.
fn below(game: &Game<D2>, x: f32) -> Option<(String, f32)> {
    let hit = game.collisions().cast_ray(Vec2::new(x, 64.0), -256.0 * Vec2::Y, Filter::default())?;
    let item = game.app.world().get::<LevelPart>(hit.entity())?.item_at(hit.part())?;
    Some((format!("{}{}", item.name(), item.class()), hit.point().y))
}

#[test]
fn a_level_spawns_beneath_its_root_and_names_what_is_hit() {
    let (mut game, _) = game(&[("maps/cave.tmx", MAP), ("tiles.tsx", &tileset(0))]);
    let level = game.spawn((root(&game, "maps/cave.tmx"), at(0.0, 32.0)));
    assert_eq!(outcome(&mut game), Ok(3));
    let expected = [Some(("Stone".into(), 16.0)), Some(("Ice".into(), 16.0)), None, Some(("plank".into(), 32.0)), None];
    assert_eq!([8.0, 24.0, 40.0, 95.0, 105.0].map(|x| below(&game, x)), expected);
    let mut named = game.app.world_mut().query::<(&Name, &GlobalTransform, Has<bevy_raak::Collider>)>();
    let start = named.iter(game.app.world()).find(|it| it.0.as_str() == "start").unwrap();
    assert_eq!((start.1.translation(), start.2), (Vec3::new(8.0, 24.0, 0.0), false));

    let hero = game.spawn((hero::<D2>(), at(220.0, 0.0)));
    assert_eq!(game.walk(hero, 0.0, 50.0).unwrap().position().y, 50.0);
    assert!(game.walk(hero, 0.0, -50.0).unwrap().is_grounded());
    game.entity(level).despawn();
    assert_eq!(game.collisions().world().len(), 1);
}

#[test]
fn a_level_follows_its_files_and_outlives_a_broken_one() {
    let (mut game, folder) = game(&[("maps/cave.tmx", MAP), ("tiles.tsx", &tileset(0))]);
    let level = game.spawn(root(&game, "maps/cave.tmx"));
    let guest = game.spawn((hero::<D2>(), at(0.0, 99.0), ChildOf(level)));
    outcome(&mut game).unwrap();
    let bodies = game.collisions().world().len();

    folder.write("tiles.tsx", &tileset(8));
    outcome(&mut game).unwrap();
    assert_eq!((below(&game, 8.0).unwrap().1, game.collisions().world().len()), (-24.0, bodies));
    folder.write("maps/cave.tmx", &MAP[..200]);
    assert!(outcome(&mut game).unwrap_err().contains("cave.tmx"));
    assert_eq!(game.collisions().world().len(), bodies);
    folder.write("maps/cave.tmx", &MAP.replace("1,2,0", "1,2,1"));
    outcome(&mut game).unwrap();
    assert!(below(&game, 40.0).is_some() && game.collisions().body(guest).is_some());
}

#[test]
fn each_root_has_its_own_settings() {
    let (mut game, _) = game(&[("maps/cave.tmx", MAP), ("tiles.tsx", &tileset(0))]);
    let first = root(&game, "maps/cave.tmx");
    let level = game.spawn(first.clone());
    outcome(&mut game).unwrap();
    let only_ice = Loader::new().scale(0.5).roles(|item| if item.class() == "Ice" { Role::SOLID } else { Role::NONE });
    game.entity(level).insert(first.loader(only_ice));
    outcome(&mut game).unwrap();
    assert_eq!([4.0, 12.0].map(|x| below(&game, x)), [None, Some(("Ice".into(), -8.0))]);
}

#[test]
fn a_file_that_is_missing_or_outside_the_assets_is_named() {
    let (mut game, _) = game(&[("maps/cave.tmx", MAP), ("cave.tmx", MAP), ("../tiles.tsx", &tileset(0))]);
    for path in ["maps/cave.tmx", "cave.tmx"] {
        game.spawn(root(&game, path));
        assert!(outcome(&mut game).unwrap_err().contains("tiles.tsx"));
    }
}
