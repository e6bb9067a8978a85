//! Indexing by NumPy's rules, and the routines that Numo lacks.
