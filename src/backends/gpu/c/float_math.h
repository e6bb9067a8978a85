// The functions of NMath on $T, and their slopes. The formulas are those of the CPU, on the device's own library.

FUNCTION $T sqrt_$T($T x) { return sqrt(x); }
FUNCTION $T cbrt_$T($T x) { return cbrt(x); }
FUNCTION $T log_$T($T x) { return log(x); }
FUNCTION $T log2_$T($T x) { return log2(x); }
FUNCTION $T log10_$T($T x) { return log10(x); }
FUNCTION $T log1p_$T($T x) { return log1p(x); }
FUNCTION $T exp_$T($T x) { return exp(x); }
FUNCTION $T exp2_$T($T x) { return exp2(x); }
FUNCTION $T exp10_$T($T x) { return exp10(x); }
FUNCTION $T expm1_$T($T x) { return expm1(x); }
FUNCTION $T sin_$T($T x) { return sin(x); }
FUNCTION $T cos_$T($T x) { return cos(x); }
FUNCTION $T tan_$T($T x) { return tan(x); }
FUNCTION $T asin_$T($T x) { return asin(x); }
FUNCTION $T acos_$T($T x) { return acos(x); }
FUNCTION $T atan_$T($T x) { return atan(x); }
FUNCTION $T sinh_$T($T x) { return sinh(x); }
FUNCTION $T cosh_$T($T x) { return cosh(x); }
FUNCTION $T tanh_$T($T x) { return tanh(x); }
FUNCTION $T asinh_$T($T x) { return asinh(x); }
FUNCTION $T acosh_$T($T x) { return acosh(x); }
FUNCTION $T atanh_$T($T x) { return atanh(x); }
FUNCTION $T erf_$T($T x) { return erf(x); }
FUNCTION $T erfc_$T($T x) { return erfc(x); }

FUNCTION $T within_$T($T x, $T limit) { return atmost_$T(atleast_$T(x, -limit), limit); }
FUNCTION $T sinc_$T($T x) { return x == 0 ? ($T)1 : sin(x) / x; }
FUNCTION $T relu_$T($T x) { return x <= 0 ? ($T)0 : x; }
FUNCTION $T softplus_$T($T x) { return relu_$T(x) + log1p(exp(-fabs(x))); }
FUNCTION $T selu_$T($T x) { return x < 0 ? ($T)1.7580993408473768 * expm1(x) : ($T)1.0507009873554805 * x; }

FUNCTION $T sigmoid_$T($T x) {
    const $T decay = exp(-fabs(x));
    return (x < 0 ? decay : ($T)1) / (1 + decay);
}

FUNCTION $T softsign_$T($T x) {
    x = within_$T(x, ($T)(1 / ($EPSILON * $EPSILON)));
    return x / (1 + fabs(x));
}

// exp(-rate x^2) for a power of two. The exponential would magnify the square's rounding error.
FUNCTION $T bell_$T($T x, $T rate) {
    x = within_$T(x, 40);
    const $T exponent = x * rate * x;
    const $T rough = exp(-exponent);
    return rough - rough * fma(x * rate, x, -exponent);
}

// The standard normal distribution. In the left tail, rounding the argument of erfc would cost ten bits.
FUNCTION $T normal_$T($T x) {
    x = within_$T(x, 40);
    const $T scale = ($T)0.7071067811865476;
    const $T rest_of_scale = ($T)((0.7071067811865476 - (f64)scale) - 4.833646656726457e-17);
    const $T argument = -x * scale;
    const $T lost = fma(-x, scale, -argument) - x * rest_of_scale;
    return ($T)0.5 * erfc(argument) - lost * ($T)0.5641895835477563 * exp(-argument * argument);
}

FUNCTION $T gelu_$T($T x) { return atleast_$T(x, -($T)$MAX) * normal_$T(x); }
FUNCTION $T silu_$T($T x) { return atleast_$T(x, -($T)$MAX) * sigmoid_$T(x); }
FUNCTION $T gaussian_$T($T x) { return bell_$T(x, 1); }

FUNCTION $T scaled_log_slope_$T($T x, $T scale) { return x < 0 ? ($T)NOT_A_NUMBER : scale / fabs(x); }
FUNCTION bool dwarfs_one_$T($T x) { return x > ($T)(1 / $EPSILON); }

