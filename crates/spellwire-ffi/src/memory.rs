//! Reading and writing the caller's memory.

use std::ffi::{CStr, c_char, c_void};
use std::fmt::Display;
use std::mem::MaybeUninit;
use std::{ptr, slice};

use crate::{Failure, Fallible, SwStatus};

/// A truth value: 0 is false, and all else is true.
pub type SwBool = u32;

/// The caller's array, for a function to fill. `SW_BUFFER(array)` makes one.
///
/// If it is too short, the function sets `count` to what is needed and gives
/// `SW_STATUS_SHORT_BUFFER`. Text needs room for a zero at its end, which `count` includes only then.
#[repr(C)]
#[derive(Debug)]
pub struct SwBuffer {
    /// The first item. It may be null if the capacity is 0.
    pub items: *mut c_void,
    /// The size of one item as the caller knows it, so that a later release can add fields.
    pub item_size: usize,
    /// How many items there is room for.
    pub capacity: usize,
    /// How many items were written.
    pub count: usize,
}

#[cold]
fn null(what: &str) -> Failure {
    SwStatus::Null.because(format_args!("`{what}` is null"))
}

#[inline]
pub(crate) unsafe fn required<'a, T>(pointer: *const T, what: &str) -> Fallible<&'a T> {
    pointer.as_ref().ok_or_else(|| null(what))
}

/// A place for a result. Take it before acting, so that a null changes nothing.
#[inline]
pub(crate) unsafe fn place<'a, T>(pointer: *mut T, what: &str) -> Fallible<&'a mut MaybeUninit<T>> {
    pointer
        .cast::<MaybeUninit<T>>()
        .as_mut()
        .ok_or_else(|| null(what))
}

/// Writes a result that the caller may not want.
#[inline]
pub(crate) unsafe fn offer<T>(pointer: *mut T, value: T) -> Fallible {
    if !pointer.is_null() {
        pointer.write(value);
    }
    Ok(())
}

/// Writes the answer to a question.
#[inline]
pub(crate) unsafe fn answer<T>(pointer: *mut T, value: T) -> Fallible {
    place(pointer, "out")?.write(value);
    Ok(())
}

/// Makes a handle. The caller's pointer is null if that fails.
pub(crate) unsafe fn create<T>(out: *mut *mut T, make: impl FnOnce() -> Fallible<T>) -> Fallible {
    let out = place(out, "out")?.write(ptr::null_mut());
    *out = Box::into_raw(Box::new(make()?));
    Ok(())
}

/// Frees a handle if `check` allows, and clears the caller's pointer so that a second call is harmless.
pub(crate) unsafe fn destroy<T>(
    handle: *mut *mut T,
    check: impl FnOnce(&T) -> Fallible,
) -> Fallible {
    if handle.is_null() || (*handle).is_null() {
        return Ok(());
    }
    check(&**handle)?;
    drop(Box::from_raw(handle.replace(ptr::null_mut())));
    Ok(())
}

pub(crate) unsafe fn array<'a, T>(first: *const T, count: usize, what: &str) -> Fallible<&'a [T]> {
    if count == 0 {
        Ok(&[])
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err(SwStatus::Invalid.because(format_args!("`{what}` cannot have {count} items")))
    } else if first.is_null() {
        Err(null(what))
    } else {
        Ok(slice::from_raw_parts(first, count))
    }
}

pub(crate) unsafe fn bytes<'a>(
    first: *const c_void,
    length: usize,
    what: &str,
) -> Fallible<&'a [u8]> {
    array(first.cast(), length, what)
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, what: &str) -> Fallible<&'a str> {
    optional_text(pointer, what)?.ok_or_else(|| null(what))
}

pub(crate) unsafe fn optional_text<'a>(
    pointer: *const c_char,
    what: &str,
) -> Fallible<Option<&'a str>> {
    let text = (!pointer.is_null()).then(|| CStr::from_ptr(pointer).to_str());
    text.transpose()
        .map_err(|error| SwStatus::NotUtf8.because(format_args!("`{what}` is not UTF-8: {error}")))
}

/// No struct will grow past this, so a larger size was never set.
const LARGEST_STRUCT: usize = 4096;

/// Every struct still has its first size. One that grows must go on accepting that here.
fn check_size<T>(size: usize, what: &str) -> Fallible {
    if (size_of::<T>()..=LARGEST_STRUCT).contains(&size) {
        return Ok(());
    }
    let right = size_of::<T>();
    Err(SwStatus::Invalid.because(format_args!(
        "the size of `{what}` is given as {size}, not {right}"
    )))
}

