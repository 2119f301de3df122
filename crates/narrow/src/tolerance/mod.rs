//! Every tolerance of the crate, with its reason. Those that both dimensions use are here.

pub(crate) mod plane;
pub(crate) mod space;
