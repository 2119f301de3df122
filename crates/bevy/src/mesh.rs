//! Colliders from meshes.

use crate::d3::{Collider, Shape};
use crate::placement::MAX_DEPTH;
use crate::plugin::RaakSystems;
use bevy_app::{App, PostUpdate};
use bevy_asset::{AssetEvent, AssetEventSystems, AssetId, Assets};
use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_mesh::{Mesh, Mesh3d, PrimitiveTopology};
use raak::{Error, ErrorKind};
use raak_narrow::internal::error;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

/// What to make of a mesh.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum MeshShape {
    /// Its surface, which has no inside: for levels. A part number is the triangle's place in the mesh.
    Triangles,
    /// The smallest convex shape around its vertices: for props, and for what the mover moves.
    Hull,
}

impl MeshShape {
    /// The shape of a mesh as it is stored, with no skinning or morphing. `Collider::new` takes the result as it is.
    pub fn of(self, mesh: &Mesh) -> Result<Shape, Error> {
        let refusal = |reason: &dyn fmt::Display| error(ErrorKind::WrongShape, format_args!("the mesh {reason}"));
        let gone = |_| refusal(&"is only in the render world; give it RenderAssetUsages::MAIN_WORLD");
        let positions = mesh.try_attribute_option(Mesh::ATTRIBUTE_POSITION).map_err(gone)?;
        let vertices = positions.and_then(|it| it.as_float3()).ok_or_else(|| refusal(&"has no Float32x3 positions"))?;
        if self == Self::Hull {
            return Shape::hull(vertices);
        }
        let indices: Vec<u32> = match mesh.try_indices_option().map_err(gone)? {
            Some(indices) => indices.iter().map(|index| index as u32).collect(),
            None => (0..vertices.len() as u32).collect(),
        };
        match mesh.primitive_topology() {
            PrimitiveTopology::TriangleList => Shape::mesh(vertices, indices.as_chunks().0),
            PrimitiveTopology::TriangleStrip => {
                // The highest index of its width starts a new strip.
                let restart =
                    if matches!(mesh.indices(), Some(bevy_mesh::Indices::U16(_))) { u16::MAX.into() } else { u32::MAX };
                let strips = indices.split(|&index| index == restart);
                Shape::mesh(vertices, &strips.flat_map(|strip| strip.array_windows().copied()).collect::<Vec<_>>())
            }
            other => Err(refusal(&format_args!("is a {other:?}; use triangles, or its hull"))),
        }
    }
}

/// Gives a collider to each `Mesh3d` on or beneath its entity, such as those of a glTF scene, once the mesh has loaded.
///
/// Entities with one mesh share one shape, which is made again if the mesh changes. An entity that has a collider of
/// the game's own keeps it, and a mesh beneath two of these follows the nearer. By default each mesh is fixed triangles.
///
/// ```
/// use bevy_raak::d3::{Collider, MeshColliders, MeshShape};
///
/// let colliders = MeshColliders::new(|mesh| {
///     let kind = if mesh.is_named("Crate") { MeshShape::Hull } else { MeshShape::Triangles };
///     (!mesh.is_named("Leaves")).then(|| Collider::fixed(mesh.shape(kind)))
/// });
/// ```
#[derive(Clone, Component)]
pub struct MeshColliders(Arc<Choose>);

type Choose = dyn Fn(&mut SceneMesh) -> Option<Collider> + Send + Sync;
type Shapes = HashMap<(AssetId<Mesh>, MeshShape), Result<Shape, Error>>;

impl MeshColliders {
    /// Asks a closure for each mesh's collider.
    pub fn new(choose: impl Fn(&mut SceneMesh) -> Option<Collider> + Send + Sync + 'static) -> Self {
        Self(Arc::new(choose))
    }
}

impl Default for MeshColliders {
    fn default() -> Self {
        Self::new(|mesh| Some(Collider::fixed(mesh.shape(MeshShape::Triangles))))
    }
}

impl fmt::Debug for MeshColliders {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MeshColliders").finish_non_exhaustive()
    }
}

/// A mesh that [`MeshColliders`] asks about.
#[derive(Debug)]
pub struct SceneMesh<'a> {
    mesh: (AssetId<Mesh>, &'a Mesh),
    names: &'a [&'a str],
    shapes: &'a mut Shapes,
}

