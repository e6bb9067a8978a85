//! Polynomial approximations: weighted minimax fits, with each coefficient rounded before the higher ones
//! were fitted again. Coefficients run from the constant term up.

use super::float::Float;

/// One approximation at two lengths.
pub struct Polynomial<const SINGLE: usize, const DOUBLE: usize> {
    single: [f32; SINGLE],
    double: [f64; DOUBLE],
}

impl<const SINGLE: usize, const DOUBLE: usize> Polynomial<SINGLE, DOUBLE> {
    #[inline(always)]
    pub fn at<T: Float>(&self, x: T) -> T {
        // Two short chains of dependent operations keep the processor busier than one long one.
        let (even, odd) = self.even_and_odd(x * x);
        odd.mul_add(x, even)
    }

    /// The two polynomials in `x²` for which the whole is `even + x * odd`.
    #[inline(always)]
    pub fn even_and_odd<T: Float>(&self, square: T) -> (T, T) {
        (self.every_other(0, square), self.every_other(1, square))
    }

    /// Horner's rule on the coefficients `first`, `first + 2` and so on.
    #[inline(always)]
    fn every_other<T: Float>(&self, first: usize, x: T) -> T {
        let last = (if T::IS_DOUBLE { DOUBLE } else { SINGLE } - first - 1) / 2;
        let mut sum: T = self.coefficient(first + 2 * last);
        for i in 1..last + 1 {
            sum = sum.mul_add(x, self.coefficient(first + 2 * (last - i)));
        }
        sum
    }

    #[inline(always)]
    fn coefficient<T: Float>(&self, i: usize) -> T {
        T::of(if T::IS_DOUBLE { self.double[i] } else { self.single[i].into() })
    }
}

/// `(exp(r) - 1 - r) / r²` in `r`, for `|r| <= ln(2) / 2`.
pub const EXP: Polynomial<5, 10> = Polynomial {
    single: [0.5, 0.16666535, 0.041666396, 0.008367404, 0.001394127],
    double: [
        0.5000000000000009,
        0.16666666666666693,
        0.04166666666654576,
        0.008333333333310211,
        0.0013888888939526918,
        0.00019841269911781003,
        2.4801497263950345e-05,
        2.7557220675191523e-06,
        2.762880540667759e-07,
        2.5116635922809824e-08,
    ],
};

/// `(2 atanh(s) - 2s) / s³` in `s²`, for `|s| <= 3 - sqrt(8)`.
pub const LOG: Polynomial<3, 7> = Polynomial {
    single: [0.66666776, 0.39977577, 0.29871064],
    double: [
        0.6666666666666735,
        0.3999999999941035,
        0.28571428743303223,
        0.2222219848163421,
        0.18183569026460486,
        0.15313930730613504,
        0.14797150950383545,
    ],
};

/// `(2 atanh(s) - 2s - 2s³/3) / s⁵` in `s²`, on the same range, for twelve bits more.
pub const LOG_REST: Polynomial<3, 7> = Polynomial {
    single: [0.40000153, 0.28547093, 0.23419517],
    double: [
        0.4000000000000226,
        0.2857142857009678,
        0.22222222520447338,
        0.18181784319234082,
        0.15386759621266835,
        0.13256762614231923,
        0.13196856023371548,
    ],
};

/// `(sin(r) - r) / r³` in `r²`, for `|r|` up to a little over `π/4`.
pub const SIN: Polynomial<3, 6> = Polynomial {
    single: [-0.16666654, 0.008332102, -0.00019506797],
    double: [
        -0.16666666666666627,
        0.00833333333332111,
        -0.00019841269828741893,
        2.7557313314336e-06,
        -2.5050697836762236e-08,
        1.5893238891850892e-10,
    ],
};

/// `(cos(r) - 1 + r²/2) / r⁴` in `r²`, on the same range.
pub const COS: Polynomial<3, 6> = Polynomial {
    single: [0.041666646, -0.0013887301, 2.4430665e-05],
    double: [
        0.04166666666666659,
        -0.0013888888888872056,
        2.4801587288144584e-05,
        -2.7557313954176336e-07,
        2.087566774069654e-09,
        -1.135670757249021e-11,
    ],
};

/// `(tanh(x) - x) / x³` in `x²`, for `|x| <= ln(2) / 4`.
pub const TANH: Polynomial<3, 7> = Polynomial {
    single: [-0.33333322, 0.1333114, -0.052714534],
    double: [
        -0.3333333333333333,
        0.13333333333331254,
        -0.053968253961494586,
        0.021869487547807757,
        -0.008863160054366971,
        0.0035889969966190396,
        -0.0013887496687014687,
    ],
};

/// `(asin(x) - x) / x³` in `x²`, for `|x| <= 1/2`.
pub const ASIN: Polynomial<5, 12> = Polynomial {
    single: [0.16666754, 0.07495252, 0.04547604, 0.024152093, 0.042211797],
    double: [
        0.16666666666665383,
        0.07500000000342935,
        0.044642856823556565,
        0.030381959328595016,
        0.022371753580811095,
        0.017359770307577637,
        0.013884605829608508,
        0.01217323400971919,
        0.006511037876159073,
        0.019573428348094796,
        -0.016293361192696695,
        0.03195849987541316,
    ],
};

/// `(atan(x) - x) / x³` in `x²`, for `|x| <= 1/2`.
pub const ATAN: Polynomial<5, 12> = Polynomial {
    single: [-0.33333236, 0.19994296, -0.1417588, 0.10164247, -0.051396485],
    double: [
        -0.33333333333332993,
        0.1999999999990567,
        -0.14285714276591763,
        0.11111110667895646,
        -0.09090896437329882,
        0.07692076737346068,
        -0.06663837765144599,
        0.0585847245571843,
        -0.05122737035880518,
        0.04188455561138392,
        -0.027464828998579653,
        0.010136849671221693,
    ],
};

/// `erf(x) / x - 1` in `x²`, for `|x| <= 1/2`.
pub const ERF: Polynomial<5, 9> = Polynomial {
    single: [0.12837917, -0.3761261, 0.112828486, -0.026757954, 0.0047182157],
    double: [
        0.12837916709551256,
        -0.3761263890318289,
        0.11283791670874141,
        -0.026866170615916746,
        0.005223977098168036,
        -0.0008548273679189124,
        0.00012052170857155948,
        -1.4816611684972956e-05,
        1.4428274288927318e-06,
    ],
};

/// `erfc(x) exp(x²) (1 + 2x) - 1` in `(x - 3) / (x + 3)`, for `x` from 1/2 to 28.
pub const ERFC: Polynomial<11, 22> = Polynomial {
    single: [
        0.25300807,
        -0.1356211,
        -0.04756262,
        0.12964438,
        -0.119272485,
        0.06832032,
        -0.023764066,
        0.0024637382,
        0.001854169,
        -0.00063370034,
        -6.41311e-05,
    ],
    double: [
        0.25300805826972966,
        -0.1356211061245812,
        -0.047562294353453854,
        0.1296451587027656,
        -0.11927366341516105,
        0.06830802734367604,
        -0.02377051492133112,
        0.00252939182358058,
        0.0018886903815875616,
        -0.00077983236677336,
        -0.00010515987212842375,
        0.00012510003135281022,
        4.949317127800287e-06,
        -2.010350129597883e-05,
        -7.292074224277211e-07,
        3.4801442048808962e-06,
        3.4811423337620896e-07,
        -6.286377795758125e-07,
        -1.245273924064412e-07,
        1.114759373838522e-07,
        2.397672677868538e-08,
        -1.5550520891188087e-08,
    ],
};
