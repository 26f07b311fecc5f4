//! The system's allocator, with a request for huge pages under each large block.
//!
//! A solver reads its tables in no order, and with small pages it also waits for their addresses.
//! Most Linux systems give huge pages only to a program that asks.

#![cfg(target_os = "linux")]

use std::alloc::{GlobalAlloc, Layout, System};

/// A huge page of 2 MiB is resident as a whole, so under a smaller block it would waste too much.
const LARGE: usize = 8 << 20;

pub struct HugePages;

// SAFETY: every call goes to `System` unchanged, and advice changes no memory's contents.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { advised(System.alloc(layout), layout.size()) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { advised(System.alloc_zeroed(layout), layout.size()) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe { advised(System.realloc(block, layout, size), size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

/// The advice covers the block's whole mapping, since one that it split could only grow by a copy.
///
/// # Safety
///
/// `block` is null, or `System` has just given it.
#[inline]
unsafe fn advised(block: *mut u8, size: usize) -> *mut u8 {
    if size >= LARGE && !block.is_null() {
        // SAFETY: `System` allocates with malloc, and these pages all hold some of the block.
        unsafe {
            let before = block.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let length = before + libc::malloc_usable_size(block.cast());
            libc::madvise(block.wrapping_sub(before).cast(), length, libc::MADV_HUGEPAGE);
        }
    }
    block
}
