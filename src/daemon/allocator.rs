//! Making the allocator give freed memory back to the system.

/// Left to itself, glibc learns to keep up to 64 MB for each thread, beyond the reach of `malloc_trim`.
pub fn limit_hoarding() {
    #[cfg(target_env = "gnu")]
    for threshold in [libc::M_MMAP_THRESHOLD, libc::M_TRIM_THRESHOLD] {
        // SAFETY: mallopt only sets a number, under the allocator's own lock.
        unsafe { libc::mallopt(threshold, 2 << 20) };
    }
}

/// glibc keeps what a thread has freed for that thread's later use, unless it is asked not to.
pub fn return_freed_memory() {
    // SAFETY: malloc_trim touches only free memory, and may be called from any thread.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::malloc_trim(0);
    }
}