impl<'a> SceneMesh<'a> {
    /// The `Name`s of its entity and of those above it, as far as the one with the component. In a glTF scene the first
    /// is that of the mesh and its material, and the second that of the node, which Blender calls the object.
    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.names.iter().copied()
    }

    /// Whether that is one of its [`names`](Self::names).
    pub fn is_named(&self, name: &str) -> bool {
        self.names.contains(&name)
    }

    /// Its shape, which is made once for all entities with this mesh.
    pub fn shape(&mut self, kind: MeshShape) -> Result<Shape, Error> {
        self.shapes.entry((self.mesh.0, kind)).or_insert_with(|| kind.of(self.mesh.1)).clone()
    }
}

/// Marks a collider that [`MeshColliders`] made, and so may replace.
#[derive(Clone, Component)]
struct FromMesh;

pub(crate) fn build(app: &mut App) {
    let system = fit_colliders.run_if(resource_exists::<Assets<Mesh>>).in_set(RaakSystems::Load);
    app.add_systems(PostUpdate, system.after(AssetEventSystems).before(RaakSystems::Step).ambiguous_with_all());
}

type Moved = Or<(Changed<MeshColliders>, Changed<ChildOf>, Changed<Mesh3d>)>;

#[derive(SystemParam)]
struct Scenes<'w, 's> {
    roots: Query<'w, 's, &'static MeshColliders>,
    moved: Query<'w, 's, Entity, Moved>,
    meshes: Query<'w, 's, (Entity, &'static Mesh3d, Has<Collider>, Has<FromMesh>)>,
    nodes: Query<'w, 's, (Option<&'static Name>, Option<&'static ChildOf>, Option<&'static Children>)>,
}

impl Scenes<'_, '_> {
    /// The entities with meshes that are new, or beneath something that is.
    fn newcomers(&self) -> impl Iterator<Item = Entity> {
        let (mut found, mut at) = (self.moved.iter().collect::<EntityIndexSet>(), 0);
        while let Some(&entity) = found.get_index(at) {
            found.extend(self.nodes.get(entity).ok().and_then(|node| node.2).into_iter().flatten());
            at += 1;
        }
        found.into_iter().filter(|&entity| self.meshes.contains(entity))
    }

    /// The nearest component on or above an entity, and the names on the way there.
    fn root_of(&self, mut entity: Entity) -> Option<(&MeshColliders, Vec<&str>)> {
        let mut names = Vec::new();
        for _ in 0..MAX_DEPTH {
            let (name, parent, _) = self.nodes.get(entity).ok()?;
            names.extend(name.map(Name::as_str));
            if let Ok(root) = self.roots.get(entity) {
                return Some((root, names));
            }
            entity = parent?.parent();
        }
        None
    }
}

fn fit_colliders(
    scenes: Scenes,
    assets: Res<Assets<Mesh>>,
    mut events: MessageReader<AssetEvent<Mesh>>,
    (mut shapes, mut waiting): (Local<Shapes>, Local<EntityIndexSet>),
    mut commands: Commands,
) {
    let mut outdated = HashSet::new();
    for event in events.read() {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } | AssetEvent::Unused { id } = *event {
            let kinds = [MeshShape::Triangles, MeshShape::Hull];
            outdated.extend(kinds.map(|kind| shapes.remove(&(id, kind)).map(|_| id)).into_iter().flatten());
        }
    }
    if scenes.roots.is_empty() {
        return waiting.clear();
    }
    waiting.extend(scenes.newcomers());
    if !outdated.is_empty() {
        waiting.extend(scenes.meshes.iter().filter(|mesh| outdated.contains(&mesh.1.id())).map(|mesh| mesh.0));
    }
    waiting.retain(|&entity| {
        let (Ok((_, handle, has_collider, is_ours)), Some((root, names))) =
            (scenes.meshes.get(entity), scenes.root_of(entity))
        else {
            return false;
        };
        let Some(mesh) = assets.get(handle) else { return true };
        if is_ours || !has_collider {
            match root.0(&mut SceneMesh { mesh: (handle.id(), mesh), names: &names, shapes: &mut shapes }) {
                Some(collider) => commands.entity(entity).try_insert((collider, FromMesh)),
                None => commands.entity(entity).try_remove::<(Collider, FromMesh)>(),
            };
        }
        false
    });
}
