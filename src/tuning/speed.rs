//! Tunables that show only on the clock and in the use of memory.

use std::time::Duration;

use super::TILE;

// Shortcuts

/// Up to this size a copy may not be worth a plan.
pub const SHORTCUT_COPY_BYTES: usize = 64 * 1024;
/// Fewer bytes are copied in less time than it takes to arrange to share them.
pub const LEAST_SHARED_BYTES: usize = 4096;
/// Up to this many elements, writing them twice costs less than a plan.
pub const SHORTCUT_STORE_ELEMENTS: usize = 4 * TILE;
/// Up to here a plan could not use a second thread either.
pub const SHORTCUT_WORK: usize = 32 * 1024;
/// Up to this much work, passing every term of a formula through the cache costs less than a plan.
pub const SHORTCUT_FORMULA_WORK: usize = 4 * TILE;
/// A product of this many terms takes about as long as a kernel on one tile.
pub const SHORTCUT_PRODUCT_TERMS: usize = 4096;

// Checks of integers

/// Fewer elements are scanned in less time than it takes to bound them.
pub const LEAST_BOUNDED_ELEMENTS: usize = 1 << 18;
/// Bounds come from scanning the operands that are at least so many times smaller than their expression.
pub const LEAST_BROADCAST_FACTOR: usize = 32;

// Strips and stores

/// Short enough for the intermediate results of a plan to stay in the first-level cache.
pub const STRIP_BYTES: usize = 4096;
/// So few stages leave room in the cache for strips of twice the length, which cost less to set up.
pub const FEW_STAGES: usize = 3;
/// Large enough that finding a tile's inputs costs little, and small enough that gathered ones stay in cache.
pub const STORE_TILE_BYTES: usize = 16 * 1024;
/// Where nothing has to be gathered, a tile takes this much of a long row.
pub const STORE_RUN_BYTES: usize = 128 * 1024;
/// Rows of this length are computed where they lie, one at a time. Shorter ones are gathered into a tile.
pub const LEAST_ROW_BYTES: usize = 768;
/// The ends of a row cannot be streamed, so it must be longer for that.
pub const LEAST_STREAMED_ROW_BYTES: usize = 4096;
/// A tile that is read crosswise needs long runs in both directions, and fits the second-level cache.
pub const CROSSWISE_TILE_BYTES: usize = 256 * 1024;
/// A destination this large would only push the inputs out of the cache.
pub const STREAMED_BYTES: usize = 12 << 20;
/// New memory is not in cache to begin with, since the collector frees it many megabytes later. A smaller
/// result is still better left in cache, for whatever reads it next.
pub const NEW_STREAMED_BYTES: usize = 1 << 20;
pub const COLD_PIECE_BYTES: usize = 2048;
/// A costlier kernel leaves the processor time to fetch its output unasked.
pub const MOST_COST_FOR_PREFETCH: usize = 2;

// Bands of rows

/// A band's input, its passing terms and its result should all fit the second-level cache.
pub const BAND_BYTES: usize = 128 * 1024;
/// A smaller array stays in cache from one whole pass to the next.
pub const LEAST_BANDED_BYTES: usize = 4 * BAND_BYTES;

// Prefetching

/// A larger input cannot be in a near cache already.
pub const MOST_CACHED_BYTES: usize = 2 << 20;
/// How far ahead a straight request lies.
pub const PREFETCH_DISTANCE: usize = 4096;
/// Less than this may well lie in the last-level cache, from which it comes faster straight.
pub const LEAST_BYTES_ACROSS: usize = 24 << 20;
pub const PAGES_AT_ONCE: usize = 8;
/// More requests than this in a row stall the loop that makes them.
pub const PREFETCH_BURST: usize = 2048;
/// How much of each row of a band is folded between two requests for the next band.
pub const BAND_PIECE_BYTES: usize = 512;

// Decompositions

/// The least work of one matrix that pays for each thread that shares it.
pub const WORK_PER_THREAD_IN_A_MATRIX: usize = 16 << 20;
/// A matrix that takes longer is no task, since it would keep the host from its interrupts.
pub const MOST_WORK_IN_A_MATRIX_TASK: usize = 64 << 20;
/// What the least of matrices costs, in allocations and calls.
pub const LEAST_WORK_IN_A_MATRIX: usize = 512;

// Reductions

/// Short lanes are transposed so many at a time, which keeps them and their results in the first-level cache.
pub const LANES_TRANSPOSED: usize = 256;
/// Partial results are merged after this many tasks, which bounds their memory.
pub const TASKS_AT_ONCE: usize = 4096;
/// From this many results in a tile, a task takes several chunks, within the two bounds below.
pub const WIDE_RESULT: usize = 256;
pub const TASKS_PER_THREAD: usize = 4;
pub const MOST_TASK_WORK: usize = 4 << 20;

// Matrix products

