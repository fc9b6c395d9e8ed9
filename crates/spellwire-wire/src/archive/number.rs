//! The encodings of integers and reals.

use super::Archive;
use crate::WireError;

/// The most steps from zero that a quantized value may lie; beyond it an `f64` skips integers.
const MAX_STEPS: f64 = (1u64 << 53) as f64;
/// Whole numbers and hundredths are shorter than an `f32` below this.
const SHORT: f64 = (1u64 << 27) as f64;

pub(super) fn zigzag(value: i64) -> u64 {
    ((value << 1) ^ (value >> 63)) as u64
}

pub(super) fn unzigzag(value: u64) -> i64 {
    (value >> 1) as i64 ^ -((value & 1) as i64)
}

/// Groups of `width` bits, lowest first, each followed by a bit that says whether more follow.
#[inline]
pub(super) fn grouped<A, T>(archive: &mut A, value: &mut T, width: u32) -> Result<(), WireError>
where
    A: Archive,
    T: Copy + Into<u64> + TryFrom<u64>,
{
    if !A::READING {
        return match (*value).into() {
            mut only if only >> width == 0 => archive.bits(&mut only, width + 1),
            long => write_groups(archive, long, width),
        };
    }
    *value = T::try_from(read_groups(archive, width)?).map_err(|_| WireError::OutOfRange)?;
    Ok(())
}

#[inline]
fn write_groups(archive: &mut impl Archive, mut rest: u64, width: u32) -> Result<(), WireError> {
    let (more, mut word, mut count) = (1 << width, 0, 0);
    while rest >= more {
        word |= (rest % more + more) << count;
        (rest, count) = (rest >> width, count + width + 1);
        if count + width >= u64::BITS {
            archive.bits(&mut word, count)?;
            (word, count) = (0, 0);
        }
    }
    archive.bits(&mut (word | rest << count), count + width + 1)
}

#[inline(always)]
fn read_groups(archive: &mut impl Archive, width: u32) -> Result<u64, WireError> {
    let (more, mut total, mut shift) = (1 << width, 0, 0);
    while shift < u64::BITS {
        let mut group = 0;
        archive.bits(&mut group, width + 1)?;
        let digits = group % more;
        if digits << shift >> shift != digits {
            break;
        }
        total |= digits << shift;
        if group == 0 && shift > 0 {
            return Err(WireError::Invalid("a number is padded with a zero group"));
        } else if group < more {
            return Ok(total);
        }
        shift += width;
    }
    Err(WireError::OutOfRange)
}

/// Two bits choose the shortest form that gives `value` back bit for bit.
pub(super) fn exact<A: Archive>(archive: &mut A, value: &mut f64) -> Result<(), WireError> {
    const WHOLE: u64 = 0;
    const HUNDREDTHS: u64 = 1;
    const SINGLE: u64 = 2;
    const DOUBLE: u64 = 3;

    let scaled = |scale: f64| {
        let count = nearest(*value * scale);
        let exact = (count as f64 / scale).to_bits() == value.to_bits();
        (exact && (count as f64).abs() < SHORT).then(|| zigzag(count))
    };
    let (mut form, mut payload) = if A::READING {
        (WHOLE, 0)
    } else if let Some(count) = scaled(1.0) {
        (WHOLE, count)
    } else if let Some(count) = scaled(100.0) {
        (HUNDREDTHS, count)
    } else if f64::from(*value as f32) == *value {
        (SINGLE, u64::from((*value as f32).to_bits()))
    } else {
        (DOUBLE, value.to_bits())
    };
    archive.bits(&mut form, 2)?;
    match form {
        WHOLE | HUNDREDTHS => archive.varint(&mut payload)?,
        SINGLE => archive.bits(&mut payload, 32)?,
        _ => archive.bits(&mut payload, 64)?,
    }
    *value = match form {
        WHOLE => unzigzag(payload) as f64,
        HUNDREDTHS => unzigzag(payload) as f64 / 100.0,
        SINGLE => f64::from(f32::from_bits(payload as u32)),
        _ => f64::from_bits(payload),
    };
    Ok(())
}

pub(super) fn quantized<A: Archive>(
    archive: &mut A,
    value: &mut f64,
    step: f64,
) -> Result<(), WireError> {
    let mut count = if A::READING {
        0
    } else {
        to_steps(*value, step)?
    };
    archive.varint(&mut count)?;
    if A::READING {
        *value = from_steps(count, step)?;
    }
    Ok(())
}

pub(super) fn vector<A: Archive>(
    archive: &mut A,
    value: &mut [f64; 3],
    step: f64,
) -> Result<(), WireError> {
    let mut counts = [0; 3];
    if !A::READING {
        for (count, &part) in counts.iter_mut().zip(&*value) {
            *count = to_steps(part, step)?;
        }
    }
    let mut width = u64::BITS - (counts[0] | counts[1] | counts[2]).leading_zeros();
    archive.below(&mut width, 56)?;
    for (mut count, part) in counts.into_iter().zip(value) {
        archive.bits(&mut count, width)?;
        if A::READING {
            *part = from_steps(count, step)?;
        }
    }
    Ok(())
}

/// Rounds halves away from zero, without a call into a maths library.
fn nearest(value: f64) -> i64 {
    (value + 0.5f64.copysign(value)) as i64
}

fn to_steps(value: f64, step: f64) -> Result<u64, WireError> {
    let count = value / step;
    if count.abs() <= MAX_STEPS {
        Ok(zigzag(nearest(count)))
    } else {
        Err(WireError::OutOfRange)
    }
}

fn from_steps(folded: u64, step: f64) -> Result<f64, WireError> {
    let count = unzigzag(folded) as f64;
    if count.abs() > MAX_STEPS {
        return Err(WireError::OutOfRange);
    }
    // Three tenths is 3 / 10, not 3 × 0.1, which ends in …04.
    let per_unit = 1.0 / step;
    Ok(if per_unit == nearest(per_unit) as f64 {
        count / per_unit
    } else {
        count * step
    })
}
