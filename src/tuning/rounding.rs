//! Tunables that decide the order in which floats are added. Changing one can change the last bits of results, so
//! none may depend on the number of threads.

// Reductions and scans

/// The elements in the smallest tile of a reduction.
pub const TILE: usize = 2048;
/// The least number in a tile that has few results.
pub const LONG_TILE: usize = 4 * TILE;
/// The work that a task should hold: enough to hide its set-up, little enough to share out evenly.
pub const WORK_PER_TASK: usize = 32 * 1024;
/// Below this size a tile costs more to set up than to gather from scattered memory.
pub const SMALLEST_GOOD_TILE: usize = 256;
pub const MOST_COLUMNS_OF_LONG_TILE: usize = 1024;
/// A job is cut into about this many chunks, or more if they would be too long.
pub const CHUNKS_PER_JOB: usize = 64;
/// A chunk stays short enough for interrupts to be answered, even under the costliest plan.
pub const MOST_CHUNK_BYTES: usize = 1 << 20;
/// An axis shorter than this leaves vectors mostly empty, so the tile is transposed to use the other one.
pub const SHORT_AXIS: usize = 32;
/// Lanes this long are computed one at a time. A row or column that is broadcast is then read where it lies.
pub const LONG_LANE: usize = 512;
/// The most additions that follow one another before sums are combined in pairs.
pub const MOST_SEQUENTIAL_ADDITIONS: usize = 128;
/// Independent partial results, enough to fill several vectors and hide the latency of each step.
pub const PARTIAL_RESULTS: usize = 32;

// Matrix products

/// Up to here a second thread would not repay its waking.
pub const MOST_UNDIVIDED_WORK: usize = 192 << 10;
/// Up to this many rows or columns, a factor is used like a few vectors: the other is read where it
/// lies, since packing it would cost more than the arithmetic.
pub const FEW_VECTORS: usize = 4;
/// A large factor of narrow integers is widened so many elements at a time.
pub const WIDENED_SLAB: usize = 256 << 10;
/// Below this many terms, `gemm` spends much of its time on allocating and packing.
pub const LEAST_GEMM_TERMS: usize = 8000;
/// With fewer tiles than this, the inner dimension is shared among tasks too.
pub const ENOUGH_PRODUCT_TASKS: usize = 64;
/// The most elements to spend on the partial products of such tasks.
pub const MOST_PARTIAL_PRODUCTS: usize = 1 << 20;
/// From this many rows and columns on, a matrix times its own transpose is computed as a triangle and mirrored.
pub const LEAST_SYMMETRIC_SIDE: usize = 128;
/// Terms that a strip adds in sequence before it starts afresh, which limits rounding errors.
pub const STRIP_DEPTH: usize = 256;

// Sparse matrices

/// A plan runs on so many entries at a time.
pub const ENTRIES_PER_TILE: usize = 2048;
/// A task takes about this many entries, or fewer if each adds to several totals.
pub const ENTRIES_PER_TASK: usize = 8 * ENTRIES_PER_TILE;
/// With fewer, the totals that tasks hand on would take more memory than the matrix.
pub const LEAST_ENTRIES_PER_TASK: usize = 512;
/// The most sets of totals among which entries are shared when any entry may add to any total.
pub const MOST_SCATTERED_PARTS: usize = 32;
/// A product with up to so many columns is scattered. For more, compressing the other axis first costs less.
pub const MOST_SCATTERED_COLUMNS: usize = 64;

// Fourier transforms

/// A longer complex transform falls out of the second-level cache, and is split into short ones.
pub const LONGEST_SHORT_TRANSFORM: usize = 32 * 1024;
/// The twiddle factors of such a split are products from two tables, of which one has this length.
pub const FINE_TWIDDLES: usize = 64;

/// A direct convolution adds up the products with so many taps, and then adds that to the result.
pub const TAPS_PER_PASS: usize = 4096;

/// What a convolution by transforms costs in products of a direct one: to begin, and for each of n log₂ n steps.
pub const SPECTRAL_CONVOLUTION_SETUP: f64 = 100_000.0;
pub const SPECTRAL_CONVOLUTION_STEP: f64 = 16.0;
