//! Colliders for inspectors and scenes.

use crate::collider::{Collider, Geometry, Owner};
use crate::space::Space;
use bevy_app::App;
use bevy_reflect::{ReflectDeserialize, ReflectSerialize, TypePath};
use raak::ErrorKind;
use raak_narrow::internal::error;
use raak_world::Body;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) fn register<D: Space>(app: &mut App)
where
    Body<D>: Serialize + DeserializeOwned,
{
    app.register_type::<Collider<D>>()
        .register_type::<Owner>()
        .register_type_data::<Geometry<D>, ReflectSerialize>()
        .register_type_data::<Geometry<D>, ReflectDeserialize>();
}

/// Scene files hold these paths, so they are the public ones. The short ones must differ between the dimensions.
macro_rules! type_paths {
    ($($name:ident),*) => {$(
        impl<D: Space> TypePath for $name<D> {
            fn type_path() -> &'static str {
                [concat!("bevy_raak::", stringify!($name)), concat!("bevy_raak::d3::", stringify!($name))][D::AXES - 2]
            }

            fn short_type_path() -> &'static str {
                [concat!(stringify!($name), "2d"), concat!(stringify!($name), "3d")][D::AXES - 2]
            }

            fn type_ident() -> Option<&'static str> {
                Some(stringify!($name))
            }
        }
    )*};
}

type_paths!(Collider, Geometry);

/// It is saved as a body, which raak can load with its zones, or else as the reason that it has no shape.
impl<D: Space> Serialize for Geometry<D>
where
    Body<D>: Serialize,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let body = self.shape.as_ref().map(|shape| Body::new(shape.clone()).zones(&self.zones));
        body.map_err(ToString::to_string).serialize(serializer)
    }
}

impl<'de, D: Space> Deserialize<'de> for Geometry<D>
where
    Body<D>: Deserialize<'de>,
{
    fn deserialize<T: Deserializer<'de>>(deserializer: T) -> Result<Self, T::Error> {
        Ok(match Result::<Body<D>, String>::deserialize(deserializer)? {
            Ok(body) => Self { shape: Ok(body.get_shape().clone()), zones: body.get_zones().clone() },
            Err(reason) => {
                Self { shape: Err(error(ErrorKind::InvalidValue, format_args!("{reason}"))), zones: Default::default() }
            }
        })
    }
}
