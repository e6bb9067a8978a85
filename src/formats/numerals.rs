//! Spellings of numbers that every format of text meets, and that Rust's own parsers do not know.

/// C's `nan(ind)`, `nan(snan)` or `NAN(0x7ff8)`.
pub(super) fn is_nan_with_payload(unsigned: &str) -> bool {
    let parts = unsigned.strip_suffix(')').and_then(|open| open.split_once('('));
    parts.is_some_and(|(word, payload)| {
        word.eq_ignore_ascii_case("nan")
            && payload.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    })
}

/// Where the `D` of `1.5D+03` is. Without a point or a sign, as in `2d6`, it is more likely part of a code.
pub(super) fn fortran_exponent(number: &str) -> Option<usize> {
    let (mantissa, exponent) = number.split_once(['D', 'd'])?;
    (mantissa.contains('.') || exponent.starts_with(['+', '-'])).then_some(mantissa.len())
}

/// The value of a well-formed float literal, if it is whole. An `f64` would round it above 2^53.
pub(super) fn exact_integer(literal: &str) -> Option<i128> {
    let unsigned = literal.trim_start_matches('-');
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let point = whole.len() as i64 + i64::from(exponent.parse::<i32>().ok()?);

    let mut value: i128 = 0;
    let mut position = 0;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = digit.to_digit(10)?;
        if position < point {
            value = value.checked_mul(10)?.checked_add(digit.into())?;
            position += 1;
        } else if digit != 0 {
            return None;
        }
    }
    if value != 0 {
        value = value.checked_mul(10_i128.checked_pow(u32::try_from(point - position).ok()?)?)?;
    }
    Some(if literal.starts_with('-') { -value } else { value })
}
