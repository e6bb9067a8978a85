// Operations on $T.

FUNCTION $T add_$T($T x, $T y) { return x + y; }
FUNCTION $T sub_$T($T x, $T y) { return x - y; }
FUNCTION $T mul_$T($T x, $T y) { return x * y; }
FUNCTION $T div_$T($T x, $T y) { return x / y; }
FUNCTION $T mod_$T($T x, $T y) { return fmod(x, y); }
FUNCTION $T pow_$T($T x, $T y) { return pow(x, y); }
FUNCTION $T neg_$T($T x) { return -x; }
FUNCTION $T abs_$T($T x) { return fabs(x); }
FUNCTION $T square_$T($T x) { return x * x; }
FUNCTION $T abssquared_$T($T x) { return x * x; }
FUNCTION $T reciprocal_$T($T x) { return 1 / x; }
FUNCTION $T copysign_$T($T x, $T y) { return copysign(x, y); }
FUNCTION $T sign_$T($T x) { return x != x ? x : ($T)((x > 0) - (x < 0)); }
FUNCTION $T atan2_$T($T x, $T y) { return atan2(x, y); }
FUNCTION $T hypot_$T($T x, $T y) { return hypot(x, y); }

FUNCTION $T min_$T($T x, $T y) { return y < x || x != x ? y : x; }
FUNCTION $T max_$T($T x, $T y) { return y > x || x != x ? y : x; }
FUNCTION $T minornan_$T($T x, $T y) { return y < x || y != y ? y : x; }
FUNCTION $T maxornan_$T($T x, $T y) { return y > x || y != y ? y : x; }
FUNCTION $T atleast_$T($T x, $T low) { return x < low ? low : x; }
FUNCTION $T atmost_$T($T x, $T high) { return x > high ? high : x; }
FUNCTION $T nanto_$T($T x, $T y) { return x != x ? y : x; }

FUNCTION $T floor_$T($T x) { return floor(x); }
FUNCTION $T ceil_$T($T x) { return ceil(x); }
FUNCTION $T round_$T($T x) { return round(x); }
FUNCTION $T trunc_$T($T x) { return trunc(x); }
FUNCTION $T rint_$T($T x) { return rint(x); }
FUNCTION $T fraction_$T($T x) { return copysign(isinf(x) ? ($T)0 : x - trunc(x), x); }

FUNCTION $T mantissa_$T($T x) {
    int exponent;
    return isfinite(x) ? frexp(x, &exponent) : x;
}

FUNCTION i32 exponent_$T($T x) {
    int exponent = 0;
    if (isfinite(x)) frexp(x, &exponent);
    return exponent;
}

// Past these exponents every result has overflowed or vanished.
FUNCTION $T ldexp_$T($T x, $T y) {
    return ($T)ldexp((f64)x, y != y ? 0 : (int)atmost_$T(atleast_$T(y, -2200), 2200));
}

FUNCTION u8 isnan_$T($T x) { return x != x; }
FUNCTION u8 isinf_$T($T x) { return fabs(x) == INFINITE; }
FUNCTION u8 isposinf_$T($T x) { return x == INFINITE; }
FUNCTION u8 isneginf_$T($T x) { return x == -INFINITE; }
FUNCTION u8 isfinite_$T($T x) { return fabs(x) < INFINITE; }
FUNCTION u8 signbit_$T($T x) { return ($BITS)bits_of_$T(x) >> (8 * sizeof($T) - 1); }
FUNCTION $T swapbytes_$T($T x) { return $T_of_bits(swapbytes_$BITS(bits_of_$T(x))); }

FUNCTION bool is_near_$T($T distance, $T first, $T second) {
    const $T tolerance = 2 * ($T)$EPSILON;
    return isfinite_$T(distance) && distance <= first * tolerance + second * tolerance;
}

FUNCTION u8 nearlyeq_$T($T x, $T y) { return x == y || is_near_$T(fabs(x - y), fabs(x), fabs(y)); }

FUNCTION $T floormod_$T($T x, $T y) {
    const $T rest = fmod(x, y);
    if (rest == 0) return copysign(rest, y);
    return (rest < 0) != (y < 0) ? rest + y : rest;
}

FUNCTION $T floordiv_$T($T x, $T y) {
    if (y == 0) return x / y;
    const $T rest = fmod(x, y);
    const $T truncated = round((x - rest) / y);
    return rest != 0 && (rest < 0) != (y < 0) ? truncated - 1 : copysign(truncated, x / y);
}

FUNCTION $T nextafter_$T($T x, $T y) { return nextafter(x, y); }
FUNCTION $T logaddexp_$T($T x, $T y) { return (x > y ? x : y) + log1p(exp(x == y ? ($T)0 : -fabs(x - y))); }
