//! The crate through its public interface. The program's own tests kill, shard and extend runs.

mod formats;
mod generations;