FUNCTION $T sqrt_slope_$T($T x) { return ($T)0.5 / fabs(sqrt(x)); }
FUNCTION $T cbrt_slope_$T($T x) { return 1 / square_$T(cbrt(x)) / 3; }
FUNCTION $T log_slope_$T($T x) { return scaled_log_slope_$T(x, 1); }
FUNCTION $T log2_slope_$T($T x) { return scaled_log_slope_$T(x, ($T)LOG2_E); }
FUNCTION $T log10_slope_$T($T x) { return scaled_log_slope_$T(x, ($T)LOG10_E); }
FUNCTION $T log1p_slope_$T($T x) { return scaled_log_slope_$T(x + 1, 1); }
FUNCTION $T exp_slope_$T($T x) { return exp(x); }
FUNCTION $T exp2_slope_$T($T x) { return x > 2 ? ($T)(2 * LN_2) * exp2(x - 1) : ($T)LN_2 * exp2(x); }
FUNCTION $T exp10_slope_$T($T x) { return ($T)LN_10 * exp10(x); }
FUNCTION $T expm1_slope_$T($T x) { return exp(x); }
FUNCTION $T sin_slope_$T($T x) { return cos(x); }
FUNCTION $T cos_slope_$T($T x) { return -sin(x); }
FUNCTION $T tan_slope_$T($T x) { return 1 / square_$T(cos(x)); }
FUNCTION $T asin_slope_$T($T x) { return 1 / sqrt((1 - x) * (1 + x)); }
FUNCTION $T acos_slope_$T($T x) { return -asin_slope_$T(x); }
FUNCTION $T atan_slope_$T($T x) { return dwarfs_one_$T(fabs(x)) ? 1 / x / x : 1 / (1 + x * x); }
FUNCTION $T sinh_slope_$T($T x) { return cosh(x); }
FUNCTION $T cosh_slope_$T($T x) { return sinh(x); }
FUNCTION $T asinh_slope_$T($T x) { return 1 / (dwarfs_one_$T(fabs(x)) ? fabs(x) : sqrt(1 + x * x)); }
FUNCTION $T atanh_slope_$T($T x) { return fabs(x) > 1 ? ($T)NOT_A_NUMBER : 1 / ((1 - x) * (1 + x)); }
FUNCTION $T erf_slope_$T($T x) { return ($T)1.1283791670955126 * gaussian_$T(x); }
FUNCTION $T erfc_slope_$T($T x) { return -erf_slope_$T(x); }
FUNCTION $T relu_slope_$T($T x) { return x > 0 ? ($T)1 : relu_$T(x); }
FUNCTION $T softplus_slope_$T($T x) { return sigmoid_$T(x); }
FUNCTION $T softsign_slope_$T($T x) { return 1 / (1 + fabs(x)) / (1 + fabs(x)); }
FUNCTION $T selu_slope_$T($T x) { return x > 0 ? ($T)1.0507009873554805 : ($T)1.7580993408473768 * exp(x); }
FUNCTION $T gaussian_slope_$T($T x) { return -2 * within_$T(x, 40) * gaussian_$T(x); }

FUNCTION $T acosh_slope_$T($T x) {
    return x < 1 ? ($T)NOT_A_NUMBER : 1 / (dwarfs_one_$T(x) ? x : sqrt((x - 1) * (x + 1)));
}

FUNCTION $T sigmoid_slope_$T($T x) {
    const $T decay = exp(-fabs(x));
    return decay / (1 + decay * (2 + decay));
}

FUNCTION $T tanh_slope_$T($T x) { return 4 * sigmoid_slope_$T(x + x); }

FUNCTION $T gelu_slope_$T($T x) {
    x = within_$T(x, 40);
    return normal_$T(x) + x * ($T)0.3989422804014327 * bell_$T(x, ($T)0.5);
}

FUNCTION $T silu_slope_$T($T x) {
    x = within_$T(x, ($T)$MAX);
    const $T decay = exp(-fabs(x));
    const $T sum = 1 + decay;
    return (x < 0 ? decay * ((1 + x) + decay) : sum + x * decay) / (sum * sum);
}

// Near zero the closed form cancels, so the Taylor series takes over.
FUNCTION $T sinc_slope_$T($T x) {
    if (!(fabs(x) < ($T)1.5)) return (cos(x) - sin(x) / x) / x;
    $T series = 1;
    for (int k = 10; k > 0; k--) series = 1 - series * (x * x) / (2 * k * (2 * k + 3));
    return series * x / -3;
}

FUNCTION $T gelu_logit_$T($T x) { return x * (($T)1.5957691216057308 + ($T)(0.044715 * 1.5957691216057308) * (x * x)); }

FUNCTION $T gelu_tanh_$T($T x) {
    return atleast_$T(x, -($T)$MAX) * sigmoid_$T(gelu_logit_$T(within_$T(x, 40)));
}

FUNCTION $T gelu_tanh_slope_$T($T x) {
    x = within_$T(x, 40);
    const $T logit = gelu_logit_$T(x);
    const $T logit_slope = ($T)1.5957691216057308 + ($T)(3 * (0.044715 * 1.5957691216057308)) * (x * x);
    return sigmoid_$T(logit) + x * logit_slope * sigmoid_slope_$T(logit);
}

FUNCTION $T lgamma_$T($T x) { return ($T)lgamma((f64)x); }

FUNCTION $T lgamma_slope_$T($T argument) {
    f64 x = argument, correction = 0;
    if (x <= 0) {
        const f64 from_pole = x - round(x);
        correction = from_pole == 0 ? (f64)NOT_A_NUMBER : 2 * HALF_PI / tan(2 * HALF_PI * from_pole);
        x = 1 - x;
    }
    for (; x < 10; x += 1) correction += 1 / x;
    const f64 asymptotic[7] = {1.0 / 12, -1.0 / 120, 1.0 / 252, -1.0 / 240, 1.0 / 132, -691.0 / 32760, 1.0 / 12};
    f64 series = 0;
    for (int k = 6; k >= 0; k--) series = (series + asymptotic[k]) / (x * x);
    return ($T)(log(x) - 0.5 / x - series - correction);
}
