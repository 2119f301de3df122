use crate::Space;
use raak_narrow::internal::Links;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A dimension whose types serde knows: both.
pub trait Saveable:
    Space<Array: Serialize + DeserializeOwned, Pose: Serialize + DeserializeOwned, Shape: Serialize + DeserializeOwned>
    + Links
{
}

impl Saveable for raak_narrow::d2::D2 {}
impl Saveable for raak_narrow::d3::D3 {}