/// A product of fewer terms is done before vectors are set up.
pub const LEAST_PANEL_TERMS: usize = 64;
/// A factor that is spread over more than this falls out of the first-level cache, and one over much more
/// is slow to read across even once.
pub const NEAR_FACTOR_BYTES: usize = 32 << 10;
pub const FAR_FACTOR_BYTES: usize = 512 << 10;
/// So many rows repay the copying of a panel that is not near, or of one that is far.
pub const ROWS_TO_PACK_FOR: usize = 48;
pub const ROWS_TO_PACK_FAR_FOR: usize = 12;
/// So many panels repay the copying of a transposed factor, even of one that is near.
pub const PANELS_TO_PACK_FOR: usize = 6;
/// The most rows of a transposed factor that are copied at a time.
pub const PACKED_ROWS: usize = 264;
/// In rows up to this long, adding up the places of a vector is much of a dot product's work.
pub const SHORT_DOT_BYTES: usize = 1024;
/// `gemm` keeps its lead over the dot products of a small output down to rows of this length.
pub const SHORT_FUSED_DOT_BYTES: usize = 256;
/// A product no deeper than this is bound by its output, of which so many rows are written side by side.
pub const SHALLOW_DEPTH: usize = 16;
pub const SHALLOW_ROWS: usize = 24;
/// The columns of a shallow product that stay in the first-level cache from row to row.
pub const SHALLOW_COLUMNS: usize = 256;
/// Half floats are widened about so many at a time, and used from the first-level cache. A factor of a few such
/// pieces is widened whole.
pub const WIDENED_PIECE: usize = 4096;
pub const MOST_WIDENED_WHOLE: usize = 16 * WIDENED_PIECE;
/// Below this length, adding up the lanes of a dot product of bytes costs more than widening them saves.
pub const SHORTEST_BYTE_DOT: usize = 32;

// Sparse matrices

/// Work that cannot be cut into tasks pauses for interrupts after so many entries.
pub const ENTRIES_PER_TURN: usize = 1 << 19;
/// With fewer entries of each old line, a thread that fills new lines would spend its time looking for them.
pub const LEAST_ENTRIES_PER_BAND: usize = 4;

// Fourier transforms

/// A task takes so much of lanes that lie in rows.
pub const LANE_TILE_BYTES: usize = 64 << 10;
/// Bounds on the cache of plans. A larger plan is made again for each call.
pub const MOST_TRANSFORM_PLANS: usize = 64;
pub const MOST_TRANSFORM_PLAN_BYTES: usize = 64 << 20;

// Searching

/// So many searches go down the levels together, and their reads of memory overlap.
pub const SEARCHES_AT_ONCE: usize = 32;
/// About how many elements can be converted in the time of one search that converts as it reads.
pub const CONVERSIONS_PER_SEARCH: usize = 512;
/// The bins of so many values are found at a time: enough to share out, and few enough to stay in cache.
pub const PLACED_AT_ONCE: usize = 64 * 1024;
/// Beyond this many, keeping a shortlist in order is no short task, and the lanes are sorted instead.
pub const LONGEST_SHORTLIST: usize = 4096;

// The pool of memory

/// Faulting in this much takes longer than the collector does to hand back what it has found dead.
pub const WORTH_A_SWEEP: usize = 4 << 20;
/// A thread keeps freed blocks of up to this size for itself, so that they need no lock.
pub const LARGEST_LOCAL_BLOCK: usize = 32 << 10;
/// It takes this much at a time from the pool, and hands all back when it has more than the second.
pub const LOCAL_REFILL_BYTES: usize = 64 << 10;
pub const MOST_LOCAL_BYTES: usize = 512 << 10;
/// New small blocks are made this much at a time, and no more than so many.
pub const SMALL_BATCH_BYTES: usize = 128 << 10;
pub const MOST_IN_A_BATCH: usize = 64;
/// Once this much has been released to the C library, it is asked to hand its free pages to the system.
pub const WORTH_A_TRIM: usize = 4 << 20;
/// More small blocks than a collection frees would only keep the reaper busy, with the pool locked.
pub const MOST_ON_A_SHELF: usize = 128 << 10;
/// A block that stays unused for a whole tick goes back to the system.
pub const POOL_TICK: Duration = Duration::from_secs(1);

// Collections

pub const DEFAULT_ALLOWANCE: usize = 384 << 20;
/// The results between two collections of a small heap, which a last-level cache should hold.
pub const LEAST_BYTES_BETWEEN: usize = 8 << 20;
/// For each nanosecond that a collection takes, so many bytes of results come before the next. Writing them takes
/// several times as long as that.
pub const BYTES_PER_NANOSECOND: usize = 32;
/// A collection may promote the latest result, which then needs a full one. So several come between two.
pub const LEAST_BLOCKS_BETWEEN: usize = 3;

// Threads

/// The least work, in additions of one element, that pays for waking a thread.
pub const WORK_PER_THREAD: usize = 48 * 1024;
/// Taking the host's lock back from a busy thread costs a whole time slice of 100 ms, so a job keeps
/// the lock until it has proved long.
pub const TIME_BEFORE_UNLOCKING: Duration = Duration::from_millis(20);
/// How often a caller that waits for a detached job looks whether the host wants it back.
pub const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(10);
/// A detached job runs code of other crates, which expects the stack of an ordinary thread.
pub const DETACHED_STACK_BYTES: usize = 4 << 20;
/// How long a job that found workers busy goes on before it looks for them again.
pub const TIME_BEFORE_RECRUITING: Duration = Duration::from_millis(20);
/// The last tasks usually end sooner than a sleeping caller would wake.
pub const CALLER_SPIN: Duration = Duration::from_micros(200);
/// The longest that a worker watches for the next job. It outlasts a minor collection of a small heap.
pub const WORKER_LINGER: Duration = Duration::from_micros(250);
/// A burst of jobs ends in a watch in vain, so it must be this many times as long as the watch.
pub const BURST_PER_LINGER: u32 = 8;
/// Waking a worker for a shorter burst would add much to its processor time, and save little on the clock.
pub const SHORT_BURST: Duration = Duration::from_micros(500);
/// A job of twice this work is no short burst itself.
pub const WORK_PER_THREAD_IN_SHORT_BURST: usize = 8 * WORK_PER_THREAD;
/// A watching worker lets other threads have its core after this many looks.
pub const LOOKS_BEFORE_YIELDING: usize = 128;

/// The products in one task of a direct convolution.
pub const CONVOLVED_PER_TASK: usize = 1 << 20;
