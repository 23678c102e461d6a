//! Checks the pointers that C hands over, as far as they can be checked.

use std::mem::MaybeUninit;

use crate::status::Refusal;

pub(crate) fn is_null(name: &str) -> Refusal {
    Refusal::invalid(format!("`{name}` is NULL"))
}

/// `items` is null, or points to `count` items that stay as they are for `'a`.
#[inline]
pub(crate) unsafe fn slice<'a, T>(
    name: &str,
    items: *const T,
    count: usize,
) -> Result<&'a [T], Refusal> {
    match count {
        0 => Ok(&[]),
        _ if items.is_null() => Err(is_null(name)),
        // Most likely a -1.
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(Refusal::invalid(format!("`{name}` cannot have a length of {count}")))
        }
        // SAFETY: it is neither null nor too long, and the caller vouches for the rest.
        _ => Ok(unsafe { std::slice::from_raw_parts(items, count) }),
    }
}

/// `place` is null, or points to room for a `T` that nothing else uses for `'a`.
#[inline]
pub(crate) unsafe fn output<'a, T>(
    name: &str,
    place: *mut T,
) -> Result<&'a mut MaybeUninit<T>, Refusal> {
    // SAFETY: the caller vouches for the room, and `MaybeUninit` asks nothing of its content.
    unsafe { place.cast::<MaybeUninit<T>>().as_mut() }.ok_or_else(|| is_null(name))
}