/// Reads a struct whose first field is its size. A later header's fields must be left at zero.
#[inline]
pub(crate) unsafe fn optional_struct<'a, T>(
    pointer: *const T,
    what: &str,
) -> Fallible<Option<&'a T>> {
    if pointer.is_null() {
        return Ok(None);
    }
    let size = pointer.cast::<usize>().read();
    if size != size_of::<T>() {
        check_size::<T>(size, what)?;
        let later = slice::from_raw_parts(pointer.add(1).cast::<u8>(), size - size_of::<T>());
        if later.iter().any(|&byte| byte != 0) {
            let cause = format_args!("`{what}` sets a field that this older library does not have");
            return Err(SwStatus::Invalid.because(cause));
        }
    }
    Ok(Some(&*pointer))
}

#[inline]
pub(crate) unsafe fn required_struct<'a, T>(pointer: *const T, what: &str) -> Fallible<&'a T> {
    optional_struct(pointer, what)?.ok_or_else(|| null(what))
}

#[inline]
unsafe fn write_padded<T>(to: *mut T, size: usize, value: T) {
    to.write_unaligned(value);
    if size > size_of::<T>() {
        to.add(1).cast::<u8>().write_bytes(0, size - size_of::<T>());
    }
}

/// Writes a struct that may grow. The fields that this library lacks are zero.
pub(crate) unsafe fn answer_struct<T>(out: *mut T, size: usize, value: T) -> Fallible {
    place(out, "out")?;
    check_size::<T>(size, "out")?;
    write_padded(out, size, value);
    Ok(())
}

impl SwBuffer {
    unsafe fn open<'a, T>(buffer: *mut Self) -> Fallible<&'a mut Self> {
        let buffer = buffer.as_mut().ok_or_else(|| null("buffer"))?;
        buffer.count = 0;
        if buffer.items.is_null() && buffer.capacity > 0 {
            return Err(null("buffer.items"));
        }
        // Only structs grow: numbers must be just as wide.
        if size_of::<T>() <= size_of::<u64>() && buffer.item_size != size_of::<T>() {
            let (given, right) = (buffer.item_size, size_of::<T>());
            let cause = format_args!("the buffer's items have {given} bytes, not {right}");
            return Err(SwStatus::Invalid.because(cause));
        }
        check_size::<T>(buffer.item_size, "buffer.items")?;
        Ok(buffer)
    }

    fn settle(&mut self, needed: usize) -> Fallible {
        self.count = needed;
        if needed <= self.capacity {
            return Ok(());
        }
        let cause = format_args!(
            "the buffer holds {} items, and {needed} are needed",
            self.capacity
        );
        Err(SwStatus::ShortBuffer.because(cause))
    }
}

#[inline]
pub(crate) unsafe fn fill<T>(
    buffer: *mut SwBuffer,
    items: impl IntoIterator<Item = T>,
) -> Fallible {
    let buffer = SwBuffer::open::<T>(buffer)?;
    let (first, size, capacity) = (buffer.items, buffer.item_size, buffer.capacity);
    let (mut items, mut count) = (items.into_iter(), 0);
    for item in items.by_ref().take(capacity) {
        write_padded(first.byte_add(count * size).cast(), size, item);
        count += 1;
    }
    buffer.settle(count + if count == capacity { items.count() } else { 0 })
}

pub(crate) unsafe fn fill_bytes(buffer: *mut SwBuffer, bytes: &[u8]) -> Fallible {
    let buffer = SwBuffer::open::<u8>(buffer)?;
    buffer.settle(bytes.len())?;
    if !bytes.is_empty() {
        ptr::copy_nonoverlapping(bytes.as_ptr(), buffer.items.cast(), bytes.len());
    }
    Ok(())
}

pub(crate) unsafe fn fill_text(buffer: *mut SwBuffer, text: impl Display) -> Fallible {
    fill_bytes(buffer, format!("{text}\0").as_bytes())?;
    (*buffer).count -= 1;
    Ok(())
}

/// The variant of one of our enums that a caller's number stands for.
pub(crate) fn choice<T: Copy>(number: u32, all: &[T], what: &str) -> Fallible<T> {
    let found = all.get(number as usize).copied();
    found.ok_or_else(|| SwStatus::Invalid.because(format_args!("{number} is no {what}")))
}
