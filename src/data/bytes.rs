//! Vectors of numbers as little-endian bytes, for `#[serde(with = "bytes")]`.
//!
//! As bytes, a vector crosses into JavaScript in one copy instead of one call for each value.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use serde::{Deserialize, Deserializer, Serializer};

const _: () = assert!(cfg!(target_endian = "little"), "numbers are saved as they lie in memory");

pub fn serialize<T: Pod, S: Serializer>(values: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(cast_slice(values))
}

pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(source: D) -> Result<Vec<T>, D::Error> {
    let bytes = serde_bytes::ByteBuf::deserialize(source)?;
    let mut values = vec![T::zeroed(); bytes.len() / size_of::<T>()];
    let whole: &mut [u8] = cast_slice_mut(&mut values);
    whole.copy_from_slice(&bytes[..whole.len()]);
    Ok(values)
}
