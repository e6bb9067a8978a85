# frozen_string_literal: true

topic "Linear algebra", "x"

section "Routines", on: :rumo, private: true

op "apply_routine",
   sig: "(Symbol routine, *NArray operands, ?lower: boolish, ?transposed: boolish, ?permute: boolish, " \
        "?scale: boolish, ?cutoff: Numeric?, ?subdiagonals: Integer?) -> Array[untyped]",
   rust: "linalg::apply", doc: "Runs a routine of the decompositions on each matrix of a stack."
