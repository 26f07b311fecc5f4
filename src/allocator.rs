//! The system allocator, asking for huge pages on large blocks.
//!
//! A large solve touches hundreds of megabytes once, at random. With 4 KiB pages much of its time
//! goes to page faults and address translation; `docs/performance.md` has the measured gain.

use std::alloc::{GlobalAlloc, Layout, System};

use rustix::mm::{Advice, madvise};

const HUGE_PAGE: usize = 2 << 20;

pub struct HugePages;

fn advised(block: *mut u8, size: usize) -> *mut u8 {
    if size >= HUGE_PAGE && !block.is_null() {
        // Whole pages, so that a block with a mapping of its own stays one mapping and can grow in place.
        let before = block.addr() % rustix::param::page_size();
        // SAFETY: each page of the range holds part of the block, so it is mapped, and this advice
        // changes neither contents nor access. Failing only leaves the pages small.
        let _ = unsafe {
            madvise(block.wrapping_sub(before).cast(), before + size, Advice::LinuxHugepage)
        };
    }
    block
}

// SAFETY: every call goes to `System` unchanged, and its result comes back unchanged.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advised(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
