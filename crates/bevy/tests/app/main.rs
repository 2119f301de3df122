//! The plugin in an app with no window, in 2D and 3D.

mod events;
#[cfg(feature = "gizmos")]
mod gizmos;
mod hierarchy;
mod kit;
#[cfg(feature = "levels")]
mod levels;
#[cfg(feature = "mesh")]
mod meshes;
mod mover;
mod pooling;
mod queries;
#[cfg(feature = "reflect")]
mod reflect;
mod refusals;
mod riders;
mod rollback;
mod schedules;
mod shapes;
mod transforms;
mod voxels;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_math::prelude::*;
use bevy_raak::IntoShape;
use bevy_raak::generic::{Began, Collider, CollisionWorld, Ended, Moved, RaakPlugin, Space};
use bevy_raak::raak::{D2, Error, d3::D3};
use bevy_shape::prelude::*;
use bevy_transform::prelude::*;
use raak_world::Mover;
use std::marker::PhantomData;

/// Makes a 2D and a 3D test of each function that is generic over [`Dimension`].
macro_rules! in_both {
    ($($name:ident),* $(,)?) => {
        mod d2 {
            $(#[test] fn $name() { super::$name::<crate::D2>() })*
        }
        mod d3 {
            $(#[test] fn $name() { super::$name::<crate::D3>() })*
        }
    };
}
use in_both;

trait Dimension: Space {
    const IS_FLAT: bool;

    fn round(radius: f32) -> Self::Shape;
    /// In 3D it is as deep as it is wide.
    fn boxy(width: f32, height: f32) -> Self::Shape;
    fn shifted(shape: &Self::Shape, by: Vec3) -> Self::Shape;
    fn collider(shape: Self::Shape) -> Collider<Self>;
    fn fixed(shape: Self::Shape) -> Collider<Self>;
    fn set_shape(collider: &mut Collider<Self>, shape: Self::Shape);
    fn narrow(vector: Vec3) -> Self::Vec;
    fn wide(vector: Self::Vec) -> Vec3;
    fn pose(x: f32, y: f32) -> Self::Isometry;

    fn xy(x: f32, y: f32) -> Self::Vec {
        Self::narrow(Vec3::new(x, y, 0.0))
    }
}

impl Dimension for D2 {
    const IS_FLAT: bool = true;

    fn round(radius: f32) -> Self::Shape {
        Circle::new(radius).into_shape().unwrap()
    }

    fn boxy(width: f32, height: f32) -> Self::Shape {
        Rectangle::new(width, height).into_shape().unwrap()
    }

    fn shifted(shape: &Self::Shape, by: Vec3) -> Self::Shape {
        shape.offset(by.truncate()).unwrap()
    }

    fn narrow(vector: Vec3) -> Vec2 {
        vector.truncate()
    }

    fn wide(vector: Vec2) -> Vec3 {
        vector.extend(0.0)
    }

    fn pose(x: f32, y: f32) -> Isometry2d {
        Isometry2d::from_xy(x, y)
    }

    fn collider(shape: Self::Shape) -> Collider<Self> {
        Collider::new(shape)
    }

    fn fixed(shape: Self::Shape) -> Collider<Self> {
        Collider::fixed(shape)
    }

    fn set_shape(collider: &mut Collider<Self>, shape: Self::Shape) {
        collider.set_shape(shape);
    }
}

impl Dimension for D3 {
    const IS_FLAT: bool = false;

    fn round(radius: f32) -> Self::Shape {
        Sphere::new(radius).into_shape().unwrap()
    }

    fn boxy(width: f32, height: f32) -> Self::Shape {
        Cuboid::new(width, height, width).into_shape().unwrap()
    }

    fn shifted(shape: &Self::Shape, by: Vec3) -> Self::Shape {
        shape.offset(by).unwrap()
    }

    fn narrow(vector: Vec3) -> Vec3 {
        vector
    }

    fn wide(vector: Vec3) -> Vec3 {
        vector
    }

    fn pose(x: f32, y: f32) -> Isometry3d {
        Isometry3d::from_xyz(x, y, 0.0)
    }

    fn collider(shape: Self::Shape) -> Collider<Self> {
        Collider::new(shape)
    }

    fn fixed(shape: Self::Shape) -> Collider<Self> {
        Collider::fixed(shape)
    }

    fn set_shape(collider: &mut Collider<Self>, shape: Self::Shape) {
        collider.set_shape(shape);
    }
}

fn ball<D: Dimension>(radius: f32) -> Collider<D> {
    D::collider(D::round(radius))
}

fn wall<D: Dimension>(width: f32, height: f32) -> Collider<D> {
    D::fixed(D::boxy(width, height))
}

fn hero<D: Dimension>() -> Collider<D> {
    D::collider(D::boxy(1.0, 2.0))
}

fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

#[track_caller]
fn assert_near<D: Dimension>(found: D::Vec, x: f32, y: f32) {
    assert!(D::wide(found).abs_diff_eq(Vec3::new(x, y, 0.0), 1e-3), "{found:?} is not ({x}, {y})");
}

struct Game<D> {
    app: App,
    dimension: PhantomData<D>,
}

/// The pairs that began and ended in a frame, each in ascending order.
#[derive(Debug, Default, PartialEq)]
struct Frame {
    began: Vec<[Entity; 2]>,
    ended: Vec<[Entity; 2]>,
}

impl Frame {
    fn began(a: Entity, b: Entity) -> Self {
        Self { began: vec![pair(a, b)], ended: vec![] }
    }

    fn ended(a: Entity, b: Entity) -> Self {
        Self { began: vec![], ended: vec![pair(a, b)] }
    }
}

fn pair(a: Entity, b: Entity) -> [Entity; 2] {
    [a.min(b), a.max(b)]
}

impl<D: Dimension> Game<D> {
    fn new() -> Self {
        Self::with(RaakPlugin::default())
    }

    fn with(plugin: RaakPlugin<D>) -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TransformPlugin, plugin));
        Self { app, dimension: PhantomData }
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    fn transform(&mut self, entity: Entity) -> Mut<'_, Transform> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    fn collider(&mut self, entity: Entity) -> Mut<'_, Collider<D>> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    fn collisions(&self) -> &CollisionWorld<D> {
        self.app.world().resource()
    }

    fn collisions_mut(&mut self) -> Mut<'_, CollisionWorld<D>> {
        self.app.world_mut().resource_mut()
    }

    /// Where the entity's body is.
    fn position(&self, entity: Entity) -> D::Vec {
        self.collisions().world().position(self.collisions().body(entity).unwrap()).unwrap().into()
    }

    fn walk(&mut self, entity: Entity, x: f32, y: f32) -> Result<Moved<D>, Error> {
        let system = move |mut collisions: ResMut<CollisionWorld<D>>, mut transforms: Query<&mut Transform>| {
            let mut transform = transforms.get_mut(entity).unwrap();
            Some(collisions.move_and_slide(entity, &mut transform, D::xy(x, y), &Mover::default()))
        };
        let moved: Option<_> = self.app.world_mut().run_system_once(system).unwrap();
        moved.unwrap()
    }

    fn messages<M: Message>(&mut self) -> Vec<M> {
        self.app.world_mut().resource_mut::<Messages<M>>().drain().collect()
    }

    fn frame(&mut self) -> Frame {
        self.app.update();
        Frame {
            began: self.messages::<Began<D>>().iter().map(|contact| pair(contact.a(), contact.b())).collect(),
            ended: self.messages::<Ended<D>>().iter().map(|contact| pair(contact.a(), contact.b())).collect(),
        }
    }
}
