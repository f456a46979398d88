//! Vectors of numbers as little-endian bytes, for `#[serde(with = "bytes")]`.
//!
//! As bytes, a vector crosses into JavaScript in one copy instead of one call for each value.

use serde::{Deserialize, Deserializer, Serializer};

pub trait Packed: Sized {
    fn pack(values: &[Self]) -> Vec<u8>;
    fn unpack(bytes: &[u8]) -> Vec<Self>;
}

macro_rules! pack_floats {
    ($($float:ty),*) => {$(
        impl Packed for $float {
            fn pack(values: &[Self]) -> Vec<u8> {
                values.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().into_flattened()
            }

            fn unpack(bytes: &[u8]) -> Vec<Self> {
                bytes.as_chunks().0.iter().copied().map(Self::from_le_bytes).collect()
            }
        }
    )*};
}
pack_floats!(f32, f64);

impl Packed for [f64; 2] {
    fn pack(values: &[Self]) -> Vec<u8> {
        f64::pack(values.as_flattened())
    }

    fn unpack(bytes: &[u8]) -> Vec<Self> {
        f64::unpack(bytes).as_chunks().0.to_vec()
    }
}

pub fn serialize<T: Packed, S: Serializer>(values: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(&T::pack(values))
}

pub fn deserialize<'de, T: Packed, D: Deserializer<'de>>(source: D) -> Result<Vec<T>, D::Error> {
    Ok(T::unpack(&serde_bytes::ByteBuf::deserialize(source)?))
}
