//! Asking for memory before the work that needs it, since a request that is denied aborts the process.

/// Whether the system can spare so many more bytes, and the addresses for so many more threads. The
/// memory is not touched.
pub fn has_room(bytes: usize, threads: usize) -> bool {
    const STACK: usize = 2 << 20;
    /// What glibc reserves for each new thread's heap, up to eight for each core.
    const ARENA: usize = if cfg!(target_env = "gnu") && cfg!(unix) { 64 << 20 } else { 0 };

    // Counting the cores reads files, and a fit asks often.
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let arenas = if threads == 0 { 0 } else { 8 * cores() };
    let of_threads = (0..threads).map(|thread| STACK + if thread < arenas { ARENA } else { 0 });
    let reserve = |bytes| {
        let mut block = Vec::<u8>::new();
        block.try_reserve_exact(bytes).map(|()| block)
    };
    let blocks: Result<Vec<_>, _> = of_threads.chain([bytes]).map(reserve).collect();
    // The compiler may otherwise drop the requests and assume that they were granted.
    std::hint::black_box(blocks).is_ok()
}
