// Operations on $T. All wrap around, by way of the unsigned $BITS, and none can trap.

FUNCTION $T add_$T($T x, $T y) { return ($T)(($BITS)x + ($BITS)y); }
FUNCTION $T sub_$T($T x, $T y) { return ($T)(($BITS)x - ($BITS)y); }
FUNCTION $T mul_$T($T x, $T y) { return ($T)(($BITS)x * ($BITS)y); }
FUNCTION $T neg_$T($T x) { return sub_$T(0, x); }
FUNCTION $T square_$T($T x) { return mul_$T(x, x); }
FUNCTION $T abs_$T($T x) { return x < 0 ? neg_$T(x) : x; }
FUNCTION $T sign_$T($T x) { return ($T)((x > 0) - (x < 0)); }
FUNCTION $T min_$T($T x, $T y) { return y < x ? y : x; }
FUNCTION $T max_$T($T x, $T y) { return y > x ? y : x; }
FUNCTION $T minornan_$T($T x, $T y) { return min_$T(x, y); }
FUNCTION $T maxornan_$T($T x, $T y) { return max_$T(x, y); }
FUNCTION $T atmost_$T($T x, $T y) { return min_$T(x, y); }
FUNCTION $T atleast_$T($T x, $T y) { return max_$T(x, y); }
FUNCTION u8 isnan_$T($T x) { return 0; }
FUNCTION u8 nearlyeq_$T($T x, $T y) { return x == y; }

FUNCTION $T div_$T($T x, $T y) {
    if (y == 0) return 0;
    return y < 0 && y == ($T)-1 ? neg_$T(x) : ($T)(x / y);
}

FUNCTION $T mod_$T($T x, $T y) { return sub_$T(x, mul_$T(div_$T(x, y), y)); }
FUNCTION $T reciprocal_$T($T x) { return div_$T(1, x); }
FUNCTION bool rounds_up_$T($T x, $T y) { return mod_$T(x, y) != 0 && (x < 0) != (y < 0); }
FUNCTION $T floordiv_$T($T x, $T y) { return sub_$T(div_$T(x, y), rounds_up_$T(x, y) ? 1 : 0); }
FUNCTION $T floormod_$T($T x, $T y) { return add_$T(mod_$T(x, y), rounds_up_$T(x, y) ? y : 0); }

FUNCTION $T pow_$T($T base, $T exponent) {
    u64 bits = (u64)exponent;
    if (exponent < 0) {
        base = reciprocal_$T(base);
        bits = 2 + bits % 2;
    }
    $T result = 1;
    for (; bits != 0; bits >>= 1) {
        if (bits & 1) result = mul_$T(result, base);
        base = square_$T(base);
    }
    return result;
}

FUNCTION $T and_$T($T x, $T y) { return x & y; }
FUNCTION $T or_$T($T x, $T y) { return x | y; }
FUNCTION $T xor_$T($T x, $T y) { return x ^ y; }
FUNCTION $T not_$T($T x) { return ($T)~x; }
FUNCTION $T shl_$T($T x, $T count) { return (u64)count < 8 * sizeof($T) ? ($T)(($BITS)x << count) : ($T)0; }
FUNCTION $T shr_$T($T x, $T count) { return (u64)count < 8 * sizeof($T) ? ($T)(x >> count) : ($T)-(x < 0); }

FUNCTION $T swapbytes_$T($T x) {
    $BITS swapped = 0;
    for (int byte = 0; byte < (int)sizeof($T); byte++) swapped = swapped << 8 | (($BITS)x >> 8 * byte & 255);
    return ($T)swapped;
}

// Sums of ever wider groups of bits, since the two languages have no common name for the instruction.
FUNCTION u8 popcount_$T($T x) {
    u64 sums = x < 0 ? 0 - (u64)x : (u64)x;
    sums -= sums >> 1 & 0x5555555555555555u;
    sums = (sums & 0x3333333333333333u) + (sums >> 2 & 0x3333333333333333u);
    return (u8)(((sums + (sums >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u >> 56);
}
