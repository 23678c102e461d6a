//! The native methods of `Native.java`.
//!
//! A call back into the JVM, to read an array or make a string, costs more than splitting a URL. So arguments and
//! answers pass through a direct buffer, and a call has only numbers.

#![allow(unsafe_code, reason = "Java passes addresses")]

mod answer;
mod operations;

use jni_sys::{JNIEnv, jclass, jint, jlong, jobject};
use urlslice_native::{Failure, without_panic};

use crate::answer::Answer;
use crate::operations::{OPERATIONS, Plan, Request};

/// Runs an operation, and gives the length of its answer. If that exceeds the room, the answer is unfinished.
///
/// The buffer starts with the two arguments, whose lengths are -1 for null. The answer follows them.
///
/// # Safety
/// `plan` is 0, or an address from the first operation that has not been freed. The `capacity` bytes at `buffer` are
/// initialised, and nothing else uses them meanwhile.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn Java_urlslice_internal_Native_call(
    _: *mut JNIEnv,
    _: jclass,
    operation: jint,
    plan: jlong,
    buffer: jlong,
    capacity: jint,
    first: jint,
    second: jint,
) -> jlong {
    // SAFETY: the caller vouches for both addresses.
    let (plan, buffer) = unsafe {
        let start = std::ptr::with_exposed_provenance_mut(buffer as usize);
        (
            std::ptr::with_exposed_provenance::<Plan>(plan as usize).as_ref(),
            std::slice::from_raw_parts_mut(start, capacity as usize),
        )
    };
    let Some((first, rest)) = argument(buffer, first) else { return jlong::MAX };
    let Some((second, room)) = argument(rest, second) else { return jlong::MAX };
    let (request, mut answer) =
        (Request { plan, first, second }, Answer::new(first.unwrap_or_default(), room));
    if let Err(failure) =
        without_panic::<_, Failure>(|| OPERATIONS[operation as usize](&request, &mut answer))
    {
        answer.failure(&failure);
    }
    answer.len() as jlong
}

/// The argument at the buffer's start and what follows it, if it fits.
fn argument(buffer: &mut [u8], length: jint) -> Option<(Option<&[u8]>, &mut [u8])> {
    let (bytes, rest) = buffer.split_at_mut_checked(length.max(0) as usize)?;
    Some(((length >= 0).then_some(&*bytes), rest))
}

/// Frees a plan.
///
/// # Safety
/// It is an address from the first operation, and is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn Java_urlslice_internal_Native_free(
    _: *mut JNIEnv,
    _: jclass,
    plan: jlong,
) {
    // SAFETY: the caller gives the box up.
    drop(unsafe { Box::<Plan>::from_raw(std::ptr::with_exposed_provenance_mut(plan as usize)) });
}

/// The address of a direct buffer.
///
/// # Safety
/// The arguments are the JVM's.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn Java_urlslice_internal_Native_address(
    env: *mut JNIEnv,
    _: jclass,
    buffer: jobject,
) -> jlong {
    // SAFETY: every JVM since 1.4 has this function.
    unsafe { ((**env).v1_4.GetDirectBufferAddress)(env, buffer) }.expose_provenance() as jlong
}
